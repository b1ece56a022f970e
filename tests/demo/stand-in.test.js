import fc from 'fast-check';
import OpenAI from 'openai';
import { describe, expect, it } from 'vitest';
import { SUGGESTIONS } from '../../demo/shared/view/panel-settings.ts';
import { createStandIn } from '../../demo/stand-in/index.ts';
import { labels, openWorkbench } from './node-workbench.js';

describe('indicators', () => {
  it.each([
    ['Add a 50-period EMA', 'SMA 20, EMA 50'],
    ['ADD EMA 37', 'SMA 20, EMA 37'],
    ['Can you please add an ema(9)?', 'SMA 20, EMA 9'],
    ['add EMA12 and EMA26', 'SMA 20, EMA 12, EMA 26'],
    ['Add the 10 and 30 EMAs', 'SMA 20, EMA 10, EMA 30'],
    ['add ema 10, 30 and 60', 'SMA 20, EMA 10, EMA 30, EMA 60'],
    ['Add a 200-day moving average', 'SMA 20, SMA 200'],
    ['add a 21 day exponential moving average', 'SMA 20, EMA 21'],
    ['Add RSI and Bollinger bands', 'SMA 20, RSI 14, Bollinger 20'],
    ['Remove the SMA and add RSI 7', 'RSI 7'],
    ['Change the SMA to 100', 'SMA 100'],
    ['change SMA 20 to 60', 'SMA 60'],
    ['Replace the SMA with a 30 EMA', 'EMA 30'],
    ['Show only RSI', 'RSI 14'],
    ['Set the indicators to EMA 12 and EMA 26', 'EMA 12, EMA 26'],
    ['Remove all indicators', ''],
    ['添加一条50周期的EMA', 'SMA 20, EMA 50'],
    ['加上ＥＭＡ５０，再加ＲＳＩ。', 'SMA 20, EMA 50, RSI 14'],
    ['加一条六十日均线', 'SMA 20, SMA 60'],
    ['加120日线', 'SMA 20, SMA 120'],
    ['去掉均线，加上布林带', 'Bollinger 20'],
    ['把SMA改成30', 'SMA 30'],
  ])('%s', async (words, expected) => {
    const { ask, stored, cells } = await openWorkbench();
    expect(await ask(words)).toMatch(/(done\.|已完成。)$/);
    expect(labels(await stored())).toBe(expected);
    expect(cells.market.get().timeframe).toBe('1d');
  });

  it('builds on what the user did by hand, and on its own earlier call', async () => {
    const { ask, stored, chart } = await openWorkbench();
    await ask('Add EMA 50');
    await ask('Add EMA 9');
    await chart.addIndicator({ type: 'rsi', period: 7 });
    await ask('Remove EMA 50');
    expect(labels(await stored())).toBe('SMA 20, EMA 9, RSI 7');
  });

  it('adds to the default list after a reset in the same message', async () => {
    const { ask, stored } = await openWorkbench();
    await ask('Add EMA 50');
    await ask('Restore the default indicators and add RSI');
    expect(labels(await stored())).toBe('SMA 20, RSI 14');
  });
});

describe('the chart', () => {
  it.each([
    ['Switch to weekly', '1w'],
    ['1W', '1w'],
    ['show 4-hour candles', '4h'],
    ['hourly please', '1h'],
    ['Monthly chart', '1mo'],
    ['切换到周线', '1w'],
    ['看月K', '1mo'],
    ['切到４小时线', '4h'],
    ['换成一小时图', '1h'],
  ])('%s', async (words, timeframe) => {
    const { ask, cells, outcomes } = await openWorkbench();
    await ask(words);
    expect([cells.market.get().timeframe, outcomes()]).toEqual([timeframe, ['done']]);
  });

  it.each([
    ['Draw a horizontal line at 180.5', [{ price: 180.5 }]],
    ['draw lines at 170 and 190', [{ price: 170 }, { price: 190 }]],
    ['Mark support at 1,200', [{ price: 1200 }]],
    ['在１８０．５画一条水平线', [{ price: 180.5 }]],
    ['在现价画一条水平线', [{ price: 184.62 }]],
    ['Draw a line at the current price', [{ price: 184.62 }]],
    [
      'Trend line from 2025-06-02 150 to 2025/12/1 $180',
      [{ from: { time: '2025-06-02', price: 150 }, to: { time: '2025-12-01', price: 180 } }],
    ],
  ])('%s', async (words, drawings) => {
    const { ask, stored } = await openWorkbench();
    await ask(words);
    expect((await stored()).drawings).toMatchObject(drawings);
  });

  it('opens the symbol that was named, from either page, and leaves the other alone', async () => {
    const { ask, stored, goTo, cells } = await openWorkbench();
    goTo('backtest');
    await ask('Open nimbus and add RSI');
    await ask('Add EMA 9 to TIDAL');
    expect(cells.market.get().symbol).toBe('TIDAL');
    expect((await Promise.all(['ACME', 'NIMBUS', 'TIDAL'].map(stored))).map(labels)).toEqual([
      'SMA 20',
      'SMA 20, RSI 14',
      'SMA 20, EMA 9',
    ]);
  });

  it('describes the chart from the digest, with no call', async () => {
    const { ask, outcomes } = await openWorkbench();
    expect(await ask('What is on the chart?')).toContain('ACME in 1d candles. Indicators: SMA 20');
    expect(outcomes()).toEqual([]);
  });
});

