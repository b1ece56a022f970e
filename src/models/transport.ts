import { fitText } from '../util/fit.js';
import { hideSecrets } from '../util/secrets.js';
import { publicUrl, readHeaders, redact, credentialsOf } from './endpoint.js';
import { readEvents, type EventReader } from './event-stream.js';
import { fail } from './faults.js';
import type { WireObject } from './wire-object.js';
import { FaultError, type Fault, type ModelOptions, type ModelSettings } from './model.js';

const SILENCE_SECONDS = 120;
const MAX_RETRIES = 2;
const FIRST_BACKOFF_MS = 500;
/** Most rate limits count by the minute, so they are waited out for this long in all. No single wait is longer. */
const MINUTE_MS = 60_000;
const MAX_FAULT_TEXT = 4000;

/** A wire format's part in one request. `body` and `reader` are called anew for each attempt. */
export interface Exchange<Result> {
  url: URL;
  body(): WireObject;
  reader(): EventReader<Result>;
  /** Returns true if the next `body()` avoids this fault, so that it is worth sending at once. */
  amend?(fault: Fault): boolean;
}

type Watch = Omit<ModelOptions, 'onDelta'>;

/** Posts a request and reads its event stream, with retries. Rejects as a `Model` does. */
export async function post<Result>(settings: ModelSettings, exchange: Exchange<Result>, watch: Watch): Promise<Result> {
  for (let attempt = 1, waited = 0; ; attempt++) {
    const secrets: string[] = [];
    try {
      return await untilSilent(watch.signal, async (signal, onProgress) => {
        const headers = await readHeaders(settings);
        signal.throwIfAborted();
        secrets.push(...credentialsOf(exchange.url, headers));
        const body = serialize({ ...exchange.body(), ...settings.extraBody });
        const extra = hideSecrets(JSON.parse(serialize({ ...settings.extraBody }))) as WireObject;
        watch.onRequest({ url: publicUrl(exchange.url), body: { ...JSON.parse(body), ...extra } });
        const response = await send(settings, exchange.url, { headers, body, signal });
        onProgress();
        return readEvents(response, exchange.reader(), { signal, onProgress });
      });
    } catch (error) {
      watch.signal.throwIfAborted();
      if (!(error instanceof FaultError)) throw error;
      const fault = recordable(error.fault, secrets);
      const delay = exchange.amend?.(fault) ? 0 : backoff(fault, attempt);
      const hasTriedEnough = fault.kind === 'rate_limit' && delay ? waited >= MINUTE_MS : attempt > MAX_RETRIES;
      if (hasTriedEnough || delay > MINUTE_MS) throw new FaultError(fault);
      waited += delay;
      watch.onRetry({ attempt, delay, fault });
      await sleep(delay, watch.signal);
    }
  }
}

function serialize(body: WireObject): string {
  try {
    // Cutting text can leave half a surrogate pair, for which providers refuse the whole request.
    return JSON.stringify(body, (_, value: unknown) =>
      typeof value === 'string' ? value.replace(/\p{Cs}/gu, '\ufffd') : value,
    );
  } catch {
    fail('bad_setting', '"extraBody" cannot be written as JSON.');
  }
}

async function send(
  { fetch: request = fetch }: ModelSettings,
  url: URL,
  init: { headers: Headers; body: string; signal: AbortSignal },
): Promise<Response> {
  const headers = {
    'content-type': 'application/json',
    accept: 'text/event-stream',
    ...Object.fromEntries(init.headers),
  };
  try {
    return await request(url.href, { ...init, method: 'POST', headers });
  } catch (error) {
    fail('network', `Could not reach ${url.origin}: ${error instanceof Error ? error.message : String(error)}`);
  }
}

/** Runs `work` until `outer` aborts or no progress is reported. It settles then even if a host's function ignores the signal. */
async function untilSilent<Result>(
  outer: AbortSignal,
  work: (signal: AbortSignal, onProgress: () => void) => Promise<Result>,
): Promise<Result> {
  outer.throwIfAborted();
  const over = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let stop!: () => void;
  try {
    return await new Promise((resolve, reject) => {
      const message = `The model sent nothing for ${SILENCE_SECONDS} seconds.`;
      const silent = () => reject(new FaultError({ kind: 'silence', message }));
      const onProgress = () => {
        clearTimeout(timer);
        if (!over.signal.aborted) timer = setTimeout(silent, SILENCE_SECONDS * 1000);
      };
      stop = () => {
        reject(outer.reason);
        over.abort();
      };
      outer.addEventListener('abort', stop);
      onProgress();
      work(over.signal, onProgress).then(resolve, reject);
    });
  } catch (error) {
    over.abort();
    throw error;
  } finally {
    clearTimeout(timer);
    outer.removeEventListener('abort', stop);
  }
}

/** A copy with no secret and no endless text in it. */
function recordable({ kind, ...rest }: Fault, secrets: string[]): Fault {
  const clean = JSON.stringify(rest, (_, value: unknown) =>
    typeof value === 'string' ? fitText(redact(value, secrets), MAX_FAULT_TEXT) : value,
  );
  return { kind, ...(JSON.parse(clean) as typeof rest) };
}

/** How long to wait before another attempt: for ever, if it would fail in the same way. */
function backoff({ kind, status, retryAfter = 0 }: Fault, attempt: number): number {
  const passing = kind === 'network' || (status && (kind === 'rate_limit' || kind === 'server'));
  const growth = kind === 'rate_limit' ? 3 : 2;
  const jittered = Math.round(FIRST_BACKOFF_MS * growth ** (attempt - 1) * (1 + Math.random() / 4));
  return passing ? Math.max(retryAfter, jittered) : Infinity;
}

/** Ends early on abort. */
function sleep(delay: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, signal.aborted ? 0 : delay);
    signal.addEventListener('abort', wake);
  });
}
