// What needs a real wheel, finger, pointer or clipboard.
import { describe, expect, it } from 'vitest';
import { useSite } from './guest/site.js';

const open = useSite();

const LONG = Array.from({ length: 60 }, (_, index) => `Paragraph ${index}`).join('\n\n');
const bodyOf = (attributes) => `<main style="height: 3000px"><textarea aria-label="Notes"></textarea></main>
  <agent-panel endpoint="/v1" open ${attributes}></agent-panel>`;

describe('what the user does in the panel', () => {
  it('scrolls the transcript under Lenis, and reaches none of the listeners of the page', async () => {
    const { page, root, ask, says, composer } = await open({
      script: 'lenis',
      body: bodyOf('layout="docked"'),
      turns: [LONG],
    });
    await page.evaluate(() => {
      window.heard = [];
      const types = 'wheel pointerdown mousedown mouseup click dblclick contextmenu keydown input copy paste focusin';
      for (const type of types.split(' ')) {
        for (const target of [window, document]) {
          target.addEventListener(type, (event) => window.heard.push(event.key ?? type) && event.preventDefault(), {
            capture: true,
            passive: false,
          });
        }
      }
    });
    await composer.click();
    await ask('Go');
    await says('Paragraph 59');
    await root
      .getByRole('log')
      .getByText('Paragraph 59')
      .dblclick({ position: { x: 10, y: 10 } });
    await page.keyboard.press('Control+C');
    await composer.click({ button: 'right' });
    await page.keyboard.press('Control+V');
    expect((await composer.inputValue()).trim()).toBe('Paragraph');
    await root.getByRole('log').hover();
    await page.mouse.wheel(0, -5000);
    await expect.poll(() => root.getByRole('log').evaluate(({ scrollTop }) => scrollTop)).toBe(0);
    await page.mouse.wheel(0, -100);
    expect(await page.evaluate(() => [[...new Set(window.heard)], window.lenis.targetScroll])).toEqual([
      ['Control'],
      0,
    ]);
    await page.mouse.move(100, 300);
    await page.mouse.wheel(0, 200);
    await page.waitForFunction(() => scrollY > 0);
  });
});

describe('what the user does in the page', () => {
  it('F6 leaves a frame for the panel, and comes back to the same field', async () => {
    const body = `<iframe srcdoc="<input><input id=name>"></iframe>${bodyOf('layout="docked"')}`;
    const { page, composer } = await open({ body });
    const field = page.frameLocator('iframe').locator('#name');
    await composer.waitFor();
    await field.click();
    await page.keyboard.press('F6');
    await expect.poll(() => composer.evaluate((element) => element.matches(':focus'))).toBe(true);
    await page.keyboard.press('F6');
    await page.keyboard.type('Ann');
    expect(await field.inputValue()).toBe('Ann');
  });

  it("the browser's Back button makes a write to a port with no key a conflict", async () => {
    let back;
    const turns = [async () => (await back(), { calls: [{ target: 'record', action: 'remove', input: {} }] }), 'No.'];
    const { page, root } = await open({ body: bodyOf(''), turns });
    back = () => page.goBack();
    const outcome = await root.evaluate(async (panel) => {
      const removed = [];
      for (const id of [1, 2]) history.pushState(null, '', `?id=${id}`);
      const actions = { remove: { description: 'Removes it.', run: () => void removed.push(location.search) } };
      const port = { name: 'record', description: 'A record.', inspect: () => location.search, actions };
      document.dispatchEvent(new CustomEvent('agent-port-register', { detail: { version: 1, port } }));
      await panel.send('Remove this');
      return [removed, panel.session.events.find(({ type }) => type === 'receipt').receipt.code];
    });
    expect(outcome).toEqual([[], 'conflict']);
  });
});

describe('on plain HTTP', () => {
  it('every Copy puts its text on the clipboard, and keeps the focus', async () => {
    const reply = 'Run:\n\n```sh\nnpm test\n  --你好\n```';
    const { page, ask, button, root, model } = await open({ body: bodyOf('layout="docked" debug'), turns: [reply] });
    expect(await page.evaluate(() => navigator.clipboard)).toBe(undefined);
    async function copyWith(control) {
      await control.click();
      expect(await root.locator('button:focus').count()).toBe(1);
      const notes = page.getByRole('textbox', { name: 'Notes' });
      await notes.fill('');
      await page.keyboard.press('Control+V');
      return notes.inputValue();
    }
    await ask('Hello');
    expect(await copyWith(root.locator('.md-code button'))).toBe('npm test\n  --你好');
    expect(await copyWith(button('Copy message').last())).toBe(reply);
    await button('Inspector').click();
    await root.locator('.is-step').click();
    expect(JSON.parse(await copyWith(button('Copy JSON').first()))).toEqual(model.requests[0]);
  });
});

describe('the docked layout', () => {
  it('is resized by dragging its edge, and has that width after a reload', async () => {
    const { page, root } = await open({ body: bodyOf('layout="docked"') });
    const widths = async () => [
      (await root.locator('[part=window]').boundingBox()).width,
      await page.evaluate(() => document.documentElement.offsetWidth),
    ];
    await root.getByRole('separator').hover();
    await page.mouse.down();
    const { x, width } = await root.getByRole('separator').boundingBox();
    await page.mouse.move(x + width / 2 - 100, 300, { steps: 2 });
    await page.mouse.up();
    await page.mouse.move(100, 300);
    expect(await widths()).toEqual([500, 940]);
    await page.reload();
    await root.getByRole('separator').waitFor();
    expect(await widths()).toEqual([500, 940]);
  });

  it('is a sheet on a phone, which a tap, a swipe or a link lowers to the latest answer', async () => {
    const { page, root, button } = await open({
      body: bodyOf('layout="docked"'),
      turns: [`${LONG}\n\nSee [the order](/orders/7).`],
      viewport: { width: 375, height: 700 },
      isMobile: true,
      hasTouch: true,
    });
    const top = async () => (await root.locator('[part=window]').boundingBox()).y;
    await root.evaluate((panel) => panel.addEventListener('agent-link', (event) => event.preventDefault()));
    await root.evaluate((panel) => panel.send('Go'));
    const link = root.getByRole('link');
    await link.waitFor();
    expect(await top()).toBe(0);
    await button('Show the page').tap();
    await expect.poll(top).toBe(420);
    await expect.poll(async () => (await link.boundingBox()).y).toSatisfy((y) => y > 420 && y < 640);
    await button('Expand the chat').hover();
    await page.mouse.down();
    await page.mouse.move(180, 300, { steps: 3 });
    await page.mouse.up();
    await expect.poll(top).toBe(0);
    await link.tap();
    await expect.poll(top).toBe(420);
  });
});
