import type { PlaceSettings } from '../storage/place.js';
import type { SessionSettings } from './settings.js';

/** Where these settings keep threads, if anywhere. */
export function placeSettingsOf(current: () => SessionSettings, base?: string): PlaceSettings | undefined {
  const { storageKey, threadStore, threadsEndpoint } = current();
  const urlOf = (given = ''): URL | undefined => (URL.canParse(given, base) ? new URL(given, base) : undefined);
  const endpoint = threadsEndpoint?.trim() && (urlOf(threadsEndpoint)?.href ?? threadsEndpoint);
  if (!storageKey && !threadStore && !endpoint) return;

  // `headers` may hold a provider's key, which no other origin may get.
  async function headers(): Promise<Record<string, string>> {
    const { endpoint: model, headers = {} } = current();
    if (urlOf(model)?.origin !== urlOf(endpoint)?.origin) return {};
    return typeof headers === 'function' ? headers() : headers;
  }
  return {
    storageKey: storageKey ? String(storageKey) : undefined,
    threadStore: threadStore ?? undefined,
    http: endpoint ? { endpoint, headers } : undefined,
  };
}

export const isSamePlace = (a?: PlaceSettings, b?: PlaceSettings): boolean =>
  a?.storageKey === b?.storageKey && a?.threadStore === b?.threadStore && a?.http?.endpoint === b?.http?.endpoint;
