import { expect, it } from 'vitest';

export function byHandTests(open) {
  it('keeps indicators and drawings for each symbol, over a restart and a reload', async () => {
    const app = await open();
    await app.addIndicator('RSI', '１４');
    await app.field('Period of SMA 20').fill('30');
    await app.page.keyboard.press('Enter');
    await app.button('Trend line').click();
    await app.chart.click({ position: { x: 100, y: 250 } });
    await app.chart.click({ position: { x: 400, y: 150 } });
    await app.addLine('1,200.5');
    await expect.poll(app.drawings).toEqual([expect.stringMatching(/^Trend line/), 'Horizontal line at 1,200.50']);
    await app.button('1W').click();

    await app.button(/^TIDAL/).click();
    await expect.poll(app.drawn).toMatch(/^TIDAL chart: .* SMA 20, 0 drawings$/);
    await app.button(/^ACME/).click();
    await app.demo.restart();
    await app.page.reload();
    await expect.poll(app.drawn).toBe('ACME chart: 366 candles of 1W, SMA 30, RSI 14, 2 drawings');
    expect(await app.indicators()).toEqual(['SMA 30', 'RSI 14']);
  });

  it('never shows a wrong or failed edit as saved', async () => {
    const app = await open();
    await app.addIndicator('EMA', '500');
    await expect.poll(app.saveStatus).toMatch(/^Not saved.*from 2 to 200/);

    await app.turnOn('Fail next save');
    await app.field('Period of SMA 20').fill('30');
    await app.page.keyboard.press('Enter');
    await expect.poll(app.saveStatus).toMatch(/^Not saved.*refused/);
    await expect.poll(() => app.field('Period of SMA 20').inputValue()).toBe('20');
    expect(app.stored()).toBeUndefined();

    await app.addIndicator('EMA', '50');
    await expect.poll(app.indicators).toEqual(['SMA 20', 'EMA 50']);
    await expect.poll(app.saveStatus).toBe('Saved');
  });

  it('keeps each edit made during a slow save, and one that is still being typed', async () => {
    const app = await open();
    await app.turnOn('Slow next save');
    const release = app.demo.holdDelays();
    const period = app.page.getByLabel(/^Period of SMA/);
    for (const typed of ['30', '40']) {
      await period.fill(typed);
      await period.press('Enter');
    }
    await period.fill('55');
    release();
    await expect.poll(app.saveStatus).toBe('Saved');
    expect([await app.indicators(), app.stored().indicators, await period.inputValue()]).toEqual([
      ['SMA 40'],
      ['SMA 40'],
      '55',
    ]);

    await app.field('Line at price').fill('180');
    await expect.poll(app.indicators).toEqual(['SMA 55']);
    await app.button('Add line').dblclick();
    await expect.poll(app.saveStatus).toBe('Saved');
    expect(app.stored().drawings).toHaveLength(1);
  });

  it('checks the form as it is typed, and runs a backtest that outlasts a reload', async () => {
    const app = await open();
    await app.goTo('Backtest');
    await app.field('Slow period').fill('5');
    await app.page.getByText('The slow period must be longer').waitFor();
    await app.button('Run backtest').click();
    await app.field('Slow period').fill('60');
    await app.field('Capital (USD)').fill('5万');
    const release = app.demo.holdDelays();
    await app.button('Run backtest').dblclick();
    await app.run(1).waitFor();
    await app.page.reload();
    await app.run(1).getByRole('progressbar').waitFor();
    release();
    await app.run(1).getByText('Final equity').waitFor();
    expect(app.storedJobs()).toMatchObject([{ slowPeriod: 60, capital: 50_000, status: 'done' }]);
  });
}
