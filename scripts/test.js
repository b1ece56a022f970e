// Builds, and runs the three kinds of tests. Stages that would each leave a core idle run side by side.
import { spawn } from 'node:child_process';
import { once } from 'node:events';

const failed = [];

/** Runs a script of package.json, and resolves to whether it passed. With `quiet`, its output comes in one piece at its end. */
async function run(script, { quiet } = {}) {
  const child = spawn(`npm run ${script}`, { shell: true, stdio: quiet ? ['ignore', 'pipe', 'pipe'] : 'inherit' });
  const output = [];
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk) => output.push(chunk));
  const [code] = await once(child, 'close');
  process.stdout.write(Buffer.concat(output));
  if (code !== 0) failed.push(script);
  return code === 0;
}

const unit = run('test:unit');
const isBuilt = (await run('build', { quiet: true })) && (await run('build:demo', { quiet: true }));
await Promise.all([run('test:browser', { quiet: true }), unit.then(() => isBuilt && run('test:e2e'))]);

console.log(failed.length ? `\nFailed: ${failed.join(', ')}` : '\nAll tests passed.');
process.exitCode = failed.length ? 1 : 0;
