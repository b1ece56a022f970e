import { readdirSync, readFileSync } from 'node:fs';
import { lexer, walkTokens } from 'marked';
import { inProject } from '../hosts/guides.js';

export const READMES = ['README.md', 'README.zh-CN.md'];

export const PAGES = [
  ...READMES,
  'CONTRIBUTING.md',
  ...readdirSync(inProject('docs')).flatMap((name) => (name.endsWith('.md') ? [`docs/${name}`] : [])),
];

/** The Markdown tokens of these types in a page, at any depth. */
export function tokensOf(page, ...types) {
  const found = [];
  walkTokens(lexer(readFileSync(inProject(page), 'utf8')), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}
