// A provider on loopback, as a child process. Each reply is numbered tokens, with the first sent at once.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { openai } from '../wire.js';
import { listen, TOKEN_MS, TOKENS } from './shared.js';

const [opening, ...events] = openai.text(TOKENS);

listen(
  createServer(async (request, response) => {
    await text(request);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(opening);
    for (const event of events) {
      response.write(event);
      await sleep(TOKEN_MS);
    }
    response.end();
  }),
);
