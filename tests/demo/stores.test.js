import { describe, expect, it } from 'vitest';
import { saveStatus } from '../../demo/shared/stores/settings-store.ts';
import { createWorkbench } from '../../demo/shared/stores/workbench.ts';
import { deferred } from '../support/agent.js';
import { labels, openStores, openWorkbench, testBackend } from './node-workbench.js';

const SMA = { type: 'sma', period: 20 };
const EMA = { type: 'ema', period: 50 };
const RSI = { type: 'rsi', period: 14 };

const shown = ({ cells }, symbol = 'ACME') => ({
  indicators: labels(cells.settings.get().saved[symbol].settings),
  status: saveStatus(cells.settings.get(), symbol).status,
});

/** A backend whose slow requests end when `release` is called. */
function heldBackend() {
  const { promise, resolve } = deferred();
  return { backend: testBackend({ wait: () => promise }), release: resolve };
}

describe('saving', () => {
  it('shows a value only once it is saved, and loses no edit made meanwhile', async () => {
    const { backend, release } = heldBackend();
    const page = await openStores({ backend });
    page.cells.faults.set(['slow-save']);
    const saves = [page.chart.addIndicator(EMA), page.chart.addIndicator(RSI)];
    await page.stored();
    expect(shown(page)).toEqual({ indicators: 'SMA 20', status: 'saving' });
    release();
    await Promise.all(saves);
    expect(shown(page)).toEqual({ indicators: 'SMA 20, EMA 50, RSI 14', status: 'saved' });
    expect(labels(await page.stored())).toBe('SMA 20, EMA 50, RSI 14');
  });

  it.each([
    ['a second period', (chart) => chart.setPeriod(SMA, 40), [], 'SMA 40'],
    ['a second period, though the first fails', (chart) => chart.setPeriod(SMA, 40), ['fail-save'], 'SMA 40'],
    ['a removal', (chart) => chart.removeIndicator(SMA), [], ''],
  ])('applies %s to the row whose period is being saved', async (_, edit, faults, expected) => {
    const page = await openStores();
    page.cells.faults.set(faults);
    await Promise.allSettled([page.chart.setPeriod(SMA, 30), edit(page.chart)]);
    expect([shown(page).indicators, labels(await page.stored())]).toEqual([expected, expected]);
  });

  it('shows how a save from before a reload ends', async () => {
    const { backend, release } = heldBackend();
    const old = await openStores({ backend });
    old.cells.faults.set(['slow-save']);
    void old.chart.addIndicator(EMA);
    await expect.poll(async () => (await old.api.chart('ACME')).saving).toBe(true);

    const page = createWorkbench({ fetch: backend.request });
    const opened = page.chart.open();
    await expect.poll(() => shown(page)).toEqual({ indicators: 'SMA 20', status: 'saving' });
    release();
    await opened;
    expect(shown(page)).toEqual({ indicators: 'SMA 20, EMA 50', status: 'saved' });
  });

  it('sends, once, an edit that the page before a reload left in format 1', async () => {
    const from = { indicators: [EMA], drawings: [] };
    const unsent = [{ symbol: 'ACME', from, to: { ...from, indicators: [EMA, RSI] } }];
    const kept = new Map([['workbench.outbox.1', JSON.stringify(unsent)]]);
    const page = await openStores({
      memory: { getItem: (key) => kept.get(key), setItem: (...pair) => kept.set(...pair) },
    });
    await expect.poll(() => shown(page)).toEqual({ indicators: 'SMA 20, RSI 14', status: 'saved' });
    expect(kept.get('workbench.outbox.1')).toBe('[]');
  });

  it('keeps a failure in view although the save queued behind it succeeds', async () => {
    const page = await openStores();
    page.cells.faults.set(['fail-save']);
    await Promise.allSettled([page.chart.addIndicator(EMA), page.chart.addIndicator(RSI)]);
    expect(shown(page)).toEqual({ indicators: 'SMA 20, RSI 14', status: 'failed' });
  });

  it('saves to the symbol that was on show, though the user has moved on', async () => {
    const { backend, release } = heldBackend();
    const page = await openStores({ backend });
    page.cells.faults.set(['slow-save']);
    const saving = page.chart.addIndicator(EMA);
    await page.chart.open('TIDAL');
    release();
    await saving;
    expect([shown(page).indicators, shown(page, 'TIDAL').indicators]).toEqual(['SMA 20, EMA 50', 'SMA 20']);
  });

  it("does not overwrite another tab's save, and shows it instead", async () => {
    const backend = testBackend();
    const [first, second] = [await openStores({ backend }), await openStores({ backend })];
    await first.chart.addIndicator(EMA);
    await expect(second.chart.addIndicator(RSI)).rejects.toThrow('changed elsewhere');
    expect(shown(second)).toEqual({ indicators: 'SMA 20, EMA 50', status: 'failed' });
  });

  it('calls a save whose answer was lost unknown, and not failed', async () => {
    const backend = testBackend();
    async function fetch(path, init) {
      const response = await backend.request(path, init);
      if (init.method === 'PUT') throw new TypeError('Failed to fetch');
      return response;
    }
    const page = await openStores({ backend, fetch });
    await expect(page.chart.addIndicator(EMA)).rejects.toMatchObject({ outcome: 'unknown' });
    expect(shown(page)).toEqual({ indicators: 'SMA 20, EMA 50', status: 'unknown' });
  });
});

