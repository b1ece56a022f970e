/**
 * How a call that loaded `page` ended, as `run` would say it: this returns its result, or throws. A write is settled by
 * `<meta name="agent-receipt">`, and is unknown without one.
 */
export function resultOnPage(page: Document, write: boolean): { path: string } {
  const { pathname, search, hash } = page.location;
  const content = page.querySelector<HTMLMetaElement>('meta[name="agent-receipt" i]')?.content ?? '';
  const [, status = '', reason = ''] = /^\s*(done|failed)\s*(?:[:：](.*))?$/is.exec(content) ?? [];
  if (!write || /done/i.test(status)) return { path: pathname + search + hash };
  throw Object.assign(new Error(reason.trim()), !status && { outcome: 'unknown' });
}
