import 'axe-core/axe.min.js';
import { expect } from 'chai';
import { renderWhole, show } from '../support/markdown.js';

const all = (root, selector) => [...root.querySelectorAll(selector)];
const textsOf = (source, selector) => all(renderWhole(source), selector).map((node) => node.textContent);
const hrefsOf = (source) => all(renderWhole(source), 'a').map((link) => link.getAttribute('href'));

describe('Markdown', () => {
  it('nests lists and keeps the first number', () => {
    const root = renderWhole('3. one\n   - inner\n     - deep\n4. two');
    expect(root.querySelector('ol').start).to.equal(3);
    expect(root.querySelector('ol > li > ul > li > ul > li').textContent).to.equal('deep');
  });

  it('shows tasks as named boxes, in tight and loose lists', () => {
    for (const gap of ['\n', '\n\n']) {
      const root = renderWhole(`- [x] **saved**${gap}- [ ] sent`);
      const boxes = all(root, 'input').map((box) => [box.checked, box.disabled, box.getAttribute('aria-label')]);
      expect(boxes).to.deep.equal([
        [true, true, 'saved'],
        [false, true, 'sent'],
      ]);
      expect(root.textContent).to.equal('savedsent');
    }
  });

  it('aligns the columns of a table', () => {
    const root = renderWhole('| a | b | c |\n|:-|:-:|-:|\n| 1 | `x\\|y` | 3 |');
    expect(all(root, 'td').map((cell) => `${cell.align} ${cell.textContent}`)).to.deep.equal([
      'left 1',
      'center x|y',
      'right 3',
    ]);
  });

  it('resolves a reference that is defined later, by its first definition', () => {
    expect(hrefsOf('[Docs][D]\n\n[d]: https://a.test/1\n[d]: https://a.test/2')).to.deep.equal(['https://a.test/1']);
  });

  it('decodes entities once, and not in code', () => {
    const source = '&copy; &Dcaron; &#35; &#x1F600; &amp;lt; &#38;lt; &notes; &semi; \\&amp; `&amp;`';
    expect(renderWhole(source).textContent).to.equal('© Ď # 😀 &lt; &lt; &notes; ; &amp; &amp;');
  });

  it('reads Windows line ends', () => {
    const source = '# a\n\n- b\n- c\n\n```\nd\ne\n```\n';
    expect(renderWhole(source.replaceAll('\n', '\r\n')).innerHTML).to.equal(renderWhole(source).innerHTML);
  });

  for (const [source, ...bold] of [
    ['**重点：**内容', '重点：'],
    ['这是**“引号”**文字', '“引号”'],
    ['这是**"引号"**文字', '"引号"'],
    ['上涨**50%**的股票', '50%'],
    ['调用**`save()`**即可', 'save()'],
    ['**注意：**API 已变', '注意：'],
    ['**甲**，**乙**、**（丙）**和**丁**abc', '甲', '乙', '（丙）', '丁'],
    ['これは**「重要」**です', '「重要」'],
    ['a**"b"**c and 中 ** 文 ** 字'],
  ]) {
    it(`finds the bold text in ${source}`, () => expect(textsOf(source, 'strong')).to.deep.equal(bold));
  }

  it('tells a range from a strikethrough', () => {
    expect(textsOf('3~5天，7~10天，是~~“旧的”~~了 ~old~', 'del')).to.deep.equal(['“旧的”', 'old']);
  });

  it('ends a bare address at Chinese punctuation', () => {
    const source = '见https://a.test/x，或（https://b.test/?q=1）。https://c.test/中文。';
    expect(textsOf(source, 'a')).to.deep.equal(['https://a.test/x', 'https://b.test/?q=1', 'https://c.test/中文']);
    expect(renderWhole(source).textContent).to.equal(source);
  });

  it('keeps raw HTML as text', () => {
    for (const source of ['<script>a *b* c</script>', 'x <img src=x onerror=alert(1)> <b>y</b>', '<!-- note -->']) {
      const root = renderWhole(source);
      expect(root.textContent).to.equal(source);
      expect(all(root, ':not(p, span)')).to.be.empty;
    }
  });

  it('links only to http, https and mailto, in a new tab with no referrer', () => {
    const refused = ['javascript:alert(1)', 'JaVa&#9;Script:x', 'data:text/html,x', 'ftp://a.test', '//a.test', ''];
    for (const address of refused) expect(renderWhole(`[x](${address})`).innerHTML).to.equal('<p dir="auto">x</p>');
    const links = all(renderWhole('[a](http://a.test) <https://b.test> me@c.test'), 'a');
    expect(links.map((link) => link.href)).to.deep.equal(['http://a.test/', 'https://b.test/', 'mailto:me@c.test']);
    for (const link of links) expect([link.target, link.rel]).to.deep.equal(['_blank', 'noopener noreferrer']);
  });

  it('loads an image from an allowed origin only', () => {
    const image = renderWhole(`![chart](${location.origin}/a.png)`, [`${location.origin}/`]).querySelector('img');
    expect([image.src, image.alt, image.referrerPolicy]).to.deep.equal([
      `${location.origin}/a.png`,
      'chart',
      'no-referrer',
    ]);
    const others = ['https://a.test.b.test/x', 'https://a.test@b.test/x', 'http://a.test/x', 'blob:https://a.test/x'];
    for (const address of [...others, '/x.png', 'data:image/png,x']) {
      const root = renderWhole(`![chart](${address})`, ['https://a.test']);
      expect(all(root, 'img'), address).to.be.empty;
      expect(root.textContent).to.equal('Image: chart');
    }
    expect(hrefsOf('[![x](https://a.test/x)](https://b.test/)')).to.deep.equal(['https://b.test/']);
  });

  it('keeps a span whole across a long paragraph', () => {
    const words = 'many words '.repeat(900).trim();
    expect(textsOf(`a **${words}** b \`${words}\` c [${words}](https://a.test)`, 'p > *')).to.deep.equal(
      Array(3).fill(words),
    );
  });

  it('finds every span of a long paragraph, however dense, and after an opener that is never closed', () => {
    for (const start of ['', 'a [ b ', 'a <b ']) {
      for (const unit of ['**a b** ', 'some more words, **a b** and ', '中文**a b**，', '**a `b` `c` `d` e** ']) {
        const root = renderWhole(`${start}${unit.repeat(700)}end`);
        expect(all(root, 'strong')).to.have.length(700);
        expect(root.textContent).to.equal(`${start}${unit.replace(/[*`]/g, '').repeat(700)}end`);
      }
    }
  });

  it('loses no text to thousands of markers', () => {
    for (const unit of ['[', '*a ', '> ', '- ', '`a``', '<a ', '![a](', '_a ']) {
      expect(renderWhole(`${unit.repeat(5000)}end`).textContent, unit).to.match(/end$/);
    }
  });

  describe('in the page', () => {
    let hide;
    afterEach(() => {
      hide();
      delete navigator.clipboard;
      delete document.execCommand;
    });
    const setClipboard = (value) => Object.defineProperty(navigator, 'clipboard', { value, configurable: true });

    it('labels a code block and copies exactly its code', async () => {
      const code = 'if (a < b) {\n\n\treturn "&amp;";\n}\n'.repeat(200).trim();
      const root = renderWhole(`\`\`\`ts title\n${code}\n\`\`\``);
      hide = show(root);
      let copied;
      setClipboard({ writeText: async (text) => (copied = text) });
      const button = root.querySelector('button');
      button.click();
      await new Promise((resolve) =>
        new MutationObserver(resolve).observe(button, { characterData: true, subtree: true }),
      );
      expect([button.previousSibling.textContent, button.textContent, copied]).to.deep.equal(['ts', 'Copied', code]);
    });

    it('selects the code where the browser refuses to copy', async () => {
      const root = renderWhole('```\nnpm test\n```');
      hide = show(root);
      setClipboard(undefined);
      document.execCommand = () => false;
      root.querySelector('button').click();
      await new Promise((resolve) => setTimeout(resolve));
      expect(getSelection().getRangeAt(0).toString()).to.equal('npm test');
      expect(root.querySelector('button').textContent).to.equal('Copy');
    });

    it('keeps a very long list one list, and a very long table in line', async () => {
      const root = renderWhole(
        `${'5. item\n'.repeat(240)}\n| a | b |\n|-|-|\n${'| one two three | 2 |\n'.repeat(210)}`,
      );
      hide = show(root);
      expect(all(root, 'ol')).to.have.length(1);
      expect(all(root, 'li').at(-1).value).to.equal(244);
      const left = (selector) => all(root, selector).at(-1).getBoundingClientRect().left;
      expect(left('td')).to.equal(left('th'));
      const { violations } = await window.axe.run(root, { rules: { 'color-contrast': { enabled: false } } });
      expect(violations.map(({ id }) => id)).to.deep.equal([]);
    });

    it('fits 320 px, follows the direction of its text and passes axe', async () => {
      const wide = 'wide'.repeat(40);
      const blocks = `\`\`\`\n${wide}\n\`\`\`\n\n| | b |\n|-|-|\n| ${wide} | 2 |\n\n`;
      const root = renderWhole(`# T\n\n${blocks}${blocks}- [ ] ${wide}\n\n> [](https://a.test)\n\n##\n\n1. שלום`);
      hide = show(root);
      expect(root.scrollWidth).to.equal(320);
      expect(getComputedStyle(root.querySelector('ol')).direction).to.equal('rtl');
      const { violations } = await window.axe.run(root);
      expect(violations.map(({ id }) => id)).to.deep.equal([]);
    });
  });
});
