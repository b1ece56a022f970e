// With `debug`, finds the action that resolves while a request which it began is still open.
import { pause } from '../targets/loading.js';

/** Ends a watch. Resolves to each request that is still open, as a method and a path: `PUT /api/users`. */
export type EndWatch = (expectsReads: () => boolean) => Promise<string[]>;

type Listener = (method: string, url: string | URL) => () => void;

const listeners = new Set<Listener>();
let restore: (() => void) | undefined;

/** Tells every watch of a request, and returns the function to call when it has been answered. */
function announce(method: string, url: string | URL): () => void {
  const ends = [...listeners].map((listener) => listener(method.toUpperCase(), url));
  return () => ends.forEach((end) => end());
}

/** Wraps `fetch` and `XMLHttpRequest`, and returns the function that takes the wrappers off. */
function wrap(): () => void {
  const { fetch } = globalThis;
  const wrappedFetch: typeof fetch = async (input, init) => {
    const request = input instanceof Request ? input : undefined;
    const end = announce(init?.method ?? request?.method ?? 'GET', request?.url ?? String(input));
    return fetch(input, init).finally(end);
  };
  globalThis.fetch = wrappedFetch;

  const prototype = (globalThis.XMLHttpRequest as typeof XMLHttpRequest | undefined)?.prototype;
  const open = prototype?.open;
  function wrappedOpen(this: XMLHttpRequest, ...args: [string, string | URL]): void {
    Reflect.apply(open!, this, args);
    const end = announce(...args);
    // This comes before the `load` event, in which a client settles its promise.
    this.addEventListener('readystatechange', () => this.readyState === this.DONE && end());
  }
  if (prototype) prototype.open = wrappedOpen;

  // The page may have put a wrapper of its own over these meanwhile.
  return () => {
    if (globalThis.fetch === wrappedFetch) globalThis.fetch = fetch;
    if (prototype?.open === wrappedOpen) prototype.open = open!;
  };
}

/** Watches the requests that the page begins from now on, less those to the panel's own `endpoints`. */
export function watchRequests(endpoints: (string | undefined)[]): EndWatch {
  const base = globalThis.document?.baseURI ?? 'http://localhost/';
  const own = endpoints.flatMap((url) => (url && URL.canParse(url, base) ? new URL(url, base).href : []));
  const open = new Set<{ method: string; path: string }>();
  let answered = false;
  const listener: Listener = (method, url) => {
    const { href, pathname: path } = URL.canParse(url, base) ? new URL(url, base) : { href: '', pathname: '' };
    if (own.some((endpoint) => href.startsWith(endpoint))) return () => {};
    // The query is left out, since it may hold a token.
    const request = { method, path };
    open.add(request);
    return () => void (answered = open.delete(request) || answered);
  };
  listeners.add(listener);
  restore ??= wrap();

  return async (expectsReads) => {
    // A handler may begin its request just after it returns, as in the callback of a form's `validate`.
    await (globalThis.scheduler?.yield?.() ?? pause(0));
    listeners.delete(listener);
    if (!listeners.size) restore = void restore?.();
    // After an answer, a read only brings the page up to date.
    const counted = [...open].filter(({ method }) => method !== 'GET' || !(answered || expectsReads()));
    return counted.map(({ method, path }) => `${method} ${path}`);
  };
}
