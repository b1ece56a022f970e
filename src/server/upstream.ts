import { CREDENTIAL, credentialsOf, endpointUrl } from '../models/endpoint.js';

export interface UpstreamOptions {
  /** The provider's base URL, such as `https://api.openai.com/v1`. Its query, such as `api-version`, is kept. */
  upstream: string;
  /** Left out for a provider that needs none. */
  apiKey?: string;
  /** The header that carries the key. Default: `api-key` for an Azure host, otherwise `authorization`, as a bearer. */
  apiKeyHeader?: string;
  /** More headers for the provider. Those named as credentials are kept from the browser as the key is. */
  headers?: Record<string, string>;
}

/** How to call the provider, and what must never come back from it. Throws for a bad option, without quoting it. */
export function upstreamAccess(options: UpstreamOptions): { headers: Record<string, string>; secrets: string[] } {
  let url: URL;
  try {
    url = endpointUrl(options.upstream);
  } catch {
    throw new TypeError(
      '"upstream" must be an http or https URL with no password in it, such as https://api.openai.com/v1.',
    );
  }
  const key = options.apiKey?.trim().replace(/^Bearer\s+/i, '');
  if (key && /[^!-~]/.test(key)) {
    throw new TypeError('The API key has a space or a character that is not ASCII in it. Was it pasted with one?');
  }
  const azure = /\.azure\.(com|cn|us)$|\.azure-api\.net$/.test(url.hostname);
  const keyHeader = options.apiKeyHeader?.toLowerCase() ?? (azure ? 'api-key' : 'authorization');
  let headers: Headers;
  try {
    headers = new Headers(options.headers);
    if (key) headers.set(keyHeader, keyHeader === 'authorization' ? `Bearer ${key}` : key);
  } catch {
    throw new TypeError('"headers" or "apiKeyHeader" has a character that HTTP does not allow.');
  }
  // A header such as OpenRouter's `x-title` holds ordinary words, which a reply must be free to use.
  const credentials = [...headers].filter(([name]) => CREDENTIAL.test(name));
  if (headers.has(keyHeader)) credentials.push(['key', headers.get(keyHeader)!]);
  // Some JSON writers escape slashes, which base64 keys have.
  const secrets = credentialsOf(url, credentials).flatMap((secret) => [secret, secret.replaceAll('/', '\\/')]);
  return { headers: Object.fromEntries(headers), secrets: [...new Set(secrets)] };
}
