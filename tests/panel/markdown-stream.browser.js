import { expect } from 'chai';
import fc from 'fast-check';
import { Lexer } from 'marked';
import { createView, renderWhole, show } from '../support/markdown.js';

const SPANS = [
  ...['plain words', 'more of them here', '**bold**', '*it*', '_it_', '~~gone~~', '`a * b`', 'snake_case', '2 * 3'],
  ...[
    '[link](https://a.test "a title")',
    '[ref]',
    '[text][late]',
    '![pic](https://b.test/p.png)',
    'https://c.test/x，',
  ],
  ...['**重点：**内容', '这是**“引号”**文字。', '&copy;', '\\*', '<b>', '😀'],
];
const STRAYS = [
  '*',
  '**',
  '`',
  '[',
  '](',
  '<',
  '|',
  '\n',
  '  \n',
  '\n\n',
  '\r\n',
  '\t',
  '\n> ',
  '\n- ',
  '\n===',
  '\n```',
];

const several = (item, maxLength, glue) =>
  fc.array(item, { minLength: 1, maxLength, size: 'max' }).map((items) => items.join(glue));
const hang = (first, rest, text) => first + text.replaceAll('\n', `\n${rest}`);

function replies(spans) {
  const line = several(fc.constantFrom(...spans), 6, ' ');
  const leaf = fc.oneof(
    several(line, 3, '\n'),
    several(line, 60, ' '),
    line.map((text) => `## ${text}`),
    several(line, 20, '\n').map((text) => `${text}\n---`),
    several(fc.oneof(line, fc.constant('')), 40, '\n').map((text) => `\`\`\`js\n${text}\n\`\`\``),
    several(line, 20, '\n').map((text) => hang('    ', '    ', text)),
    several(line, 20, '\n').map((text) => `<div>\n${text}\n</div>`),
    several(line, 40, ' | 1 |\n| ').map((rows) => `| a | b |\n|---|--:|\n| ${rows} | 1 |`),
    fc.constantFrom('***', '[ref]: https://d.test/ref', '[late]: https://d.test/late\n"title"'),
  );
  const around = (inner) => {
    const body = several(inner, 2, '\n\n');
    const list = fc
      .tuple(fc.constantFrom('- ', '1. ', '- [x] '), fc.constantFrom('\n', '\n\n'))
      .chain(([bullet, gap]) => {
        const item = fc.oneof(line, line, body).map((text) => hang(bullet, bullet === '1. ' ? '   ' : '  ', text));
        return several(item, 4, gap);
      });
    return fc.oneof(
      leaf,
      list,
      body.map((text) => hang('> ', '> ', text)),
    );
  };
  return several(around(around(leaf)), 5, '\n\n');
}

const deltaSizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 10, max: 300 })), {
  minLength: 8,
});

/** Writes `text` in deltas of the given sizes, over and over, and never says that it is done. */
function stream(text, sizes) {
  const { container, view } = createView();
  for (let end = 0, step = 0; end < text.length; step++) {
    end += sizes[step % sizes.length];
    view.update(text.slice(0, end), false);
  }
  return { container, view };
}

function expectSameDom(actual, expected) {
  if (actual.isEqualNode(expected)) return;
  expect(actual.innerHTML).to.equal(expected.innerHTML);
  expect.fail('The text nodes are divided differently.');
}

