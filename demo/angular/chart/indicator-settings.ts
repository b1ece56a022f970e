import { ChangeDetectionStrategy, Component, inject } from '@angular/core';
import { NonNullableFormBuilder, ReactiveFormsModule } from '@angular/forms';
import { INDICATOR_NAMES, INDICATOR_TYPES, type IndicatorType } from '../../shared/domain/chart-settings.js';
import { parseNumber } from '../../shared/domain/numbers.js';
import { t } from '../../shared/language/translate.js';
import { shownInState } from '../../shared/stores/cell.js';
import { ChartStore } from '../stores/chart-store.js';
import { IndicatorRow } from './indicator-row.js';

@Component({
  selector: 'section[appIndicatorSettings]',
  imports: [IndicatorRow, ReactiveFormsModule],
  templateUrl: './indicator-settings.html',
  host: { 'aria-labelledby': 'indicators-title' },
  changeDetection: ChangeDetectionStrategy.OnPush,
})
export class IndicatorSettings {
  protected readonly t = t;
  protected readonly chart = inject(ChartStore);
  protected readonly adder = inject(NonNullableFormBuilder).group({ type: 'sma' as IndicatorType, period: '50' });
  protected readonly types = INDICATOR_TYPES;
  protected readonly names = INDICATOR_NAMES;

  protected add(): void {
    const { type, period } = this.adder.getRawValue();
    this.chart.actions.addIndicator({ type, period: parseNumber(period) }).catch(shownInState);
  }

  protected reset(): void {
    this.chart.actions.resetIndicators().catch(shownInState);
  }
}
