// The trading workbench: the demo's stores and backend, new each time, with the database in memory.
import { createBackend } from '../server/backend.js';
import { openDatabase } from '../server/database.js';
import type { BacktestParams, Field } from '../shared/domain/backtest.js';
import { indicatorLabel, type Line } from '../shared/domain/chart-settings.js';
import { SYMBOLS, type Ticker } from '../shared/domain/market.js';
import { createWorkbench } from '../shared/stores/workbench.js';
import { INSTRUCTIONS } from '../shared/view/panel-settings.js';
import { headlessPage } from './headless-page.js';
import type { TaskOn } from './task.js';

/** All that an agent can change, as text. Indicators, drawings and backtests are what the server holds. */
type TradingState = Record<
  'page' | 'symbol' | 'timeframe' | 'backtests' | `${Ticker} ${'indicators' | 'drawings'}` | `form ${Field}`,
  string
>;

export type TradingBench = Awaited<ReturnType<typeof openTradingBench>>;
export type TradingTask = TaskOn<TradingBench>;

/** The order of a list carries no meaning here. */
const listed = (items: string[]): string => items.toSorted().join(', ');

export const lineText = (line: Line): string =>
  line.type === 'horizontal'
    ? String(line.price)
    : [line.from, line.to]
        .map(({ time, price }) => `${time.replace('T00:00', '')} at ${price}`)
        .toSorted()
        .join(' to ');

const paramsText = ({ symbol, fastPeriod, slowPeriod, capital, from, to }: BacktestParams): string =>
  `${symbol} ${fastPeriod}/${slowPeriod} ${capital} ${from} ${to}`;

export async function openTradingBench() {
  const db = openDatabase(':memory:');
  const backend = createBackend({ db, wait: async () => {} });
  let savesFail = false;
  const workbench = createWorkbench({
    fetch: (path, init) =>
      savesFail && init.method === 'PUT'
        ? Response.json({ error: 'The disk of the server is full.' }, { status: 507 })
        : backend.request(path, init),
  });
  const { api, chart, form } = workbench;
  const page = headlessPage(workbench);
  await chart.open();

  async function state(): Promise<TradingState> {
    const { symbol, timeframe } = chart.market.get();
    const backtests = listed((await api.jobs()).map(({ params, status }) => `${paramsText(params)} ${status}`));
    const values: Record<string, string> = { page: page.currentPage(), symbol, timeframe, backtests };
    for (const [field, value] of Object.entries(form.state.get())) values[`form ${field}`] = value;
    for (const ticker of SYMBOLS) {
      const { indicators, drawings } = (await api.chart(ticker)).settings;
      values[`${ticker} indicators`] = listed(indicators.map(indicatorLabel));
      values[`${ticker} drawings`] = listed(drawings.map(lineText));
    }
    return values as TradingState;
  }

  return {
    ...workbench,
    ...page,
    instructions: INSTRUCTIONS,
    db,
    state,
    /** Unlike the page's switch, this lasts, so that a second try fails too. */
    failSaves: (): void => void (savesFail = true),
  };
}
