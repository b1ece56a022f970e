// Plays many cases of the simulation: node scripts/simulate.js [count] [first case]
import { loadSimulation } from './simulation-bundle.js';

const [count = 100_000, from = 1] = process.argv.slice(2).map(Number);
const { firstFailure, explain } = await loadSimulation();

let passed = 0;
const onPass = () => ++passed % 5000 === 0 && passed < count && console.log(`${passed} cases passed`);
const failure = await firstFailure({ from, count, onPass });
console.log(`${passed} of ${count} cases passed, from case ${from}.`);
if (failure) {
  process.exitCode = 1;
  console.error(await explain(failure.seed));
}
