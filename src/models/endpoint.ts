import { fail } from './faults.js';
import type { ModelSettings } from './model.js';

/**
 * The URL of `path` below a base URL as people type it: with spaces, a trailing slash, or a wire format's path already
 * on it. The query is kept. Without `path`, the endpoint is the whole URL.
 */
export function endpointUrl(endpoint: string, path?: string): URL {
  if (!endpoint?.trim()) fail('no_endpoint', 'No endpoint is set.');
  let url: URL | undefined;
  try {
    url = new URL(endpoint.trim());
  } catch {
    // The error would quote the endpoint, whose query may hold a key.
  }
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    fail('bad_setting', 'The endpoint must be an http or https URL with no user name or password in it.');
  }
  if (path) url.pathname = url.pathname.replace(/(\/+(chat\/completions|responses))?\/*$/, `/${path}`);
  return url;
}

/** The URL as it may be recorded. Of its query, only Azure's version is known not to be a secret. */
export function publicUrl(url: URL): string {
  const version = url.searchParams.get('api-version');
  return url.origin + url.pathname + (version ? `?api-version=${version}` : '');
}

/** The host's headers. A fault never quotes a value, nor what a `headers` function threw, which may hold one. */
export async function readHeaders({ headers: source }: ModelSettings): Promise<Headers> {
  const headers = new Headers();
  let problem = 'The "headers" function threw an error.';
  try {
    const given = (typeof source === 'function' ? await source() : source) ?? {};
    problem = '"headers" must be an object of names and values.';
    if (typeof given !== 'object') throw new TypeError();
    const entries = Symbol.iterator in given ? (given as Iterable<[string, string]>) : Object.entries(given);
    for (const [name, value] of entries) {
      problem = `The header "${/^[\w-]*/.exec(name)}" has a character that HTTP does not allow. Was it pasted with one?`;
      if (value != null) headers.set(name, value);
    }
  } catch {
    fail('bad_setting', problem);
  }
  return headers;
}

/** The names of the headers and query fields that hold credentials. */
export const CREDENTIAL = /auth|key|token|secret|pass|cookie|sig/i;

/** Whether a credential can be searched for in any text. A shorter one, such as `ollama`, may be an ordinary word. */
export const isDistinctive = (secret: string): boolean => secret.length > 6;

/** What a provider might echo and no log may hold. */
export function credentialsOf(url: URL, headers: Iterable<[string, string]>): string[] {
  const query = [...url.searchParams].filter(([name]) => name !== 'api-version');
  return [...headers, ...query].flatMap(([name, given]) =>
    [given, given.replace(/^\w+ +/, '')]
      .flatMap((value) => [value, encodeURIComponent(value), value.replaceAll(' ', '+')])
      .filter((value) => isDistinctive(value) || (value && CREDENTIAL.test(name))),
  );
}

/** A short secret is replaced only as a whole word, and not where JSON has it as a field's name or a bare value. */
export function redact(text: string, secrets: string[]): string {
  const asWord = (secret: string): RegExp =>
    new RegExp(`(?<!\\w(?<!\\\\[nrt])|": ?)${secret.replace(/\W/g, '\\$&')}(?!\\w|" ?:)`, 'g');
  return secrets.reduce(
    (rest, secret) => rest.replaceAll(isDistinctive(secret) ? secret : asWord(secret), '[redacted]'),
    text,
  );
}
