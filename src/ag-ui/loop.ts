// The browser's side of a loop that runs on a server: post a run, then do what it ended in waiting for.
import type { Interrupt, RunInput } from './wire.js';
import { runAgent, type RunEnd } from './stream.js';
import { endpointUrl, publicUrl } from '../models/endpoint.js';
import type { ModelSettings } from '../models/model.js';
import { isObject } from '../util/json.js';
import { runBatch } from '../calls/batch.js';
import { done, refused, unanswered } from '../calls/receipt.js';
import { resolveCall } from '../calls/resolve-call.js';
import { runCalls } from '../calls/run-calls.js';
import type { ExpectedRevisions } from '../targets/shown.js';
import type { CallRecord } from '../agent/call-records.js';
import { faultOf, nextBody } from '../agent/exchange.js';
import { DEFAULT_MAX_STEPS, type RunOptions, type RunResult } from '../agent/run.js';
import type { Thread } from '../agent/thread.js';
import { extensionOf, type WireRevisions } from './extension.js';
import { API } from './history.js';
import { endCall, Recorder, recordFor } from './recorder.js';
import { runInput } from './request.js';

/** The revisions that the page's own writes left. They outlast a run, or Retry would take those writes for the user's. */
const movedOn = new WeakMap<Thread, WireRevisions>();

/** Takes the place of `runSteps`, with the same promises. `server` is read at each request. */
export const agUiLoop =
  (server: () => ModelSettings) =>
  (options: RunOptions): Promise<RunResult> =>
    new RemoteRun(server, options).run();

class RemoteRun {
  readonly #server: () => ModelSettings;
  readonly #options: RunOptions;
  #text = '';
  #requests = 0;
  /** What the page's unanswered calls are judged by. It outlasts an interrupt, and so does not forgive an edit made meanwhile. */
  #revisions?: ExpectedRevisions;

  constructor(server: () => ModelSettings, options: RunOptions) {
    this.#server = server;
    this.#options = options;
  }

  async run(): Promise<RunResult> {
    const { signal } = this.#options.calls;
    let result: Omit<RunResult, 'text'>;
    try {
      result = { status: await this.#takeSteps() };
    } catch (error) {
      result = signal.aborted ? { status: 'stopped' } : { status: 'failed', error: faultOf(error) };
    }
    await this.#closeCalls();
    return { ...result, text: this.#text };
  }

  async #takeSteps(): Promise<RunResult['status']> {
    const { calls, settings, onStep } = this.#options;
    for (let steps = 0; steps < (settings().maxSteps ?? DEFAULT_MAX_STEPS);) {
      const { end, repeated, questions } = await this.#request();
      const extension = extensionOf(end.metadata);
      if (end.cancelled) return 'stopped';
      for (const [interrupt, record] of questions) await this.#ask(interrupt, record);
      if (!questions.length) {
        const due = this.#open.filter(({ request }) => end.pending?.includes(request.toolCallId!) ?? true);
        if (!due.length && !repeated && !end.pending) return extension?.stepLimit ? 'step-limit' : 'done';
        await this.#runDue(due, end);
        // Our server counts the model's steps itself.
        if (!extension || !due.length) steps++;
      }
      onStep();
      calls.signal.throwIfAborted();
    }
    return 'step-limit';
  }

  /** The calls that have no receipt yet, in order. */
  get #open(): CallRecord[] {
    return [...this.#options.thread.calls.values()].filter(({ end }) => !end);
  }

  async #request(): Promise<{ end: RunEnd; repeated: boolean; questions: [Interrupt, CallRecord][] }> {
    const { thread, window, calls } = this.#options;
    const { signal } = calls;
    const { extraBody: { forwardedProps, ...extraBody } = {}, ...server } = this.#server();
    const url = publicUrl(endpointUrl(server.endpoint));
    const step = ++this.#requests;
    const recorder = new Recorder(this.#options, step);
    let sent: ReturnType<typeof runInput>;
    // Written with its `request` event, since whatever the log holds before that counts as reported.
    const write = (): RunInput => {
      const { input } = (sent = runInput(url, movedOn.get(thread), this.#options));
      if (isObject(forwardedProps)) input.forwardedProps = { ...forwardedProps, ...input.forwardedProps };
      recorder.pageTools = input.tools.map(({ name }) => name);
      return input;
    };
    // An approval that the server acts on must not read as never given after a reload.
    await calls.stored();

    try {
      const end = await runAgent({ ...server, extraBody }, write, recorder, {
        signal,
        onRequest({ body }) {
          const { budget, input } = sent;
          const messages = input.messages.length;
          thread.append({ type: 'request', step, api: API, url, messages, budget, body: nextBody(thread, body) });
        },
      });
      const replacement = recorder.finish(end);
      const questions = end.interrupts.map((interrupt): [Interrupt, CallRecord] => [interrupt, this.#about(interrupt)]);
      const interrupts = questions.map(([{ id, responseSchema }, { request }]) => ({
        id: String(id),
        call: request.id,
        bare: responseSchema?.type === 'boolean',
      }));
      const own = Boolean(extensionOf(end.metadata));
      thread.append({ type: 'remote', ...replacement, end: { interrupts, state: end.state, own } });
      if (this.#open.some(({ request }) => !request.server)) this.#revisions ??= window.sync().revisions;
      return { end, repeated: recorder.repeated, questions };
    } catch (error) {
      recorder.abandon(signal.aborted ? { kind: 'stopped' } : { kind: 'failed', fault: faultOf(error) });
      throw error;
    } finally {
      this.#text = recorder.text || this.#text;
    }
  }

  /** The call whose card asks an interrupt's question. One is made up for a question that is about none. */
  #about({ toolCallId, reason }: Interrupt): CallRecord {
    const { thread, newId } = this.#options;
    const record = recordFor(thread, toolCallId);
    if (record && (!record.end || record.request.server)) return record;
    const request = { id: newId(), name: String(reason), arguments: '{}' };
    thread.append({ type: 'direct-call', source: 'server', request });
    return thread.calls.get(request.id)!;
  }

  async #ask({ message, metadata }: Interrupt, record: CallRecord): Promise<void> {
    const { thread, calls } = this.#options;
    const { request, start, source } = record;
    const { subject, input } = start ?? resolveCall(request, calls, new Map(this.#revisions), []);
    const question = typeof message === 'string' ? message : undefined;
    const decision = await calls.approve({
      ...{ why: 'confirm', input, ...extensionOf(metadata)?.approval },
      ...{ type: 'approval-request', call: request.id, subject, question },
    });
    if (decision !== 'approved') endCall(thread, record, refused(decision));
    else if (source === 'server') endCall(thread, record, done());
  }

  async #runDue(due: CallRecord[], end: RunEnd): Promise<void> {
    const { calls } = this.#options;
    const { basis: given, batch } = extensionOf(end.metadata) ?? {};
    const revisions: ExpectedRevisions = new Map(given?.targets ?? this.#revisions);
    const requests = due.map(({ request }) => ({ ...request, expectedResult: batch?.[request.toolCallId!] }));
    await (batch ? runBatch : runCalls)(requests, revisions, calls);
    this.#revisions = undefined;
    if (given) movedOn.set(this.#options.thread, { reply: given.reply, targets: [...revisions] });
    await this.#closeCalls();
  }

  /** Gives a receipt to each call that nobody is going to answer. */
  async #closeCalls(): Promise<void> {
    const { thread, calls } = this.#options;
    for (const record of this.#open) {
      if (record.request.server) endCall(thread, record, unanswered('server'));
      else await runCalls([record.request], new Map(), { ...calls, signal: AbortSignal.abort() });
    }
  }
}
