// Rollup plugins that make the script-tag builds smaller.
import { transformSync } from 'esbuild';
import { minifySync } from 'oxc-minify';

/** Minifies Lit's `css` templates, which minifiers treat as plain strings. */
export const minifyStyles = () => ({
  name: 'minify-styles',
  transform(code, id) {
    if (!id.endsWith('.styles.ts')) return null;
    const minified = code.replace(/css`([^`$\\]*)`/g, (whole, css) => {
      const { code: short } = transformSync(css, { loader: 'css', minify: true, charset: 'utf8' });
      // Blank lines stand in for the old ones, so that the source map stays true.
      return `css\`${short.trim()}\`${'\n'.repeat(whole.split('\n').length - 1)}`;
    });
    return { code: minified, map: null };
  },
});

function* htmlPieces(node) {
  if (node.type === 'TaggedTemplateExpression' && node.tag.name === 'html') yield* node.quasi.quasis;
  for (const child of Object.values(node)) if (child && typeof child === 'object') yield* htmlPieces(child);
}

/** Takes the indentation out of Lit's `html` templates. Line breaks stay, so words stay apart and no line moves. */
export const minifyHtml = () => ({
  name: 'minify-html',
  transform(code, id) {
    if (!id.endsWith('.ts') || !code.includes('html`')) return null;
    const lastFirst = [...htmlPieces(this.parse(code))].sort((a, b) => b.start - a.start);
    for (const { start, end } of lastFirst) {
      code = code.slice(0, start) + code.slice(start, end).replace(/\n +/g, '\n') + code.slice(end);
    }
    return { code, map: null };
  },
});

export const minifyCode = ({ asciiOnly = false } = {}) => ({
  name: 'minify-code',
  renderChunk(code, { fileName }, { format }) {
    const { errors, ...minified } = minifySync(fileName, code, {
      module: format === 'es',
      compress: { target: 'es2022' },
      codegen: { asciiOnly, legalComments: 'none' },
      sourcemap: true,
    });
    if (errors.length) this.error(`${fileName}: ${errors[0].message}`);
    return minified;
  },
});
