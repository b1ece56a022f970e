import { ChangeDetectionStrategy, Component, computed, inject, input } from '@angular/core';
import type { Card } from 'agent-panel';
import { jobOfCard } from '../../shared/agent/tools.js';
import { JobView } from '../backtest/job-view.js';
import { JobsStore } from '../stores/jobs-store.js';

/** Follows the page's own store, so it shows the job as it is now, also after a reload. */
@Component({
  selector: 'app-backtest-card',
  imports: [JobView],
  template: `
    @if (job(); as job) {
      <app-job [job]="job" />
    }
  `,
  changeDetection: ChangeDetectionStrategy.OnPush,
})
export class BacktestCard {
  readonly #jobs = inject(JobsStore);

  readonly card = input.required<Card>();
  protected readonly job = computed(() => jobOfCard(this.#jobs.all(), this.card()));
}
