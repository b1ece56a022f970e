import { expect } from 'chai';
import fc from 'fast-check';
import { Lexer, Tokenizer } from 'marked';
import { protect, restore } from '../../src/panel/markdown/prose.ts';
import { KNOWN_SHAPES, shapes, textOf } from '../support/hostile-markdown.js';
import { createView, renderWhole } from '../support/markdown.js';

/** The work of showing `text`: the characters given to marked or taken by its patterns, and the elements made. */
function workOf(text) {
  let work = 0;
  const undo = [];
  const count = (prototype, name, cost) => {
    const original = prototype[name];
    prototype[name] = function (source, ...rest) {
      work += cost(source, this);
      return original.call(this, source, ...rest);
    };
    undo.push(() => (prototype[name] = original));
  };
  count(Lexer.prototype, 'blockTokens', (source) => source.length);
  count(Lexer.prototype, 'inlineTokens', (source) => source.length);
  count(Lexer.prototype, 'inline', () => 10);
  // These two read to the end of a paragraph or a quote, and may then use only its first line.
  count(Tokenizer.prototype, 'lheading', (source, { rules }) => rules.block.paragraph.exec(source)?.[0].length ?? 0);
  count(Tokenizer.prototype, 'blockquote', (source, { rules }) => rules.block.blockquote.exec(source)?.[0].length ?? 0);
  // So does the search for a closer, to the end of the text.
  count(Tokenizer.prototype, 'emStrong', (source) => (/^[*_]/.test(source) ? source.length / 10 : 0));
  try {
    return 10 * renderWhole(text).querySelectorAll('*').length + work;
  } finally {
    for (const each of undo) each();
  }
}

const LENGTH = 12_000;
/** Quadratic work on a text of `LENGTH` is some thousands for each character. */
const MOST_FOR_EACH_CHARACTER = 150;

const tableOf = (columns, row, rows) => `${'|a'.repeat(columns)}\n${'|-'.repeat(columns)}\n${`${row}\n`.repeat(rows)}`;

describe('Markdown that is made to be slow', () => {
  for (const [name, shape] of Object.entries(KNOWN_SHAPES)) {
    it(`does bounded work for each character of ${name}`, () => {
      expect(workOf(textOf(shape, LENGTH)) / LENGTH).to.be.below(MOST_FOR_EACH_CHARACTER);
    });
  }

  it('does bounded work for each character of any repeated pattern', () => {
    const property = fc.property(shapes, (shape) => workOf(textOf(shape, LENGTH)) / LENGTH < MOST_FOR_EACH_CHARACTER);
    fc.assert(property, { seed: 3, numRuns: 60, endOnFailure: true });
  });

  it('shows a block that is past a limit as written, and what follows as Markdown', () => {
    for (const block of [
      tableOf(1000, 'x', 300),
      tableOf(101, '|b'.repeat(101), 2),
      tableOf(50, 'x', 300),
      '**a** '.repeat(34_000),
    ]) {
      const root = renderWhole(`${block}\n\n- **After**`);
      expect(root.firstChild.textContent === block.trimEnd()).to.equal(true);
      expect(root.querySelectorAll('td, strong')).to.have.length(1);
    }
    const root = renderWhole(`${'> # a\nb\n'.repeat(3000)}\n- **After**`);
    expect(root.querySelector('.md-plain').textContent).to.match(/> # a\nb$/);
    expect(root.querySelector('li strong').textContent).to.equal('After');
  });

  it('keeps large ordinary blocks below the limits', () => {
    expect(renderWhole(tableOf(100, '| '.repeat(100) + '|', 30)).querySelectorAll('td')).to.have.length(3000);
    expect(renderWhole(tableOf(8, '| total |', 100)).querySelectorAll('td')).to.have.length(800);
    expect(renderWhole('## Step\nText.\n1. one\n   - two\n'.repeat(1000)).querySelectorAll('li')).to.have.length(2000);
    expect(renderWhole(`1. Poem\n${'   a line of some words\n'.repeat(100)}`).querySelector('.md-plain')).to.equal(
      null,
    );
  });

  it('ends a run of combining marks after 30, wherever it stands, and loses none', () => {
    const marks = '\u0301'.repeat(3000);
    for (const source of [marks, `\`${marks}\``, `\`\`\`\n${marks}`, `<div>${marks}`, '&#x301;'.repeat(3000)]) {
      const root = renderWhole(source);
      const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) expect(texts.currentNode.length).to.be.below(40);
      expect(root.textContent).to.include(marks);
    }
  });
});

describe('Markdown of any shape', () => {
  const texts = fc.array(shapes, { maxLength: 12 }).map((all) => all.flat().join(''));

  it('is given to marked with nothing lost', () => {
    fc.assert(
      fc.property(texts, (text) => restore(protect(text)) === text),
      { seed: 5, numRuns: 2000 },
    );
  });

  it('shows none of our own marks, and streams to the DOM of the whole text', () => {
    const property = fc.property(texts, (text) => {
      const { container, view } = createView();
      for (let end = 3; end < text.length; end += 3) view.update(text.slice(0, end), false);
      view.update(text, true);
      expect(container.innerHTML).not.to.match(/[\ufdd0-\ufdef\ufeff]|%EF%B7|%EF%BB/);
      expect(container.isEqualNode(renderWhole(text))).to.equal(true);
    });
    fc.assert(property, { seed: 9, numRuns: 500 });
  });
});
