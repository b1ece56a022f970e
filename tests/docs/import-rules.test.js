import { Linter } from 'eslint';
import { expect, it } from 'vitest';
import { importRules } from '../../scripts/import-rules.js';
import { inProject } from '../hosts/guides.js';

const config = {
  files: ['**/*.ts'],
  plugins: { imports: importRules },
  rules: { 'imports/layers': 'error', 'imports/no-circles': 'error' },
};

it.each([
  ['calls/new.ts', "import '../util/json.js';", []],
  ['calls/new.ts', "import('../agent/thread.js');", ['imports/layers']],
  ['server/new.ts', "import '../testing/index.js';", ['imports/layers']],
  ['extra/new.ts', "import '../util/json.js';", ['imports/layers']],
  // `session.ts` imports only types from `state.ts`.
  ['session/state.ts', "import './session.js';", ['imports/no-circles']],
])('in src/%s, %s breaks %j', (file, code, rules) => {
  const messages = new Linter().verify(code, config, inProject(`src/${file}`));
  expect(messages.map(({ ruleId }) => ruleId)).toEqual(rules);
});
