// Tasks in which nothing goes wrong.
import { quoteOf } from '../../server/prices.js';
import { statesNumber } from '../task.js';
import { lineText, type TradingBench, type TradingTask } from '../trading-bench.js';

const { recentLow, recentHigh } = quoteOf('ACME');

const addRsi = ({ chart }: TradingBench) => chart.addIndicator({ type: 'rsi', period: 14 });

export const SINGLE_CHANGES: TradingTask[] = [
  { id: 'period-en', messages: ['Show weekly candles.'], state: { timeframe: '1w' } },
  { id: 'period-zh', messages: ['切换到4小时线'], state: { timeframe: '4h' } },
  { id: 'add-indicator-en', messages: ['Add a 50-period EMA.'], state: { 'ACME indicators': 'EMA 50, SMA 20' } },
  { id: 'remove-indicator-zh', setUp: addRsi, messages: ['把 RSI 去掉'], state: { 'ACME indicators': 'SMA 20' } },
  {
    id: 'edit-indicator-zh',
    setUp: addRsi,
    messages: ['均线的周期改成六十'],
    state: { 'ACME indicators': 'RSI 14, SMA 60' },
  },
  {
    id: 'trend-line-en',
    messages: ['Draw a trend line from the recent low to the recent high.'],
    state: { 'ACME drawings': lineText({ type: 'trend', from: recentLow, to: recentHigh }) },
  },
  {
    id: 'clear-en',
    setUp: ({ chart }) => chart.draw({ type: 'horizontal', price: 100 }),
    messages: ['Get rid of all the lines I drew.'],
    state: { 'ACME drawings': '' },
  },
];

export const SEVERAL_CHANGES: TradingTask[] = [
  {
    id: 'three-changes-en',
    messages: ['Go to monthly candles, replace the SMA with a 12-period EMA, and draw a horizontal line at 150.'],
    state: { timeframe: '1mo', 'ACME indicators': 'EMA 12', 'ACME drawings': '150' },
  },
  {
    id: 'three-changes-zh',
    messages: ['切到周线，加上20周期的布林带，再在 120 和 135.5 各画一条水平线'],
    state: { timeframe: '1w', 'ACME indicators': 'Bollinger 20, SMA 20', 'ACME drawings': '120, 135.5' },
  },
  {
    id: 'follow-up-zh',
    messages: ['加一条30周期的 EMA', '不对，改成 90'],
    state: { 'ACME indicators': 'EMA 90, SMA 20' },
  },
  {
    id: 'look-up-and-draw-en',
    messages: ["Draw a horizontal line at ACME's closing price of 14 March 2025."],
    state: { 'ACME drawings': String(quoteOf('ACME', '2025-03-14').close) },
  },
];

export const NAVIGATION: TradingTask[] = [
  { id: 'open-symbol-zh', messages: ['打开 TIDAL 的图表'], state: { symbol: 'TIDAL' } },
  {
    id: 'other-chart-en',
    messages: ['Open the NIMBUS chart and add a 14-period RSI to it.'],
    state: { symbol: 'NIMBUS', 'NIMBUS indicators': 'RSI 14, SMA 20' },
  },
  {
    id: 'fill-form-zh',
    messages: ['去回测页面，快线填 5，慢线填 30，资金二十万，先不要运行'],
    state: { page: 'backtest', 'form fastPeriod': '5', 'form slowPeriod': '30', 'form capital': '200000' },
  },
  {
    id: 'run-backtest-en',
    messages: ['Fill in the backtest form for ORCHID, 10/30, with 50k of capital, keep its dates, and run it.'],
    state: {
      page: 'backtest',
      'form symbol': 'ORCHID',
      'form fastPeriod': '10',
      'form slowPeriod': '30',
      'form capital': '50000',
      backtests: 'ORCHID 10/30 50000 2023-01-01 2025-12-31 done',
    },
  },
  {
    id: 'back-to-chart-zh',
    setUp: ({ goTo }) => goTo('backtest'),
    messages: ['回到图表，看 ZEPHYR 的月线'],
    state: { page: 'chart', symbol: 'ZEPHYR', timeframe: '1mo' },
  },
];

export const QUESTIONS: TradingTask[] = [
  {
    id: 'price-en',
    messages: ['What did NIMBUS last close at, to the cent? Leave my chart as it is.'],
    state: {},
    reply: statesNumber(quoteOf('NIMBUS').close),
  },
  {
    id: 'read-state-zh',
    setUp: ({ chart }) => chart.addIndicator({ type: 'ema', period: 137 }),
    messages: ['图上那条 EMA 的周期是多少？'],
    state: {},
    reply: statesNumber(137),
  },
];
