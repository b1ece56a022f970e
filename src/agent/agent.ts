import type { CallContext } from '../calls/call-context.js';
import type { Decision, ReceiptEvent } from '../calls/call-events.js';
import type { Issue } from '../calls/parse-call.js';
import type { Attachment } from '../files/attachment.js';
import { revisionOf } from '../targets/describe.js';
import { randomId } from '../util/ids.js';
import type { Receipt } from '../calls/receipt.js';
import type { ExpectedRevisions } from '../targets/shown.js';
import type { Targets } from '../targets/target.js';
import type { UndoOffers } from '../calls/undo.js';
import { pageStays } from '../calls/unloading.js';
import { untilAborted, waitUpTo } from '../util/waiting.js';
import { withAttachments } from './attachments.js';
import type * as CallCode from './call-code.js';
import { ContextWindow } from './context-window.js';
import type { DirectCallEvent, NewEvent } from './events.js';
import type { Draft } from './exchange.js';
import { splitFollowUps } from './follow-ups.js';
import { messageFault } from './limits.js';
import { LogLimit } from './log-limit.js';
import { Questions, withForm, type RewindQuestion } from './questions.js';
import { resultOfError, type AgentSettings, type Loop, type RunOptions, type RunResult } from './run.js';
import type { Thread } from './thread.js';
import { Turns, type Turn } from './turns.js';
import { loadIntl } from './user-context.js';

export interface AgentParts {
  thread: Thread;
  targets: Targets;
  /** Read at each step. */
  settings(): AgentSettings;
  /** Is called before the first call enters the log. If it rejects, no call does. */
  loadCalls(): Promise<typeof CallCode>;
  newId?: () => string;
  handOver?: CallContext['handOver'];
  /** While the panel is out of the document: resolves when it is back. */
  absence?(): Promise<void> | undefined;
  /** Is told what the log does not record. */
  watcher?: Partial<Watcher>;
}

export interface Watcher {
  /** `busy`, `queue`, `rewindQuestion` or the thread's `sharedState` has changed. */
  onChange(): void;
  /** A call can be undone again, or no longer, because its target has come or gone. */
  onUndoable(call: string): void;
  onDraft(draft: Draft): void;
  onProgress(call: string, text: string): void;
  /** Old payloads of the log have been cut. */
  onStubbed(): void;
}

export interface UserMessage {
  text: string;
  /** Data URLs. */
  images?: string[];
  /** Tables and text files, as `readFile` gives them. */
  attachments?: Attachment[];
}

export interface DirectCall {
  /** A tool's name, or `frontend_store`. */
  name: string;
  arguments: unknown;
  source: DirectCallEvent['source'];
  /** What the caller has seen. Default: the page as it is when the call's turn comes. */
  revisions?: ExpectedRevisions;
  signal?: AbortSignal;
}

/** What an Edit or a Regenerate may do while it has the turn. */
export interface RewindTurn {
  signal: AbortSignal;
  ask(question: RewindQuestion): Promise<Decision>;
  undo(calls: readonly string[]): Promise<Receipt[]>;
  send(message: UserMessage): Promise<RunResult>;
}

const STOPPED: RunResult = { status: 'stopped', text: '' };

const openingOf = ({ text, images, attachments }: UserMessage): NewEvent[] => [
  {
    type: 'message',
    role: 'user',
    text,
    ...(images?.length && { images }),
    ...(attachments?.length && { attachments }),
  },
  { type: 'run-start' },
];

/** Drives one thread. It touches no DOM: the page is whatever `targets` says it is. */
export class Agent {
  readonly thread: Thread;
  readonly #options: AgentParts;
  readonly #newId: () => string;
  readonly #window: ContextWindow;
  readonly #logLimit: LogLimit;
  readonly #turns = new Turns<UserMessage>(() => this.#options.watcher?.onChange?.());
  readonly #questions: Questions;
  #callCode?: typeof CallCode;
  #undos?: UndoOffers;
  #currentRun?: () => Promise<RunResult>;

  constructor(options: AgentParts) {
    this.#options = options;
    this.thread = options.thread;
    this.#newId = options.newId ?? randomId;
    this.#window = new ContextWindow(this.thread);
    this.#questions = new Questions(this.thread, () => options.watcher?.onChange?.());
    this.#logLimit = new LogLimit(this.thread);
  }

