// Medians, numbers for people, and Markdown tables.
export const NAMES = { floor: 'floor', 'agent-panel': 'agent-panel', persona: 'Persona', 'deep-chat': 'deep-chat' };

export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
export const median = (values) => percentile(values, 0.5);

export const number = (value, digits = 0) =>
  value.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits });
export const ms = (value, digits) => `${number(value, digits)} ms`;
export const kB = (bytes) => `${number(bytes / 1000, 1)} kB`;
export const MB = (bytes) => `${number(bytes / 1e6, 2)} MB`;
export const ratio = (value, base) => `${number(value / base, 2)} ×`;
export const longestTask = (value) => (value ? ms(value) : 'under 50 ms');

/** A row of the table of goals. */
export const goal = (measure, result, target, met) => [measure, result, target, met ? 'met' : '**missed**'];

export const table = (head, rows) =>
  [head, head.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell ?? '').join(' | ')} |`)
    .join('\n');

/** Measures each cell `cell.runs` times. Rounds are interleaved, so that a noisy minute hits every widget alike. */
export async function inRounds(cells, measure) {
  const results = cells.map(() => []);
  for (let round = 0; cells.some(({ runs }) => runs > round); round++) {
    for (const [index, cell] of cells.entries()) {
      if (round >= cell.runs) continue;
      const result = await measure(cell);
      console.error(
        JSON.stringify({ ...cell, ...result }, (_, value) => (typeof value === 'number' ? Math.round(value) : value)),
      );
      results[index].push(result);
    }
  }
  return cells.map((cell, index) => ({ ...cell, ...summarise(results[index]) }));
}

/** The median of each figure, but the worst of the longest tasks. */
function summarise(results) {
  const of = (key) => results.map((result) => result[key]);
  const summary = (key) =>
    key === 'right' ? of(key).every(Boolean) : /longest/i.test(key) ? Math.max(...of(key)) : median(of(key));
  return Object.fromEntries(Object.keys(results[0]).map((key) => [key, summary(key)]));
}
