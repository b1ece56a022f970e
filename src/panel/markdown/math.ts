// Tells TeX from prices, shell variables and escaped brackets.

/** What formulas have and prose has not: a command, or an operator that is not escaped. */
const TEX = String.raw`(?:\\[a-zA-Z]|(?<!\\)[=^_{<>+])`;
const HAS_TEX = new RegExp(TEX);

/** A formula inside a line may hold 1,000 characters. `isMath` has the last word on each match. */
export const INLINE_MATH =
  /\\\((?:(?!\\\()[^`]){1,1000}?\\\)|(?<!\\)\\\[(?:(?!\\\[)[^`]){1,1000}?\\\]|\$\$[^$`]{1,1000}\$\$|(?<![\w$])\$(?:\\.|[^\\$`\n]){1,1000}\$(?![\w${])/;

/** A line that begins a formula and does not end it. */
const BLOCK_START = String.raw` {0,3}(?:\$\$|\\\[)(?: *(?:\n|$)|(?!.*(?:\$|\\\]))(?=.*${TEX}))`;
export const MATH_LINE = new RegExp(`\n${BLOCK_START}`);
/** A formula of several lines. As in TeX, it cannot hold a blank line. */
export const BLOCK_MATH = new RegExp(String.raw`^(?=${BLOCK_START}) *..[^]*?(?:\$\$|\\\]|(?=\n[ \t]*\n)|$)`);

/** The TeX between the delimiters of `source`, and whether it stands on a line of its own. Nothing if it is not closed. */
export function readMath(source: string): { text: string; display: boolean } | undefined {
  const [, opener, text] = /^ *(\$\$?|\\[([])([^]+?)(?:\$\$?|\\[)\]])$/.exec(source) ?? [];
  return text ? { text: text.trim(), display: opener === '$$' || opener === '\\[' } : undefined;
}

/** Whether a match of `INLINE_MATH` is a formula. */
export function isMath(source: string): boolean {
  if (source.startsWith('\\(')) return true;
  if (/^\\\[\s[^]*\s\\\]$/.test(source)) return true;
  // "\[1\]" is a pair of escaped brackets, and "$$ or $$" rates two restaurants.
  if (source[1] === '[' && source[0] === '\\') return HAS_TEX.test(source.slice(2, -2));
  if (source[1] === '$' && HAS_TEX.test(source)) return true;
  const text = source.replace(/^\$\$?|\$\$?$/g, '');
  if (!/^[\w\\([{|+\-\p{sc=Greek}\n]/u.test(text) || /(?<!\\)[ (/,~-]$/.test(text)) return false;
  if (!/^[-+]?\d/.test(text)) return true;
  // It starts as a price does. A price is followed by words or by another amount.
  const bare = text.replace(/\\[a-z]+|\{[^{}]*\}/gi, 'x');
  return !/[a-z]{3}|[^ -~]|\b[a-z]{2} /i.test(bare) && /[a-z=^]|^[-\d.]\d*\.?\d*$/i.test(bare);
}
