import { ChangeDetectionStrategy, Component, inject } from '@angular/core';
import { ReactiveFormsModule } from '@angular/forms';
import { injectPort } from 'agent-panel/angular';
import { createBacktestPort } from '../../shared/agent/backtest-port.js';
import type { Field } from '../../shared/domain/backtest.js';
import { COMPANIES, SYMBOLS } from '../../shared/domain/market.js';
import { t } from '../../shared/language/translate.js';
import { shownInState } from '../../shared/stores/cell.js';
import { BacktestForm } from '../stores/backtest-form.js';
import { JobsStore } from '../stores/jobs-store.js';
import { JobView } from './job-view.js';

const FIELDS: { name: Field; label: string; type?: 'date'; inputmode?: string; wide?: boolean }[] = [
  { name: 'fastPeriod', label: 'Fast period', inputmode: 'numeric' },
  { name: 'slowPeriod', label: 'Slow period', inputmode: 'numeric' },
  { name: 'capital', label: 'Capital (USD)', inputmode: 'decimal', wide: true },
  { name: 'from', label: 'Start date', type: 'date' },
  { name: 'to', label: 'End date', type: 'date' },
];

@Component({
  selector: 'app-backtest-page',
  imports: [JobView, ReactiveFormsModule],
  templateUrl: './backtest-page.html',
  host: { class: 'backtest-page' },
  changeDetection: ChangeDetectionStrategy.OnPush,
})
export class BacktestPage {
  protected readonly t = t;
  protected readonly form = inject(BacktestForm);
  protected readonly jobs = inject(JobsStore);
  protected readonly fields = FIELDS;
  protected readonly symbols = SYMBOLS;
  protected readonly companies = COMPANIES;

  constructor() {
    injectPort(createBacktestPort(this.form));
  }

  protected submit(element: HTMLFormElement): void {
    const params = this.form.params();
    if (params) this.jobs.actions.submit(params).catch(shownInState);
    else element.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
  }
}
