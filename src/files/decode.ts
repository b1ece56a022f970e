// Turns a file's bytes into text. jschardet names the encoding.
import { FileError } from './file-error.js';

/** What Excel and Notepad save in. With every encoding allowed, a short file is often taken for a rare one. */
const ENCODINGS = 'utf-8 utf-8-sig utf-16 gb18030 big5hkscs cp932 cp949 cp1251 cp1252'.split(' ');
/** jschardet's names that `TextDecoder` does not know. */
const LABELS: Record<string, string> = { 'UTF-8-SIG': 'utf-8', CP932: 'shift_jis', CP949: 'euc-kr' };
const SAMPLE_LENGTH = 10_000;
const CONTEXT = 6;

/** The bytes outside ASCII, with their neighbours. Rows of ids would otherwise outweigh a header in Chinese. */
function sampleOf(bytes: Uint8Array): Uint8Array {
  const sample: number[] = [];
  // Bytes are taken in pairs, so that UTF-16 stays whole.
  for (let at = 0, end = -1; at < bytes.length + CONTEXT && sample.length <= SAMPLE_LENGTH; at += 2) {
    if (bytes[at]! > 127 || bytes[at + 1]! > 127) end = at + CONTEXT * 2;
    if (at >= CONTEXT && at <= end) sample.push(...bytes.subarray(at - CONTEXT, at - CONTEXT + 2));
  }
  return Uint8Array.from(sample);
}

export async function decodeText(bytes: Uint8Array, name: string): Promise<string> {
  const sample = sampleOf(bytes);
  const options = { includeEncodings: ENCODINGS, maxBytes: SAMPLE_LENGTH };
  const encoding = sample.length ? (await import('jschardet')).chardet.detect(sample, options).encoding : 'utf-8';
  const label = encoding === 'UTF-16' && bytes[0] === 0xfe ? 'utf-16be' : (LABELS[encoding!] ?? encoding);
  const text = label && new TextDecoder(label).decode(bytes);
  if (text === null || text.includes('\0') || text.includes('\ufffd')) throw new FileError('encoding', { name });
  return text;
}
