// The log, the model and a server's answers hold our sentences in English. A Chinese page translates them as it draws
// them, which also covers stored threads, traces and our own server.
import { SENTENCES_ZH } from './sentences.zh.js';

/** Longer than any sentence of ours with what it quotes. */
const LONGEST = 5000;

/** The text between the `{}` marks of an English sentence, and its Chinese. The longest, which is the most exact, is first. */
const PATTERNS = Object.entries(SENTENCES_ZH)
  .sort(([a], [b]) => b.length - a.length)
  .map(([english, chinese]) => ({ parts: english.split('{}'), chinese }));

/** What stands in `text` in place of each `{}`, if it is that sentence. */
function valuesIn(text: string, parts: string[]): string[] | undefined {
  if (!text.startsWith(parts[0]!) || !text.endsWith(parts.at(-1)!)) return;
  const values: string[] = [];
  let from = parts[0]!.length;
  for (const [index, part] of parts.slice(1).entries()) {
    const to = index === parts.length - 2 ? text.length - part.length : text.indexOf(part, from);
    if (to < from) return;
    values.push(text.slice(from, to));
    from = to + part.length;
  }
  return from === text.length ? values : undefined;
}

/** `text` in Chinese if it is a sentence of ours, and otherwise as it is. A sentence may quote another. */
export function inChinese(text: string): string {
  for (const { parts, chinese } of text.length > LONGEST ? [] : PATTERNS) {
    const values = valuesIn(text, parts);
    if (values) return chinese.replace(/\{(\d)\}/g, (_, index) => inChinese(values[index]!));
  }
  return text;
}
