import { PROTOCOL_VERSION } from '@ag-ui/core';
import { textOf, type AgUiMessage, type RunInput } from './wire.js';
import type { Action } from '../port/types.js';
import { effectOf, isWrite } from '../port/effect.js';
import { actionsOf, attempt, briefOf, keyOf, maskFor, read, secretsOf } from '../targets/describe.js';
import { isStandard } from '../targets/schema.js';
import { DIGEST_TOKENS, makeDigest } from '../targets/digest.js';
import { fit } from '../util/fit.js';
import { withPortableNames } from '../util/tool-names.js';
import { randomId } from '../util/ids.js';
import { ShownPage } from '../targets/shown.js';
import type { Target } from '../targets/target.js';
import { estimateTokens, tokensOf } from '../util/tokens.js';
import { outcomeOf, passesWriteLimit } from '../agent/call-records.js';
import type { Budget } from '../agent/events.js';
import { withHints } from '../agent/hints.js';
import { pageData, systemPrompt, toolDefinitions } from '../agent/prompt.js';
import type { RunOptions } from '../agent/run.js';
import { wholeAnswer } from '../agent/secret-answers.js';
import { DEFAULT_CONTEXT_TOKENS } from '../agent/step.js';
import type { Thread } from '../agent/thread.js';
import { userContextOf } from '../agent/user-context.js';
import { copyOf } from './copies.js';
import {
  EXTENSION_VERSION,
  type InputParsing,
  type RequestExtension,
  type TargetSnapshot,
  type WireRevisions,
} from './extension.js';
import { decisionOn, lastRun, messagesOf, openInterrupts, reportsOf } from './history.js';
import { answersFor } from './interrupts.js';
import { droppedMessages, remoteThreadId } from './rewinds.js';

/** Characters of state in one snapshot. The server asks the page for whatever was cut. */
const SNAPSHOT_LIMIT = 2_000_000;
const STUB = 200;

/**
 * The next run's input. Our server gets a snapshot and writes its own prompt; any other gets the prompt and a digest
 * as context. Until the server at `url` has shown which it is, it gets both.
 */
export function runInput(
  url: string,
  revisions: WireRevisions | undefined,
  options: RunOptions,
): { input: RunInput; budget: Budget } {
  const { thread } = options;
  const {
    tools = [],
    instructions,
    confirm,
    confirmOver = Infinity,
    maxSteps,
    actionTools,
    contextTokens = DEFAULT_CONTEXT_TOKENS,
  } = options.settings();
  // A server passes the names on to its provider as they are.
  const offered = withPortableNames(tools);
  const { hints = [] } = options.settings();
  const { end, index, request } = lastRun(thread);
  const dropped = droppedMessages(thread, index);
  const copy = copyOf(thread);
  const sent = thread.events[request];
  const own = sent?.type === 'request' && sent.url === url ? Boolean(end?.own) : undefined;
  const targets = options.calls.targets.list();

  const agentPanel: RequestExtension | undefined =
    own === false
      ? undefined
      : {
          version: EXTENSION_VERSION,
          targets: snapshotOf(targets),
          readOnly: offered.filter((tool) => !isWrite(effectOf(tool))).map((tool) => tool.name),
          reports: reportsOf(thread),
          basis: revisions,
          rewind: dropped.length ? { thread: thread.id, dropped } : undefined,
          copy,
          instructions,
          hints: hints.length ? hints : undefined,
          // A server cannot call the page's function, so it then asks about every write of its own.
          confirmWrites: confirm ? true : undefined,
          confirmOver: passesWriteLimit(thread, confirmOver, Infinity) ? confirmOver : undefined,
          extraRows: extraRowsOf(thread) || undefined,
          maxSteps,
          actionTools: actionTools ? true : undefined,
          user: userContextOf(thread),
        };
  const [rules, digest] = own ? ['', ''] : [systemPrompt(withHints(instructions, hints)), digestFor(targets, options)];
  const context = [
    { description: 'How to work with this page', value: rules },
    { description: 'The page digest', value: digest },
  ].filter(({ value }) => value);
  const { resume, command } = answersFor(
    openInterrupts(thread),
    (interrupt) => decisionOn(thread, interrupt),
    ({ call }) => wholeAnswer(thread.calls.get(call)?.answered),
  );
  const input = {
    threadId: remoteThreadId(thread),
    runId: randomId(),
    protocolVersion: PROTOCOL_VERSION,
    state: thread.sharedState,
    messages: own ? lastTurns(thread, Boolean(copy)) : messagesOf(thread),
    tools: toolDefinitions(offered),
    context,
    forwardedProps: { agentPanel, ...(command && { command }) },
    resume,
  };
  const budget = {
    instructions: estimateTokens(rules),
    tools: tokensOf(input.tools),
    digest: estimateTokens(digest),
    history: tokensOf(input.messages.map(({ content, ...rest }) => (Array.isArray(content) ? rest : [content, rest]))),
    limit: contextTokens,
  };
  return { input, budget };
}