describe('the period', () => {
  it('is not taken back by candles that come late', async () => {
    const { backend, release } = heldBackend();
    const { chart, cells, api } = await openStores({ backend });
    cells.faults.set(['slow-candles']);
    const overtaken = chart.setTimeframe('1w');
    expect(cells.market.get()).toMatchObject({ timeframe: '1w', loading: true, candles: [] });
    await chart.setTimeframe('1mo');
    release();
    await overtaken;
    expect(cells.market.get()).toMatchObject({ timeframe: '1mo', candles: await api.candles('ACME', '1mo') });
  });

  it.each([
    ['symbol=TIDAL&timeframe=1w', { symbol: 'TIDAL', timeframe: '1w' }],
    ['{"what":', { symbol: 'ACME', timeframe: '1d' }],
  ])('is remembered from %s', async (text, view) => {
    const memory = { getItem: (key) => ({ 'workbench.view.1': text })[key], setItem() {} };
    expect((await openStores({ memory })).cells.market.get()).toMatchObject(view);
  });
});

describe('the ports', () => {
  const chartCall = (action, input) => ({ target: 'chart', action, input });

  it('undo every chart action, in the backend too, with no further question', async () => {
    const calls = [
      chartCall('setTimeframe', { timeframe: '1w' }),
      chartCall('resetIndicators'),
      chartCall('replaceAllIndicators', { indicators: [RSI] }),
      chartCall('clearDrawings'),
      chartCall('draw', { type: 'horizontal', price: 200 }),
    ];
    const { chart, cells, send, stored, outcomes, events, undoAll } = await openWorkbench({ turns: [{ calls }, 'Ok'] });
    await Promise.all([chart.addIndicator(EMA), chart.draw({ type: 'horizontal', price: 150 })]);
    const before = await stored();
    await send();
    expect(outcomes()).toEqual(Array(5).fill('done'));
    expect(await stored()).toMatchObject({ indicators: [RSI], drawings: [{ price: 200 }] });

    await undoAll();
    expect([await stored(), cells.market.get().timeframe]).toEqual([before, '1d']);
    expect(events('approval-request').map(({ subject }) => subject.name)).toEqual(['resetIndicators', 'clearDrawings']);
  });

  it('add and remove one indicator, and do not claim to have removed one that is not there', async () => {
    const calls = [
      chartCall('addIndicator', EMA),
      chartCall('removeIndicator', SMA),
      chartCall('removeIndicator', RSI),
    ];
    const { chart, send, stored, events, undoAll } = await openWorkbench({ turns: [{ calls }, 'Ok'] });
    await chart.addIndicator({ type: 'rsi', period: 7 });
    await send();
    expect(events('receipt').map(({ receipt }) => receipt.status)).toEqual(['done', 'done', 'failed']);
    expect(labels(await stored())).toBe('RSI 7, EMA 50');
    await undoAll();
    expect(
      labels(await stored())
        .split(', ')
        .sort(),
    ).toEqual(['RSI 7', 'SMA 20']);
  });

  it.each([
    [chartCall('replaceAllIndicators', { indicators: [SMA, EMA] }), 'SMA 20, RSI 14'],
    [chartCall('replaceAllIndicators', { indicators: [EMA] }), 'SMA 20, RSI 14'],
  ])('undo only their own change, and keep an indicator added by hand: %j', async (call, expected) => {
    const { chart, send, stored, undoAll } = await openWorkbench({ turns: [{ calls: [call] }, 'Ok'] });
    await send();
    await chart.addIndicator(RSI);
    await undoAll();
    expect(labels(await stored())).toBe(expected);
  });

  it("let the user's edit win while it is still being saved", async () => {
    const { backend, release } = heldBackend();
    function editThenCall() {
      page.cells.faults.set(['slow-save']);
      void page.chart.addIndicator(EMA);
      return { calls: [chartCall('replaceAllIndicators', { indicators: [] })] };
    }
    const page = await openWorkbench({ backend, turns: [editThenCall, 'Ok'] });
    await page.send();
    expect(page.results()).toMatchObject([
      { receipt: { code: 'conflict' }, state: { indicators: [{}], unsavedDraft: { indicators: [{}, EMA] } } },
    ]);
    release();
  });

  it('do not blame a call for a field that the user left wrong, and undo only their own fields', async () => {
    const calls = [{ target: 'backtest', action: 'setFormValues', input: { fastPeriod: 5 } }];
    const { goTo, form, cells, send, results, undoAll } = await openWorkbench({ turns: [{ calls }, 'Ok'] });
    goTo('backtest');
    form.setValues({ capital: 'lots' });
    await send();
    expect(results()).toMatchObject([
      { receipt: { status: 'done' }, state: { errors: { capital: expect.any(String) } } },
    ]);
    form.setValues({ capital: '2k' });
    await undoAll();
    expect(cells.form.get()).toMatchObject({ fastPeriod: '20', capital: '2k' });
  });
});
