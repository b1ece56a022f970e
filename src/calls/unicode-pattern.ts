/** An escape, a quantifier in braces, the start of Python's named group, or any one character. */
const TOKEN = /\\[pPxu]\{[\w=]+\}|\\k<\w+>|\\[^]|\{\d+(?:,\d*)?\}|\(\?P<|[^]/gu;
const CLASS_ESCAPE = /^\\[dwsp]/i;
const FOREIGN: Record<string, string> = { '\\A': '^', '\\Z': '$', '\\z': '$', '(?P<': '(?<' };

function compiles(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}

/**
 * The validator compiles patterns with the `u` flag, which refuses much that people write and other engines take, such
 * as `\-` and `[\w-.]`. This returns a pattern that means the same with that flag.
 */
export function unicodePattern(pattern: string): string {
  if (compiles(pattern)) return pattern;
  const tokens = pattern.match(TOKEN) ?? [];
  let inClass = false;
  const converted = tokens.map((token, index) => {
    const wasInClass = inClass;
    if (token === '[' || token === ']') inClass = token === '[';
    if (/^\\[^a-z\d]$/iu.test(token)) return `\\u{${token.codePointAt(1)!.toString(16)}}`;
    if (token.startsWith('\\x{')) return token.replace('x', 'u');
    if (/^\\p\{/i.test(token) && !compiles(token)) return token.replace(/\{(Is)?/, '{Script=');
    if (!wasInClass) return /^[{}\]]$/.test(token) ? `\\${token}` : (FOREIGN[token] ?? token);
    const isBesideClass = [tokens[index - 1], tokens[index + 1]].some((other) => CLASS_ESCAPE.test(other ?? ''));
    return token === '-' && isBesideClass ? '\\-' : token;
  });
  return converted.join('');
}
