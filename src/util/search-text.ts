// Finds words as people type them: in any case and width, with or without accents, and in Chinese with no spaces.

const EXCERPT_BEFORE = 24;
const EXCERPT_LENGTH = 120;

/** The form in which a text and a query are compared. */
export const searchForm = (text: string): string =>
  text
    // Normalising takes quadratic time on a long run of marks.
    .replace(/(\p{M}{8})\p{M}+/gu, '$1')
    .normalize('NFKD')
    .toLowerCase()
    // Latin accents, invisible characters, and the marks of bold and code, which may stand inside a phrase.
    .replace(/[\u0300-\u036f\p{Cf}*`]/gu, '')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\s+/g, ' ')
    // Models write "3 个订单" where people type "3个订单".
    .replace(/ (?=\p{sc=Han})|(?<=\p{sc=Han}) /gu, '');

/** The words of a query, all of which must be found. */
export const termsOf = (query: string): string[] => query.split(/\s+/).map(searchForm).filter(Boolean);

/** The words around the first place where `text` has `term`. */
export function excerptOf(text: string, term: string): string {
  // The search form has other positions, so look for the shortest start of the text that has the term.
  let [low, end] = [0, text.length];
  while (low < end) {
    const middle = (low + end) >> 1;
    if (searchForm(text.slice(0, middle)).includes(term)) end = middle;
    else low = middle + 1;
  }
  const before = /\p{sc=Han}/u.test(term) ? EXCERPT_BEFORE / 2 : EXCERPT_BEFORE;
  const start = Math.max(0, end - term.length - before);
  const words = text.slice(start, start + EXCERPT_LENGTH).replace(/[*`]|\p{Cs}/gu, '');
  return (start ? '…' : '') + words.replace(/\s+/g, ' ').trim();
}
