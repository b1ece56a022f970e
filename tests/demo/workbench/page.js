import { expect, it } from 'vitest';
import { accessibilityFaults } from '../browser.js';

const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth);

export function pageTests(open) {
  it.each(['light', 'dark'])('passes axe on both routes, with the chat in use: %s', async (colorScheme) => {
    const { panel, page, ...app } = await open({ colorScheme, reducedMotion: 'reduce' });
    await page.getByText('symbols are fictional and the prices generated').waitFor();
    await app.addLine('180');
    await expect.poll(app.drawings).toHaveLength(1);
    await app.turnOn('Fail next save');
    await panel.ask('Add RSI');
    await panel.says('RSI 14: failed.');
    expect(await accessibilityFaults(page)).toEqual([]);

    await panel.ask('Backtest 10/30');
    await panel.button('Approve').click();
    await app.run(1).getByText('Final equity').waitFor();
    await app.field('Capital (USD)').fill('lots');
    expect(await accessibilityFaults(page)).toEqual([]);
  });

  it('fits a phone, where the assistant opens over the page', async () => {
    const { panel, page, ...app } = await open({ viewport: { width: 320, height: 640 }, reducedMotion: 'reduce' });
    expect([await overflow(page), await accessibilityFaults(page)]).toEqual([0, []]);
    await app.goTo('Backtest');
    await app.field('Fast period').waitFor();
    expect([await overflow(page), await accessibilityFaults(page)]).toEqual([0, []]);

    await panel.button('Open Assistant').click();
    await panel.ask('Add RSI');
    await panel.says('RSI 14: done.');
    expect(app.stored().indicators).toEqual(['SMA 20', 'RSI 14']);
  });
}
