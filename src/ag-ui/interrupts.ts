// What a server's interrupt asks, and the answer that each kind of server understands.
import type { CustomEvent, Interrupt, ResumeEntry } from '@ag-ui/core';
import type { StoredInterrupt } from '../agent/remote-message.js';
import type { Decision } from '../calls/call-events.js';
import { isObject, parseJson, type Json, type JsonObject } from '../util/json.js';

/** The custom event that LangGraph's adapter sends by default, in place of an interrupt. */
const ON_INTERRUPT = 'on_interrupt';
const LANGGRAPH_ID = /^[0-9a-f]{32}$/;
const YES_OR_NO = /^(approved?|confirm(ed)?|accept(ed)?|allow(ed)?|proceed|ok)$/i;
/** The fields of a question's own data that say how to ask it, and not what it is about. */
const NO_DETAIL = /^(message|question|tool_?call_?id|response_?schema|expires_?at|agentPanel)$/i;

/** One thing for the user to approve. */
export interface ServerQuestion {
  interrupt: Interrupt;
  text?: string;
  /** The call that it is about, where the interrupt spells that out. */
  call?: { name: string; arguments: string };
  /** What else the server said about it. */
  details?: JsonObject;
}

const stringOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

/** The calls that LangChain's `HumanInTheLoopMiddleware` asks about, all in one interrupt. */
function reviewedCalls({ metadata }: Partial<Interrupt>): Record<string, unknown>[] | undefined {
  const calls: unknown = metadata?.langgraph?.raw?.action_requests;
  return Array.isArray(calls) && calls.length && calls.every(isObject) ? calls : undefined;
}

/** The interrupt that a custom event stands for, if it is LangGraph's. */
export function interruptIn({ name, value, rawEvent }: CustomEvent): Interrupt | undefined {
  if (name !== ON_INTERRUPT) return;
  const raw = typeof value === 'string' ? (parseJson(value) ?? value) : value;
  const fields = isObject(raw) ? raw : {};
  const schema = fields.responseSchema ?? fields.response_schema ?? rawEvent?.response_schema;
  return {
    id: stringOf(rawEvent?.id) ?? ON_INTERRUPT,
    reason: ON_INTERRUPT,
    message: stringOf(raw) ?? stringOf(fields.message),
    toolCallId: stringOf(fields.toolCallId ?? fields.tool_call_id),
    responseSchema: isObject(schema) ? schema : undefined,
    expiresAt: stringOf(fields.expiresAt ?? fields.expires_at),
    metadata: { langgraph: { raw } },
  };
}

/** LangGraph may send a question both ways, and then only the custom event has the schema given to `interrupt()`. */
export const withSchemaFrom = (custom: Interrupt[], interrupt: Interrupt): Interrupt => ({
  responseSchema: custom.find(({ id }) => id === interrupt.id)?.responseSchema,
  ...interrupt,
});

export function questionsOf(interrupt: Interrupt): ServerQuestion[] {
  const callOf = (name: unknown, input: unknown): ServerQuestion['call'] =>
    typeof name === 'string' ? { name, arguments: JSON.stringify(input ?? {}) } : undefined;
  const reviewed = reviewedCalls(interrupt);
  if (reviewed) {
    return reviewed.map(({ name, args, description }) => ({
      interrupt,
      text: stringOf(description),
      call: callOf(name, args),
    }));
  }
  const { langgraph, mastra } = interrupt.metadata ?? {};
  const data: unknown = langgraph ? langgraph.raw : mastra ? mastra.suspendPayload : interrupt.metadata;
  const text = interrupt.message ?? stringOf(isObject(data) ? data.question : data);
  const fields = Object.entries(isObject(data) ? data : stringOf(data) || data == null ? {} : { value: data });
  const details = fields.filter(([key]) => !NO_DETAIL.test(key));
  const call = callOf(mastra?.toolName, mastra?.args);
  return [{ interrupt, text, call, details: details.length ? (Object.fromEntries(details) as JsonObject) : undefined }];
}

/** Milliseconds until the server stops taking an answer. */
export function timeLeft({ expiresAt = '' }: Partial<Interrupt>): number {
  const deadline = Date.parse(expiresAt);
  return Number.isNaN(deadline) ? Infinity : deadline - Date.now();
}

