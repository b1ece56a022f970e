// The panel above real modal dialogs, with a real pointer, keyboard and input method.
import { describe, expect, it } from 'vitest';
import { useSite } from './guest/site.js';

const open = useSite();

const SIDE = 'position: fixed; inset: 0 0 0 auto; width: 360px';
const bodyOf = (layout, style = SIDE) => `<main><button>Page button</button>
  <aside style="${style}"><agent-panel endpoint="/v1" layout="${layout}" open></agent-panel></aside></main>`;

const nameField = (page) => page.getByRole('textbox', { name: 'Name' });
const isFocused = (locator) => locator.evaluate((element) => element.matches(':focus'));
const animationsEnd = (page) =>
  page.waitForFunction(() => document.getAnimations().every(({ playState }) => playState !== 'running'));

/** A reply that opens the dialog once the test says so. */
function heldEdit() {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  return { release, turn: () => released.then(() => ({ calls: [{ tool: 'edit' }] })) };
}

describe.each([
  ['native', 'inline'],
  ['native', 'floating'],
  ['native', 'docked'],
  ['element-plus', 'inline'],
  ['ant-design-vue', 'inline'],
  ['angular-material', 'inline'],
  ['angular-material', 'docked'],
  ['bootstrap', 'inline'],
])('above a %s dialog, the %s panel', (script, layout) => {
  it('loses no key as a call opens it, and is used by pointer and keyboard without closing it', async () => {
    const edit = heldEdit();
    const { page, root, composer, ask, button, says } = await open({
      script,
      body: bodyOf(layout),
      turns: [edit.turn, { calls: [{ tool: 'save' }] }, 'Saved.'],
    });
    const place = await root.locator('[part=window]').boundingBox();
    // The code for dialogs arrives only once the user is composing.
    let sendCode;
    const held = new Promise((resolve) => (sendCode = resolve));
    await page.route('**/chunks/dialogs-*', (route) => held.then(() => route.fallback()));
    await ask('Edit');
    await page.keyboard.type('Typed ');
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Input.imeSetComposition', { text: 'zhou', selectionStart: 4, selectionEnd: 4 });
    sendCode();
    await says('Edit');
    edit.release();
    await nameField(page).waitFor();
    await animationsEnd(page);
    await devtools.send('Input.insertText', { text: '周' });
    await page.keyboard.type(' while it opens', { delay: 10 });
    expect([await composer.inputValue(), await nameField(page).inputValue()]).toEqual(['Typed 周 while it opens', '']);
    if (script === 'native') expect(await page.locator('dialog:modal').count()).toBe(1);

    await nameField(page).click();
    await page.keyboard.type('Ann');
    await button('Approve').click();
    await says('Saved.');
    await composer.click();
    await page.keyboard.press('End');
    await page.keyboard.press('Shift+Tab');
    await page.keyboard.press('Tab');
    await page.keyboard.type('.', { delay: 10 });
    expect(await composer.inputValue()).toBe('Typed 周 while it opens.');
    expect(await root.evaluate((panel) => panel.closest('[aria-hidden=true], [inert]'))).toBe(null);

    await page.keyboard.press('Escape');
    await page.keyboard.press('F6');
    await page.keyboard.type('e');
    await page.keyboard.press('F6');
    await expect.poll(() => isFocused(composer)).toBe(true);
    expect([await nameField(page).inputValue(), await page.evaluate(() => window.saves)]).toEqual(['Anne', 1]);

    await page.keyboard.press('F6');
    await page.keyboard.press('Escape');
    await nameField(page).waitFor({ state: 'hidden' });
    await expect
      .poll(() => page.locator('aside > *').evaluateAll((all) => all.map((each) => each.localName)))
      .toEqual(['agent-panel']);
    await expect.poll(() => root.locator('[part=window]').boundingBox()).toEqual(place);
  });
});

it.each([
  ['native', 'dialog'],
  ['element-plus', '.el-dialog'],
  ['ant-design-vue', '.ant-modal'],
  ['angular-material', '.cdk-overlay-pane'],
  ['bootstrap', '.modal-dialog'],
])('a %s dialog is centred in the room that the side bar leaves', async (script, selector) => {
  const { page, composer } = await open({ script, body: bodyOf('docked') });
  await composer.waitFor();
  await page.evaluate(() => void window.openDialog());
  const centre = () =>
    page
      .locator(selector)
      .boundingBox()
      .then((box) => box && Math.round(box.x + box.width / 2));
  await expect.poll(centre, { timeout: 10_000 }).toBe((1440 - 400) / 2);
});

describe('a native dialog', () => {
  it('that a call opens between two keys takes neither, and the focus is free once the user leaves', async () => {
    const edit = heldEdit();
    const { page, composer, ask } = await open({
      script: 'native',
      body: bodyOf('inline'),
      turns: [edit.turn, 'Open.'],
    });
    await ask('Edit');
    await page.keyboard.type('One ');
    edit.release();
    await page.locator('dialog:modal').waitFor();
    await page.keyboard.type('two');
    expect(await composer.inputValue()).toBe('One two');
    await page.waitForFunction(() => String(HTMLElement.prototype.focus).includes('[native code]'));
  });

  it('that the user opens gets the focus, and is not covered by an inline panel that lies under it', async () => {
    const { page, composer } = await open({ script: 'native', body: bodyOf('inline', 'height: 700px') });
    await composer.click();
    await page.evaluate(() => window.openDialog());
    await page.getByRole('dialog', { name: 'Assistant' }).waitFor();
    expect(await isFocused(nameField(page))).toBe(true);
    await composer.click();
    await page.getByRole('button', { name: 'OK' }).click();
    await page.locator('aside').getByRole('region', { name: 'Assistant' }).waitFor();
  });
});
