import { signal } from '@lit-labs/signals';
import type { Translate } from './strings.js';

/** Undefined until the Chinese sentences have loaded. Whatever was drawn without them is drawn again. */
export const sentences = signal<((text: string) => string) | undefined>(undefined);

/** Never rejects. If they cannot be loaded, the English stays. */
export const loadSentences = (): Promise<void> =>
  import('../../ui/sentences.js').then(
    ({ inChinese }) => sentences.set(inChinese),
    () => sentences.set(String),
  );

/**
 * A fault's message or a receipt's reason, in the panel's language where it is a sentence of ours. The words of a
 * provider or a host stay as they are.
 */
export function ownWords(text: string, t: Translate): string {
  if (!t.isChinese || !/[a-z] [a-z]/i.test(text)) return text;
  const translate = sentences.get();
  if (translate) return translate(text);
  void loadSentences();
  return '';
}
