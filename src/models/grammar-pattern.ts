const SHORTHANDS: Record<string, string> = { '\\d': '0-9', '\\w': 'A-Za-z0-9_' };

/**
 * A `pattern` in the form that llama.cpp can turn into a grammar, or undefined if there is none. That server refuses a
 * pattern with no anchors, and at an escape that it does not know it drops the grammar of every tool.
 */
export function grammarPattern(pattern: string): string | undefined {
  if (!/^\^[^]*\$$/.test(pattern) || /\(\?|[*+?}]\?|\\[dw]-[^\]]|-\\[dw][^[]{0,200}\]/.test(pattern)) return;
  let inClass = false;
  let isPlain = true;
  const converted = pattern.slice(1, -1).replace(/\\?[^]/g, (token) => {
    const range = SHORTHANDS[token];
    if (range) return inClass ? range : `[${range}]`;
    if (token === '[' || token === ']') inClass = token === '[';
    else if (/^\\[-./:@_+*?(){}|$]$/.test(token) && !inClass) return `[${token[1]}]`;
    else if (/^\\[./:@_+*?(){}|$]$/.test(token)) return token[1]!;
    else if (token.startsWith('\\') || (!inClass && /[$^]/.test(token))) isPlain = false;
    return token;
  });
  return isPlain ? `^${converted}$` : undefined;
}
