import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, it } from 'vitest';
import { inProject } from '../hosts/guides.js';
import { PAGES, READMES, tokensOf } from './pages.js';

const anchorOf = ({ text }) =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

const linksOf = (page) =>
  tokensOf(page, 'link', 'image')
    .filter(({ href }) => !URL.canParse(href))
    .map(({ href }) => href.split('#'))
    .map(([path, anchor]) => ({ file: path ? posix.join(page, '..', path) : page, anchor }));

const leadsNowhere = ({ file, anchor }) =>
  !existsSync(inProject(file)) || (anchor && !tokensOf(file, 'heading').map(anchorOf).includes(anchor));

it('has no link to a missing file or heading', () => {
  expect(PAGES.flatMap((page) => linksOf(page).filter(leadsNowhere))).toEqual([]);
});

it.each(READMES)('%s leads to every other page', (readme) => {
  const reached = [readme, ...linksOf(readme).map(({ file }) => file)];
  expect(PAGES.filter((page) => !reached.includes(page))).toEqual([]);
});
