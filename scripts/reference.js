// Writes docs/reference.md from the manifest. With --check, it fails if the page is out of date instead.
import { readFileSync, writeFileSync } from 'node:fs';
import { describeElements } from './manifest.js';

const PAGE = new URL('../docs/reference.md', import.meta.url);

const code = (text) => (text ? `\`${text}\`` : '');
const cell = (text = '') => text.replace(/\s+/g, ' ').replaceAll('|', '\\|');
const row = (cells) => `| ${cells.map(cell).join(' | ')} |`;

/** `columns` maps each heading to its cell. Every table ends with the description, which no item may lack. */
function table(title, items = [], columns) {
  if (!items.length) return [];
  const bare = items.find(({ description }) => !description);
  if (bare) throw new Error(`${title}: "${bare.name}" has no doc comment.`);
  const headings = [...Object.keys(columns), 'Description'];
  const rows = items.map((item) => [...Object.values(columns).map((column) => column(item)), item.description]);
  return [`### ${title}`, [headings, headings.map(() => '---'), ...rows].map(row).join('\n')];
}

const nameOf = ({ name }) => code(name) || '(default)';
const typeOf = ({ type }) => code(type?.text.replace(/ \| undefined$/, ''));

function signature({ name, parameters = [] }) {
  const list = parameters.map(({ name, optional, type }) => `${name}${optional ? '?' : ''}: ${type.text}`);
  return code(`${name}(${list.join(', ')})`);
}

function section({ tagName, description, attributes, members, events, slots, cssParts, cssProperties }) {
  const properties = members.filter(({ kind, attribute }) => kind === 'field' && !attribute);
  const methods = members.filter(({ kind }) => kind === 'method');
  return [
    `## \`<${tagName}>\``,
    description,
    ...table('Attributes', attributes, { Name: nameOf, Type: typeOf }),
    ...table('Properties without an attribute', properties, {
      Name: (field) => nameOf(field) + (field.readonly ? ' (read-only)' : ''),
      Type: typeOf,
    }),
    ...table('Methods', methods, { Call: signature, Returns: (method) => typeOf(method.return ?? {}) }),
    ...table('Events', events, { Name: nameOf }),
    ...table('Slots', slots, { Name: nameOf }),
    ...table('CSS parts', cssParts, { Name: nameOf }),
    ...table('CSS custom properties', cssProperties, { Name: nameOf }),
  ];
}

const page = `${[
  '# Element reference',
  "`npm run docs` writes this page from the elements' doc comments. Each attribute is also a property, in camel case.",
  ...describeElements().modules[0].declarations.flatMap(section),
].join('\n\n')}\n`;

if (!process.argv.includes('--check')) writeFileSync(PAGE, page);
else if (readFileSync(PAGE, 'utf8') !== page) {
  console.error('docs/reference.md is out of date. Run "npm run docs" and commit the page.');
  process.exitCode = 1;
}
