import { expect, it } from 'vitest';
import { SAVE_TIMEOUT } from '../../../demo/shared/domain/faults.ts';
import { lastDigest } from '../../support/agent.js';
import { API_KEY } from './driver.js';

export function callTests(open) {
  it('shows a weekly chart with an EMA in two requests, and chart, settings and database agree', async () => {
    const { panel, provider, ...app } = await open();
    await panel.ask('Show the weekly chart with a 50-period EMA');
    await panel.says('Set the indicators to SMA 20, EMA 50: done.');

    await expect.poll(app.drawn).toBe('ACME chart: 366 candles of 1W, SMA 20, EMA 50, 0 drawings');
    expect([await app.period(), await app.saveStatus()]).toEqual(['1W', 'Saved']);
    expect(await app.indicators()).toEqual(['SMA 20', 'EMA 50']);
    expect(app.stored().indicators).toEqual(['SMA 20', 'EMA 50']);
    await expect.poll(panel.statuses).toEqual(['done', 'done']);
    expect(provider.requests.map(({ model }) => model)).toEqual(['test-model', 'test-model']);
    expect(provider.keys).toEqual([`Bearer ${API_KEY}`, `Bearer ${API_KEY}`]);
  });

  it('shows a failed save as failed in the page, on the card and to the model', async () => {
    const { panel, ...app } = await open();
    await app.turnOn('Fail next save');
    await panel.ask('Add a 50-period EMA');
    await panel.says('EMA 50: failed.');

    expect(await app.saveStatus()).toMatch(/^Not saved/);
    expect(await app.indicators()).toEqual(['SMA 20']);
    expect(await app.drawn()).not.toContain('EMA');
    expect(await panel.statuses()).toEqual(['failed']);
    expect((await panel.cards.innerText()).match(/refused the save/g)).toHaveLength(1);
    expect(app.receipts()).toMatchObject([{ status: 'failed', message: expect.stringContaining('refused the save') }]);
    expect(app.stored()).toBeUndefined();
  });

  it('refuses a call made after the symbol changed, and touches nothing', async () => {
    const { panel, provider, ...app } = await open();
    const held = provider.hold();
    await panel.ask('Add a 50-period EMA');
    const release = await held;
    await app.button(/^NIMBUS/).click();
    await expect.poll(app.drawn).toMatch(/^NIMBUS chart: 1000 candles/);
    release();
    await panel.says('EMA 50: not run');

    expect(app.receipts()).toMatchObject([{ status: 'refused', code: 'target_gone' }]);
    expect(await panel.statuses()).toEqual(['refused']);
    expect(await app.indicators()).toEqual(['SMA 20']);
    expect([app.stored('ACME'), app.stored('NIMBUS')]).toEqual([undefined, undefined]);

    await panel.ask('添加５０周期的ＥＭＡ');
    await panel.says('已完成');
    expect([app.stored('ACME'), app.stored('NIMBUS').indicators]).toEqual([undefined, ['SMA 20', 'EMA 50']]);
  });

  it('switches the period at once, and says so only when the candles have come', async () => {
    const { panel, provider, ...app } = await open();
    await app.turnOn('Slow next candles');
    const release = app.demo.holdDelays();
    await panel.ask('Switch to weekly');
    await panel.says('1w candles: started.');
    expect([await app.period(), await app.drawn()]).toEqual(['1W', expect.stringContaining(': 0 candles')]);
    expect([await panel.statuses(), app.receipts()]).toMatchObject([['pending'], [{ status: 'pending' }]]);

    release();
    await expect.poll(panel.statuses).toEqual(['done']);
    expect(await app.drawn()).toContain('366 candles of 1W');
    await panel.ask('What is on the chart?');
    await panel.says('The chart shows ACME');
    expect(lastDigest(provider.requests.at(-1)).updates).toMatchObject([{ receipt: { status: 'done' } }]);
  });

  it('calls a timed-out save unknown, and tells the card and the model when it ends', async () => {
    const { panel, ...app } = await open();
    await app.turnOn('Slow next save');
    const release = app.demo.holdDelays();
    await app.page.clock.install();
    await panel.ask('Add RSI');
    await expect.poll(app.saveStatus).toBe('Saving…');
    expect([await app.indicators(), app.stored()]).toEqual([['SMA 20'], undefined]);
    await app.page.clock.fastForward(SAVE_TIMEOUT);
    await expect.poll(panel.statuses).toEqual(['unknown']);
    await panel.says('I do not know whether it took effect');
    expect(app.receipts()).toMatchObject([{ status: 'unknown', code: 'timeout' }]);

    release();
    await expect.poll(panel.statuses).toEqual(['done']);
    expect([await app.indicators(), app.stored().indicators]).toEqual(Array(2).fill(['SMA 20', 'RSI 14']));
    await panel.ask('What is on the chart?');
    await panel.says('The earlier replaceAllIndicators has ended: done.');
  });

  it('answers a price question from the backend', async () => {
    const { panel } = await open();
    await panel.ask('What is the price of NIMBUS?');
    await panel.says('NIMBUS closed at 412.35');
  });
}
