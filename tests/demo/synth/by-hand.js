import { expect, it } from 'vitest';
import { STARTER } from './driver.js';

export function byHandTests(open) {
  it('is edited with the pointer, and is the same after a reload', async () => {
    const { page, button, module, ...app } = await open();
    await button('Add oscillator').click();
    await button('Cable from Oscillator 2').dragTo(button('Cable to Output'));
    await button('Cable to Gain 1').dragTo(module('Oscillator 2'));
    await button('Disconnect Filter 1 from Gain 1').click();
    await button('Remove Filter 1').click();
    await module('Oscillator 2').getByLabel('Waveform').selectOption('Square');
    await module('Output').getByRole('slider').fill('0.2');
    await app.enter('Oscillator 2', 'Frequency', '１.２ kHz');

    const before = await module('Gain 1').boundingBox();
    await page.mouse.move(before.x + 60, before.y + 20);
    await page.mouse.down();
    await page.mouse.move(before.x + 30, before.y + 220, { steps: 3 });
    await page.mouse.up();

    await page.reload();
    expect(await module('Gain 1').boundingBox()).toMatchObject({ x: before.x - 30, y: before.y + 200 });
    expect(await app.shown()).toEqual([
      ...['Oscillator 1', 'Gain 1', 'Output', 'Oscillator 2'],
      ...['Gain 1 from Output', 'Oscillator 2 from Output', 'Oscillator 2 from Gain 1'],
    ]);
    expect(await module('Oscillator 2').getByLabel('Waveform').inputValue()).toBe('square');
    expect(await app.field('Oscillator 2', 'Frequency').inputValue()).toBe('1200');
    expect(await app.field('Output', 'Volume').inputValue()).toBe('0.2');

    const jack = await button('Cable from Oscillator 2').boundingBox();
    await page.mouse.click(jack.x + 80, jack.y + jack.height / 2);
    expect(await app.shown()).toHaveLength(6);
  });

  it('is edited with the keyboard alone, and never drops the focus', async () => {
    const { page, button, module, ...app } = await open();
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const focused = () => page.evaluate(() => document.activeElement.ariaLabel);

    await button('Add gain').press('Enter');
    const before = await module('Gain 2').boundingBox();
    await press('ArrowRight', 'Shift+ArrowDown');
    expect(await module('Gain 2').boundingBox()).toMatchObject({ x: before.x + 12, y: before.y + 60 });

    await press('Tab', 'Tab', 'Enter');
    await page.getByText('Cable from Gain 2: choose its other end.').waitFor();
    await press('Escape');
    expect(await button('Cable from Gain 2').getAttribute('aria-pressed')).toBe('false');
    await press('Space');
    await button('Cable to Output').press('Enter');
    expect(await app.shown()).toContain('Gain 2 from Output');
    await module('Gain 2').getByRole('slider').press('ArrowRight');
    expect(await app.field('Gain 2', 'Level').inputValue()).toBe('0.51');

    await button('Disconnect Gain 2 from Output').press('Enter');
    expect([await focused(), await app.shown()]).toEqual([
      'Canvas',
      expect.not.arrayContaining(['Gain 2 from Output']),
    ]);
    await button('Move Gain 2').press('Delete');
    expect([await focused(), await app.shown()]).toEqual(['Canvas', STARTER]);
  });

  it('says why an edit failed, and shows only what is stored', async () => {
    const { page, button, module, ...app } = await open();
    await app.enter('Filter 1', 'Cutoff', 'bright');
    expect(await app.problem()).toBe('Cutoff must be a number from 20 to 16000 Hz.');
    await button('Cable from Gain 1').click();
    await button('Cable to Filter 1').click();
    expect(await app.problem()).toContain('would make a loop');
    expect(await app.field('Filter 1', 'Cutoff').inputValue()).toBe('800');

    await page.evaluate(() => {
      for (let size = 1 << 23, key = 0; size >= 1;) {
        try {
          localStorage.setItem(String(key++), 'x'.repeat(size));
        } catch {
          size /= 2;
        }
      }
    });
    await button('Add filter').click();
    await module('Oscillator 1').getByLabel('Waveform').selectOption('Sine');
    await module('Output').getByRole('slider').press('End');
    expect(await app.problem()).toContain('Not saved');
    expect([await app.shown(), await app.stored()]).toEqual([STARTER, null]);
    expect(await module('Oscillator 1').getByLabel('Waveform').inputValue()).toBe('sawtooth');
    expect(await module('Output').getByRole('slider').inputValue()).toBe('0.5');
  });

  it('follows what another window stores, and keeps what it cannot read until told to discard it', async () => {
    const { page, button, ...app } = await open();
    const [other] = await Promise.all([page.waitForEvent('popup'), page.evaluate(() => void window.open('/synth/'))]);
    await other.getByRole('button', { name: 'Add gain' }).click();
    await expect.poll(app.shown).toContain('Gain 2');

    await other.evaluate(() => localStorage.setItem('synth-canvas', '{"version":2}'));
    await expect.poll(app.problem).toContain('cannot be read');
    await button('Add gain').click();
    expect(await app.stored()).toBe('{"version":2}');
    await button('Discard it and start over').click();
    expect([await app.problem(), await app.shown()]).toEqual(['', STARTER]);
  });
}
