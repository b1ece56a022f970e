import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { examplesOf, inProject } from './guides.js';

const unindented = (code) => code.replace(/^ +/gm, '');

it.each(['plain', 'vue', 'angular', 'where-a-tool-belongs'])('docs/%s.md quotes the demo word for word', (guide) => {
  expect.hasAssertions();
  for (const { name, code } of examplesOf(guide).excerpts) {
    expect(unindented(readFileSync(inProject(name), 'utf8')), name).toContain(unindented(code));
  }
});

it('has no example in docs/where-a-tool-belongs.md that nothing runs', () => {
  expect(examplesOf('where-a-tool-belongs').files).toEqual([]);
});
