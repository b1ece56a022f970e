import { expect } from 'chai';
import { hand, imageFile } from '../support/images.js';
import { mountPanel, nextFrame, onCleanUp, until, wordsOf } from '../support/panel.js';

describe('the composer', () => {
  it('sends on Enter, and leaves Shift+Enter to make a line', async () => {
    const { panel, type, press, textarea, shows } = await mountPanel({ turns: ['Fine.'] });
    type('  indented\nsecond \n');
    expect(press('Enter', { shiftKey: true }).defaultPrevented).to.equal(false);
    expect(press('Enter').defaultPrevented).to.equal(true);
    await shows('Fine.');
    expect([panel.messages[0].content, textarea.value]).to.deep.equal(['  indented\nsecond', '']);
  });

  it('makes a line on Enter on a touch screen, where the button or Ctrl+Enter sends', async () => {
    const real = matchMedia;
    window.matchMedia = (query) => (query === '(pointer: coarse)' ? { matches: true } : real(query));
    onCleanUp(() => (window.matchMedia = real));
    const { panel, type, press, textarea, shows, click } = await mountPanel({ turns: ['One.', 'Two.'] });
    type('first');
    expect([press('Enter').defaultPrevented, textarea.getAttribute('enterkeyhint')]).to.deep.equal([false, 'enter']);
    type('first\nsecond');
    await click('Send');
    await shows('One.');
    type('third');
    press('Enter', { ctrlKey: true });
    await shows('Two.');
    expect(panel.messages.map(({ content }) => content)).to.deep.equal(['first\nsecond', 'One.', 'third', 'Two.']);
  });

  it('sends nothing that is only white space', async () => {
    const { panel, type, press, textarea } = await mountPanel();
    type(' \u3000\n');
    press('Enter');
    await nextFrame();
    expect([panel.messages, textarea.value]).to.deep.equal([[], ' \u3000\n']);
  });

  const ORDERS = {
    Chromium: [['Enter', { isComposing: true, keyCode: 229 }], 'compositionend'],
    Firefox: [['Process', { isComposing: true, keyCode: 229 }], 'compositionend'],
    Safari: ['compositionend', ['Enter', { isComposing: false, keyCode: 229 }]],
  };
  for (const [engine, steps] of Object.entries(ORDERS)) {
    it(`sends nothing when Enter confirms pinyin, in ${engine}'s order of events`, async () => {
      const { panel, type, press, textarea, shows } = await mountPanel({ turns: ['好。'] });
      textarea.dispatchEvent(new CompositionEvent('compositionstart'));
      type('zhouxian');
      for (const step of steps) {
        if (typeof step === 'string') textarea.dispatchEvent(new CompositionEvent(step));
        else expect(press(...step).defaultPrevented).to.equal(false);
      }
      press('Enter', { keyCode: 13 }, 'keyup');
      await nextFrame();
      expect([panel.messages, textarea.value]).to.deep.equal([[], 'zhouxian']);
      press('Enter', { keyCode: 13 });
      await shows('好。');
    });
  }

  it("keeps its keys from the host's one-key shortcuts, and leaves it Ctrl+K", async () => {
    const { panel, press, textarea } = await mountPanel();
    const heard = [];
    const listening = new AbortController();
    onCleanUp(() => listening.abort());
    const types = ['keydown', 'keypress', 'keyup'];
    for (const type of types) {
      for (const capture of [true, false]) {
        document.addEventListener(type, ({ key }) => heard.push(key), { capture, signal: listening.signal });
      }
    }
    panel.focus();
    // A window in the background gets no focus event.
    textarea.dispatchEvent(new FocusEvent('focus'));
    for (const key of ['g', '/', '?', ' ', 'Backspace', 'ArrowUp']) for (const type of types) press(key, {}, type);
    press('z', { ctrlKey: true });
    expect(heard).to.be.empty;
    press('k', { ctrlKey: true });
    expect(heard).to.deep.equal(['k', 'k']);
  });

  it('grows with its text up to a limit, and shrinks again', async () => {
    const { panel, type, textarea } = await mountPanel();
    const heightWith = async (lines) => {
      type('line\n'.repeat(lines).trim());
      await panel.updateComplete;
      return textarea.offsetHeight;
    };
    const [one, three, many, none] = [
      await heightWith(1),
      await heightWith(3),
      await heightWith(80),
      await heightWith(0),
    ];
    expect(three).to.equal(one + 44);
    expect(many).to.be.within(three, 200);
    expect(none).to.equal(one);
  });

  it('refuses a message past the limit and keeps the draft', async () => {
    const { panel, type, press, textarea, shows, model } = await mountPanel();
    type('word '.repeat(20_000) + '!');
    press('Enter');
    await shows('The limit is 100,000');
    expect(textarea.value).to.have.length(100_001);
    expect((await panel.send(textarea.value)).error.kind).to.equal('message_too_long');
    expect(model.requests).to.be.empty;
  });

  it('keeps the browser from opening a dropped file that it does not take', async () => {
    const { panel, root } = await mountPanel({ noImages: true });
    const footer = panel.appendChild(Object.assign(document.createElement('div'), { slot: 'footer' }));
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(await imageFile(8, 8));
    const isCancelled = (target, type) =>
      !target.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, composed: true, cancelable: true }));
    for (const type of ['dragover', 'drop']) {
      expect([isCancelled(root.querySelector('.welcome'), type), isCancelled(footer, type)]).to.deep.equal([
        true,
        false,
      ]);
    }
  });

  it('sends pasted, dropped and picked images, scaled down', async () => {
    const { all, textarea, root, press, model } = await mountPanel({ turns: ['Three.'] });
    hand(textarea, 'paste', [await imageFile(3136, 200)]);
    hand(root.querySelector('.welcome'), 'drop', [await imageFile(20, 10, 'image/jpeg')]);
    const picker = root.querySelector('[type=file]');
    Object.defineProperty(picker, 'files', { value: [await imageFile(8, 8)] });
    picker.dispatchEvent(new Event('change'));
    // Enter waits for images that are still being read.
    press('Enter');
    await until(() => model.requests.length);

    const parts = model.requests[0].messages[1].content.filter(({ type }) => type === 'image_url');
    const bitmaps = await Promise.all(
      parts.map(async ({ image_url }) => createImageBitmap(await (await fetch(image_url.url)).blob())),
    );
    expect(bitmaps.map(({ width, height }) => `${width}x${height}`)).to.deep.equal(['1568x100', '20x10', '8x8']);
    await until(() => all('[part~=user-message] [role=img]').length === 3);
  });

  it('refuses a wrong type, size or count with the reason, and keeps the rest', async () => {
    const { all, textarea, click, find } = await mountPanel();
    const good = await imageFile(8, 8);
    hand(textarea, 'paste', [
      new File(['%PDF'], 'report.pdf', { type: 'application/pdf' }),
      new File([new Uint8Array(20_000_001)], 'huge.png', { type: 'image/png' }),
      new File(['not a picture'], 'broken.png', { type: 'image/png' }),
      ...Array(5).fill(good),
    ]);
    await find('.problems p');
    expect(all('.problems p').map(wordsOf)).to.deep.equal([
      'report.pdf is not a PNG, JPEG, WebP or GIF image.',
      'huge.png is larger than 20 MB.',
      'broken.png could not be read as an image.',
      'A message takes at most 4 images.',
    ]);
    await click('Remove image 2');
    await until(() => all('[part=composer] [role=img]').length === 3);
    expect(all('.problems p')).to.be.empty;
  });

  it('pastes the text of cells copied from a spreadsheet, not their picture', async () => {
    const { textarea } = await mountPanel();
    const paste = hand(textarea, 'paste', [await imageFile(8, 8)], ['text/plain', 'text/html', 'Files']);
    expect(paste.defaultPrevented).to.equal(false);
  });
});
