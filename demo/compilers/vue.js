import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { compileScript, parse } from 'vue/compiler-sfc';

const compilerOptions = { isCustomElement: (tag) => tag.startsWith('agent-') };

/** An esbuild plugin for single-file components with `<script setup>` and no styles. vue-tsc checks their types. */
export const vuePlugin = {
  name: 'vue',
  setup(build) {
    build.initialOptions.define = {
      __VUE_OPTIONS_API__: 'false',
      __VUE_PROD_DEVTOOLS__: 'false',
      __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: 'false',
    };
    build.onLoad({ filter: /\.vue$/ }, async ({ path }) => {
      const source = await readFile(path, 'utf8');
      const { descriptor, errors } = parse(source, { filename: path, templateParseOptions: compilerOptions });
      if (errors.length > 0) throw errors[0];
      const options = { id: basename(path), isProd: true, inlineTemplate: true, templateOptions: { compilerOptions } };
      return { contents: compileScript(descriptor, options).content, loader: 'ts' };
    });
  },
};
