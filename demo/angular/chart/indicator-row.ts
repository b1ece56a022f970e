import { ChangeDetectionStrategy, Component, computed, inject, input } from '@angular/core';
import { indicatorLabel, type Indicator } from '../../shared/domain/chart-settings.js';
import { parseNumber } from '../../shared/domain/numbers.js';
import { shownInState } from '../../shared/stores/cell.js';
import { ChartStore } from '../stores/chart-store.js';

@Component({
  selector: 'li[appIndicatorRow]',
  template: `
    <span>{{ label() }}</span>
    <input
      #period
      inputmode="numeric"
      autocomplete="off"
      [value]="indicator().period"
      [aria-label]="'Period of ' + label()"
      (change)="save(period)"
    />
    <button class="quiet remove" [aria-label]="'Remove ' + label()" (click)="remove()">×</button>
  `,
  host: { class: 'series' },
  changeDetection: ChangeDetectionStrategy.OnPush,
})
export class IndicatorRow {
  readonly #chart = inject(ChartStore);

  readonly indicator = input.required<Indicator>();
  protected readonly label = computed(() => indicatorLabel(this.indicator()));

  protected async save(field: HTMLInputElement): Promise<void> {
    await this.#chart.actions.setPeriod(this.indicator(), parseNumber(field.value)).catch(shownInState);
    // Once the save has ended, either way, the field goes back to what is saved.
    field.value = String(this.indicator().period);
  }

  protected remove(): void {
    this.#chart.actions.removeIndicator(this.indicator()).catch(shownInState);
  }
}
