import js from '@eslint/js';
import lit from 'eslint-plugin-lit';
import vue from 'eslint-plugin-vue';
import globals from 'globals';
import ts from 'typescript-eslint';
import { importRules } from './scripts/import-rules.js';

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
    plugins: { imports: importRules },
    rules: {
      'imports/layers': 'error',
      'imports/no-circles': 'error',
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-floating-promises': 'error',
    },
  },
  {
    files: ['src/**'],
    ignores: ['src/{ui,inspector,panel}/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '^(lit|@lit)', message: 'Only the elements use Lit.' }] },
      ],
    },
  },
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
