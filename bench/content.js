// Deterministic markdown. Every text ends in a marker word that the page probe waits for.
export const REPLY_END = 'ENDOFREPLY';
export const HISTORY_END = 'ENDOFHISTORY';

const WORDS = (
  'price volume trend chart signal range candle market average support level weekly ' +
  'daily move risk the a of and with above below holds breaks'
).split(' ');
const CHINESE = [
  '价格在支撑位附近企稳，成交量温和放大。',
  '短期均线向上穿过长期均线，趋势仍然偏多。',
  '请注意风险，历史表现不代表未来收益。',
];
const TABLE_HEAD = '| Name | Close | Note |\n| --- | ---: | --- |\n';

function writer(seed) {
  const next = (n) => ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 8) % n;
  const times = (n, make, glue) => Array.from({ length: n }, (_, i) => make(i)).join(glue);
  const words = (n) => times(n, () => WORDS[next(WORDS.length)], ' ');
  const row = () => `| ${words(1)} | ${next(9000)} | ${words(3)} |`;
  // The blank line is deliberate: real code has them.
  const lines = () =>
    `const bars = await load('${words(1)}', ${next(500)});\n\nfor (const bar of bars) {\n` +
    `  if (bar.close > ${next(900)}) mark(bar, '${words(2)}');\n}`;
  return {
    words,
    heading: () => `## Section ${words(3)}`,
    paragraph: () => `The ${words(14)} **${words(2)}** ${words(10)} \`${words(1)}()\` and *${words(2)}* ${words(9)}.`,
    list: () => times(4, () => `- **${words(1)}**: ${words(7)}`, '\n'),
    chinese: () => times(3, () => CHINESE[next(CHINESE.length)], ''),
    lines,
    code: () => `\`\`\`ts\n${lines()}\n\`\`\``,
    row,
    table: () => TABLE_HEAD + times(4, row, '\n'),
    steps: () => times(3, (i) => `${i + 1}. ${words(8)}`, '\n'),
  };
}

const MIXED = ['heading', 'paragraph', 'list', 'chinese', 'code', 'paragraph', 'table', 'steps'];
const MIXED_TAGS = {
  heading: { h2: 1 },
  code: { pre: 1 },
  table: { table: 1, tr: 5 },
  list: { li: 4 },
  steps: { li: 3 },
};

/** Each shape is an `open`ing, `unit`s and a `close` that holds the marker. A part is its text and the tags it makes. */
const SHAPES = {
  mixed: {
    unit: (write, i) => [`${write[MIXED[i % MIXED.length]]()}\n\n`, MIXED_TAGS[MIXED[i % MIXED.length]]],
    close: [REPLY_END],
  },
  paragraph: { unit: (write) => [`${write.paragraph()} `, { strong: 1, em: 1, code: 1 }], close: [REPLY_END] },
  list: { unit: (write) => [`${write.list()}\n`, { li: 4, strong: 4 }], close: [`- ${REPLY_END}`, { li: 1, ul: 1 }] },
  table: {
    open: [TABLE_HEAD, { table: 1, tr: 1 }],
    unit: (write) => [`${write.row()}\n`, { tr: 1 }],
    close: [`| last | 0 | ${REPLY_END} |`, { tr: 1 }],
  },
  code: { open: ['```ts\n', { pre: 1 }], unit: (write) => [`${write.lines()}\n`], close: [`${REPLY_END}\n\`\`\``] },
  quote: {
    unit: (write) => [`> ${write.paragraph()}\n>\n`, { strong: 1, em: 1, code: 1 }],
    close: [`> ${REPLY_END}`, { blockquote: 1 }],
  },
};

export const SHAPE_NAMES = Object.keys(SHAPES);

/** A reply that ends in the unit that reaches `length`, and the element counts that a correct rendering has. */
export function makeReply(length, shape = 'mixed') {
  const { open = [''], unit, close } = SHAPES[shape];
  const write = writer(1);
  const expected = {};
  let text = '';
  const add = ([source, tags = {}]) => {
    text += source;
    for (const [tag, count] of Object.entries(tags)) expected[tag] = (expected[tag] ?? 0) + count;
  };
  add(open);
  for (let i = 0; text.length < length; i++) add(unit(write, i));
  add(close);
  return { text, expected };
}

/** Alternating short questions and markdown answers of about 450 characters. */
export function makeHistory(count) {
  const write = writer(2);
  const extras = ['list', 'code', 'table', 'chinese'];
  const messages = Array.from({ length: count }, (_, i) =>
    i % 2 === 0
      ? { role: 'user', content: `Question ${i}: ${write.words(10)}?` }
      : {
          role: 'assistant',
          content: `${write.paragraph()}\n\n${write[extras[(i >> 1) % 4]]()}\n\n${write.words(8)}.`,
        },
  );
  if (count) messages.at(-1).content += ` ${HISTORY_END}`;
  return messages;
}
