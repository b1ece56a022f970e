import { inChinese } from '../../ui/sentences.js';
import { EN, type InspectorStrings } from './strings.en.js';
import { ZH } from './strings.zh.js';

/** A number stands for `{n}`. */
export interface InspectorTranslate {
  (key: keyof InspectorStrings, values?: number | Record<string, string | number>): string;
  /** A fault's message or a reason, translated where it is a sentence of ours. */
  ownWords(text: string): string;
}

const NUMBER = new Intl.NumberFormat('en');
export const count = (n: number): string => NUMBER.format(n);

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });
/** For a narrow column: 8.8K, 124K. */
export const compact = (n: number): string => COMPACT.format(n);

export const duration = (ms: number): string =>
  ms < 1000 ? `${Math.round(ms)} ms` : ms < 60_000 ? `${(ms / 1000).toFixed(2)} s` : `${(ms / 60_000).toFixed(1)} min`;

export const clock = (at: number): string => new Date(at).toLocaleTimeString('en-GB');

/** Local time, in the order of ISO 8601. */
export const dateTime = (iso: string): string => new Date(iso).toLocaleString('sv');

export function translator(lang: string, own?: Partial<InspectorStrings>): InspectorTranslate {
  const built = lang === 'zh' ? ZH : EN;
  const t = (...[key, given = {}]: Parameters<InspectorTranslate>): string => {
    const values = typeof given === 'number' ? { n: given } : given;
    const text = own?.[key] ?? built[key];
    if (!text.includes('{')) return text;
    const [one, many = one] = text.split('|');
    return (values.n === 1 ? one : many)!.replace(/\{(\w+)\}/g, (_, name: string) => {
      const value = values[name] ?? '';
      return typeof value === 'number' ? count(value) : value;
    });
  };
  return Object.assign(t, { ownWords: lang === 'zh' ? inChinese : String });
}
