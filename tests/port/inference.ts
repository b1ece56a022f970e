// Compiled by types.test.js, and never run.
import { z } from 'zod';
import { definePort, defineTool, registerPort, type Port, type Tool } from '../../src/port/index.js';

const basics = { name: 'chart', description: 'A chart.', inspect: () => ({}) };
const period = z.object({ period: z.number().default(20) });

registerPort(document.body, {
  ...basics,
  actions: {
    inferred: {
      description: 'Each action gets the output of its own schema.',
      input: period,
      confirm: ({ period }) => period > 200,
      run: ({ period }, call) => call.progress(period.toFixed()),
    },
    other: { description: 'Another schema.', input: z.object({ text: z.string() }), run: ({ text }) => text.trim() },
    // @ts-expect-error The schema has no such field.
    misspelt: { description: 'A wrong field.', input: period, run: ({ perod }) => perod },
    // @ts-expect-error A number is no string.
    mistyped: { description: 'A wrong type.', input: period, run: ({ period }) => period.trim() },
    plain: { description: 'JSON Schema.', input: { type: 'object' }, run: ({ id }: { id: string }) => id },
    bare: { description: 'No input.', run: (_, call) => call.id },
  },
});

export const port: Port = definePort({
  ...basics,
  actions: { set: { description: 'Set.', input: period, run: ({ period }) => period.toFixed() } },
});

export const tools: Tool[] = [
  defineTool({ name: 'a', description: 'A.', input: period, run: ({ period }) => period.toFixed() }),
  // @ts-expect-error A number is no string.
  defineTool({ name: 'b', description: 'B.', input: period, run: ({ period }) => period.trim() }),
];
