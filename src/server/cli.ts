#!/usr/bin/env node
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { endpointUrl } from '../models/endpoint.js';
import { HELP, parseCommand, type Command } from './command.js';
import type { Handler } from './guards.js';
import { behindRedirect } from './local-server.js';
import { nodeListener } from './node-listener.js';
import { createProxy } from './proxy.js';

const MOST_REPORTS = 20;

/** A page cannot read the refusal of its own origin, so it is printed here, once for each origin. */
function reportingOrigins(handler: Handler): Handler {
  const reported = new Set<string>();
  return async (request, context) => {
    const response = await handler(request, context);
    const origin = request.headers.get('origin');
    const isRefused = response.status === 403 && !response.headers.has('access-control-allow-origin');
    if (origin && isRefused && !reported.has(origin) && reported.size < MOST_REPORTS) {
      reported.add(origin);
      const quoted = JSON.stringify(origin.slice(0, 200).replace(/[^!-~]/g, '?'));
      console.error(`agent-panel: refused a page from ${quoted}. If it is yours, name it with --origin.`);
    }
    return response;
  };
}

/** Resolves to the origin that `handler` is served on. */
async function listen(handler: Handler, host: string, port: number): Promise<string> {
  const listener = nodeListener(handler);
  const server = createServer((request, response) => void listener(request, response)).listen(port, host);
  await once(server, 'listening').catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'EADDRINUSE') throw new Error(`Port ${port} is in use. Choose another with --port.`);
    throw new Error(`Cannot listen on ${host}, port ${port} (${error.code}). Check --host and --port.`);
  });
  return `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

async function serve({ host, port, proxy }: Extract<Command, { name: 'serve' }>): Promise<void> {
  let handler = createProxy(proxy);
  if (proxy.authorize === 'local') handler = await behindRedirect(handler, proxy, (inner) => listen(inner, host, 0));
  const origin = await listen(reportingOrigins(handler), host, port);
  // The first process of a container has no default handlers.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit());

  console.log(
    [
      `Endpoint  ${origin}/v1`,
      `Provider  ${endpointUrl(proxy.upstream).origin}${proxy.apiKey ? '' : ' (no key)'}`,
      `Models    ${proxy.model || proxy.models?.join(', ') || 'any that the page names'}`,
      ...(proxy.authorize === 'local'
        ? ['Callers   this machine only: behind a reverse proxy or tunnel, use --token-env']
        : []),
      `Origins   ${proxy.origins?.join(', ') || 'none: a page on another port or host needs --origin'}`,
    ].join('\n'),
  );
}

try {
  const command = parseCommand(process.argv.slice(2), process.env);
  if (command.name === 'serve') await serve(command);
  else if (command.name === 'help') console.log(HELP);
  else console.log((createRequire(import.meta.url)('agent-panel/package.json') as { version: string }).version);
} catch (error) {
  // Node follows an unknown option with advice on positional arguments, of which there are none.
  const message = (error as Error).message.replace(/ To specify a positional.*/s, '');
  // The second port may be listening, and would keep the process alive.
  process.stderr.write(`agent-panel: ${message}\nRun "agent-panel --help" for the options.\n`, () => process.exit(1));
}
