// CommonMark finds markup in ordinary prose: in 2*3*4, (~$3) and C:\_old. It also misses markup beside Chinese
// punctuation. `protect` rewrites a text so that marked reads it as its author meant, and `restore` undoes that.
// Both use Unicode's noncharacters, which are set aside for a program's own use, and which marked takes for letters.
import { INLINE_MATH, isMath } from './math.js';

/** Each of these is hidden as the noncharacter at the same distance from `FIRST_HIDDEN`. */
const SPECIAL = '\\*_~[]<>&!@:.';
const FIRST_HIDDEN = 0xfdd0;
/** Stands on both sides of a formula. */
export const MATH_EDGE = '\ufdee';
const LETTER = '\ufdef';
/** A space to marked, so it ends an address. */
const SPACE = '\ufeff';
const RESERVED = /[\ufdd0-\ufdef\ufeff]/g;

const hide = (text: string): string =>
  text.replace(/[\\*_~[\]<>&!@:.]/g, (special) => String.fromCharCode(FIRST_HIDDEN + SPECIAL.indexOf(special)));

/** The text that `protect` was given, for any part of what it returned. */
export const restore = (text: string): string =>
  text.replace(RESERVED, (reserved) => SPECIAL[reserved.charCodeAt(0) - FIRST_HIDDEN] ?? '');

/** Scripts that put no space between words, or between a word and its prefix. */
const UNSPACED =
  /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{scx=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{sc=Arab}\p{sc=Hebr}\u3001-\u303f\uff01-\uff65“”‘’…—]/u;

/**
 * A bare address, up to punctuation that is not ASCII, or to Chinese that follows a Latin letter. A long run of
 * punctuation ends it too: marked would take that off one character at a time.
 */
const ADDRESS =
  /(?:https?:\/\/|www\.)(?:(?![?!.,:;*_'"~)]{32}|(?<=[a-z\d])[\u3040-\u9fff\uac00-\ud7af])(?:[!-~]|[^\s\p{P}\p{S}]))+/giu;

const PIECES = new RegExp(
  [
    new RegExp(`(?<math>${INLINE_MATH.source})`),
    // A Windows path, to its last backslash. One whose backslashes are doubled is already escaped.
    /(?<path>(?:\b[A-Za-z]:|%\w{1,30}%|\bHK[A-Z_]{2,20}|(?<![^\s(])(?:\.\.?|~)|\\\\[\w.$-]{1,60})\\(?!\\)(?:[^\\\n`]{0,60}[^\\\s`]\\(?!\\))*(?:_+|\*(?!\*))?)/,
    // Code, an escape, and a word between single tildes are what CommonMark says.
    /(?<markup>(?<!`)(?<ticks>`+)[^`]+\k<ticks>|\\[^]|(?<!\S)~\p{L}[\p{L} ]{0,60}(?<! )~(?![\p{L}\p{N}~]))/u,
    /(?<run>\*+|~~+)/,
    // The rest is text: any other single tilde, Python's special names, handlers[0](event) and [备注](可选).
    /~|(?<=[./])__[a-z]+__|\b__(?:init|main|name|proto|[a-z]+(?=__(?:\(|\.\w)))__/,
    /(?<=[\w\]])\[(?=[^[\]]*\]\([^/:#?()]*\))|\[(?=[^[\]]*\]\([^!-~\s]+\))/,
  ]
    .map((each) => each.source)
    .join('|'),
  'gu',
);

/** Whether a run of `*` or `~` that closes nothing is text, judged by the characters around it. */
function isText(run: string, before: string, after: string): boolean {
  // un**believ**able is bold.
  if (run === '**' && /^[a-z]{2,}\*\*/i.test(after)) return false;
  const context = `${before}\0${after}`;
  // a*b, x**2, COUNT(*), 张**，"*" and src/**/a.
  if (/[a-z\d)]\0[a-z\d(]|\0[),，。、；：！？）]|(["'])\0\1|\/\0[/.]/i.test(context)) return true;
  // *.js, 3米*4米, 张*三 and 体积=长*宽.
  return run === '*' && /\0\.\w|\p{L}\0\d|\d\0\p{L}|(?<!\p{L})\p{L}\0\p{L}(?!\p{L})|=\s?\p{L}+\0\p{L}/u.test(context);
}

/** `source`, with the characters that are only text hidden from marked, and each formula between two `MATH_EDGE`s. */
export function protect(source: string): string {
  const text = source.replaceAll(SPACE, '\u2060').replace(RESERVED, '\ufffd');
  /** One bit for each kind of span that is open: `*` is 1, `**` is 2 and `~~` is 4. */
  let open = 0;

  function delimiters(run: string, index: number): string {
    const before = text.slice(Math.max(0, index - 12), index);
    const after = text.slice(index + run.length, index + run.length + 20);
    const [left = ' ', right = ' '] = [before.at(-1), after[0]];
    const kind = run[0] === '~' ? 4 : run.length & 3;
    const closes = open & kind && /[^\s(（]/.test(left) && !(run === '*' && /\d\d/.test(left + right));
    if (closes) open &= ~kind;
    else if (isText(run, before, after)) return hide(run);
    else if (/\S/.test(right)) open |= kind;
    // CommonMark wants a space outside `**` where there is punctuation inside. Between letters it wants none.
    if (!UNSPACED.test(left + right)) return run;
    return (/[^\s*~]/.test(left) ? LETTER : '') + run + (/[^\s*~]/.test(right) ? LETTER : '');
  }

  let result = '';
  let end = 0;
  PIECES.lastIndex = 0;
  for (let match; (match = PIECES.exec(text)); end = PIECES.lastIndex) {
    const { math, path, markup, run } = match.groups!;
    result += text.slice(end, match.index);
    if (run) result += delimiters(run, match.index);
    else if (path) result += path.replace(/\\(?:_+|\*(?!\*))?/g, hide);
    else if (!math) result += markup ?? hide(match[0]);
    else if (isMath(math)) result += MATH_EDGE + hide(math) + MATH_EDGE;
    else result += text.slice(match.index, (PIECES.lastIndex = match.index + (math[0] === '$' ? 1 : 2)));
  }
  result += text.slice(end);
  return result.replace(ADDRESS, (address, index: number) =>
    result[index + address.length]?.trim() ? address + SPACE : address,
  );
}
