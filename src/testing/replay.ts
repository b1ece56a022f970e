import { outcomeOf, type CallRecord } from '../agent/call-records.js';
import type { EventOf, ThreadEvent } from '../agent/events.js';
import { Thread } from '../agent/thread.js';
import type { Tool } from '../port/types.js';
import { readTrace } from '../storage/read-trace.js';
import type { ConfirmPolicy } from '../calls/call-context.js';
import { STORE_TOOL } from '../targets/check-port.js';
import { revisionOf } from '../targets/describe.js';
import { parseCall } from '../calls/parse-call.js';
import type { ExpectedRevisions } from '../targets/shown.js';
import type { Ports } from '../targets/port-list.js';
import type { Targets } from '../targets/target.js';
import { waitUpTo } from '../util/waiting.js';
import { Aliases } from './aliases.js';
import { firstMismatch, type Ignore, type Mismatch } from './compare.js';
import { Driver } from './driver.js';
import { askedElsewhere, atLateEnd, atReceipt, atUndo, isRepeatable, type Pair } from './expectations.js';
import { listed, mountedNow } from './target-names.js';

export interface ReplayOptions {
  /** Default: the ports that are registered on the document. */
  ports?: Ports;
  /** The panel's plain tools. Without it, calls to plain tools are left out. */
  tools?: readonly Tool[];
  /** The panel's `confirm` policy, if it had one. */
  confirm?: ConfirmPolicy;
  /** What differs from one visit to the next, such as generated ids and times. */
  ignore?: Ignore;
  /** Do here what the user did by hand before this run. Runs count from 1. */
  beforeRun?(run: number): unknown;
  /** Do here what the user did while the model was writing this step's calls. */
  beforeCalls?(run: number, step: number): unknown;
  /** Milliseconds to wait for pending work that ended in the trace. Default 30,000. */
  timeout?: number;
}

export interface Difference extends Mismatch {
  /** The call's id in the trace, which the inspector's search finds. */
  call: string;
  action: string;
  run: number;
  /** Absent for a call that no model wrote. */
  step?: number;
  /** All of it in a sentence. */
  message: string;
}

export interface ReplayResult {
  ok: boolean;
  /** How many calls were made, and how many of those before the end were left out. */
  calls: number;
  skipped: number;
  /** The first one. Nothing is called after it. */
  difference?: Difference;
}

/**
 * Makes a trace's calls again, for real, and compares each receipt and state with the recorded one. It asks no model.
 * Rejects for a trace that cannot be read or holds nothing to compare.
 * @example
 * const { difference } = await replay(await readFile('trace.json'), { ports: [cartPort] });
 * expect(difference?.message).toBeUndefined();
 */
export async function replay(trace: unknown, options: ReplayOptions = {}): Promise<ReplayResult> {
  const { events } = readTrace(trace);
  const player = new Player(events, options);
  for (const event of events) {
    const difference = await player.play(event);
    if (difference) return { ok: false, ...player.counts, difference };
  }
  if (player.counts.calls) return { ok: true, ...player.counts };
  throw new Error(`The trace holds no call to replay, so nothing was checked. ${player.toolAdvice}`.trim());
}

const SHOWN = 300;

const shown = (value: unknown, from = 0): string => {
  if (value === undefined) return 'nothing';
  const text = JSON.stringify(value);
  return `${from ? '…' : ''}${text.slice(from, from + SHOWN)}${text.length > from + SHOWN ? '…' : ''}`;
};

/** Two long texts are shown from just before they part. */
function contrast({ path, expected, actual }: Mismatch): string {
  const [was = '', now = ''] = [expected, actual].map((value) => JSON.stringify(value));
  let same = 0;
  while (same < was.length && was[same] === now[same]) same++;
  const from = same > SHOWN / 2 ? same - 40 : 0;
  return `${path} was ${shown(expected, from)} in the trace, and is ${shown(actual, from)} now.`;
}

class Player {
  readonly counts = { calls: 0, skipped: 0 };
  /** Set once a plain tool has been left out. */
  toolAdvice = '';
  readonly #options: ReplayOptions;
  readonly #recorded: Map<string, CallRecord>;
  readonly #askedElsewhere: Set<string>;
  readonly #targets: Targets;
  readonly #driver: Driver;
  readonly #aliases: Aliases;
  /** By recorded id. */
  readonly #made = new Map<string, { record: CallRecord; run: number; step?: number }>();
  readonly #undoing = new Set<string>();
  #run = 0;
  #reply?: { step: number; revisions: ExpectedRevisions };

