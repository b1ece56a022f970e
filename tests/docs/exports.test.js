import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import ts from 'typescript';
import { expect, it } from 'vitest';
import { inProject } from '../hosts/guides.js';

const src = inProject('src');
const files = readdirSync(src, { recursive: true }).flatMap((name) => (name.endsWith('.ts') ? join(src, name) : []));
// Without the packages' types, reading the source takes about a second.
const program = ts.createProgram(files, { module: ts.ModuleKind.NodeNext, noLib: true, noResolve: true, types: [] });
const checker = program.getTypeChecker();

/** Each name that a file exports, with the declaration that it leads to. */
const exportsOf = (file) =>
  checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))).flatMap((symbol) => {
    const [node] = (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol).declarations ?? [];
    return node ? { name: symbol.name, node } : [];
  });

const placeOf = (node) => `${relative(src, node.getSourceFile().fileName)}: ${node.name.getText()}`;
const hasTag = (node, name) => ts.getJSDocTags(node).some(({ tagName }) => tagName.text === name);

const isFunction = (node) =>
  ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || ts.isFunctionLike(node.initializer);

const isPublicMember = (member) =>
  member.name &&
  !ts.isPrivateIdentifier(member.name) &&
  !(
    ts.getCombinedModifierFlags(member) &
    (ts.ModifierFlags.NonPublicAccessibilityModifier | ts.ModifierFlags.Override)
  ) &&
  !hasTag(member, 'internal');

it('exports no name with two meanings', () => {
  const meanings = new Map();
  for (const { name, node } of files.flatMap(exportsOf))
    meanings.set(name, (meanings.get(name) ?? new Set()).add(placeOf(node)));
  expect(meanings.get('createSession')).toEqual(new Set([`${join('session', 'session.ts')}: createSession`]));
  // Each lazy part of the transcript gives its stylesheet under this name.
  meanings.delete('styles');
  expect([...meanings.values()].filter(({ size }) => size > 1)).toEqual([]);
});

it('has an @example for each public function and method', () => {
  const { exports } = JSON.parse(readFileSync(inProject('package.json'), 'utf8'));
  const functions = Object.values(exports)
    .flatMap((entry) => entry?.types?.replace('./dist/lib/', '').replace('.d.ts', '.ts') ?? [])
    .flatMap((file) => exportsOf(join(src, file)))
    .flatMap(({ node }) => (ts.isClassDeclaration(node) ? node.members.filter(isPublicMember) : node))
    .filter(isFunction);
  expect(functions.map(({ name }) => name.text)).toEqual(expect.arrayContaining(['definePort', 'send', 'subscribe']));
  expect([...new Set(functions)].filter((node) => !hasTag(node, 'example')).map(placeOf)).toEqual([]);
});
