// Runs a host's function once, and reports no more than what the host said.
import type { Call } from '../port/types.js';
import { isObject, type Json } from '../util/json.js';
import { done, pending, threw, unknown, type Outcome } from './receipt.js';
import type { CallSecrets } from './call-secrets.js';
import { readThrown, throwIfErrorResponse } from './thrown.js';
import { waitForData } from '../targets/loading.js';
import type { Target, Targets } from '../targets/target.js';
import { waitUpTo } from '../util/waiting.js';

const DEFAULT_TIMEOUT = 30_000;
const PENDING_GRACE = 2000;
const MOUNT_POLL = 25;

/** The host's way to take a call back. Follow-up work may give it after `run` has resolved. */
export interface Undoing {
  revert?: () => unknown;
  hasFollowUps?: boolean;
  /** What `run` resolved to. */
  result?: Json;
}

export interface ExecuteOptions {
  id: string;
  timeout?: number;
  /** A write whose request got no answer may have happened. */
  write: boolean;
  secrets: CallSecrets;
  /** Stop. */
  signal: AbortSignal;
  targets: Targets;
  onProgress(text: string): void;
  handOver?(go: () => unknown, signal: AbortSignal): Promise<unknown> | undefined;
  /**
   * Is called in the instant that `run` resolves, which may be after the receipt. It is also called, with no result, when
   * `run` throws an error whose outcome is `partial`.
   */
  onApplied?(undoing: Undoing, result?: { value: unknown }): void;
}

export interface Execution {
  outcome: Outcome;
  /** For an outcome that is not final: the real end, should one be seen. Never rejects. */
  lateEnd?: Promise<Outcome | undefined>;
}

/** Polls, because an element that registered before it was attached is only found by asking. */
async function waitForPort(name: string, targets: Targets, signal: AbortSignal, timeout: number): Promise<void> {
  const deadline = Date.now() + timeout + MOUNT_POLL;
  const mounted = (): Target[] => targets.list().filter(({ port }) => port.name === name);
  while (!mounted().length) {
    signal.throwIfAborted();
    // Waiting as pending work outlasts `run`, and with it the signal.
    if (Date.now() > deadline) throw new Error(`No port named "${name}" was mounted.`);
    await new Promise((resolve) => setTimeout(resolve, MOUNT_POLL));
  }
  await waitForData(mounted(), signal);
}

/** Calls `run` before its first await, so that the checks made just before still hold. Never rejects. */
export async function execute(run: (call: Call) => unknown, options: ExecuteOptions): Promise<Execution> {
  const { id, timeout = DEFAULT_TIMEOUT, write, secrets, signal, targets, onApplied } = options;
  const controller = new AbortController();
  const followUps = new Map<Promise<Outcome | undefined>, string>();
  const undoing: Undoing = {};
  const onProgress = (text: string): void => options.onProgress(secrets.text(text));
  const thrown = async (error: unknown): Promise<Outcome> => threw(secrets.error(await readThrown(error)), write);

  const call: Call = {
    id,
    signal: controller.signal,
    progress: (text) => onProgress(String(text)),
    pending(label, work) {
      if (typeof work?.then !== 'function') throw new TypeError('call.pending(label, work): "work" must be a promise.');
      const ended = Promise.resolve(work)
        .then(throwIfErrorResponse)
        .then(() => void followUps.delete(ended), thrown) as Promise<Outcome | undefined>;
      followUps.set(ended, String(label));
      undoing.hasFollowUps = true;
    },
    undo: (revert) => void (undoing.revert = revert),
    handOver: (go) =>
      (options.handOver?.(go, controller.signal) ??
        Promise.reject(new Error('There is no page to leave.'))) as Promise<never>,
    waitFor: (name) => waitForPort(name, targets, controller.signal, timeout),
  };

  const ran = (async (): Promise<{ error: unknown } | 'resolved'> => {
    let value: unknown;
    try {
      value = throwIfErrorResponse(await run(call));
    } catch (error) {
      if (isObject(error) && error.outcome === 'partial') onApplied?.(undoing);
      return { error };
    }
    undoing.result = value === undefined ? undefined : secrets.value(value);
    onApplied?.(undoing, { value });
    return 'resolved';
  })();

  async function finishFollowUps(): Promise<Outcome> {
    while (followUps.size) {
      const failure = await Promise.race(followUps.keys());
      if (failure) return failure;
    }
    return done(undoing.result);
  }

  const end = await waitUpTo(ran, timeout, signal);
  if (!end) {
    const code = signal.aborted ? 'stopped' : 'timeout';
    controller.abort(signal.aborted ? signal.reason : new DOMException('The action timed out.', 'TimeoutError'));
    const lateEnd = ran.then((late) =>
      // A request that gave up because we aborted it may still have reached its server.
      late === 'resolved' ? finishFollowUps() : isAbort(late.error, controller.signal) ? undefined : thrown(late.error),
    );
    return { outcome: unknown(code), lateEnd };
  }
  if (end !== 'resolved') return { outcome: await thrown(end.error) };
  if (!followUps.size) return { outcome: done(undoing.result) };

  const label = (): string => [...followUps.values()].join(', ');
  onProgress(label());
  const lateEnd = finishFollowUps();
  const outcome = await waitUpTo(lateEnd, PENDING_GRACE, signal);
  return outcome ? { outcome } : { outcome: pending(secrets.text(label()), undoing.result), lateEnd };
}

/** The abort's own reason, an error that wraps it, or what fetch and axios throw for one. */
const isAbort = (error: unknown, { reason }: AbortSignal): boolean =>
  error === reason ||
  (isObject(error) && (error.cause === reason || /^(Abort|Timeout|Canceled)Error$/.test(String(error.name))));
