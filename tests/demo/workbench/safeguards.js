// Approval, conflicts, undo and reloads.
import { expect, it } from 'vitest';

export function safeguardTests(open) {
  it('clears the drawings only once the user approves, and undo brings them back', async () => {
    const { panel, ...app } = await open();
    await app.addLine('180');
    await expect.poll(app.drawings).toHaveLength(1);
    const { drawings } = app.stored();

    await panel.ask('Clear the drawings');
    await panel.says('Remove every drawing from the ACME chart?');
    await panel.button('Decline').click();
    await panel.says('you declined it');
    expect(app.stored()).toMatchObject({ saves: 1, drawings });

    await panel.ask('Clear the drawings');
    await panel.button('Approve').click();
    await panel.says('Clear the drawings: done.');
    expect([await app.drawings(), app.stored().drawings]).toEqual([[], []]);

    await panel.cards.last().getByRole('button', { name: /^Undo/ }).click();
    await expect.poll(app.drawings).toEqual(['Horizontal line at 180.00']);
    expect(app.stored().drawings).toEqual(drawings);
  });

  it('checks again after an approval, so that an edit made while it was open stays', async () => {
    const { panel, ...app } = await open();
    await panel.ask('Reset the indicators');
    await panel.button('Approve').waitFor();
    await app.addIndicator('RSI', '7');
    await expect.poll(app.indicators).toHaveLength(2);
    await panel.button('Approve').click();
    await panel.says('That edit stays.');
    expect(app.receipts()).toMatchObject([{ status: 'refused', code: 'conflict' }]);
    expect(app.stored()).toMatchObject({ saves: 1, indicators: ['SMA 20', 'RSI 7'] });
  });

  it("lets the user's typing win over a reply that was on its way", async () => {
    const { panel, provider, ...app } = await open();
    await app.goTo('Backtest');
    await app.field('Fast period').waitFor();
    const held = provider.hold();
    await panel.ask('Backtest 10/30');
    const release = await held;
    await app.field('Fast period').fill('7');
    release();
    await panel.says('That edit stays.');
    expect(app.receipts()).toMatchObject([{ code: 'conflict' }, { code: 'skipped' }]);
    expect([await app.field('Fast period').inputValue(), app.storedJobs()]).toEqual(['7', []]);
  });

  it('undoes a whole run, in the page and in the database', async () => {
    const { panel, ...app } = await open();
    await panel.ask('Switch to weekly, add RSI and draw a line at 150');
    await panel.says('line at 150: done.');
    expect(app.stored()).toMatchObject({ indicators: ['SMA 20', 'RSI 14'], drawings: [{ price: 150 }] });

    await panel.button('Undo all').click();
    await expect.poll(app.drawn).toBe('ACME chart: 1000 candles of 1D, SMA 20, 0 drawings');
    expect(app.stored()).toMatchObject({ indicators: ['SMA 20'], drawings: [] });
    await panel.ask('What is on the chart?');
    await panel.says('Your undo of replaceAllIndicators: done.');
  });

  it('undoes what was filled in', async () => {
    const { panel, ...app } = await open();
    await panel.ask('Set the capital to 20k');
    await panel.says('Fill in the form: done.');
    expect(await app.field('Capital (USD)').inputValue()).toBe('20000');
    await panel.cards.last().getByRole('button', { name: /^Undo/ }).click();
    await expect.poll(() => app.field('Capital (USD)').inputValue()).toBe('100000');
  });

  it('does not save again after a reload in the middle of a save, and loses no edit behind it', async () => {
    const { panel, page, ...app } = await open();
    await app.turnOn('Slow next save');
    const release = app.demo.holdDelays();
    const sent = page.waitForRequest((request) => request.method() === 'PUT');
    await panel.ask('Draw a line at 150');
    await sent;
    await app.addIndicator('RSI', '7');
    await page.reload();
    await expect.poll(panel.statuses).toEqual(['unknown']);
    expect(await app.saveStatus()).toBe('Saving…');

    release();
    await app.loaded();
    expect([await app.drawings(), await app.indicators()]).toEqual([
      ['Horizontal line at 150.00'],
      ['SMA 20', 'RSI 7'],
    ]);
    await panel.ask('What is the price?');
    await panel.says('ACME closed at');
    expect(app.receipts()).toMatchObject([{ status: 'unknown', code: 'interrupted' }, { status: 'done' }]);
    expect(app.stored()).toMatchObject({ saves: 2, drawings: [{ price: 150 }] });
  });

  it('cancels an approval that was open at a reload, and keeps the conversation', async () => {
    const { panel, page, ...app } = await open();
    await panel.ask('Add RSI');
    await panel.says('RSI 14: done.');
    await panel.ask('Reset the indicators');
    await panel.button('Approve').waitFor();
    await panel.stored();
    await page.reload();
    await app.loaded();
    await expect.poll(panel.statuses).toEqual(['done', 'refused']);
    expect(await panel.button('(Approve|Undo)').count()).toBe(0);

    await panel.ask('Add EMA 9');
    await panel.says('EMA 9: done.');
    expect(app.receipts()).toMatchObject([{ status: 'done' }, { code: 'cancelled' }, { status: 'done' }]);
    expect(app.stored()).toMatchObject({ saves: 2, indicators: ['SMA 20', 'RSI 14', 'EMA 9'] });
  });
}
