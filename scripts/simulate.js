// Plays many cases of the simulation: node scripts/simulate.js [count] [first case]
import { loadSimulation } from './simulation-bundle.js';

const [count = 100_000, from = 1] = process.argv.slice(2).map(Number);
const { firstFailure, explain } = await loadSimulation();

let passed = 0;
const onPass = () => ++passed % 5000 === 0 && passed < count && console.log(`${passed} cases passed`);
const end = from + count;
for (let next = from; next < end;) {
  const failure = await firstFailure({ from: next, count: end - next, onPass });
  if (!failure) break;
  process.exitCode = 1;
  console.error(await explain(failure.seed));
  next = failure.seed + 1;
}
console.log(`${passed} of ${count} cases passed, from case ${from}.`);
