// Every address that a reply can put in the page passes through here.
import { markGroups } from './groups.js';
import { tag, type Content } from './patch.js';

/** The `detail` of `agent-link`. */
export interface LinkDetail {
  /** The whole address. */
  href: string;
  /** Its path, query and fragment, as a router takes them. */
  path: string;
}

function parseUrl(address: string, base?: string): URL | undefined {
  try {
    return new URL(address, base);
  } catch {
    return undefined;
  }
}

/** A link, or only its label where the address is not http, https, mailto or a page of the app. */
export function link(address: string, label: Content[], title?: string): Content[] {
  const absolute = parseUrl(address.replace(/^www\./i, 'https://$&'));
  const url = absolute ?? parseUrl(address, document.baseURI);
  if (!address || !url || !/^(https?|mailto):$/.test(url.protocol)) return label;
  if (!absolute && url.origin !== location.origin) return label;
  // A new tab for the app's own pages too: to load one in this tab would end the run, and lose a thread that is not stored.
  const attributes = { href: url.href, title, target: '_blank', rel: 'noopener noreferrer' };
  return [tag('a', label.length ? label : markGroups(address), attributes)];
}

/** The whole address of an image, if it may be loaded. */
export function imageSource(address: string, origins: readonly string[]): string | undefined {
  const url = parseUrl(address, document.baseURI);
  const allowed = url && /^https?:$/.test(url.protocol) && origins.some((to) => parseUrl(to)?.origin === url.origin);
  return allowed ? url.href : undefined;
}

/** Offers a plain click on a link to the app's own page to the host's router. Any other click is the browser's. */
export function offerLink(click: MouseEvent, anchor: HTMLAnchorElement, panel: HTMLElement): void {
  const modified = click.button || click.ctrlKey || click.metaKey || click.shiftKey || click.altKey;
  if (modified || anchor.origin !== location.origin) return;
  // A path that starts with two slashes would lead a router to another host.
  const path = anchor.pathname.replace(/^\/+/, '/') + anchor.search + anchor.hash;
  const detail: LinkDetail = { href: anchor.href, path };
  const event = new CustomEvent('agent-link', { detail, bubbles: true, composed: true, cancelable: true });
  if (!panel.dispatchEvent(event)) click.preventDefault();
}