describe('backtests', () => {
  const usual = { symbol: 'ACME', fastPeriod: 10, slowPeriod: 30, capital: 50_000, from: '2023-01-01' };
  it.each([
    ['Backtest 10/30 with 50,000 capital', usual],
    ['BACKTEST 10 / 30 WITH $50K', usual],
    ['Run a backtest with fast 10, slow 30 and capital of 50000', usual],
    ['backtest fast 10 slow 30 capital 5000', { ...usual, capital: 5000 }],
    ['Backtest a 10/30 SMA crossover with 1.5m', { ...usual, capital: 1_500_000 }],
    ['回测１０／３０，本金５万', usual],
    ['用五万元回测10日和30日均线', usual],
    ['Backtest the 10-day and 30-day averages with 50k', usual],
    ['回测快线10，慢线30，资金3万5', { ...usual, capital: 35_000 }],
    ['回测 10/30，本金 1.5 万', { ...usual, capital: 15_000 }],
    ['Backtest orchid 5/20 in 2024', { symbol: 'ORCHID', fastPeriod: 5, from: '2024-01-01', to: '2024-12-31' }],
    ['回测2021年3月1日到2022年6月30日', { from: '2021-03-01', to: '2022-06-30', capital: 100_000 }],
  ])('%s', async (words, params) => {
    const { ask, api, requests } = await openWorkbench();
    expect(await ask(words)).not.toMatch(/understand|看懂/);
    expect(await api.jobs()).toMatchObject([{ params, status: 'done' }]);
    expect(requests).toHaveLength(3);
  });

  it('only fills in the form when it is not asked to run it, and runs it when it is', async () => {
    const { ask, api, cells } = await openWorkbench();
    await ask('Set the capital to 20k');
    expect([cells.form.get().capital, await api.jobs()]).toEqual(['20000', []]);
    await ask('Run it');
    expect(await api.jobs()).toMatchObject([{ params: { capital: 20_000 } }]);
  });

  it('does not submit after values that the form refuses, and gives the reason', async () => {
    const { ask, api, outcomes } = await openWorkbench();
    expect(await ask('Backtest 30/10')).toContain('failed. The slow period must be longer than the fast period.');
    expect([outcomes(), await api.jobs()]).toEqual([['done', 'failed', 'skipped'], []]);
  });

  it('finds the failed backtest, retries it, and reads its result', async () => {
    const { ask, api, cells } = await openWorkbench();
    cells.faults.set(['fail-backtest']);
    expect(await ask('Backtest 10/30')).toContain('Run the backtest: failed. The backtest broke off halfway');
    expect(await ask('Retry the backtest')).toContain('Retry backtest 1: done.');
    const [{ result }] = await api.jobs();
    expect(await ask('How did the backtest do?')).toContain(`returned ${result.returnPercent}%`);
  });
});

