/** The nearest `lang`, through shadow roots. */
export function langOf(element: Element | undefined): string | undefined {
  if (!element) return;
  return element.closest('[lang]')?.getAttribute('lang') || langOf((element.getRootNode() as Partial<ShadowRoot>).host);
}

export const isChinese = (lang = ''): boolean => /^\s*zh/i.test(lang);
