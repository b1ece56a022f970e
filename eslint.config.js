import js from '@eslint/js';
import lit from 'eslint-plugin-lit';
import vue from 'eslint-plugin-vue';
import globals from 'globals';
import ts from 'typescript-eslint';

/** Each folder of `src`, and the folders that it may import. Imports run one way. */
const LAYERS = {
  port: [],
  targets: ['port'],
  models: ['port', 'targets'],
  agent: ['port', 'targets', 'models'],
  storage: ['port', 'targets', 'models', 'agent'],
  inspector: ['port', 'targets', 'models', 'agent', 'storage'],
  hosts: ['port', 'targets', 'agent'],
  panel: ['port', 'targets', 'models', 'agent', 'storage', 'inspector', 'hosts'],
  server: ['port', 'targets', 'models', 'agent'],
  testing: ['port', 'targets', 'models', 'agent', 'storage'],
};
const ELEMENTS = ['panel', 'inspector'];

const layerRules = Object.entries(LAYERS).map(([layer, allowed]) => {
  const others = Object.keys(LAYERS).filter((name) => name !== layer && !allowed.includes(name));
  const patterns = [
    { regex: `^(\\.\\./)+(${others.join('|')})/`, message: `src/${layer} may import only: ${allowed.join(', ')}.` },
    ...(ELEMENTS.includes(layer) ? [] : [{ regex: '^(lit|@lit)', message: 'Only the elements use Lit.' }]),
  ];
  return { files: [`src/${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
});

export default ts.config(
  { ignores: ['**/dist', '**/node_modules', '.data'] },
  js.configs.recommended,
  ts.configs.recommended,
  lit.configs['flat/recommended'],
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] },
  },
  {
    files: ['src/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
    },
  },
  ...layerRules,
  {
    files: ['**/*.vue'],
    // Prettier lays the templates out.
    extends: [vue.configs['flat/recommended-error'], vue.configs['no-layout-rules']],
    languageOptions: { parserOptions: { parser: ts.parser } },
  },
  {
    files: ['src/agent/**', 'src/models/**'],
    rules: { 'no-restricted-globals': ['error', 'document', 'window', 'location'] },
  },
  { files: ['bench/**'], languageOptions: { globals: { bench: 'readonly' } } },
  {
    files: ['tests/**/*.browser.js', 'tests/support/panel.js'],
    languageOptions: { globals: globals.mocha },
    // Chai's assertions, such as `expect(x).to.exist`, are property reads.
    rules: { '@typescript-eslint/no-unused-expressions': 'off' },
  },
);
