import { CHINESE } from './chinese.js';

const PATTERNS = Object.entries(CHINESE)
  .filter(([english]) => english.includes('{}'))
  .map(([english, chinese]) => {
    const parts = english.split('{}').map((part) => part.replace(/[.?()$]/g, '\\$&'));
    return { pattern: new RegExp(`^${parts.join('(.+?)')}$`), chinese };
  });

/** The page's language is set before its code runs, and stays until a reload. In Node it is English. */
export const isChinese = (): boolean => globalThis.document?.documentElement.lang.startsWith('zh') ?? false;

/** An English text in the page's language. It takes whole sentences, so it serves for the server's messages too. */
export function t(english: string): string {
  if (!isChinese()) return english;
  if (Object.hasOwn(CHINESE, english)) return CHINESE[english]!;
  for (const { pattern, chinese } of PATTERNS) {
    const parts = pattern.exec(english)?.slice(1);
    if (parts) return chinese.replaceAll('{}', () => t(parts.shift()!));
  }
  return english;
}

/** The same keys, with each text in the page's language. */
export const translated = <Key extends string>(texts: Record<Key, string>): Record<Key, string> =>
  Object.fromEntries(Object.entries<string>(texts).map(([key, text]) => [key, t(text)])) as Record<Key, string>;

/** Translates the texts that are written in an HTML file, its templates included. */
export function translateMarkup(node: Node): void {
  if (node instanceof Text) {
    const text = node.data.trim().replace(/\s+/g, ' ');
    if (t(text) !== text) node.data = t(text);
  } else if (node instanceof Element) {
    for (const name of ['aria-label', 'heading']) {
      if (node.hasAttribute(name)) node.setAttribute(name, t(node.getAttribute(name)!));
    }
  }
  (node instanceof HTMLTemplateElement ? node.content : node).childNodes.forEach(translateMarkup);
}
