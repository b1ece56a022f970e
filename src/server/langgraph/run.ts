// One request's way through the graph: what each node does, and which comes next.
import type { WireRevisions } from '../../ag-ui/extension.js';
import { endEvent, isUnsettled, openApproval, passesWriteLimit, type CallRecord } from '../../agent/call-records.js';
import { ContextWindow } from '../../agent/context-window.js';
import type { EventOf, ThreadEvent } from '../../agent/events.js';
import { faultOf } from '../../agent/exchange.js';
import { mayRepeatRemaining } from '../../agent/remaining-calls.js';
import { DEFAULT_MAX_STEPS } from '../../agent/run.js';
import { requestReply } from '../../agent/step.js';
import type { Thread } from '../../agent/thread.js';
import { FaultError, type Fault, type Model } from '../../models/model.js';
import type { Tool } from '../../port/types.js';
import type { CallContext } from '../../calls/call-context.js';
import type { LateEndEvent } from '../../calls/call-events.js';
import { randomId } from '../../util/ids.js';
import { madeBeforeAnswer, refused, stagedReceipt, type DiscardCode, type Outcome } from '../../calls/receipt.js';
import { resolveCall, type Resolved } from '../../calls/resolve-call.js';
import { isBulk } from '../../calls/parse-call.js';
import { prepareToolCall, resolveToolCall, type PreparedCall } from '../../calls/prepare-call.js';
import { executeToolCall, finishToolCall, followsQuestion, runCalls, startToolCall } from '../../calls/run-calls.js';
import type { ExpectedRevisions } from '../../targets/shown.js';
import type { CheckpointedThread } from './checkpoints.js';
import type { NodeName, Work } from './graph.js';
import * as log from './log.js';
import { instructionsOf, offeredTools } from './offer.js';
import type { AgentOptions, Owner } from './options.js';
import type { PendingWork } from './pending-work.js';
import { publicFault } from './public-faults.js';
import type { Publisher } from './publisher.js';
import { receive } from './receive.js';
import type { Input } from './run-input.js';
import { Shadow } from './shadow.js';

export interface ServerRunOptions {
  options: AgentOptions;
  model: Model;
  owner: Owner;
  input: Input;
  stored: CheckpointedThread;
  pending: PendingWork;
  publisher: Publisher;
  /** The client has left, or the lock has gone. Nothing more starts; a tool under way is left to end. */
  signal: AbortSignal;
}

const NEVER = new AbortController().signal;

/** Whether `event` shows that the streamed `text` is not the reply: the model is asked again, or the reply differs. */
function replaces(event: ThreadEvent, text: string): boolean {
  return event.type === 'reply'
    ? event.text.trim() !== text.trim()
    : event.type === 'retry' || event.type === 'request';
}

export class Run implements Work {
  fault?: Fault;
  readonly #given: ServerRunOptions;
  readonly #thread: Thread;
  readonly #page: { targets: Shadow; tools: Tool[] };
  /** The tool call whose start was just recorded. It exists only in this process, so no other can run that tool. */
  #started?: PreparedCall;
  /** Set once the request is over. From then on the thread in memory may be another request's. */
  #onLateResult?: (event: LateEndEvent) => void;
  /** The late results of server tools that came during the request. Its last checkpoint may lack them. */
  readonly #lateResults: LateEndEvent[] = [];

