// Turns a file's bytes into text. jschardet names the encoding, and is large, so only a file that is not UTF-8 loads it.
import { FileError } from './file-error.js';

/** What Excel and Notepad save in. With every encoding allowed, a short file is often taken for a rare one. */
const ENCODINGS = ['utf-16', 'gb18030', 'big5hkscs', 'cp932', 'cp949', 'cp1251', 'cp1252'];
/** jschardet's names that `TextDecoder` does not know. */
const LABELS: Record<string, string> = { CP932: 'shift_jis', CP949: 'euc-kr' };
/** How many times as likely as the next encoding the best one must be. A word or two often fit a wrong one well. */
const LEAD = 3;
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
function wordsIn(bytes: Uint8Array): Uint8Array {
  const words = new Set(
    Array.from(bytes, (byte) => String.fromCharCode(byte))
      .join('')
      .match(WORD_OUTSIDE_ASCII),
  );
  return Uint8Array.from([...words].join(), (character) => character.charCodeAt(0));
}

async function encodingOf(bytes: Uint8Array, name: string): Promise<string> {
  const { chardet } = await import('jschardet');
  const hasByteOrderMark = bytes[0]! >= 0xfe && bytes[1]! >= 0xfe;
  const options = { includeEncodings: ENCODINGS, ignoreThreshold: true };
  const [best, next] = chardet.detectAll(hasByteOrderMark ? bytes : wordsIn(bytes), options);
  if (next && best!.confidence < next.confidence * LEAD) throw new FileError('ambiguous', { name });
  return best?.encoding === 'UTF-16' && bytes[0] === 0xfe ? 'utf-16be' : String(best?.encoding);
}

export async function decodeText(bytes: Uint8Array, name: string): Promise<string> {
  const text = decodeAs('utf-8', bytes) ?? decodeAs(await encodingOf(bytes, name), bytes);
  if (text === undefined || text.includes('\0') || text.includes('\ufffd')) throw new FileError('encoding', { name });
  return text;
}
