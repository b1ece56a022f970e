// Texts that make a Markdown parser slow. The tests count the work that they cause, and the benchmark times them.
import fc from 'fast-check';

const PARTS = [
  ...'*_~`[]()<>!\\$|-=#:&@."\'+1a中，\t\u0301\u200d',
  ...[
    ' ',
    ' ',
    '\n',
    '\n',
    '\n',
    '\n\n',
    '  ',
    '    ',
    '**',
    '$$',
    '\\(',
    '\\[',
    '](',
    ']: ',
    '![',
    '<a ',
    '<!--',
    '```',
  ],
  ...['> ', '> ', '- ', '- ', '1. ', '# ', '|-', 'http://', 'www.', 'a.b', 'C:\\', '<br>', '[x] '],
];
const parts = (minLength, maxLength) =>
  fc.array(fc.constantFrom(...PARTS), { minLength, maxLength }).map((all) => all.join(''));

/** A shape is a head, a unit that is repeated, and a tail. */
export const shapes = fc.tuple(parts(0, 3), parts(1, 5), parts(0, 2));

export const textOf = ([head, unit, tail = ''], length) => head + unit.repeat(length / unit.length) + tail;

export const KNOWN_SHAPES = {
  'exclamation marks': ['', '!'],
  'combining accents': ['a', '\u0301'],
  'a table of 1,000 columns': [`${'|a'.repeat(1000)}\n${'|-'.repeat(1000)}\n`, 'x\n'],
  'a table of short rows': [`${'|a'.repeat(90)}\n${'|-'.repeat(90)}\n`, 'x\n'],
  'unclosed emphasis': ['', '*a_ ', 'a*'],
  'unclosed links': ['', '![a](', ')'],
  'unclosed formulas': ['', '\\($a '],
  'lines of one item': ['- a\n', 'b\n'],
  'quotes that keep ending': ['', '> # a\nb\n'],
  'lazy lines in nested quotes': ['', '> > > > > > - a\nb\n> > > c\nd\n'],
  'deep nesting': ['', '> - '],
  'bullets on one line': ['- a\n', '- ', 'x\ny'],
  'empty items': ['', '+\n'],
  'nested emphasis': ['', '\u200d#**'],
  spaces: ['a', ' ', 'b'],
};
