// Turns a file's bytes into text. jschardet names the encoding, and is large, so only a file that is not UTF-8 loads it.
import { FileError } from './file-error.js';

/** What Excel and Notepad save in besides Unicode, by the script of their user's language. */
const CODE_PAGES: Record<string, string> = {
  Hans: 'GB18030',
  Hant: 'Big5',
  Jpan: 'CP932',
  Kore: 'CP949',
  Cyrl: 'Windows-1251',
  Latn: 'Windows-1252',
};
/** jschardet's names that `TextDecoder` does not know. */
const LABELS: Record<string, string> = { CP932: 'shift_jis', CP949: 'euc-kr' };
const WORD_OUTSIDE_ASCII = /[a-z]{0,20}[\x80-\xff][@-\xff]{0,200}/gi;

/** Undefined if the bytes are not valid in that encoding. */
function decodeAs(label: string, bytes: Uint8Array): string | undefined {
  try {
    const decoder = new TextDecoder(LABELS[label] ?? label, { fatal: true });
    // Unless it is streaming, Node reads Windows-1252 as Latin-1 and loses "€".
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    return undefined;
  }
}

/** jschardet expects prose. Given a whole table, it goes by the ids and addresses, and misses the names beside them. */
function wordsIn(bytes: Uint8Array): string[] {
  const characters = Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
  return [...new Set(characters.match(WORD_OUTSIDE_ASCII))];
}

/** How many times as likely as the next encoding the best one must be. A word or two often fit a wrong one well. */
function leadNeeded(encoding: string, words: number): number {
  const { script = '' } = new Intl.Locale(globalThis.navigator?.language ?? 'en').maximize();
  return encoding === CODE_PAGES[script] ? 1.25 : 2 + 6 / words;
}

async function encodingOf(bytes: Uint8Array, name: string): Promise<string> {
  const { chardet } = await import('jschardet');
  const hasByteOrderMark = bytes[0]! >= 0xfe && bytes[1]! >= 0xfe;
  const words = wordsIn(bytes);
  const sample = hasByteOrderMark ? bytes : Uint8Array.from(words.join(), (character) => character.charCodeAt(0));
  const includeEncodings = ['utf-16', ...Object.values(CODE_PAGES)];
  const [best, next] = chardet.detectAll(sample, { includeEncodings, ignoreThreshold: true });
  const encoding = String(best?.encoding);
  if (next && best!.confidence < next.confidence * leadNeeded(encoding, words.length))
    throw new FileError('ambiguous', { name });
  return encoding === 'UTF-16' && bytes[0] === 0xfe ? 'utf-16be' : encoding;
}

export async function decodeText(bytes: Uint8Array, name: string): Promise<string> {
  const text = decodeAs('utf-8', bytes) ?? decodeAs(await encodingOf(bytes, name), bytes);
  if (text === undefined || text.includes('\0') || text.includes('\ufffd')) throw new FileError('encoding', { name });
  return text;
}