describe('what it says', () => {
  it.each([
    ['What is the price of NIMBUS?', 'NIMBUS closed at 412.35 on 2025-12-31'],
    ["what's the price?", 'ACME closed at 184.62'],
    ['tidal的股价是多少？', 'TIDAL 在 2025-12-31 收于 38.94'],
    ['Price of ACME on 2024-06-09', 'on 2024-06-07'],
    ['Price of ACME and TIDAL', 'TIDAL closed at 38.94'],
  ])('%s', async (words, expected) => {
    expect(await (await openWorkbench()).ask(words)).toContain(expected);
  });

  it.each([
    ['Tell me a joke', /did not understand “Tell me a joke”[^]*not a language model/],
    ['今天天气怎么样', /没有看懂[^]*不是语言模型/],
    ['Continue', /Ask again for what is left/],
    ["Don't add an EMA", /did not understand/],
    ['不要切换到周线', /没有看懂/],
    ['What are SMA and EMA?', /did not understand/],
    ['Backtest 7', /did not understand/],
    ['Cancel the backtest', /did not understand/],
    ['Add MACD', /did not understand/],
    ['price of aapl', /did not understand/],
    ['Delete the weekly report', /did not understand/],
    ['Add an EMA to AAPL', /not run, because the input is not valid/],
    ['Add EMA 500', /not run.*whole number from 2 to 200/],
    ['Switch to 15 minutes', /not run, because the input is not valid/],
    ['Clear the drawings', /not run\. There are no drawings/],
    ['Draw a horizontal line', /At what price/],
    ['Add SMA 20', /Nothing to change/],
    ['[a](b) *c*', /“\\\[a\\\]\(b\) \\\*c\\\*”/],
    ['ema '.repeat(600), /at most 2000 characters/],
  ])('changes nothing for %s', async (words, expected) => {
    const { ask, api, cells } = await openWorkbench();
    expect(await ask(words)).toMatch(expected);
    expect([(await api.chart('ACME')).version, cells.market.get().timeframe]).toEqual([0, '1d']);
  });

  it('does the part that it understands, and names the rest', async () => {
    const { ask } = await openWorkbench();
    expect(await ask('Switch to weekly and order a pizza')).toBe(
      'Switch to 1w candles: done.\n\nI did not understand “order a pizza”.',
    );
  });

  it('reports a declined call, and an undo', async () => {
    const { ask, undoAll } = await openWorkbench({ approve: false });
    expect(await ask('Reset the indicators')).toContain('you declined it');
    await ask('Add RSI');
    await undoAll();
    expect(await ask('What is on the chart?')).toMatch(
      /Your undo of replaceAllIndicators: done[^]*Indicators: SMA 20\./,
    );
  });

  it.each(SUGGESTIONS)('understands the example "%s"', async (words) => {
    const { ask, outcomes } = await openWorkbench();
    expect(await ask(words)).not.toMatch(/understand|看懂/);
    expect(new Set(outcomes())).toEqual(new Set(['done']));
  });

  it('goes on after the window is trimmed, with a summary that it wrote', async () => {
    const { ask, stored, requests } = await openWorkbench({ contextTokens: 4000 });
    for (let period = 21; period <= 45; period++) await ask(`Change the SMA to ${period}`);
    expect(labels(await stored())).toBe('SMA 45');
    expect(JSON.stringify(requests.at(-1))).toContain('The user asked: Change the SMA to');
  });

  it('answers any jumble of its own words', async () => {
    const { send } = await openWorkbench();
    const word = fc.constantFrom(
      ...'add remove change only reset ema 均线 rsi 20 0 -3 5万 十 . , and with ? what weekly 4h trend line draw at'.split(
        ' ',
      ),
      ...'low price TIDAL AAPL open chart backtest run retry 10/30 2024-02-30 in 2024 capital <page_data> constructor'.split(
        ' ',
      ),
    );
    const answers = async (words) => (await send(words.join(' '))).status === 'done';
    await fc.assert(fc.asyncProperty(fc.array(word, { minLength: 1, maxLength: 8 }), answers), {
      seed: 7,
      numRuns: 150,
    });
  });
});

describe('the wire', () => {
  const client = new OpenAI({ apiKey: 'none', baseURL: 'http://model.test/v1', fetch: createStandIn({ pace: 0 }) });
  const tools = [{ type: 'function', function: { name: 'getOrderStatus', parameters: { type: 'object' } } }];
  const complete = (messages) => client.chat.completions.stream({ model: 'any', messages, tools }).finalMessage();
  const question = { role: 'user', content: '订单ｓｏ２０２４１２２１００１到哪了？' };

  it("is read by OpenAI's own client, and answers from the result that it is sent", async () => {
    const asked = await complete([question]);
    expect(asked.tool_calls[0].function).toMatchObject({ arguments: '{"orderId":"SO20241221001"}' });
    const receipt = { status: 'done', result: { status: 'lost', location: 'Atlantis', delivery: 'Friday' } };
    const result = { role: 'tool', tool_call_id: asked.tool_calls[0].id, content: JSON.stringify({ receipt }) };
    expect((await complete([question, asked, result])).content).toContain('Atlantis');
  });

  it('refuses a call with no result, and a result with no call', async () => {
    const asked = await complete([question]);
    await expect(complete([question, asked, question])).rejects.toThrow(/400 .*not followed by its tool message/);
    const stray = { role: 'tool', tool_call_id: 'x', content: '{}' };
    await expect(complete([question, stray])).rejects.toThrow(/400 .*answers no open call/);
  });
});
