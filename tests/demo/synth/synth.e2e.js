import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { accessibilityFaults, panelOf, useBrowser } from '../browser.js';
import { startDemo } from '../demo-server.js';
import { byHandTests } from './by-hand.js';
import { startSynth } from './driver.js';
import { planTests } from './plans.js';
import { soundTests } from './sound.js';

const openPage = useBrowser();
let synth;
beforeAll(async () => void (synth = await startSynth(openPage)));
afterAll(() => synth.stop());
const open = (options) => synth.open(options);

describe('by hand', () => byHandTests(open));
describe('sound', () => soundTests(open));
describe('plans', () => planTests(open));

describe('as a page', () => {
  it('is linked from the workbench and back, and says that a stand-in answers', async () => {
    const demo = await startDemo();
    onTestFinished(demo.stop);
    const page = await openPage(`${demo.url}/`);
    await page.getByRole('link', { name: 'Synthesizer' }).click();
    await panelOf(page).button('Add an oscillator').click();
    await page.getByRole('button', { name: 'Disconnect Oscillator 2 from Output' }).waitFor();
    await page.getByText(/not a language model\. To connect one/).waitFor();
    await page.getByRole('link', { name: 'Plain' }).click();
    await page.getByRole('group', { name: 'Candle period' }).waitFor();
  });

  it.each(['light', 'dark'])('passes axe with the sound on, an error and an approval: %s', async (colorScheme) => {
    const { page, panel, ...app } = await open({ colorScheme, reducedMotion: 'reduce' });
    await app.sound.check();
    await app.enter('Gain 1', 'Level', '9');
    await panel.ask('Remove the gain and connect the filter to the output');
    await panel.button('Approve').waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
  });

  it('fits a phone, and is patched by touch', async () => {
    const phone = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true, reducedMotion: 'reduce' };
    const { page, panel, button, ...app } = await open(phone);
    await button('Cable from Oscillator 1').tap();
    await button('Cable to Output').tap();
    expect(await app.shown()).toContain('Oscillator 1 from Output');
    const overflow = (element) => element.scrollWidth - element.clientWidth;
    expect([await page.locator('html').evaluate(overflow), await app.module('Canvas').evaluate(overflow)]).toEqual([
      0, 0,
    ]);
    expect(await accessibilityFaults(page)).toEqual([]);

    await panel.button('Open Assistant').tap();
    await panel.button('Set the cutoff').tap();
    await panel.says('resonance of Filter 1 to 12: done.');
  });
});
