// What the load test and its child processes agree on.
import { setTimeout as sleep } from 'node:timers/promises';

export const TOKENS = Array.from({ length: 80 }, (_, index) => `t${index} `);
export const TOKEN_MS = 50;

/** Tells the parent the port, answers `cpu` with the ms of CPU time used and `memory` with the bytes in use, and ends when the parent does. */
export function listen(server) {
  server.listen({ port: 0, host: '127.0.0.1' }, () => process.send(server.address().port));
  process.on('disconnect', () => process.exit());
  process.on('message', async (question) => {
    const { user, system } = process.cpuUsage();
    if (question === 'cpu') return process.send((user + system) / 1000);
    for (let pass = 0; pass < 3; pass++) {
      globalThis.gc();
      await sleep(50);
    }
    const { heapUsed, external } = process.memoryUsage();
    process.send(heapUsed + external);
  });
}
