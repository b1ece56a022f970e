import {
  drawingLabel,
  INDICATOR_NAMES,
  INDICATOR_TYPES,
  indicatorLabel,
  type Drawing,
  type Indicator,
  type IndicatorType,
} from '../shared/domain/chart-settings.js';
import { parseNumber } from '../shared/domain/numbers.js';
import { t } from '../shared/language/translate.js';
import { shownInState } from '../shared/stores/cell.js';
import type { ChartStore } from '../shared/stores/chart-store.js';
import { element } from '../shared/view/dom.js';
import { find, listView, onSubmit, type Row } from './dom.js';

const removeButton = (): HTMLButtonElement => element('button', { className: 'quiet remove' }, '×');

/** Returns the function that empties a form after its save, unless the next values have been typed by then. */
function resetIfUnchanged(form: HTMLFormElement): () => void {
  const values = () => JSON.stringify([...new FormData(form)]);
  const sent = values();
  return () => void (values() === sent && form.reset());
}

function indicatorRow(chart: ChartStore): Row<Indicator> {
  const name = element('span');
  const period = element('input', { inputMode: 'numeric', autocomplete: 'off' });
  const remove = removeButton();
  let shown: Indicator;
  let typing = false;
  const showSaved = () => typing || (period.value = String(shown.period));
  period.oninput = () => (typing = true);
  period.onblur = () => typing && ((typing = false), showSaved());
  period.onchange = () => {
    typing = false;
    // Once the save has ended, either way, the field goes back to what is saved, unless the next edit has begun.
    void chart.setPeriod(shown, parseNumber(period.value)).catch(shownInState).then(showSaved);
  };
  remove.onclick = () => chart.removeIndicator(shown).catch(shownInState);
  return {
    element: element('li', { className: 'series' }, name, period, remove),
    show(indicator) {
      const changed = !shown || indicatorLabel(shown) !== indicatorLabel(indicator);
      shown = indicator;
      if (changed) showSaved();
      name.textContent = indicatorLabel(indicator);
      period.ariaLabel = t(`Period of ${indicatorLabel(indicator)}`);
      remove.ariaLabel = t(`Remove ${indicatorLabel(indicator)}`);
    },
  };
}

function drawingRow(chart: ChartStore): Row<Drawing> {
  const name = element('span');
  const remove = removeButton();
  return {
    element: element('li', {}, name, remove),
    show(drawing) {
      name.textContent = drawingLabel(drawing);
      remove.ariaLabel = t(`Remove ${drawingLabel(drawing)}`);
      remove.onclick = () => chart.removeDrawing(drawing.id).catch(shownInState);
    },
  };
}

/** Wires the section up, and returns the function that shows the saved indicators in it. */
export function indicatorsPanel(section: Element, chart: ChartStore): (indicators: Indicator[]) => void {
  find(section, 'select').append(...INDICATOR_TYPES.map((type) => new Option(INDICATOR_NAMES[type], type)));
  find(section, '.heading button').onclick = () => chart.resetIndicators().catch(shownInState);
  onSubmit(find(section, 'form'), ({ type, period }) =>
    chart.addIndicator({ type: type as IndicatorType, period: parseNumber(period!) }).catch(shownInState),
  );
  return listView(
    find(section, 'ul'),
    (_, index) => index,
    () => indicatorRow(chart),
  );
}

/** Wires the section up, and returns the function that shows the saved drawings in it. */
export function drawingsPanel(section: Element, chart: ChartStore): (drawings: Drawing[]) => void {
  const horizontal = find<HTMLFormElement>(section, '#horizontal');
  const trend = find<HTMLFormElement>(section, '#trend');
  const point = (time = '', price = '') => ({ time, price: parseNumber(price) });

  find(section, '.heading button').onclick = () => chart.clearDrawings().catch(shownInState);
  onSubmit(horizontal, ({ price }) =>
    chart.draw({ type: 'horizontal', price: parseNumber(price!) }).then(resetIfUnchanged(horizontal), shownInState),
  );
  onSubmit(trend, ({ fromTime, fromPrice, toTime, toPrice }) =>
    chart
      .draw({ type: 'trend', from: point(fromTime, fromPrice), to: point(toTime, toPrice) })
      .then(resetIfUnchanged(trend), shownInState),
  );
  return listView(
    find(section, 'ul'),
    ({ id }) => id,
    () => drawingRow(chart),
  );
}
