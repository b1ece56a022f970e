const WORD = /[a-z\d]/i;

/** Whether the characters on both sides of `at` belong to one word or number. */
const splitsWord = (text: string, at: number): boolean => WORD.test(text.charAt(at - 1)) && WORD.test(text.charAt(at));

/**
 * Returns a function that replaces each key of `replacements` in a text, the longest first. A key has two characters or
 * more. A table may give thousands of keys, so the text is read once for all of them.
 */
export function valueReplacer(
  replacements: Map<string, string>,
  { wholeWords = false } = {},
): (text: string) => string {
  const lengths = new Map<string, number[]>();
  for (const value of replacements.keys()) {
    const known = lengths.get(value.slice(0, 2)) ?? [];
    if (!known.includes(value.length))
      lengths.set(
        value.slice(0, 2),
        [...known, value.length].sort((a, b) => b - a),
      );
  }
  return (text) => {
    let result = '';
    let copied = 0;
    for (let at = 0; lengths.size && at < text.length; at = Math.max(at + 1, copied)) {
      const length = lengths
        .get(text.slice(at, at + 2))
        ?.find(
          (length) =>
            replacements.has(text.slice(at, at + length)) &&
            !(wholeWords && (splitsWord(text, at) || splitsWord(text, at + length))),
        );
      if (!length) continue;
      result += text.slice(copied, at) + replacements.get(text.slice(at, at + length));
      copied = at + length;
    }
    return result + text.slice(copied);
  };
}
