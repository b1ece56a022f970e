import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const DEBIAN = '/usr/lib/postgresql';

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A PostgreSQL cluster of the test's own, on a loopback port. Its programs are Debian's, or those on the PATH. */
export async function startCluster() {
  const version = existsSync(DEBIAN) && Math.max(...readdirSync(DEBIAN).map(Number));
  const data = mkdtempSync(join(tmpdir(), 'agent-panel-pg-'));
  // PostgreSQL refuses to run as root.
  const idOf = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  const account = process.getuid() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : undefined;
  if (account) chownSync(data, account.uid, account.gid);
  const run = (program, ...args) =>
    execFileSync(version ? `${DEBIAN}/${version}/bin/${program}` : program, ['-D', data, ...args], {
      ...account,
      cwd: data,
    });

  const port = await freePort();
  run('initdb', '--username=test', '--auth=trust', '--no-sync');
  run('pg_ctl', 'start', '--wait', '--log=server.log', '-o', `-h 127.0.0.1 -p ${port} -k ''`);
  return {
    url: `postgres://test@127.0.0.1:${port}/postgres`,
    stop() {
      run('pg_ctl', 'stop', '--wait', '--mode=immediate');
      rmSync(data, { recursive: true });
    },
  };
}
