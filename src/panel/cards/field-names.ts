// What a card calls a field that the page gave no label.
import type { Translate } from '../strings/strings.js';

/** Turns a field's or an action's name into words for people. */
export type NameField = (name: string) => string;

/** `setTimeframe` and `fast_period` become "Set timeframe" and "Fast period". */
export function inWords(name: string): string {
  const words = name
    .replace(/([a-z\d])([A-Z])(?=[a-z])/g, (_, a: string, b: string) => `${a} ${b.toLowerCase()}`)
    .replace(/[_-]+/g, ' ')
    .replace(/\bid(?=s?\b)/gi, 'ID');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** By the port's label, else by the language's word for a common name, else by the name itself. */
export const fieldNamer =
  (t: Translate, labels: Record<string, string> = {}): NameField =>
  (name) => {
    if (Object.hasOwn(labels, name)) return labels[name]!;
    const entry = `${name.toLowerCase().replace(/[_-]/g, '')}=`;
    const common = t('commonNames')
      .split(' ')
      .find((pair) => pair.startsWith(entry));
    return common?.slice(entry.length) ?? inWords(name);
  };