  constructor(events: ThreadEvent[], options: ReplayOptions) {
    this.#options = options;
    this.#recorded = new Thread({ events }).calls;
    this.#askedElsewhere = askedElsewhere(events);
    this.#driver = new Driver({ ports: options.ports, tools: options.tools, confirmWrites: options.confirm });
    this.#targets = this.#driver.targets;
    this.#aliases = new Aliases(events);
  }

  async play(event: ThreadEvent): Promise<Difference | undefined> {
    if (event.type === 'run-start') {
      this.#run++;
      await this.#options.beforeRun?.(this.#run);
    }
    if (event.type === 'reply' && event.calls.length) await this.#show(event.step);
    if (event.type === 'undo-start') this.#undoing.add(event.call);
    const recorded = 'call' in event ? this.#recorded.get(event.call) : undefined;
    const pair = recorded && (await this.#repeat(event, recorded));
    this.#aliases.note(event);
    const mismatch =
      pair && firstMismatch(...pair, { ignore: this.#options.ignore ?? [], aliases: this.#aliases.values });
    return mismatch && this.#explain(mismatch, recorded);
  }

  /** Fixes what the model had seen when it wrote a reply, before the user gets a turn. */
  async #show(step: number): Promise<void> {
    const live = this.#targets.list();
    this.#aliases.pair(live);
    const revisions: ExpectedRevisions = new Map(
      live.map((t) => [t.id, { name: t.port.name, revision: revisionOf(t) }]),
    );
    this.#reply = { step, revisions };
    await this.#options.beforeCalls?.(this.#run, step);
  }

  async #repeat(event: ThreadEvent, recorded: CallRecord): Promise<Pair | undefined> {
    if (event.type === 'receipt') return this.#call(event, recorded);
    const made = this.#made.get(recorded.request.id)?.record;
    if (made && event.type === 'late-end') return atLateEnd(event, made, () => this.#settle(made));
    if (made && event.type === 'undo' && this.#undoing.delete(event.call) && event.receipt.status !== 'refused') {
      return atUndo(event, await this.#driver.undo(made));
    }
  }

  async #call({ subject, receipt }: EventOf<'receipt'>, recorded: CallRecord): Promise<Pair | undefined> {
    const { request, source, answered } = recorded;
    const elsewhere = this.#askedElsewhere.has(request.id);
    const intent = parseCall(request, []);
    const canRepeat = intent.op !== 'invalid' && isRepeatable(recorded, elsewhere);
    if (!canRepeat || (intent.op === 'tool' && !this.#options.tools)) {
      if (canRepeat) this.toolAdvice = `The tool "${request.name}" was left out: to replay it, pass "tools".`;
      this.counts.skipped++;
      return;
    }
    const input = 'input' in intent ? this.#aliases.translate(intent.input) : undefined;
    const target = subject.target && this.#aliases.targetFor(subject.target.id, this.#targets.list());
    const args = request.name === STORE_TOOL ? { ...intent, target, input } : input;
    const reply = source === 'model' ? this.#reply : undefined;
    const approve = answered?.decision !== 'declined';
    const made = await this.#driver.call({ name: request.name, arguments: args, revisions: reply?.revisions }, approve);

    this.counts.calls++;
    this.#made.set(request.id, { record: made, run: this.#run, step: reply?.step });
    this.#aliases.values.set(request.id, made.request.id);
    if (receipt.status !== 'pending') await this.#settle(made);
    return atReceipt(recorded, made, elsewhere);
  }

  async #settle(record: CallRecord): Promise<void> {
    await waitUpTo(this.#driver.settled(record), this.#options.timeout ?? 30_000);
  }

  #explain(mismatch: Mismatch, { request, subject }: CallRecord): Difference {
    const { record, run, step } = this.#made.get(request.id)!;
    const { name: action, target } = subject!;
    const { path } = mismatch;
    const { receipt, reason } = (path.startsWith('undo') && record.undo) || outcomeOf(record)!;
    const issues = record.end?.data.issues;
    const message = [
      `${step ? `Run ${run}, step ${step}` : 'Direct call'}, ${target ? `${target.name}.` : ''}${action}:`,
      contrast(mismatch),
      path.startsWith('before') && 'The page differed before this call: start it as the recorded one started.',
      path.startsWith('receipt') && receipt.code && `The code is ${receipt.code}.`,
      /^(receipt|undo)/.test(path) && (reason ?? issues) && `The reason: ${shown(reason ?? issues)}.`,
      receipt.code === 'target_gone' && `Needed: ${listed([target!])}. Mounted: ${mountedNow(this.#targets)}.`,
      this.toolAdvice,
    ];
    return { ...mismatch, call: request.id, action, run, step, message: message.filter(Boolean).join(' ') };
  }
}
