// What one long thread costs the server loop on SQLite, as a child process: node long-thread.js FOLDER
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite';
import { join } from 'node:path';
import { createAgent } from '../../dist/lib/server/langgraph/index.js';
import { median } from '../report.js';
import { openai } from '../wire.js';

const [QUESTION, REPLY] = [500, 1000];
const IMAGE = 1_000_000;
const WARM_UP_TURNS = 300;
/** A turn's figure is the median of the turns within this many of it. */
const AROUND = 20;

const words = (length) => 'a few plain words '.repeat(length).slice(0, length);
const reply = openai.text(words(REPLY).match(/.{1,50}/g)).join('');

function server(name) {
  const checkpointer = SqliteSaver.fromConnString(join(process.argv[2], name));
  const fetch = async () => new Response(reply, { headers: { 'content-type': 'text/event-stream' } });
  const options = { upstream: 'http://model.test/v1', fetch, authorize: () => 'user', rateLimit: Infinity };
  const agent = createAgent({ ...options, checkpointer });
  const pragma = (setting) => checkpointer.db.pragma(setting)[0][setting];
  return {
    bytes: () => pragma('page_count') * pragma('page_size'),
    /** Resolves to the milliseconds of CPU time that the turn took. */
    async turn(id, content = words(QUESTION)) {
      const body = JSON.stringify({ threadId: 't', runId: 'r', messages: [{ id: `m${id}`, role: 'user', content }] });
      const headers = { 'content-type': 'application/json' };
      const before = process.cpuUsage();
      const text = await (await agent(new Request('http://localhost/', { method: 'POST', headers, body }))).text();
      const { user, system } = process.cpuUsage(before);
      if (!text.includes('"RUN_FINISHED"')) throw new Error(`A turn failed: ${text.slice(-300)}`);
      return (user + system) / 1000;
    },
  };
}

async function takeTurns({ turn }, count) {
  const times = [];
  while (times.length < count) times.push(await turn(times.length));
  return times;
}

// Without this, the early turns would pay for compiling the code, and make the late ones look cheap.
await takeTurns(server('warm-up.db'), WARM_UP_TURNS);
const long = server('long.db');
const times = await takeTurns(long, 570 + AROUND);
const around = (turn) => median(times.slice(turn - AROUND, turn + AROUND));
const turnBytes = long.bytes() / times.length;
const afterRestart = [];
for (const id of 'abcde') afterRestart.push(await server('long.db').turn(id));

const pictures = server('image.db');
await pictures.turn('before');
const before = pictures.bytes();
await pictures.turn('image', [
  { type: 'image', source: { type: 'data', mimeType: 'image/png', value: 'A'.repeat(IMAGE) } },
]);
await pictures.turn('after');

const result = {
  early: around(90),
  late: around(570),
  afterRestart: median(afterRestart),
  turnBytes,
  turnText: QUESTION + REPLY,
  imageCopies: (pictures.bytes() - before) / IMAGE,
};
console.log(JSON.stringify(result));