describe('Markdown as it streams', () => {
  it('ends in the same DOM as the whole reply, however it is split', () => {
    const property = fc.property(replies([...SPANS, ...STRAYS]), deltaSizes, (text, sizes) => {
      const { container, view } = stream(text, sizes);
      view.update(text, true);
      expectSameDom(container, renderWhole(text));
    });
    fc.assert(property, { seed: 7, numRuns: 60, endOnFailure: true });
  });

  it('is right on the way too, and not only once it is done', () => {
    const property = fc.property(replies(SPANS), deltaSizes, (text, sizes) => {
      expectSameDom(stream(`${text}\n\nEnd`, sizes).container, renderWhole(`${text}\n\nEnd`));
    });
    fc.assert(property, { seed: 11, numRuns: 60, endOnFailure: true });
  });

  it('follows a text that is rewritten, cut short or continued after its end', () => {
    const { container, view } = createView();
    const long = '- an **item**\n'.repeat(200);
    for (const text of [long, `# New\n${long}`, long.slice(0, 1400), '', 'x']) {
      view.update(text, false);
      expectSameDom(container, renderWhole(text));
    }
    view.update('x', true);
    view.update('x y', false);
    expect(container.textContent).to.equal('x y');
  });

  for (const [text, shown] of [
    ['Steps:\n-', 'Steps:'],
    ['a **', 'a'],
    ['a **bo', 'a <strong>bo</strong>'],
    ['a **bold*', 'a <strong>bold</strong>'],
    ['a **b** c', 'a <strong>b</strong> c'],
    ['a **b `co', 'a <strong>b <code>co</code></strong>'],
    ['a `**` 2 ** 3', 'a <code>**</code> 2 ** 3'],
    ['see [docs](https://a.te', 'see docs'],
  ]) {
    it(`shows no raw marker for ${JSON.stringify(text)}`, () => {
      expect(stream(text, [1]).container.firstChild.innerHTML.trim()).to.equal(shown);
    });
  }

  it('keeps a selection of the words that were written last, bold ones too', () => {
    const text = 'Some plain words and **some bold words** end this sentence. '.repeat(200);
    const { container, view } = createView();
    const hide = show(container);
    const range = new Range();
    let selected = '';
    for (let end = 5; end < text.length; end += 7) {
      view.update(text.slice(0, end), false);
      expect(range.toString(), `at ${end}`).to.equal(selected);
      let node = container;
      while (node.lastChild) node = node.lastChild;
      range.setStart(node, 0);
      range.setEnd(node, node.data.trimEnd().length);
      selected = range.toString();
    }
    hide();
  });

  it('links an early reference as soon as its definition arrives', () => {
    const text = `See [docs].\n\n${'More words.\n\n'.repeat(200)}[docs]: https://a.test/docs`;
    expect(stream(text, [13]).container.querySelector('a').href).to.equal('https://a.test/docs');
  });

  const SHAPES = {
    'many blocks': ['', 'Some **bold** words.\n\n'],
    paragraph: ['', 'Some **bold** words. '],
    'Chinese paragraph': ['', '价格**企稳**，成交量放大。'],
    'code block': ['```js\n', 'Some code();\n\n'],
    list: ['', '- Some **bold** words\n'],
    'list that turns loose': ['- Some words\n', '- more\n\n'],
    'nested list': ['1. Some words\n', '   - an item\n'],
    'code block in a list': ['- Some words\n  ```\n', '  code();\n'],
    table: ['| Some words | b |\n|-|-|\n', '| one | **two** |\n'],
    quote: ['', '> Some **bold** words\n>\n'],
  };

  for (const [name, [head, unit]] of Object.entries(SHAPES)) {
    const text = head + unit.repeat(12_000 / unit.length);

    it(`keeps a selection in a growing ${name}`, () => {
      const { container, view } = createView();
      const hide = show(container);
      view.update(text.slice(0, 24), false);
      const node = document
        .createTreeWalker(container.querySelector('pre') ?? container, NodeFilter.SHOW_TEXT)
        .nextNode();
      getSelection().setBaseAndExtent(node, 0, node, 2);
      const selected = node.data.slice(0, 2);
      for (let end = 25; end < 3000; end += 7) view.update(text.slice(0, end), false);
      view.update(text, true);
      expect(getSelection().getRangeAt(0).toString()).to.equal(selected);
      hide();
    });

    it(`parses only the end of a long ${name}`, () => {
      const { blockTokens, inlineTokens } = Lexer.prototype;
      let longest = 0;
      const watch = (original) =>
        function (source, ...rest) {
          longest = Math.max(longest, source.length);
          return original.call(this, source, ...rest);
        };
      Object.assign(Lexer.prototype, { blockTokens: watch(blockTokens), inlineTokens: watch(inlineTokens) });
      try {
        stream(text, [61]);
      } finally {
        Object.assign(Lexer.prototype, { blockTokens, inlineTokens });
      }
      expect(longest).to.be.within(100, 2500);
    });
  }
});
