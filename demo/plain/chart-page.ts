import { registerPort } from 'agent-panel/port';
import { createChartPort } from '../shared/agent/chart-port.js';
import type { ChartSettings, Line } from '../shared/domain/chart-settings.js';
import { COMPANIES, SYMBOLS, TIMEFRAME_LABELS, TIMEFRAMES, type Quote, type Ticker } from '../shared/domain/market.js';
import { formatPercent, formatPrice, trendOf } from '../shared/domain/numbers.js';
import { createCell, shownInState } from '../shared/stores/cell.js';
import { saveStatus } from '../shared/stores/settings-store.js';
import type { Workbench } from '../shared/stores/workbench.js';
import { createChartView, TOOL_HINTS } from '../shared/view/chart-view.js';
import { element } from '../shared/view/dom.js';
import { find, fromTemplate, setText } from './dom.js';
import { drawingsPanel, indicatorsPanel } from './settings-panel.js';

const NOT_LOADED: ChartSettings = { indicators: [], drawings: [] };

const quoteTile = (symbol: Ticker, quote?: Quote): HTMLElement[] => [
  element('b', {}, symbol),
  element('span', {}, quote ? formatPrice(quote.close) : ''),
  element('span', { className: 'muted' }, COMPANIES[symbol]),
  element('span', { className: trendOf(quote?.changePercent ?? 0) }, quote ? formatPercent(quote.changePercent) : ''),
];

function press(buttons: HTMLButtonElement[], value: string | undefined): void {
  for (const button of buttons) button.ariaPressed = String(button.value === value);
}

/** Shows the chart in `outlet`, and offers its port, until `signal` aborts. */
export function mountChartPage(outlet: Element, { chart, cells }: Workbench, signal: AbortSignal): void {
  const page = fromTemplate('chart-page');
  outlet.replaceChildren(page);
  registerPort(page, createChartPort(chart), { signal });

  const tool = createCell<Line['type'] | undefined>(undefined);
  const view = createChartView(find(page, '.chart'), (line) => {
    tool.set(undefined);
    chart.draw(line).catch(shownInState);
  });
  signal.addEventListener('abort', view.destroy);

  const symbols = SYMBOLS.map((value) =>
    element('button', { value, onclick: () => chart.open(value).catch(shownInState) }),
  );
  const timeframes = TIMEFRAMES.map((value) => {
    const onclick = () => chart.setTimeframe(value).catch(shownInState);
    return element('button', { value, className: 'quiet', onclick }, TIMEFRAME_LABELS[value]);
  });
  find(page, '.watchlist').append(...symbols);
  find(page, '#timeframes').append(...timeframes);
  const tools = [...page.querySelectorAll<HTMLButtonElement>('#tools button')];
  for (const button of tools) {
    button.onclick = () => tool.set(button.value === tool.get() ? undefined : (button.value as Line['type']));
  }
  addEventListener('keydown', ({ key }) => key === 'Escape' && tool.set(undefined), { signal });
  find(page, '#load-error button').onclick = () => chart.open().catch(shownInState);
  const showIndicators = indicatorsPanel(find(page, '#indicators'), chart);
  const showDrawings = drawingsPanel(find(page, '#drawings'), chart);

  cells.market.watch(({ symbol, timeframe, quotes, loading, error }) => {
    SYMBOLS.forEach((each, index) => symbols[index]!.replaceChildren(...quoteTile(each, quotes[index])));
    press(symbols, symbol);
    press(timeframes, timeframe);
    find(page, 'h1').replaceChildren(`${symbol} `, element('span', { className: 'muted' }, COMPANIES[symbol]));
    find(page, '#loading').hidden = !loading;
    find(page, '#load-error').hidden = !error;
    setText(find(page, '#load-error span'), error ?? '');
  }, signal);

  tool.watch((chosen) => {
    press(tools, chosen);
    Object.assign(find(page, '#hint'), { hidden: !chosen, textContent: chosen ? TOOL_HINTS[chosen] : '' });
  });

  function showSettings(): void {
    const market = cells.market.get();
    const settings = cells.settings.get().saved[market.symbol]?.settings ?? NOT_LOADED;
    const { status, message } = saveStatus(cells.settings.get(), market.symbol);
    find(page, '.status').dataset.status = status;
    setText(find(page, '.status'), message);
    view.update({ ...market, ...settings, tool: tool.get() });
    showIndicators(settings.indicators);
    showDrawings(settings.drawings);
  }
  for (const cell of [cells.market, cells.settings, tool]) cell.watch(showSettings, signal);
}
