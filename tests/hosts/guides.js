// The guides' examples, read from the Markdown. The first line of each is a comment that names its file.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { lexer } from 'marked';

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** `excerpts` quote a file of the demo. `files` make up an app. */
export function examplesOf(guide) {
  const examples = [];
  for (const { type, lang, text } of lexer(readFileSync(inProject(`docs/${guide}.md`), 'utf8'))) {
    if (type !== 'code' || lang === 'sh' || lang === 'json') continue;
    const [, name, code] = /^(?:\/\/|<!--) (\S+\.\w+)(?: -->)?\n(.*)/s.exec(text) ?? [];
    if (!name) throw new Error(`An example in docs/${guide}.md does not name its file:\n${text}`);
    examples.push({ name, code });
  }
  const isExcerpt = ({ name }) => name.startsWith('demo/');
  return { excerpts: examples.filter(isExcerpt), files: examples.filter((example) => !isExcerpt(example)) };
}
