import { fit } from './fit.js';
import { asData, type Json } from './json.js';

/**
 * A cautious guess at the tokens in `text`. Tokenizers spend about one on a Chinese character, a little under one on
 * two letters of other scripts, and one on three or four characters of English or JSON.
 */
export function estimateTokens(text: string): number {
  let tenths = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    tenths += code < 0x80 ? 3 : code < 0x800 ? 5 : 10;
  }
  return Math.ceil(tenths / 10);
}

export const tokensOf = (value: unknown): number => estimateTokens(asData(value));

/** `fit`, by tokens. What comes back is over them only when nothing is left to cut. */
export function fitTokens(value: Json, tokens: number): Json {
  let cut = value;
  for (let cost, size = Infinity; (cost = tokensOf(cut)) > tokens && size > 0;) {
    size = Math.floor((Math.min(size, JSON.stringify(cut).length) * tokens) / cost);
    cut = fit(value, size);
  }
  return cut;
}
