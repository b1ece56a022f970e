import { expect, it } from 'vitest';
import { MarkupFilter } from '../../src/models/markup.ts';

const CALL = '{"name": "save", "arguments": {}}';

it.each([
  ['Saving.\n<｜DSML｜tool_calls>\n<｜DSML｜invoke name="save">', 'Saving.\n', true],
  ['<｜tool▁calls▁begin｜>save', '', true],
  [`Ok <tool_call>${CALL}</tool_call>`, 'Ok ', true],
  [`<tools>\n${CALL}\n</tools>`, '', true],
  ['<|tool_calls_section_begin|><|tool_call_begin|>functions.save:0', '', true],
  ['<|channel|>commentary to=functions.save', '', true],
  ['<function=save>', '', true],
  ['<minimax:tool_call>', '', true],
  ['<invoke name="save">', '', true],
  ['[TOOL_CALLS]save{}', '', true],
  [` ${CALL}`, '', true],
  [`\`\`\`json\n[${CALL}]\n\`\`\``, '', true],
  ['An open ` and then\n<tool_call>', 'An open ` and then\n', true],
  ['Done.<|im_end|>', 'Done.', false],
  ...[
    'Qwen writes `<tool_call>` first.',
    '```xml\n<tool_call>\n`\n<|im_end|>\n```\nThat is all.',
    '{"name": "Ada"}',
    '```js\nsave();\n```',
    'a < b, x <| y, <b>bold</b>, [TODO] and <tool',
  ].map((text) => [text, text, false]),
])('of %j shows %j, wherever the deltas end', (text, shown, isMarkup) => {
  for (let size = 1; size <= text.length; size++) {
    const filter = new MarkupFilter(['save']);
    const deltas = text.match(new RegExp(`[^]{1,${size}}`, 'g'));
    const passed = deltas.map((delta) => filter.push(delta)).join('') + filter.push('', true);
    expect([passed, Boolean(filter.markup)]).toEqual([shown, isMarkup]);
  }
});