/** LangGraph and Mastra ignore the messages of a run that answers an interrupt, so a new message needs its own run. */
export const isAnsweredAlone = ({ metadata }: Partial<Interrupt>): boolean =>
  Boolean(metadata?.langgraph ?? metadata?.mastra);

/** The boolean field that takes a yes or a no, if the schema requires nothing else. */
function yesOrNoField(schema: Interrupt['responseSchema']): string | undefined {
  const name = Object.keys(schema?.properties ?? {}).find(
    (key) => YES_OR_NO.test(key) && schema!.properties[key]?.type === 'boolean',
  );
  return [schema?.required ?? []].flat().every((key) => key === name) ? name : undefined;
}

/** The schema of what the user has to fill in, unless a yes or a no is a whole answer. Sending the form is the yes. */
export function formOf(interrupt: Interrupt): JsonObject | undefined {
  const { responseSchema: schema } = interrupt;
  if (!schema || schema.type === 'boolean' || reviewedCalls(interrupt) || yesOrNoField(schema)) return;
  if (!isObject(schema.properties)) return schema.type === 'object' || !Object.keys(schema).length ? undefined : schema;
  const yes = yesOrNoField({ properties: schema.properties });
  const fields = Object.entries(schema.properties).filter(([name]) => name !== yes);
  const required = [schema.required ?? []].flat().filter((name) => name !== yes);
  return fields.length ? ({ ...schema, properties: Object.fromEntries(fields), required } as JsonObject) : undefined;
}

/** The payload that tells the server of the decisions. Without one, the interrupt is to be cancelled. */
function payloadFor(interrupt: StoredInterrupt, decisions: Decision[], filled?: Json): Json | undefined {
  const { responseSchema: schema, metadata, reason } = interrupt;
  if (reviewedCalls(interrupt)) {
    return { decisions: decisions.map((decision) => ({ type: decision === 'approved' ? 'approve' : 'reject' })) };
  }
  const isBare = interrupt.bare || schema?.type === 'boolean';
  const field = yesOrNoField(schema);
  const answer = (yes: boolean): Json => (isBare ? yes : { [field ?? 'approved']: yes });
  if (decisions[0] === 'approved' && filled !== undefined) {
    const yes = yesOrNoField({ properties: schema?.properties });
    return yes ? { ...Object(filled), [yes]: true } : filled;
  }
  if (decisions[0] === 'approved') return answer(true);
  // LangGraph gives the node whatever arrives, and for a cancellation an object. `if interrupt(…)` takes that for yes.
  if (metadata?.langgraph) return field ? answer(false) : false;
  // A Mastra tool that has suspended itself runs again on any payload.
  if (decisions[0] === 'cancelled' || reason === 'mastra:tool_suspend') return;
  return isBare || field || !schema ? answer(false) : undefined;
}

/** The part of a run's input that answers the open interrupts: `resume`, or LangGraph's `forwardedProps.command`. */
export function answersFor(
  interrupts: StoredInterrupt[],
  decisionOf: (interrupt: StoredInterrupt) => Decision,
  formAnswerOf: (interrupt: StoredInterrupt) => Json | undefined,
): { resume?: ResumeEntry[]; command?: { resume: unknown } } {
  const resume = [...new Set(interrupts.map(({ id }) => id))].map((interruptId): ResumeEntry => {
    const parts = interrupts.filter(({ id }) => id === interruptId);
    const payload = payloadFor(parts[0]!, parts.map(decisionOf), formAnswerOf(parts[0]!));
    return payload === undefined ? { interruptId, status: 'cancelled' } : { interruptId, status: 'resolved', payload };
  });
  if (!resume.length) return {};
  // The adapter wraps several `resume` entries in one object, which LangGraph cannot hand out to the nodes that wait.
  if (resume.length > 1 && interrupts.every(({ id, metadata }) => metadata?.langgraph && LANGGRAPH_ID.test(id))) {
    return {
      command: { resume: Object.fromEntries(resume.map(({ interruptId, payload }) => [interruptId, payload])) },
    };
  }
  if (interrupts[0]!.reason !== ON_INTERRUPT) return { resume };
  // With no ids, one answer has to do for all the questions, so it is a yes only if each of them got one.
  const refused = interrupts.find((interrupt) => !reviewedCalls(interrupt) && decisionOf(interrupt) !== 'approved');
  return { command: { resume: refused ? payloadFor(refused, ['declined']) : resume[0]!.payload } };
}
