import { createHash, timingSafeEqual } from 'node:crypto';
import { parseArgs } from 'node:util';
import { isObject, parseJson } from '../util/json.js';
import { isLoopback } from './callers.js';
import type { ProxyOptions } from './proxy.js';

export const HELP = `Usage: agent-panel serve [options]

Serves a proxy that holds your provider's key. Point <agent-panel endpoint> at the address that it prints.

Provider
  --upstream <url>         Base URL. Default: OPENAI_BASE_URL, or OpenAI's if only a key is set.
  --model <name>           The model for every request. Default: OPENAI_MODEL.
  --allow-model <name>     A model that the page may name, in place of --model. Repeatable.
  --max-output-tokens <n>  The most tokens in a reply. Default: 16384.
  --extra-body <json>      Fields to add to each request, such as '{"service_tier":"flex"}'.
  --api-key-header <name>  The header for the key. Default: authorization, or api-key for Azure.
  The key is read from OPENAI_API_KEY, never from the command line.

Callers
  --host <address>         Default: 127.0.0.1. Another machine, a reverse proxy or a tunnel needs --token-env or --no-auth.
  --port <number>          Default: PORT, or 8787. 0 picks a free one.
  --origin <origin>        An origin whose pages may call, such as http://localhost:5173. Repeatable.
  --token-env <variable>   Callers must send this variable's value as "Authorization: Bearer <value>".
  --no-auth                Admit everyone, because a gateway in front authorises callers.
  --rate-limit <number>    Requests a minute from each address. Default: 600.
  --max-body-mb <number>   The largest request. Default: 10.

  -h, --help               Show this help.
  -v, --version            Show the version.

Example
  OPENAI_API_KEY=sk-... agent-panel serve --model gpt-5 --origin http://localhost:5173`;

const FLAGS = {
  upstream: { type: 'string' },
  model: { type: 'string' },
  'allow-model': { type: 'string', multiple: true },
  'api-key-header': { type: 'string' },
  'max-output-tokens': { type: 'string' },
  'extra-body': { type: 'string' },
  host: { type: 'string' },
  port: { type: 'string' },
  origin: { type: 'string', multiple: true },
  'token-env': { type: 'string' },
  'no-auth': { type: 'boolean' },
  'rate-limit': { type: 'string' },
  'max-body-mb': { type: 'string' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const;

const SHORTEST_TOKEN = 16;

type Environment = Record<string, string | undefined>;

export type Command =
  { name: 'help' } | { name: 'version' } | { name: 'serve'; host: string; port: number; proxy: ProxyOptions };

/** Reads the command line. Throws an error that says what to change. */
export function parseCommand(args: string[], env: Environment): Command {
  const { values, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  if (values.version) return { name: 'version' };
  if (values.help || args.length === 0 || positionals[0] === 'help') return { name: 'help' };
  // A stray word is not quoted: it may be a key.
  if (positionals.join(' ') !== 'serve') throw new Error('The only command is "serve", and it takes only options.');

  const apiKey = env.OPENAI_API_KEY?.trim();
  const upstream = values.upstream ?? (env.OPENAI_BASE_URL?.trim() || (apiKey && 'https://api.openai.com/v1'));
  if (!upstream) throw new Error('No provider is set. Set OPENAI_API_KEY, or OPENAI_BASE_URL or --upstream, or both.');
  const models = list(values['allow-model']);
  if (models && values.model) throw new Error('Give --model or --allow-model, not both.');

  const host = values.host?.trim().replace(/^\[(.*)\]$/, '$1') ?? '127.0.0.1';
  const authorize = authorizer(values['token-env'], values['no-auth'], env);
  if (authorize === 'local' && !isLoopback(host)) {
    throw new Error(
      `On "${host}", anyone who can reach this machine could spend your key. Say how callers are authorised: ` +
        '--token-env <variable>, or --no-auth behind a gateway that does it.',
    );
  }
  const port = values.port ?? (env.PORT?.trim() || '8787');
  if (!/^\d+$/.test(port) || +port > 65535)
    throw new Error(`The port must be a number from 0 to 65535, not "${port}".`);
  const megabytes = positive('--max-body-mb', values['max-body-mb']);
  const extraBody = parseJson(values['extra-body'] ?? '{}');
  if (!isObject(extraBody)) throw new Error('--extra-body must be a JSON object.');

  const proxy: ProxyOptions = {
    upstream,
    apiKey,
    apiKeyHeader: values['api-key-header'],
    model: models ? undefined : (values.model ?? env.OPENAI_MODEL),
    models,
    maxOutputTokens: positive('--max-output-tokens', values['max-output-tokens']),
    extraBody,
    origins: list(values.origin),
    authorize,
    rateLimit: positive('--rate-limit', values['rate-limit']),
    maxBodyBytes: megabytes && Math.ceil(megabytes * 2 ** 20),
  };
  return { name: 'serve', host, port: +port, proxy };
}

/** A repeatable option may also be written once, with commas. */
function list(values: string[] | undefined): string[] | undefined {
  return values?.flatMap((value) => value.split(/[,，\s]+/)).filter(Boolean);
}

function positive(flag: string, value: string | undefined): number | undefined {
  if (value !== undefined && !(+value > 0)) throw new Error(`${flag} must be a number above 0, not "${value}".`);
  return value === undefined ? undefined : +value;
}

function authorizer(
  variable: string | undefined,
  open: boolean | undefined,
  env: Environment,
): ProxyOptions['authorize'] {
  if (variable === undefined) return open ? () => true : 'local';
  if (open) throw new Error('Give --token-env or --no-auth, not both.');
  const token = env[variable]?.trim() ?? '';
  if (token.length < SHORTEST_TOKEN || /[^!-~]/.test(token)) {
    throw new Error(
      `--token-env must name a variable that holds ${SHORTEST_TOKEN} or more ASCII characters, with no space.`,
    );
  }
  if (token === env.OPENAI_API_KEY?.trim())
    throw new Error("Pages hold the token, so it must not be the provider's key.");
  const digest = (text: string) => createHash('sha256').update(text).digest();
  return ({ headers }) => {
    const given = /^Bearer +(.*)/i.exec(headers.get('authorization') ?? '')?.[1] ?? '';
    return timingSafeEqual(digest(given), digest(token));
  };
}
