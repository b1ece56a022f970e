import { ChangeDetectionStrategy, Component, inject } from '@angular/core';
import { NonNullableFormBuilder, ReactiveFormsModule, type FormGroup } from '@angular/forms';
import { drawingLabel } from '../../shared/domain/chart-settings.js';
import { parseNumber } from '../../shared/domain/numbers.js';
import { t } from '../../shared/language/translate.js';
import { shownInState } from '../../shared/stores/cell.js';
import { ChartStore } from '../stores/chart-store.js';

/** Returns the function that empties a form after its save, unless the next values have been typed by then. */
function resetIfUnchanged(form: FormGroup): () => void {
  const sent = form.value;
  return () => void (form.value === sent && form.reset());
}

@Component({
  selector: 'section[appDrawingSettings]',
  imports: [ReactiveFormsModule],
  templateUrl: './drawing-settings.html',
  host: { 'aria-labelledby': 'drawings-title' },
  changeDetection: ChangeDetectionStrategy.OnPush,
})
export class DrawingSettings {
  readonly #forms = inject(NonNullableFormBuilder);

  protected readonly t = t;
  protected readonly chart = inject(ChartStore);
  protected readonly horizontal = this.#forms.group({ price: '' });
  protected readonly trend = this.#forms.group({ fromTime: '', fromPrice: '', toTime: '', toPrice: '' });
  protected readonly labelOf = drawingLabel;

  protected addHorizontal(): void {
    const price = parseNumber(this.horizontal.getRawValue().price);
    this.chart.actions.draw({ type: 'horizontal', price }).then(resetIfUnchanged(this.horizontal), shownInState);
  }

  protected addTrend(): void {
    const { fromTime, fromPrice, toTime, toPrice } = this.trend.getRawValue();
    const from = { time: fromTime, price: parseNumber(fromPrice) };
    const to = { time: toTime, price: parseNumber(toPrice) };
    this.chart.actions.draw({ type: 'trend', from, to }).then(resetIfUnchanged(this.trend), shownInState);
  }

  protected remove(id: string): void {
    this.chart.actions.removeDrawing(id).catch(shownInState);
  }

  protected clear(): void {
    this.chart.actions.clearDrawings().catch(shownInState);
  }
}