  /** Takes the request in. Throws a `Refusal` for one that cannot be answered. */
  constructor(given: ServerRunOptions) {
    const { options, input, stored } = (this.#given = given);
    const { thread } = stored;
    const targets = new Shadow(input.panel?.targets ?? [], options.reducers);
    this.#thread = thread;
    this.#page = { targets, tools: offeredTools(given) };
    receive(thread, input, (record, outcome) => this.#close(record, outcome));
    const obstacle = log.awaitedOf(thread).length ? undefined : targets.restage(log.planOf(thread));
    if (obstacle) this.#discard(obstacle);
    this.#forgetDropped();
  }

  /** Whether the model was still making calls when its steps ran out. */
  get atStepLimit(): boolean {
    const { options, input } = this.#given;
    const limit = Math.min(options.maxSteps ?? DEFAULT_MAX_STEPS, input.panel?.maxSteps ?? Infinity);
    return this.#steps.length >= limit && this.#steps.at(-1)?.kind === 'calls';
  }

  get revisions(): WireRevisions {
    const reply = log.lastCalls(this.#thread)!.calls[0]!.id;
    const movedOn = this.#given.input.panel?.basis;
    return movedOn?.reply === reply ? movedOn : { reply, targets: [...this.#given.stored.window.sync().revisions] };
  }

  next(): NodeName | undefined {
    const thread = this.#thread;
    if (this.#started) return 'tools';
    if (this.fault || this.#given.signal.aborted || log.awaitedOf(thread).length) return;
    const [call] = log.openCallsOf(thread);
    if (call && openApproval(call)) return;
    const answered = (this.#steps.at(-1)?.kind ?? 'calls') !== 'calls' || this.atStepLimit;
    const node = call ? this.#nodeFor(call) : answered ? undefined : 'model';
    return node !== 'model' && node !== 'simulate' && log.planOf(thread).length ? 'client' : node;
  }

  async run(node: NodeName): Promise<void> {
    const [call] = log.openCallsOf(this.#thread);
    await this.#given.publisher.step(node, () => {
      if (node === 'model') return this.#ask();
      if (node === 'simulate') return this.#simulate(call!);
      if (node === 'approval') return this.#startTool(call!);
      return node === 'tools' ? this.#executeTool() : this.#handOver();
    });
  }

  /** Ends the request. A server tool's timed-out or pending work may end later, and `onLateResult` must then store that. */
  end(onLateResult: (event: LateEndEvent) => void): void {
    this.#onLateResult = onLateResult;
    this.#lateResults.forEach((event) => onLateResult(event));
  }

  /** The replies to the user's last message that count. */
  get #steps(): EventOf<'reply'>[] {
    const replies = this.#thread.events.slice(log.turnStart(this.#thread)).filter((event) => event.type === 'reply');
    return replies.filter(({ summary, kind }) => !summary && kind !== 'failed');
  }

  get #revisions(): ExpectedRevisions {
    return new Map(this.revisions.targets);
  }

  #resolve({ request }: CallRecord): Resolved {
    return resolveCall(request, this.#page, this.#revisions, []);
  }

  /** The outcome of a call that must not run, because of what came before it in its reply. */
  #skip({ request }: CallRecord, write: boolean): Outcome | undefined {
    if (followsQuestion(request, log.lastCalls(this.#thread)!.calls)) return madeBeforeAnswer();
    if (write && log.skipsWrites(this.#thread)) return refused('skipped');
  }

  /** Who answers a call. Whatever needs neither the page nor a server tool is answered from the shadow. */
  #nodeFor(record: CallRecord): NodeName {
    const call = this.#resolve(record);
    const { op, name, target, write } = call.subject;
    const shadow = this.#page.targets;
    if (this.#skip(record, write)) return 'simulate';
    if ('ending' in call) return op === 'inspect' && shadow.isCut(target!.id) ? 'client' : 'simulate';
    // Only the page has the attached tables, and it gives each row a receipt.
    if (target) return shadow.simulates(target.id, name) && !isBulk(call.input) ? 'simulate' : 'client';
    return this.#given.options.tools?.some((tool) => tool.name === name) ? 'approval' : 'client';
  }

  async #ask(): Promise<void> {
    const { options, input, publisher, signal } = this.#given;
    const thread = this.#thread;
    const { targets, tools } = this.#page;
    const instructions = await instructionsOf(this.#given);
    const holding = log.planOf(thread).length > 0;
    /** The text that has gone out of the reply in progress. Undefined until anything of that reply has. */
    let spoken: string | undefined;
    const model: Model = (request, watch) =>
      this.#given.model(request, {
        ...watch,
        // The log on a server keeps no bodies, so none is compared with the one before.
        onRequest: (sent) => watch.onRequest({ ...sent, body: {} }),
        onRetry(retry) {
          // Only our client can take words back. In another, the first attempt's would stay as a message.
          if (spoken !== undefined && !input.panel) throw new FaultError(retry.fault);
          watch.onRetry(retry);
        },
      });
    const { actionTools = input.panel?.actionTools } = options;
    const unsubscribe = thread.subscribe((event) => {
      if (spoken !== undefined && input.panel && replaces(event, spoken)) {
        spoken = undefined;
        publisher.withdraw();
      }
      if (event.type === 'window-notice') publisher.notify({ window: { kind: event.kind, tokens: event.tokens } });
      if (event.type === 'trim' && event.dropped) publisher.notify({ window: { kind: 'trimmed' } });
      if (event.type !== 'retry') return;
      publisher.notify({ retry: { attempt: event.attempt, delay: event.delay, fault: publicFault(event.fault) } });
    });
    try {
      const reply = await requestReply({
        thread,
        model,
        targets,
        signal,
        window: this.#given.stored.window,
        settings: {
          ...options,
          instructions,
          hints: this.#given.input.panel?.hints,
          tools,
          actionTools,
          userContext: input.panel?.user ?? false,
        },
        api: options.api ?? 'chat',
        step: this.#steps.length + 1,
        newId: randomId,
        onDraft(draft, added) {
          if (holding) return;
          spoken = draft.text;
          publisher.stream(draft, { added });
        },
      });
      if (reply.kind === 'calls') return;
      this.fault = reply.fault;
    } catch (error) {
      if (!signal.aborted) this.fault = faultOf(error);
    } finally {
      unsubscribe();
    }
    // The context window learns from this that a message was refused, or too long to be answered.
    const status = this.fault ? 'failed' : signal.aborted ? 'stopped' : 'done';
    thread.append({ type: 'run-end', status, error: this.fault });
  }

  async #simulate(record: CallRecord): Promise<void> {
    const thread = this.#thread;
    const { write } = this.#resolve(record).subject;
    const skip = this.#skip(record, write);
    if (skip) return this.#close(record, skip);
    await runCalls([record.request], this.#revisions, {
      ...this.#context(),
      // The page asks when the batch reaches it.
      policy: false,
      writeLimitPassed: undefined,
      isUnsettled: () => false,
      record(event) {
        if (event.type !== 'receipt') return;
        const { receipt } = event;
        thread.append(
          write && receipt.status === 'done' ? { ...event, receipt: stagedReceipt(receipt.result) } : event,
        );
      },
    });
    if (write && !log.isStaged(record)) this.#discard('skipped');
  }

  /** Takes a server tool through its stages until it is refused, needs the user's answer, or has its start recorded. */
  async #startTool({ request, answered }: CallRecord): Promise<void> {
    const context = this.#context();
    const call = await prepareToolCall(resolveToolCall(request, this.#revisions, context), context);
    if ('ending' in call) return void finishToolCall(call, call.ending, context);
    // The answer comes in a later request, which prepares the call again. `receive` closes a call that was not approved.
    if (call.approval && answered?.decision !== 'approved') return context.record(call.approval);
    const refusal = startToolCall(call, context);
    if (refusal) finishToolCall(call, refusal, context);
    else this.#started = call;
  }

  async #executeTool(): Promise<void> {
    const call = this.#started!;
    this.#started = undefined;
    await executeToolCall(call, this.#context());
    if (this.#thread.calls.get(call.id)!.end?.receipt.status === 'pending') await this.#given.pending.hold(call.id);
  }

  /** Gives the page the staged plan, or else the calls that are next in line and are the page's to run. */
  #handOver(): void {
    const plan = log.planOf(this.#thread);
    const open = log.openCallsOf(this.#thread);
    const end = open.findIndex((record) => this.#nodeFor(record) !== 'client');
    for (const record of plan.length ? plan : open.slice(0, end < 0 ? undefined : end)) {
      const { subject, input = null } = record.end ?? this.#resolve(record);
      this.#thread.append({ type: 'call-start', call: record.request.id, subject, input, page: true });
    }
  }

  #close(record: CallRecord, outcome: Outcome): void {
    this.#thread.append(endEvent(record, outcome, () => this.#resolve(record)));
  }

  #discard(code: DiscardCode): void {
    log.discardPlan(this.#thread, code);
    this.#page.targets.restage([]);
    this.#forgetDropped();
  }

  #forgetDropped(): void {
    if (log.voidDropped(this.#thread)) this.#given.stored.window = new ContextWindow(this.#thread);
  }

  #context(): CallContext {
    const { signal, options, input } = this.#given;
    // The browser can add a reason to ask, and can remove none.
    const confirmOver = Math.min(options.confirmOver ?? Infinity, input.panel?.confirmOver ?? Infinity);
    const extraRows = Math.max(0, input.panel?.extraRows ?? 0);
    const thread = this.#thread;
    return {
      ...this.#page,
      signal,
      policy: options.confirmWrites || input.panel?.confirmWrites,
      writeLimitPassed: (count) => (passesWriteLimit(thread, confirmOver, count + extraRows) ? confirmOver : undefined),
      interrupt: NEVER,
      isUnsettled: (subject) => isUnsettled(thread, subject) || mayRepeatRemaining(thread, subject),
      approve: async () => 'cancelled',
      record: (event) => {
        if (!this.#onLateResult) thread.append(event);
        if (event.type !== 'late-end') return;
        if (this.#onLateResult) this.#onLateResult(event);
        else this.#lateResults.push(event);
      },
      stored: async () => {},
      progress() {},
    };
  }
}
