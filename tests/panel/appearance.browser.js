import 'axe-core/axe.min.js';
import { expect } from 'chai';
import { CARD_STRINGS } from '../../src/panel/strings/strings.cards.ts';
import { CHAT_STRINGS } from '../../src/panel/strings/strings.chat.ts';
import { CHAT_STRINGS_ZH } from '../../src/panel/strings/strings.chat.zh.ts';
import { IMAGE_STRINGS } from '../../src/panel/strings/strings.images.ts';
import { THREAD_STRINGS } from '../../src/panel/strings/strings.threads.ts';
import { CHINESE } from '../../src/panel/strings/strings.zh.ts';
import { ENGLISH } from '../../src/panel/strings/strings.ts';
import { box, counter, deferred, mountPanel, nextFrame, onCleanUp, setTo, until } from '../support/panel.js';

const MARKDOWN = `## Result\n\nA [link](https://example.com) and \`code\`.\n\n- [x] done\n\n| ${'Wide column | '.repeat(6)}\n|${'---|'.repeat(6)}\n\n\`\`\`js\n${'long(); '.repeat(30)}\n\`\`\`\n\n${'x'.repeat(200)}`;

/** Takes a panel through every state that it has, and calls `look` in each. */
async function tour(properties, look) {
  const outcomes = [
    () => {},
    () => {},
    () => Promise.reject(new Error('Disk full')),
    (call) => call.pending('Loading', deferred().promise),
    () => deferred().promise,
  ];
  counter({ confirm: ({ value }) => value === 1, before: (call) => outcomes.shift()(call) });
  const view = await mountPanel({
    debug: true,
    suggestions: ['A suggested prompt that is long enough to need a second line on a narrow screen'],
    storageKey: `tour-${Math.random()}`,
    turns: [
      { reasoning: 'Let me see.', text: MARKDOWN, calls: [setTo(1), setTo(2), setTo(3), setTo(4)] },
      Response.json({ error: { message: 'Incorrect API key' } }, { status: 401 }),
      { calls: [{ name: 'frontend_store', arguments: '{"op":"list"}' }, setTo(5), setTo(6)] },
    ],
    ...properties,
  });
  const { panel, click, find, statuses, all, type, next } = view;
  const see = async (state) => {
    await nextFrame();
    await look(state, view);
  };
  if (panel.layout === 'floating') {
    await see('closed');
    await click('Open');
  }
  await see('empty');
  const failed = panel.send('Go');
  await find('[part=approval]');
  await see('approval');
  await click('Approve');
  await failed;
  await find('[part=error]');
  for (const details of all('details')) details.open = true;
  await see('done, failed, refused and an error');
  void panel.send('Again');
  void panel.send('Queued');
  await until(() => statuses().at(-2) === 'pending');
  await see('pending, running and queued');
  const ended = next('run-end');
  await click('Stop');
  await ended;
  type('x '.repeat(50_001));
  await see('unknown, stopped and a draft past the limit');
  type('');
  await click('Threads');
  await click('Delete "');
  await see('threads');
  await panel.openThread('missing');
  await find('[part=notice]');
  await see('a notice');
}

async function expectAccessible(state, { panel }) {
  const { violations } = await window.axe.run(panel, { rules: { 'target-size': { enabled: true } } });
  expect(
    violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    state,
  ).to.deep.equal([]);
}

