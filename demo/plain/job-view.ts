import { equityPoints, JOB_STATUS_LABELS, paramsLabel, resultFigures, type Job } from '../shared/domain/backtest.js';
import { trendOf } from '../shared/domain/numbers.js';
import { t } from '../shared/language/translate.js';
import { shownInState } from '../shared/stores/cell.js';
import type { JobsStore } from '../shared/stores/jobs-store.js';
import { element } from '../shared/view/dom.js';
import { find, fromTemplate, setText, type Row } from './dom.js';

/** One backtest's progress and result: in the list of runs, and on its call's card in the chat. */
export function jobView(jobs: JobsStore): Row<Job> {
  const view = fromTemplate('job');
  const showOnly = (visible: boolean, ...selectors: string[]): void =>
    selectors.forEach((selector) => find(view, selector).toggleAttribute('hidden', !visible));

  return {
    element: view,
    show(job) {
      view.ariaLabel = t(`Backtest ${job.id}`);
      setText(find(view, 'b'), paramsLabel(job.params));
      setText(find(view, '.muted'), `#${job.id} · ${job.params.from} ${t('to')} ${job.params.to}`);
      setText(find(view, '.status'), JOB_STATUS_LABELS[job.status]);
      find(view, '.status').dataset.status = job.status;
      showOnly(job.status === 'running', 'progress');
      showOnly(job.status === 'failed', '.error', 'button');
      showOnly(job.status === 'done', 'svg', 'dl');

      if (job.status === 'running') {
        find<HTMLProgressElement>(view, 'progress').value = job.percent;
      } else if (job.status === 'failed') {
        setText(find(view, '.error'), t(job.error));
        find(view, 'button').onclick = () => jobs.retry(job.id).catch(shownInState);
      } else {
        const points = equityPoints(job.result);
        find(view, 'svg').setAttribute('class', `equity ${trendOf(job.result.returnPercent)}`);
        find(view, 'polyline').setAttribute('points', points);
        find(view, 'polygon').setAttribute('points', `0,100 ${points} 100,100`);
        find(view, 'dl').replaceChildren(
          ...resultFigures(job.result).map(({ label, value, trend = '' }) =>
            element('div', {}, element('dt', {}, label), element('dd', { className: trend }, value)),
          ),
        );
      }
    },
  };
}
