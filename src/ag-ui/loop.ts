// The page's side of a loop that runs on a server. It posts a run. If the server is waiting for a tool result or an
// approval, it gets that and posts the next run.
import type { RunInput } from './wire.js';
import { runAgent } from './stream.js';
import { endpointUrl, publicUrl } from '../models/endpoint.js';
import type { ModelSettings } from '../models/model.js';
import { isObject } from '../util/json.js';
import { untilAborted } from '../util/waiting.js';
import { runBatch } from '../calls/batch.js';
import { answered, unanswered } from '../calls/receipt.js';
import { runCalls } from '../calls/run-calls.js';
import { waitForData } from '../targets/loading.js';
import type { ExpectedRevisions } from '../targets/shown.js';
import { endEvent, type CallRecord } from '../agent/call-records.js';
import { faultOf, nextBody } from '../agent/exchange.js';
import { DEFAULT_MAX_STEPS, type Loop, type RunOptions, type RunResult } from '../agent/run.js';
import type { Thread } from '../agent/thread.js';
import { extensionOf, type WireRevisions } from './extension.js';
import { API, decisionOn, hasMovedOn, openInterrupts } from './history.js';
import { isAnsweredAlone } from './interrupts.js';
import { askAll } from './questions.js';
import { Recorder, type RunEnd } from './recorder.js';
import { runInput } from './request.js';

/** The revisions that the page's own writes left. They outlast a run, or Retry would take those writes for the user's. */
const ownRevisions = new WeakMap<Thread, WireRevisions>();

/** `server` is read at each request. */
export const agUiLoop =
  (server: () => ModelSettings): Loop =>
  (options) =>
    new RemoteRun(server, options).run();

class RemoteRun {
  readonly #server: () => ModelSettings;
  readonly #options: RunOptions;
  #text = '';
  #requests: number;
  /** What the page's unanswered calls are judged by. It outlasts an interrupt, and so does not forgive an edit made meanwhile. */
  #revisions?: ExpectedRevisions;

  constructor(server: () => ModelSettings, options: RunOptions) {
    this.#server = server;
    this.#options = options;
    this.#requests = options.stepsTaken ?? 0;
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
    const { thread, calls, settings, onStep, loadCalls } = this.#options;
    // A server may stream a call at any moment.
    await untilAborted(loadCalls(), calls.signal);
    // The first requests may carry only the answer to an earlier question.
    let messageWaits = openInterrupts(thread).some(isAnsweredAlone) && hasMovedOn(thread);
    for (let steps = this.#requests; steps < (settings().maxSteps ?? DEFAULT_MAX_STEPS);) {
      // A server's call that was open before this request is not the page's to run, even if no result comes.
      const onServer = this.#open.filter(({ request }) => request.server);
      const end = await this.#request();
      const extension = extensionOf(end.metadata);
      if (end.cancelled) return 'stopped';
      if (end.questions.length) {
        // Questions that nobody answers in time must not keep the run going for ever.
        if (!(await askAll(end.questions, new Map(this.#revisions), this.#options))) steps++;
      } else {
        const due = this.#open.filter(
          (record) => end.pending?.includes(record.request.toolCallId!) ?? !onServer.includes(record),
        );
        const goesOn = due.length || end.repeated || end.pending || messageWaits;
        if (!goesOn) return extension?.stepLimit ? 'step-limit' : 'done';
        messageWaits = false;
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

  async #request(): Promise<RunEnd> {
    const { thread, window, calls } = this.#options;
    const { signal } = calls;
    const { extraBody: { forwardedProps, ...extraBody } = {}, ...server } = this.#server();
    const url = publicUrl(endpointUrl(server.endpoint));
    const step = ++this.#requests;
    const recorder = new Recorder(this.#options, step);
    let approved: CallRecord[] = [];
    let sent: ReturnType<typeof runInput>;
    // Written with its `request` event, since whatever the log holds before that counts as reported.
    const write = (): RunInput => {
      const { input } = (sent = runInput(url, ownRevisions.get(thread), this.#options));
      if (isObject(forwardedProps)) input.forwardedProps = { ...forwardedProps, ...input.forwardedProps };
      approved = openInterrupts(thread)
        .filter((interrupt) => decisionOn(thread, interrupt) === 'approved')
        .map(({ call }) => thread.calls.get(call)!);
      recorder.start(input);
      return input;
    };
    // An approval that the server acts on must not read as never given after a reload.
    await calls.stored();
    await waitForData(calls.targets.list(), signal);

    try {
      const finished = await runAgent({ ...server, extraBody }, write, recorder, {
        signal,
        onRequest({ body }) {
          const { budget, input } = sent;
          const messages = input.messages.length;
          thread.append({ type: 'request', step, api: API, url, messages, budget, body: nextBody(thread, body) });
        },
      });
      const end = recorder.finish(finished);
      // A question that is about no call has no result. The server has taken the approval, and says no more.
      for (const record of approved) if (record.source === 'server') thread.append(endEvent(record, answered()));
      if (this.#open.some(({ request }) => !request.server)) this.#revisions ??= window.sync().revisions;
      return end;
    } catch (error) {
      recorder.abandon(signal.aborted ? { kind: 'stopped' } : { kind: 'failed', fault: faultOf(error) });
      throw error;
    } finally {
      this.#text = recorder.text || this.#text;
    }
  }

  async #runDue(due: CallRecord[], end: RunEnd): Promise<void> {
    const { calls } = this.#options;
    const { basis: given, batch } = extensionOf(end.metadata) ?? {};
    const revisions: ExpectedRevisions = new Map(given?.targets ?? this.#revisions);
    const requests = due.map(({ request }) => ({ ...request, expectedResult: batch?.[request.toolCallId!] }));
    await (batch ? runBatch : runCalls)(requests, revisions, calls);
    this.#revisions = undefined;
    if (given) ownRevisions.set(this.#options.thread, { reply: given.reply, targets: [...revisions] });
    await this.#closeCalls();
  }

  /** Gives a receipt to each call that nobody is going to answer. */
  async #closeCalls(): Promise<void> {
    const { thread, calls } = this.#options;
    for (const record of this.#open) {
      if (record.request.server || record.source === 'server') thread.append(endEvent(record, unanswered('server')));
      else await runCalls([record.request], new Map(), { ...calls, signal: AbortSignal.abort() });
    }
  }
}
