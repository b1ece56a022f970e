// ESLint rules for the direction of imports in src. Type imports and dynamic imports count like any other.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

const SRC = fileURLToPath(new URL('../src', import.meta.url));

/** Each folder may import only those before it. Folders that share a place may not import each other. */
const LAYERS = [
  ...['util', 'files', 'port', 'kits', 'targets', 'calls', 'models', 'agent', 'ag-ui', 'storage', 'session', 'webmcp'],
  ...['ui', 'inspector', 'panel', 'index.ts', 'hosts server testing'],
].map((place) => place.split(' '));

const layerOf = (file) => relative(SRC, file).split(sep)[0];
const placeOf = (layer) => LAYERS.findIndex((place) => place.includes(layer));

const importsIn = (file, text) =>
  ts
    .preProcessFile(text)
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName, pos }) => ({ pos, path: resolve(dirname(file), fileName).replace(/\.js$/, '.ts') }));

const saved = new Map();

function savedImports(file) {
  if (!saved.has(file)) saved.set(file, existsSync(file) ? importsIn(file, readFileSync(file, 'utf8')) : []);
  return saved.get(file);
}

/** The shortest chain of imports that leads from one file to another, if there is one. */
function chainBetween(from, to) {
  const chains = new Map([[from, [from]]]);
  for (const [file, chain] of chains) {
    if (file === to) return chain;
    for (const { path } of savedImports(file)) if (!chains.has(path)) chains.set(path, [...chain, path]);
  }
}

const ruleOf = (problemOf) => ({
  create: ({ filename, sourceCode, report }) => ({
    Program() {
      for (const { path, pos } of importsIn(filename, sourceCode.text)) {
        const message = problemOf(filename, path);
        if (message) report({ loc: sourceCode.getLocFromIndex(pos), message });
      }
    },
  }),
});

export const importRules = {
  rules: {
    layers: ruleOf((file, imported) => {
      const [own, other] = [file, imported].map(layerOf);
      const unknown = [own, other].find((layer) => placeOf(layer) < 0);
      if (unknown) return `src/${unknown} has no place in the layout. Add it to scripts/import-rules.js.`;
      if (own !== other && placeOf(other) >= placeOf(own)) return `src/${own} may not import src/${other}.`;
    }),
    'no-circles': ruleOf((file, imported) => {
      const chain = chainBetween(imported, file)?.map((path) => relative(SRC, path));
      return chain && `These files import each other in a circle: ${chain.join(', ')}.`;
    }),
  },
};
