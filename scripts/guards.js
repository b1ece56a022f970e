// Takes each guard out in turn, and checks that the simulation then breaks an invariant. A crash does not count.
// Usage: node scripts/guards.js [--update] [part of a guard's name]
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { GUARDS } from './guard-list.js';
import { loadSimulation } from './simulation-bundle.js';

const { values, positionals } = parseArgs({ options: { update: { type: 'boolean' } }, allowPositionals: true });
const count = Number(process.env.CASES ?? 20_000);
/** The case that each guard last failed. It only saves the search for one. */
const knownFile = new URL('guard-cases.json', import.meta.url);
const known = JSON.parse(readFileSync(knownFile, 'utf8'));

const whole = await loadSimulation();
const found = {};
console.log('| Guard taken out | Fails case | Broken invariant |\n| --- | --- | --- |');
for (const guard of GUARDS) {
  const { name } = guard;
  found[name] = known[name];
  if (!name.includes(positionals[0] ?? '')) continue;
  const { firstFailure } = await loadSimulation(guard);
  const failure = (await firstFailure({ from: known[name], count: 1 })) ?? (await firstFailure({ count }));
  if (failure && (await whole.firstFailure({ from: failure.seed, count: 1 })))
    throw new Error(`Case ${failure.seed} fails with every guard in place.`);
  if (!failure) process.exitCode = 1;
  found[name] = failure?.seed;
  console.log(`| ${name} | ${failure?.seed ?? '-'} | ${failure?.fault.replace(/call\d+/g, 'A call') ?? 'NONE'} |`);
}

if (values.update) writeFileSync(knownFile, `${JSON.stringify(found, null, 2)}\n`);
else if (GUARDS.some(({ name }) => found[name] !== known[name]))
  console.log('To make the next run quick, run: npm run test:guards -- --update');
