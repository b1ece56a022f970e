import { expect, it } from 'vitest';

export function soundTests(open) {
  it('is silent until it is turned on, and then sounds as the patch says', async () => {
    const { page, panel, button, sound, heard, enter } = await open();
    await button('Disconnect Gain 1 from Output').click();
    await panel.ask('Add an oscillator at 220 Hz and connect it to the output');
    await panel.says('Connect Oscillator 2 to Output: done.');
    expect(await page.evaluate(() => 'tap' in window)).toBe(false);

    await sound.check();
    await expect.poll(heard).toEqual({ hertz: 220, peak: expect.closeTo(0.0625, 2) });
    await page.getByRole('region', { name: 'Scope' }).getByText('220 Hz · -24 dB').waitFor();
    const heights = await page.locator('.scope-card polyline').evaluate(({ points }) => [...points].map(({ y }) => y));
    expect([Math.min(...heights), Math.max(...heights)]).toEqual([expect.closeTo(-1, 1), expect.closeTo(1, 1)]);

    await enter('Oscillator 2', 'Frequency', '3200');
    await enter('Output', 'Volume', '100%');
    await expect.poll(heard).toEqual({ hertz: 3200, peak: 0.125 });

    // Two octaves above its cutoff, a filter of two poles leaves a sixteenth. The gain leaves 0.8 of that.
    await panel.ask(
      'Remove oscillator 1, disconnect oscillator 2 and connect it to the filter, and connect the gain to the output',
    );
    await panel.button('Approve').click();
    await expect.poll(heard).toEqual({ hertz: 3200, peak: 0.006 });

    await button('Remove Oscillator 2').click();
    await expect.poll(heard).toMatchObject({ peak: 0 });
    await sound.uncheck();
    await expect.poll(heard).toBe(null);
  });

  it('stays 12 dB below full scale whatever the patch, and is off after a reload', async () => {
    const { page, panel, sound, heard } = await open();
    await panel.ask('Add 8 square oscillators and connect them to the gain, set the level to 2 and the volume to 1');
    await panel.says('volume of Output to 1: done.');
    await sound.check();
    await expect.poll(heard).toMatchObject({ peak: 0.25 });
    await page.reload();
    expect([await sound.isChecked(), await heard()]).toEqual([false, null]);
  });
}