describe("the panel's appearance", function () {
  this.timeout(120_000);

  it('passes axe in every state, inline and light', () => tour({}, expectAccessible));

  it('passes axe in every state, floating and dark', () =>
    tour({ layout: 'floating', parent: box('color-scheme: dark') }, expectAccessible));

  it('overflows nowhere at 320 px', () =>
    tour({ parent: box('width: 320px; height: 480px') }, (state, { all }) => {
      const wide = all('.window, .header, .transcript, .welcome, .threads, .card').filter(
        (part) => part.scrollWidth > part.clientWidth + 1,
      );
      expect(
        wide.map(({ className }) => className),
        state,
      ).to.deep.equal([]);
    }));

  it("follows the page's colour scheme and the host's custom properties", async () => {
    const parent = box();
    const { root } = await mountPanel({ parent });
    const background = () => getComputedStyle(root.querySelector('[part=window]')).backgroundColor;
    expect(background()).to.equal('rgb(255, 255, 255)');
    parent.style.colorScheme = 'dark';
    expect(background()).to.equal('rgb(22, 24, 29)');
    parent.style.setProperty('--agent-background', 'rgb(1, 2, 3)');
    expect(background()).to.equal('rgb(1, 2, 3)');
  });

  it("is untouched by the host's CSS", async () => {
    const { root } = await mountPanel();
    const looks = () =>
      [...root.querySelectorAll('p, b, button, textarea')].map((element) => {
        const { font, color, letterSpacing, textTransform, textIndent, whiteSpace } = getComputedStyle(element);
        return [font, color, letterSpacing, textTransform, textIndent, whiteSpace, element.offsetHeight];
      });
    const before = looks();
    const style = document.head.appendChild(document.createElement('style'));
    onCleanUp(() => style.remove());
    style.textContent =
      '* { font: italic 50px/3 serif !important; color: red; letter-spacing: 4px; text-transform: uppercase; text-indent: 9px; white-space: pre }';
    expect(looks()).to.deep.equal(before);
  });

  it('keeps its launcher above anything of the host, and moves focus in and out', async () => {
    const { root, buttons, click, textarea, press, next } = await mountPanel({
      layout: 'floating',
      parent: box('transform: scale(1); overflow: hidden; height: 10px'),
    });
    box('position: fixed; inset: 0; z-index: 2147483647');
    const [launcher] = buttons('Open Assistant');
    const { x, y } = launcher.getBoundingClientRect();
    expect(y).to.be.above(innerHeight - 100);
    expect(root.elementFromPoint(x + 28, y + 5)).to.equal(launcher);

    const toggled = next('toggle');
    await click('Open Assistant');
    expect(await toggled).to.deep.equal({ open: true });
    await until(() => root.activeElement === textarea);
    press('Escape', { isComposing: true });
    await nextFrame();
    expect(launcher.hidden).to.equal(true);
    press('Escape');
    await until(() => root.activeElement === launcher);
  });

  it('opens a closed window for an approval', async () => {
    counter({ confirm: true });
    const { panel } = await mountPanel({ layout: 'floating', turns: [{ calls: [setTo(1)] }] });
    void panel.send('Go');
    await until(() => panel.hasAttribute('open'));
  });

  it("follows the page's language, its own, and the host's strings", async () => {
    const { lang } = document.documentElement;
    onCleanUp(() => (document.documentElement.lang = lang));
    const { panel, textarea, buttons, shows } = await mountPanel({ turns: ['Hi.'] });
    await panel.send('Hi');
    document.documentElement.lang = 'zh-CN';
    await until(() => textarea.getAttribute('aria-label') === '消息' && buttons('复制消息').length === 2);
    panel.lang = 'en';
    await until(() => textarea.getAttribute('aria-label') === 'Message');
    panel.strings = { heading: 'Helper' };
    await shows('Helper');
  });

  it('has the same values in each Chinese text as in the English', () => {
    // A feature's English texts may have loaded without its Chinese ones.
    const pick = (strings, keys) => Object.fromEntries(Object.keys(keys).map((key) => [key, strings[key]]));
    const marks = (strings) => Object.entries(strings).map(([key, text]) => [key, text.match(/\{\w+\}/g)?.sort()]);
    const chat = { en: { ...CHAT_STRINGS, ...CARD_STRINGS }, zh: CHAT_STRINGS_ZH };
    const frame = { en: pick(ENGLISH, CHINESE), zh: CHINESE };
    for (const { en, zh } of [frame, chat, IMAGE_STRINGS, THREAD_STRINGS]) {
      expect(marks(zh)).to.have.deep.members(marks(en));
    }
  });

  it('mirrors right to left', async () => {
    const { panel, find, buttons, textarea } = await mountPanel({
      parent: Object.assign(box(), { dir: 'rtl' }),
      turns: ['نعم'],
    });
    await panel.send('مرحبا');
    const leftOf = (element) => element.getBoundingClientRect().left - panel.getBoundingClientRect().left;
    expect(leftOf(await find('[part~=user-message]'))).to.be.below(30);
    expect(leftOf(buttons('Send')[0])).to.be.below(leftOf(textarea));
  });
});
