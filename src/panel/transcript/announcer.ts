/** Long enough for a screen reader to take it up, and then gone, so that it is not met again while browsing. */
const KEPT_MS = 3000;

/** Adds `text` to a live region as a node of its own, so that the same words twice are announced twice. */
export function announce(region: Element | null | undefined, text: string | undefined): void {
  if (!region || !text) return;
  const node = region.appendChild(Object.assign(document.createElement('p'), { textContent: text }));
  setTimeout(() => node.remove(), KEPT_MS);
}
