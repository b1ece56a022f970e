import { transformSync } from 'esbuild';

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
