import {
  afterRenderEffect,
  ChangeDetectionStrategy,
  Component,
  computed,
  inject,
  input,
  untracked,
  viewChild,
  type ElementRef,
} from '@angular/core';
import { indicatorLabel, type Indicator } from '../../shared/domain/chart-settings.js';
import { parseNumber } from '../../shared/domain/numbers.js';
import { t } from '../../shared/language/translate.js';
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
      [aria-label]="t('Period of ' + label())"
      (input)="typing = true"
      (change)="save(period)"
      (blur)="leave()"
    />
    <button class="quiet remove" [aria-label]="t('Remove ' + label())" (click)="remove()">×</button>
  `,
  host: { class: 'series' },
  changeDetection: ChangeDetectionStrategy.OnPush,
})
export class IndicatorRow {
  readonly #chart = inject(ChartStore);

  readonly indicator = input.required<Indicator>();
  protected readonly t = t;
  protected readonly label = computed(() => indicatorLabel(this.indicator()));

  protected readonly field = viewChild.required<ElementRef<HTMLInputElement>>('period');
  protected typing = false;

  constructor() {
    afterRenderEffect(() => {
      this.label();
      untracked(() => this.#showSaved());
    });
  }

  #showSaved(): void {
    if (!this.typing) this.field().nativeElement.value = String(this.indicator().period);
  }

  protected leave(): void {
    if (!this.typing) return;
    this.typing = false;
    this.#showSaved();
  }

  protected async save(field: HTMLInputElement): Promise<void> {
    this.typing = false;
    await this.#chart.actions.setPeriod(this.indicator(), parseNumber(field.value)).catch(shownInState);
    // Once the save has ended, either way, the field goes back to what is saved, unless the next edit has begun.
    this.#showSaved();
  }

  protected remove(): void {
    this.#chart.actions.removeIndicator(this.indicator()).catch(shownInState);
  }
}
