// What a log must look like before anything reads it. Fields that are not listed pass through.
import * as z from 'zod/mini';
import type { ThreadEvent } from '../agent/events.js';

const text = z.string();
const number = z.number();
// Destructuring the namespace would make a host's bundler keep all of zod.
const optional = z.optional;
const bag = z.record(text, z.unknown());

const receipt = z.object({
  status: z.enum(['done', 'answered', 'pending', 'failed', 'refused', 'unknown']),
  code: optional(text),
  message: optional(text),
  fields: optional(z.record(text, text)),
});
const outcome = {
  call: text,
  receipt,
  reason: optional(text),
  summary: optional(text),
  openRequests: optional(z.array(text)),
};
const subject = z.object({
  op: z.enum(['list', 'inspect', 'invoke', 'tool']),
  name: text,
  title: optional(text),
  doneLabel: optional(text),
  target: optional(z.object({ id: text, name: text, title: text })),
  write: z.boolean(),
  labels: optional(z.record(text, text)),
  choices: optional(z.record(text, z.record(text, text))),
  secrets: optional(z.array(text)),
});
const preview = optional(z.object({ subject: optional(text) }));
const change = z.object({ path: z.array(z.union([text, number])), rows: optional(z.array(z.object({ name: text }))) });
const request = { id: text, name: text, arguments: text };
const fault = z.object({ kind: text, message: text });
const shownTargets = z.record(
  text,
  z.nullable(z.object({ name: text, actions: optional(z.record(text, z.object({ schema: text }))) })),
);
const fieldChange = z.union([
  z.literal('same'),
  z.object({ keep: number, add: z.array(z.unknown()) }),
  z.strictObject({ value: z.unknown() }),
]);

const attachment = z.union([
  z.object({ type: z.literal('text'), name: text, text }),
  z.object({
    type: z.literal('table'),
    name: text,
    id: text,
    columns: z.array(text),
    rows: z.array(z.array(text)),
    rowNumbers: z.array(number),
    unsureHeader: optional(z.object({ number, cells: z.array(text) })),
    summary: bag,
  }),
]);
const rowReceipt = {
  status: text,
  code: optional(text),
  reason: optional(text),
  fields: optional(z.record(text, text)),
};

const FIELDS = {
  message: {
    role: z.enum(['user', 'assistant']),
    text,
    images: optional(z.array(text)),
    attachments: optional(z.array(attachment)),
  },
  'run-start': {},
  'run-end': { status: z.enum(['done', 'stopped', 'step-limit', 'failed']), error: optional(fault) },
  digest: {
    page: z.object({ targets: optional(z.array(bag)), gone: optional(z.array(text)), updates: optional(z.array(bag)) }),
    shownTargets,
    actionTools: optional(z.array(z.object({ name: text, port: text, action: text, description: text, input: bag }))),
  },
  'window-notice': { kind: text, tokens: optional(number) },
  trim: {
    why: text,
    from: number,
    dropped: number,
    firstLimit: number,
    resultLimit: optional(number),
    summary: optional(text),
  },
  request: {
    step: number,
    api: text,
    url: text,
    messages: number,
    budget: z.object({ instructions: number, tools: number, digest: number, history: number, limit: number }),
    body: optional(z.record(text, fieldChange)),
  },
  retry: { step: number, attempt: number, delay: number, fault },
  reply: {
    step: number,
    kind: z.enum(['text', 'calls', 'empty', 'stopped', 'failed']),
    text,
    reasoning: text,
    calls: z.array(z.object({ ...request, toolCallId: text })),
    fault: optional(fault),
    usage: optional(z.object({ input: number, output: number })),
    duration: number,
  },
  'direct-call': { source: text, request: z.object(request) },
  'shared-state': { by: text, value: z.unknown() },
  rewind: { from: z.int().check(z.minimum(0)), remaining: z.array(text) },
  copy: { updates: optional(z.array(z.record(text, z.unknown()))) },
  feedback: { message: text, rating: z.nullable(z.enum(['up', 'down'])), text },
  node: { name: text },
  remote: {
    messages: optional(
      z.array(z.object({ id: text, role: text, toolCalls: optional(z.array(z.object({ id: text }))) })),
    ),
    after: optional(text),
    encrypted: optional(z.record(text, text)),
    end: optional(z.object({ interrupts: z.array(z.object({ id: text, call: text })) })),
  },
  batch: { calls: z.array(text) },
  'batch-end': { status: z.enum(['done', 'pending', 'failed']) },
  'bulk-check': { call: text, subject },
  bulk: {
    call: text,
    subject,
    rows: z.array(z.object({ row: number, name: optional(text), question: optional(text) })),
    header: optional(text),
  },
  rows: {
    call: text,
    receipts: z.array(z.object({ ...rowReceipt, row: number })),
    reserved: optional(number),
    rest: optional(z.object(rowReceipt)),
  },
  'approval-request': {
    call: text,
    subject,
    why: text,
    question: optional(text),
    form: optional(bag),
    batch: optional(z.array(z.object({ subject, question: optional(text), preview }))),
    preview,
    undo: optional(z.object({ changes: z.array(change), later: z.array(subject) })),
  },
  approval: { call: text, decision: z.enum(['approved', 'declined', 'cancelled']), by: text },
  'call-start': { call: text, subject },
  receipt: {
    ...outcome,
    subject,
    data: bag,
    duration: number,
    corrections: optional(z.array(text)),
    shownTargets: optional(shownTargets),
  },
  'late-end': outcome,
  'undo-start': { call: text },
  undo: outcome,
} satisfies Record<ThreadEvent['type'], object>;

const SCHEMAS = new Map(Object.entries(FIELDS).map(([type, fields]) => [type, z.object({ ...fields, at: number })]));

const ANY_EVENT = z.object({ type: text, at: number, subject: optional(subject) });

/** Returns `events` as they are, or throws an error that names the first wrong field. */
export function checkEvents(events: unknown, { allowUnknown = false } = {}): ThreadEvent[] {
  if (!Array.isArray(events)) throw new Error('"events" is not an array');
  events.forEach((event: { type?: string } | null, index) => {
    const schema = SCHEMAS.get(event?.type ?? '') ?? (allowUnknown && event?.type ? ANY_EVENT : undefined);
    const result = schema?.safeParse(event);
    if (result?.success) return;
    const path = result?.error.issues[0]?.path ?? ['type'];
    throw new Error(`events[${index}].${path.join('.')} is missing or wrong`);
  });
  return events;
}
