import { ChangeDetectionStrategy, Component, inject, input } from '@angular/core';
import { equityPoints, JOB_STATUS_LABELS, paramsLabel, resultFigures, type Job } from '../../shared/domain/backtest.js';
import { trendOf } from '../../shared/domain/numbers.js';
import { t } from '../../shared/language/translate.js';
import { shownInState } from '../../shared/stores/cell.js';
import { JobsStore } from '../stores/jobs-store.js';

/** One backtest's progress and result: in the list of runs, and on its call's card in the chat. */
@Component({
  selector: 'app-job',
  templateUrl: './job-view.html',
  changeDetection: ChangeDetectionStrategy.OnPush,
})
export class JobView {
  readonly #jobs = inject(JobsStore);

  readonly job = input.required<Job>();
  protected readonly t = t;
  protected readonly statusLabels = JOB_STATUS_LABELS;
  protected readonly paramsLabel = paramsLabel;
  protected readonly equityPoints = equityPoints;
  protected readonly resultFigures = resultFigures;
  protected readonly trendOf = trendOf;

  protected retry(): void {
    this.#jobs.actions.retry(this.job().id).catch(shownInState);
  }
}
