import { giveWay } from '../../util/waiting.js';
import { lexBlocks, lexInline } from './lexer.js';

/** An engine compiles a pattern once for Latin-1 text, and once more for any other. */
const SAMPLES = ['a', '中'].map(
  (word) => `# ${word}\n\n- **${word}** *${word}* \`${word}\`\n\n|${word}|\n|-|\n|${word}|\n\n${word}`,
);

/**
 * Has the lexer's patterns compiled in tasks of their own. Together with starting the chunk, or with the first drawing,
 * that would be a long task.
 */
export async function warmUp(): Promise<void> {
  for (const sample of SAMPLES) {
    await giveWay();
    lexBlocks(sample);
    await giveWay();
    lexInline(sample, {});
  }
  await giveWay();
}