/**
 * Our server reads a history only to see what the client lacks. So it gets the latest turns, without the images that it
 * has answered, and any older call of its own whose end is still to be heard. Of a copy, it gets the earlier words too.
 */
function lastTurns(thread: Thread, isCopy: boolean): AgUiMessage[] {
  const messages = messagesOf(thread);
  const answered = messages.findLastIndex(({ role }) => role === 'assistant');
  const from = messages.findLastIndex(({ role }, at) => at < answered && role === 'user');
  const awaited = [...thread.calls.values()]
    .filter((record) => record.request.server && /pending|unknown/.test(outcomeOf(record)?.receipt.status ?? ''))
    .map(({ request }) => request.toolCallId);
  let keeps = false;
  return messages.flatMap((message, at) => {
    if (message.role !== 'tool')
      keeps = at >= from || Boolean(message.toolCalls?.some(({ id }) => awaited.includes(id)));
    const { id, role, content } = message;
    if (!keeps) return isCopy && content && role !== 'tool' ? { id, role, content: textOf(content) } : [];
    return at === from ? { ...message, content: textOf(message.content) } : message;
  });
}

function extraRowsOf({ events }: Thread): number {
  const turn = events.slice(events.findLastIndex(({ type }) => type === 'message'));
  const writes = turn.filter((event) => event.type === 'call-start').filter(({ subject }) => subject.write);
  return writes.reduce((sum, { count = 1 }) => sum + count - 1, 0);
}

function snapshotOf(targets: Target[]): TargetSnapshot[] {
  let room = SNAPSHOT_LIMIT;
  return targets.map((target) => {
    const reading = read(target);
    const mask = maskFor(target);
    const state = fit(reading.state, Math.max(room, STUB));
    room -= JSON.stringify(state).length;
    const actions = Object.entries(actionsOf(target)).map(([name, view]) => {
      const action = target.port.actions[name]!;
      return [
        name,
        {
          ...view,
          title: action.title && mask(action.title),
          readOnly: action.readOnly,
          effect: action.effect,
          parsing: parsingOf(action),
        },
      ];
    });
    return {
      ...briefOf(target),
      ...reading,
      state,
      key: keyOf(target),
      secrets: secretsOf(target),
      actions: Object.fromEntries(actions),
    };
  });
}

/** Standard Schema cannot export the output of a transform, and throws. A plain JSON Schema changes no input. */
function parsingOf({ input }: Action): InputParsing | undefined {
  if (!input || !isStandard(input)) return;
  const { jsonSchema } = input['~standard'] as { jsonSchema?: { output?(options: object): unknown } };
  return attempt(
    () => (jsonSchema?.output?.({ target: 'draft-2020-12' }), 'defaults'),
    () => 'transforms',
  );
}

/** Context lasts for one run, so each digest is a full one. */
function digestFor(targets: Target[], { thread, window }: RunOptions): string {
  const { shown, updates } = window.sync();
  const focus = thread.events.findLast((event) => event.type === 'message')?.text ?? '';
  const { digest, shownTargets } = makeDigest(targets, { shown: new ShownPage(), budget: DIGEST_TOKENS, focus });
  const live = new Set(targets.map(({ id }) => id));
  for (const id of shown.targets.keys()) if (!live.has(id)) shownTargets[id] = null;
  const page = { user: userContextOf(thread), ...digest, ...(updates.length > 0 && { updates: [...updates] }) };
  thread.append({ type: 'digest', page, shownTargets });
  return pageData(page);
}
