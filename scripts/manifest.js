// Describes the elements from their source, as a custom-elements manifest. Run as a script, it writes that to dist.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { create, ts } from '@custom-elements-manifest/analyzer';

const SOURCES = ['src/panel/options.ts', 'src/panel/agent-panel.ts', 'src/inspector/agent-inspector.ts'];
const ENTRY = 'dist/lib/index.js';
const LIFECYCLE = /Callback$|^render$/;

const inRoot = (path) => new URL(`../${path}`, import.meta.url);

/** Reads `static properties`. The analyzer's plugin for Lit fails on a declaration that spreads another. */
const litProperties = {
  name: 'lit-properties',
  analyzePhase({ node, moduleDoc }) {
    if (!ts.isClassDeclaration(node)) return;
    const element = moduleDoc.declarations.find(({ name }) => name === node.name.text);
    const properties = node.members.find(({ name }) => name?.getText() === 'properties')?.initializer.properties;
    for (const { name, initializer } of properties ?? []) {
      const option = (key) => initializer.properties?.find(({ name }) => name?.text === key)?.initializer;
      if (option('state') || option('attribute')?.getText() === 'false') continue;
      const field = element.members.find((member) => member.name === name.text);
      if (!field) throw new Error(`${element.name}: the property "${name.text}" has no field to document it.`);
      field.attribute = option('attribute')?.text ?? name.text.toLowerCase();
      if (option('reflect')) field.reflects = true;
    }
  },
};

const isPublic = ({ name, privacy = 'public', static: isStatic }) =>
  privacy === 'public' && !isStatic && !LIFECYCLE.test(name);

/** One element as hosts see it: its own members and those of its unexported base class, and nothing private. */
function publicView({ members, attributes: tagged = [], events, ...element }) {
  const fields = members.filter(isPublic).map(({ inheritedFrom, ...member }) => {
    const description = member.description ?? tagged.find(({ name }) => name === member.attribute)?.description;
    return { ...member, description };
  });
  const reactive = fields
    .filter(({ attribute }) => attribute)
    .map(({ attribute, name, type, description }) => ({ name: attribute, fieldName: name, type, description }));
  const plain = tagged.filter(({ name }) => !reactive.some((attribute) => attribute.name === name));
  return {
    ...element,
    superclass: { name: 'LitElement', package: 'lit' },
    mixins: undefined,
    members: fields,
    // The analyzer takes a `dispatchEvent` with a computed name for an event with none.
    events: events.filter(({ name }) => name),
    attributes: [...reactive, ...plain],
  };
}

export function describeElements() {
  const parse = (path) => ts.createSourceFile(path, readFileSync(inRoot(path), 'utf8'), ts.ScriptTarget.ES2022, true);
  const { schemaVersion, modules } = create({ modules: SOURCES.map(parse), plugins: [litProperties] });
  const declarations = modules
    .flatMap((module) => module.declarations)
    .filter(({ tagName }) => tagName)
    .map(publicView);
  const exports = declarations.flatMap(({ name, tagName }) => [
    { kind: 'js', name, declaration: { name, module: ENTRY } },
    { kind: 'custom-element-definition', name: tagName, declaration: { name, module: ENTRY } },
  ]);
  return { schemaVersion, modules: [{ kind: 'javascript-module', path: ENTRY, declarations, exports }] };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  mkdirSync(inRoot('dist'), { recursive: true });
  writeFileSync(inRoot('dist/custom-elements.json'), JSON.stringify(describeElements(), null, 2));
}
