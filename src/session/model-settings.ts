// From a session's settings to what a request needs. A wrong setting throws a `bad_setting` fault.
import { FaultError, type ModelSettings } from '../models/model.js';
import type { SessionSettings } from './settings.js';

export const badSetting = (message: string): FaultError => new FaultError({ kind: 'bad_setting', message });

/** A framework may hand over a number as a string, and an unset one as null. */
export function numberOf(value: unknown, attribute: string, least = 1): number | undefined {
  if (value === undefined || value === null || value === '') return;
  if (Number(value) >= least) return Number(value);
  throw badSetting(`"${attribute}" must be a number, ${least} or more.`);
}

export function modelSettings(given: SessionSettings, { document }: { document?: Document }): ModelSettings {
  // Node has no page to be relative to, so there only the host's own `fetch` can answer a path.
  const base = document?.baseURI ?? (given.fetch && 'http://localhost/');
  const endpoint = String(given.endpoint ?? '').trim();
  if (!endpoint) throw new FaultError({ kind: 'no_endpoint', message: 'No endpoint is set, such as endpoint="/v1".' });
  // Without its scheme, an address would be taken for a path on this site.
  if (/^(localhost|[\w-]+(\.[\w-]+)+)(:\d+)?(\/|$)/.test(endpoint) || !URL.canParse(endpoint, base)) {
    throw badSetting(
      `"endpoint" must start with ${base ? '"https://", "http://" or "/"' : '"https://" or "http://"'}.`,
    );
  }
  return {
    endpoint: new URL(endpoint, base).href,
    model: given.model?.trim(),
    temperature: numberOf(given.temperature, 'temperature', 0),
    maxOutputTokens: numberOf(given.maxOutputTokens, 'max-output-tokens'),
    extraBody: given.extraBody,
    headers: given.headers,
    fetch: given.fetch ?? undefined,
  };
}
