// What a request must look like. Its history is read only for what is new in it.
import * as z from 'zod/mini';
import { EXTENSION_VERSION, type RequestExtension } from '../../ag-ui/extension.js';
import type { RunInput } from '../../ag-ui/wire.js';
import { Refusal } from '../refusal.js';

export type Input = Omit<RunInput, 'state' | 'forwardedProps'> & { panel?: RequestExtension };

const text = z.string();
const id = text.check(z.minLength(1), z.maxLength(200));
const optional = z.optional;
const bag = z.record(text, z.unknown());
const list = <Item extends z.core.SomeType>(item: Item) =>
  z.pipe(
    z.nullish(z.array(item)),
    z.transform((items) => items ?? []),
  );

const revision = optional(z.union([text, z.number()]));
const outcome = {
  receipt: z.object({
    status: z.enum(['done', 'pending', 'failed', 'refused', 'unknown']),
    code: optional(text),
    message: optional(text),
    result: optional(z.unknown()),
  }),
  reason: optional(text),
};
const report = z.object({
  toolCallId: text,
  decision: optional(z.enum(['approved', 'declined', 'cancelled'])),
  end: z.object({
    ...outcome,
    data: bag,
    duration: z.number(),
    sightings: optional(
      z.record(text, z.looseObject({ name: text, actions: optional(z.record(text, z.looseObject({ schema: text }))) })),
    ),
  }),
  lateEnd: optional(z.object(outcome)),
  undo: optional(z.object(outcome)),
});
const action = z.object({
  description: text,
  input: bag,
  available: z.union([z.boolean(), text]),
  title: optional(text),
  readOnly: optional(z.boolean()),
});
const extension = z.object({
  version: z.literal(EXTENSION_VERSION),
  targets: z.array(
    z.object({
      id: text,
      name: text,
      title: text,
      description: text,
      key: optional(text),
      state: z.unknown(),
      revision,
      actions: z.record(text, action),
    }),
  ),
  readOnly: list(text),
  reports: list(report),
  basis: optional(z.object({ reply: text, targets: z.array(z.tuple([text, z.object({ name: text, revision })])) })),
  instructions: optional(text),
  // JSON writes Infinity as null.
  maxSteps: z.nullish(z.number()),
});

const part = z.union([
  z.object({ type: z.literal('text'), text }),
  z.object({
    type: z.literal('image'),
    source: z.union([
      z.object({ type: z.literal('data'), value: text, mimeType: text }),
      z.object({ type: z.literal('url'), value: text }),
    ]),
  }),
]);
const content = z.union([text, z.array(part)]);
const message = z.discriminatedUnion('role', [
  z.object({ id, role: z.literal('user'), content }),
  z.object({ id: text, role: z.literal('tool'), toolCallId: text, content, error: z.nullish(text) }),
  z.object({ id: text, role: z.literal('assistant'), toolCalls: list(z.object({ id: text })) }),
  z.object({ id: text, role: z.enum(['system', 'developer', 'reasoning', 'activity']) }),
]);

const input = z.object({
  threadId: id,
  runId: id,
  messages: z.array(message),
  tools: list(z.object({ name: text, description: text, parameters: z.nullish(bag) })),
  context: list(z.object({ description: text, value: text })),
  resume: list(
    z.object({ interruptId: text, status: z.enum(['resolved', 'cancelled']), payload: optional(z.unknown()) }),
  ),
  forwardedProps: z.nullish(z.object({ agentPanel: optional(extension) })),
});

export function readInput(body: unknown): Input {
  const { data, error } = input.safeParse(body);
  if (error) {
    throw new Refusal(400, 'invalid_input', `"${error.issues[0]!.path.join('.')}" is missing or wrong in the request.`);
  }
  return { ...data, panel: data.forwardedProps?.agentPanel } as Input;
}
