import { registerPort } from 'agent-panel/port';
import { createBacktestPort } from '../shared/agent/backtest-port.js';
import { validateForm, type Field, type Job } from '../shared/domain/backtest.js';
import { COMPANIES, SYMBOLS } from '../shared/domain/market.js';
import { shownInState } from '../shared/stores/cell.js';
import type { Workbench } from '../shared/stores/workbench.js';
import { element } from '../shared/view/dom.js';
import { find, fromTemplate, listView, onSubmit, setText } from './dom.js';
import { jobView } from './job-view.js';

/** Shows the form and its runs in `outlet`, and offers the form's port, until `signal` aborts. */
export function mountBacktestPage(outlet: Element, { form, jobs, cells }: Workbench, signal: AbortSignal): void {
  const page = fromTemplate('backtest-page');
  outlet.replaceChildren(page);
  registerPort(page, createBacktestPort(form), { signal });

  find(page, 'select').append(...SYMBOLS.map((symbol) => new Option(`${symbol} · ${COMPANIES[symbol]}`, symbol)));
  for (const control of page.querySelectorAll<HTMLInputElement>('[name]')) {
    const field = control.name as Field;
    const error = element('p', { className: 'error', id: `${control.id}-error`, ariaLive: 'polite' });
    control.after(error);
    control.setAttribute('aria-describedby', error.id);
    control.oninput = () => form.setValues({ [field]: control.value });
    cells.form.watch((values) => {
      const message = validateForm(values).errors[field];
      // Setting an equal value would move the caret, and wipe out a date that is half typed.
      if (control.value !== values[field]) control.value = values[field];
      control.ariaInvalid = String(message !== undefined);
      setText(error, message ?? '');
    }, signal);
  }

  onSubmit(find(page, 'form'), () => {
    const { params } = validateForm(cells.form.get());
    if (params) jobs.submit(params).catch(shownInState);
    else find(page, '[aria-invalid="true"]').focus();
  });

  const showJobs = listView<Job>(
    find(page, '.jobs'),
    ({ id }) => id,
    () => {
      const view = jobView(jobs);
      return { ...view, element: element('li', {}, view.element) };
    },
  );
  cells.jobs.watch((state) => {
    showJobs(state.jobs);
    find(page, '#jobs-error').hidden = !state.error;
    setText(find(page, '#jobs-error'), state.error ?? '');
  }, signal);
}
