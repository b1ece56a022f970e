/**
 * Escapes what is not ASCII, because a classic script is read in its page's encoding. The minifier's own option leaves
 * regular expressions and tagged templates as they are. Goes before the minifier, where no line of the source map moves.
 */
export const asciiOnly = () => ({
  name: 'ascii-only',
  renderChunk: (code) => ({
    code: code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    map: null,
  }),
});
