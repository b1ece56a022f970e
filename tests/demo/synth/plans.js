// Plans that are staged on the server and applied as a batch.
import { expect, it } from 'vitest';
import { toolResults } from '../../support/agent.js';
import { STARTER } from './driver.js';

const TONE = 'Add an oscillator at 220 Hz and connect it to the output';
const WITH_TONE = [...STARTER.toSpliced(4, 0, 'Oscillator 2'), 'Oscillator 2 from Output'];

const statusesIn = (calls) =>
  calls.map(({ name, receipts }) => `${name}: ${receipts.map(({ code, status }) => code ?? status)}`);

/** Resolves, once the model is about to say that the plan is done, to the function that lets it. */
async function stageTone({ panel, provider }) {
  let held = provider.hold();
  await panel.ask(TONE);
  for (let step = 1; step < 3; step++) {
    const release = await held;
    held = provider.hold();
    release();
  }
  return held;
}

export function planTests(open) {
  it('stages a plan without the page, applies it as one batch, and undoes it in one step', async () => {
    const { panel, provider, button, ...app } = await open();
    const release = await stageTone({ panel, provider });
    expect(toolResults(provider.requests.at(-1)).map(({ receipt }) => receipt)).toMatchObject([
      { status: 'staged', result: { id: 'oscillator-2' } },
      { status: 'staged' },
    ]);
    expect([await app.shown(), await app.stored(), app.runs.length]).toEqual([STARTER, null, 1]);

    // Moving a module is no edit of the patch.
    await button('Move Output').press('ArrowDown');
    release();
    await panel.says('Connect Oscillator 2 to Output: done.');
    expect([await app.shown(), await panel.statuses()]).toEqual([WITH_TONE, ['done', 'done']]);
    expect(await app.field('Oscillator 2', 'Frequency').inputValue()).toBe('220');
    expect([app.runs.length, provider.requests.length]).toEqual([2, 3]);
    expect(statusesIn(await app.audit())).toEqual(['addModule: staged,done', 'connect: staged,done']);

    await panel.button('Undo').click();
    await expect.poll(panel.statuses).toEqual(['undone', 'undone']);
    expect(await app.shown()).toEqual(STARTER);
    expect(await app.stored()).not.toContain('oscillator-2');
  });

  it('asks once for a batch with removals, and changes nothing on Decline', async () => {
    const { panel, ...app } = await open();
    const words = 'Add a gain, disconnect the oscillator from the filter and remove gain 1';
    await panel.ask(words);
    await panel.says('Disconnect Oscillator 1 from Filter 1?');
    await panel.says('Remove Gain 1 and its cables?');
    expect(await app.shown()).toEqual(STARTER);
    await panel.button('Decline').click();
    await panel.says('Remove Gain 1: you declined it');
    expect([await app.shown(), await app.stored()]).toEqual([STARTER, null]);
    expect(await panel.root.getByText(': done.').count()).toBe(0);

    await panel.ask(words);
    await panel.button('Approve').click();
    await panel.says('Remove Gain 1: done.');
    expect(await app.shown()).toEqual(['Oscillator 1', 'Filter 1', 'Output', 'Gain 2']);
    await panel.button('Undo 3 changes').click();
    await expect.poll(app.shown).toEqual(STARTER);
  });

  it('brings a module that it adds beyond the canvas’s edge into view', async () => {
    const { panel, module } = await open();
    await panel.ask('Add four oscillators');
    await panel.says('Add Oscillator 5: done.');
    const [canvas, added] = [await module('Canvas').boundingBox(), await module('Oscillator 5').boundingBox()];
    expect(added.y + added.height).toBeLessThan(canvas.y + canvas.height);
  });

  it('keeps an impossible plan from the page', async () => {
    const { panel, ...app } = await open();
    await panel.ask('Add a filter, connect the gain to it and connect filter 2 to filter 1');
    await panel.says('failed. A cable from Filter 2 to Filter 1 would make a loop.');
    expect([await app.shown(), await app.stored(), app.runs.length]).toEqual([STARTER, null, 1]);
    expect(await panel.root.getByText(': done.').count()).toBe(0);
    expect(statusesIn(await app.audit())).toEqual([
      'addModule: staged,skipped',
      'connect: staged,skipped',
      'connect: rejected',
    ]);
  });

  it('lets an edit made during the run win, and never shows that the plan was done', async () => {
    const { page, panel, provider, ...app } = await open();
    await panel.root.evaluate(({ shadowRoot }) => {
      window.everShown = '';
      const note = () => (window.everShown += shadowRoot.textContent);
      new MutationObserver(note).observe(shadowRoot, { subtree: true, childList: true, characterData: true });
    });
    const release = await stageTone({ panel, provider });
    await app.enter('Filter 1', 'Cutoff', '500');
    const edited = await app.stored();
    release();

    await panel.says('That edit stays.');
    expect([await app.shown(), await app.stored()]).toEqual([STARTER, edited]);
    expect(await panel.statuses()).toEqual(['refused', 'refused']);
    const everShown = await page.evaluate(() => window.everShown);
    expect(everShown).toContain('That edit stays.');
    expect(everShown).not.toContain(': done.');
  });

  it('keeps the patch and the thread over a reload, and applies nothing again', async () => {
    const { page, panel, ...app } = await open();
    await panel.ask(TONE);
    await panel.says('Connect Oscillator 2 to Output: done.');
    await panel.ask('Remove the filter and the gain');
    await panel.button('Approve').waitFor();
    await panel.stored();
    await page.reload();
    await expect.poll(panel.statuses).toEqual(['done', 'done', 'refused', 'refused']);
    expect([await app.shown(), await panel.button('(Approve|Undo)').count()]).toEqual([WITH_TONE, 0]);

    await panel.ask('把振荡器 2 的频率设为 330');
    await panel.says('频率设为 330：已完成。');
    expect([await app.shown(), await app.field('Oscillator 2', 'Frequency').inputValue()]).toEqual([WITH_TONE, '330']);
    expect(statusesIn(await app.audit())).toEqual([
      'addModule: staged,done',
      'connect: staged,done',
      'removeModule: staged,cancelled',
      'removeModule: staged,cancelled',
      'setParameter: staged,done',
    ]);
  });
}