  get busy(): boolean {
    return this.#turns.busy;
  }

  /** The messages that wait their turn. */
  get queue(): UserMessage[] {
    return this.#turns.labels;
  }

  /** The question that Edit or Regenerate is waiting on. */
  get rewindQuestion(): RewindQuestion | undefined {
    return this.#questions.rewind;
  }

  /**
   * Never rejects. A message answers an open question that asks for a value, and resolves with that run. It declines any
   * other question and ends its run, so the model hears both at once.
   */
  async send(message: UserMessage): Promise<RunResult> {
    const { text, images, attachments } = message;
    const error = messageFault(withAttachments(message), images);
    if (error) return { status: 'failed', text: '', error };
    if (this.#questions.wantsInput && !images?.length && !attachments?.length) {
      const run = this.#currentRun!();
      if (await this.#questions.answerWithText(text)) return run;
    }
    if (this.#questions.declineByMessage()) this.#turns.halt({ interrupt: false });
    return this.#takeRun((turn) => this.#run(openingOf(message), turn), message);
  }

  /** Gives an Edit or a Regenerate its turn. */
  rewind(work: (turn: RewindTurn) => Promise<RunResult>): Promise<RunResult> {
    return this.#takeRun((turn) =>
      work({
        signal: turn.signal,
        ask: (question) => this.#questions.askToRewind(question, turn.signal),
        undo: (calls) => this.#undo(calls, turn),
        send: (message) => this.#run(openingOf(message), turn),
      }),
    );
  }

  /** Repeats the request that failed. The calls before it have their receipts and do not run again. */
  retry(): Promise<RunResult> {
    return this.#takeRun(async (turn) => {
      const last = this.thread.events.findLast((event) => event.type === 'run-end');
      if (last?.status === 'failed') return this.#run([{ type: 'run-start', retry: true }], turn);
      return {
        status: 'failed',
        text: '',
        error: { kind: 'bad_request', message: 'There is no failed request to retry.' },
      };
    });
  }

  /** Goes on with the run that the page before this one left open. */
  resume(): Promise<RunResult> {
    const stepsTaken = this.thread.events.findLast((event) => event.type === 'request')?.step;
    return this.#takeRun((turn) => this.#run([], turn, stepsTaken));
  }

  /**
   * Ends the run and returns the messages that were waiting, unsent. With `finishAction`, an action under way is left
   * to end by itself and gets its real receipt.
   */
  stop({ finishAction = false } = {}): UserMessage[] {
    const unsent = this.#turns.clear();
    this.#turns.halt({ interrupt: !finishAction });
    return unsent;
  }

  /** The user's answer to the open question. An answer to any other is ignored. Resolves to what is wrong with it. */
  answer(id: string, answer: unknown): Promise<Issue[]> {
    return this.#questions.answer(id, answer);
  }

  canUndo(call: string): boolean {
    return this.#undos?.has(call) ?? false;
  }

  /** Takes calls back, newest first, once no run is under way. */
  undo(calls: readonly string[]): Promise<Receipt[]> {
    return this.#turns.take((turn) => this.#undo(calls, turn), []);
  }

  async #undo(calls: readonly string[], turn: Turn): Promise<Receipt[]> {
    const stepOf = (call: string): readonly string[] => this.thread.calls.get(call)?.batch ?? [call];
    return this.#undos?.undo(calls.flatMap(stepOf), this.#context(turn)) ?? [];
  }

  /** Makes one call with no model, through the same stages. Undefined if Stop came first, or its code failed to load. */
  call({ name, arguments: args, source, revisions, signal }: DirectCall): Promise<ReceiptEvent | undefined> {
    const request = { id: this.#newId(), name, arguments: JSON.stringify(args ?? {}) };
    const either = (own: AbortSignal): AbortSignal => (signal ? AbortSignal.any([own, signal]) : own);
    return this.#turns.take<ReceiptEvent | undefined>(async (turn) => {
      const code = this.#callCode ?? (await untilAborted(this.#loadCalls(), turn.signal).catch(() => {}));
      if (!code) return;
      revisions ??= new Map(
        this.#options.targets
          .list()
          .map((target) => [target.id, { name: target.port.name, revision: revisionOf(target) }]),
      );
      this.thread.append({ type: 'direct-call', source, request });
      const context = this.#context({ signal: either(turn.signal), interrupt: either(turn.interrupt) });
      const [receipt] = await code.runCalls([request], revisions, context);
      this.#limitLog();
      return receipt;
    }, undefined);
  }

  #takeRun(work: (turn: Turn) => Promise<RunResult>, message?: UserMessage): Promise<RunResult> {
    const start = (turn: Turn): Promise<RunResult> => {
      this.#currentRun = () => result;
      return work(turn);
    };
    const result = this.#turns.take(start, STOPPED, message);
    return result;
  }

  async #run(opening: NewEvent[], turn: Turn, stepsTaken?: number): Promise<RunResult> {
    const { thread } = this;
    const { settings, watcher } = this.#options;
    for (const event of opening) thread.append(event);
    const options: RunOptions = {
      thread,
      settings,
      stepsTaken,
      window: this.#window,
      calls: this.#context(turn),
      loadCalls: () => this.#loadCalls(),
      newId: this.#newId,
      onDraft: (draft) => watcher?.onDraft?.(draft),
      onStep: () => this.#limitLog(),
      onSharedState: () => watcher?.onChange?.(),
    };
    const result = await untilAborted(this.#loopFor(options), turn.signal).then(
      (loop) => loop(options),
      (error) => resultOfError(error, turn.signal),
    );
    this.#limitLog();
    thread.append({ type: 'run-end', status: result.status, ...(result.error && { error: result.error }) });
    // The next queued message must not start in a page that is closing.
    if (result.error) await pageStays(turn.signal);
    return { ...result, text: splitFollowUps(result.text).text };
  }

  async #loadCalls(): Promise<typeof CallCode> {
    const options = this.#options;
    this.#callCode ??= await options.loadCalls();
    this.#undos ??= new this.#callCode.UndoOffers(
      () => options.targets,
      (call) => options.watcher?.onUndoable?.(call),
    );
    return this.#callCode;
  }

  #limitLog(): void {
    if (this.#logLimit.enforce()) this.#options.watcher?.onStubbed?.();
  }

  /** Rejects if a setting is wrong, before any call has been written. */
  async #loopFor({ calls, settings }: RunOptions): Promise<Loop> {
    const limit = settings().confirmOver;
    if (limit !== undefined)
      calls.writeLimitPassed = (count) =>
        this.#callCode!.passesWriteLimit(this.thread, limit, count) ? limit : undefined;
    await loadIntl();
    return settings().loop();
  }

  /** A run gets its context before the code for calls has loaded, and uses that code only afterwards. */
  #context(turn: Turn): CallContext {
    const { thread } = this;
    const { targets, settings, watcher, absence } = this.#options;
    async function panelPresent(): Promise<void> {
      for (let ended; !turn.signal.aborted && (ended = absence?.());)
        await untilAborted(ended, turn.signal).catch(() => {});
    }
    const undos = (): UndoOffers | undefined => this.#undos;
    return {
      ...turn,
      targets,
      get tools() {
        return settings().tools ?? [];
      },
      get policy() {
        return settings().confirm;
      },
      get undos() {
        return undos();
      },
      log: thread.events,
      watchRequests: () => settings().watchRequests?.(),
      handOver: this.#options.handOver,
      isUnsettled: (subject) =>
        this.#callCode!.isUnsettled(thread, subject) || this.#callCode!.mayRepeatRemaining(thread, subject),
      approve: (request) => this.#questions.ask(withForm(request, settings().tools ?? []), turn.signal),
      record: (event) => thread.append(event),
      async stored() {
        // Another device may go on with the thread during a pause, and only a write finds that out.
        do {
          if (absence?.()) await panelPresent();
          if (thread.writer) await waitUpTo(thread.writer.flush(), Infinity, turn.signal);
        } while (absence?.() && !turn.signal.aborted);
      },
      panelPresent,
      progress: (call, text) => watcher?.onProgress?.(call, text),
    };
  }
}
