// Compiled with the guide's example. A line marked as an error fails the compilation if it is accepted.
import { injectPort } from 'agent-panel/angular';
import * as z from 'zod';

const input = z.object({ days: z.number() });
const description = '';

injectPort({
  name: 'chart',
  description,
  inspect: () => ({}),
  actions: {
    inferred: { description, input, run: ({ days }) => days.toFixed() },
    annotated: { description, input: { type: 'object' }, run: ({ days }: { days: number }) => days },
    // @ts-expect-error The schema gives a number.
    wrongType: { description, input, run: ({ days }: { days: string }) => days },
    // @ts-expect-error The schema has no such field.
    wrongField: { description, input, run: ({ weeks }) => weeks },
  },
});
