// Takes each guard out in turn, on a temporary copy, and checks that the property test then fails.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { GUARDS } from './guard-list.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const copy = mkdtempSync(join(tmpdir(), 'agent-panel-guards-'));
const CASES = process.env.CASES ?? '20000';

/** Runs the property test on the copy. `broken` is set only by an invariant, never by a crash. */
function runProperty(cases) {
  const vitest = join(root, 'node_modules/vitest/vitest.mjs');
  const { status, stdout, stderr } = spawnSync(process.execPath, [vitest, 'run', 'tests/agent/invariants.test.js'], {
    cwd: copy,
    encoding: 'utf8',
    env: { ...process.env, CASES: cases, NO_SHRINK: '1', NO_COLOR: '1' },
  });
  const output = stdout + stderr;
  const broken = /error: Broken invariant: (.*)/i.exec(output)?.[1];
  return { status, output, broken, after: /Property failed after (\d+)/.exec(output)?.[1] };
}

function runWithout({ name, file, from, to }) {
  const path = join(copy, 'src', file);
  const source = readFileSync(path, 'utf8');
  if (source.split(from).length !== 2) throw new Error(`Guard "${name}": src/${file} must hold once: ${from}`);
  writeFileSync(path, source.split(from).join(to));
  const result = runProperty(CASES);
  writeFileSync(path, source);
  return result;
}

try {
  for (const part of ['src', 'tests/agent', 'tests/support', 'package.json', 'tsconfig.json', 'vitest.config.js']) {
    cpSync(join(root, part), join(copy, part), { recursive: true });
  }
  symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'), 'junction');

  const whole = runProperty(undefined);
  if (whole.status !== 0) throw new Error(`The property test fails with every guard in place:\n${whole.output}`);
  console.log('| Guard taken out | Fails at case | Broken invariant |\n| --- | --- | --- |');
  for (const guard of GUARDS.filter(({ name }) => name.includes(process.argv[2] ?? ''))) {
    const { broken, after } = runWithout(guard);
    if (!broken) process.exitCode = 1;
    console.log(`| ${guard.name} | ${after ?? '-'} | ${broken?.replace(/call\d+/g, 'A call') ?? 'NONE'} |`);
  }
} finally {
  rmSync(copy, { recursive: true, force: true });
}
