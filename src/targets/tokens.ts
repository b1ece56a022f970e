/**
 * A cautious guess at the tokens in `text`. Tokenizers spend about one on a Chinese character, a little under one on
 * two letters of other scripts, and one on three or four characters of English or JSON.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    tokens += code < 0x80 ? 0.3 : code < 0x800 ? 0.5 : 1;
  }
  return Math.ceil(tokens);
}

export const tokensOf = (value: unknown): number => estimateTokens(JSON.stringify(value));
