// What a request must look like. Its history is read only for what is new in it.
import * as z from 'zod/mini';
import { EXTENSION_VERSION, type RequestExtension } from '../../ag-ui/extension.js';
import type { RunInput } from '../../ag-ui/wire.js';
import { EFFECTS } from '../../port/effect.js';
import { Refusal } from '../refusal.js';

export type Input = Omit<RunInput, 'state' | 'forwardedProps'> & { panel?: RequestExtension };

const text = z.string();
const id = text.check(z.minLength(1), z.maxLength(200));
const optional = z.optional;
const bag = z.record(text, z.unknown());

/** The most messages in a history, and the most items in any other list or table. */
const MOST_MESSAGES = 20_000;
const MOST_ITEMS = 5000;
/** Characters of all the targets' states. A panel cuts them at two million. */
const MOST_STATE = 3_000_000;

/** Parses `entries` and stops at the first that is wrong. Zod would go on, and keep a report of each. */
function parseEach<Item extends z.ZodMiniType>(
  item: Item,
  entries: [key: string | number, value: unknown][],
  { issues }: z.core.ParsePayload,
): [string | number, z.output<Item>][] {
  const parsed: [string | number, z.output<Item>][] = [];
  for (const [key, value] of entries) {
    const { data, error } = item.safeParse(value);
    if (error) {
      const [issue] = error.issues;
      issues.push({ ...issue, path: [key, ...issue!.path], input: value } as z.core.$ZodRawIssue);
      break;
    }
    parsed.push([key, data]);
  }
  return parsed;
}

const array = <Item extends z.ZodMiniType>(item: Item, most = MOST_ITEMS) =>
  z.pipe(
    z.array(z.unknown()).check(z.maxLength(most)),
    z.transform((items, payload) => parseEach(item, [...items.entries()], payload).map(([, value]) => value)),
  );
const table = <Item extends z.ZodMiniType>(item: Item) =>
  z.pipe(
    bag.check(z.refine((fields) => Object.keys(fields).length <= MOST_ITEMS, { params: { maximum: MOST_ITEMS } })),
    z.transform((fields, payload) => Object.fromEntries(parseEach(item, Object.entries(fields), payload))),
  );
const list = <Item extends z.ZodMiniType>(item: Item) =>
  z.pipe(
    z.nullish(array(item)),
    z.transform((items) => items ?? []),
  );

const revision = optional(z.union([text, z.number()]));
const outcome = {
  receipt: z.object({
    status: z.enum(['done', 'pending', 'failed', 'refused', 'unknown']),
    code: optional(text),
    message: optional(text),
    result: optional(z.unknown()),
    fields: optional(table(text)),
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
      table(z.looseObject({ name: text, actions: optional(table(z.looseObject({ schema: text }))) })),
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
  effect: optional(z.enum(EFFECTS)),
  parsing: optional(z.enum(['defaults', 'transforms'])),
});
const extension = z.object({
  version: z.literal(EXTENSION_VERSION),
  targets: array(
    z.object({
      id: text,
      name: text,
      title: text,
      description: text,
      key: optional(text),
      secrets: list(text),
      state: z.unknown(),
      revision,
      actions: table(action),
    }),
  ),
  readOnly: list(text),
  reports: list(report),
  basis: optional(z.object({ reply: text, targets: array(z.tuple([text, z.object({ name: text, revision })])) })),
  rewind: optional(z.object({ thread: id, dropped: array(text, MOST_MESSAGES) })),
  copy: optional(z.object({ updates: array(bag, 100) })),
  instructions: optional(text),
  hints: list(text),
  confirmWrites: optional(z.boolean()),
  confirmOver: optional(z.number()),
  extraRows: optional(z.number()),
  actionTools: optional(z.boolean()),
  user: optional(z.object({ time: id, zone: id, language: optional(id) })),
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
const content = z.union([text, array(part)]);
const message = z.discriminatedUnion('role', [
  z.object({ id, role: z.literal('user'), content }),
  z.object({ id: text, role: z.literal('tool'), toolCallId: text, content, error: z.nullish(text) }),
  z.object({
    id: text,
    role: z.literal('assistant'),
    content: optional(z.unknown()),
    toolCalls: list(z.object({ id: text })),
  }),
  z.object({ id: text, role: z.enum(['system', 'developer', 'reasoning', 'activity']) }),
]);

const input = z.object({
  threadId: id,
  runId: id,
  messages: array(message, MOST_MESSAGES),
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
    const issue = error.issues[0]!;
    const limit = issue.code === 'too_big' ? issue.maximum : issue.code === 'custom' && issue.params?.maximum;
    const fault = limit ? `is longer than the limit of ${limit}` : 'is missing or wrong';
    throw new Refusal(400, 'invalid_input', `"${issue.path.join('.').slice(0, 200)}" ${fault} in the request.`);
  }
  const states = data.forwardedProps?.agentPanel?.targets.map(({ state }) => state) ?? [];
  if (JSON.stringify(states).length > MOST_STATE) {
    throw new Refusal(413, 'body_too_large', `The page's state is longer than the limit of ${MOST_STATE} characters.`);
  }
  const panel = data.forwardedProps?.agentPanel;
  return { ...data, threadId: panel?.rewind?.thread ?? data.threadId, panel } as Input;
}
