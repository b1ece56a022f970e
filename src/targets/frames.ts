// Same-origin frames count as part of the page.

/** A document, and those of its same-origin frames at any depth. */
export function documentsIn(page: Document): Document[] {
  const documents = [page];
  // `window.frames` leaves out those in shadow roots, where micro-frontends have theirs.
  const roots: ParentNode[] = page.defaultView ? [page] : [];
  for (const root of roots) {
    const walker = page.createTreeWalker(root, 1);
    for (let node; (node = walker.nextNode() as HTMLIFrameElement | null);) {
      const inner = /^(i?frame|object)$/.test(node.localName) && node.contentDocument;
      if (inner) documents.push(inner);
      if (inner || node.shadowRoot) roots.push(inner || node.shadowRoot!);
    }
  }
  return documents;
}

/** The frame that shows `page`, for as long as it does. */
export function frameOf(page: Document): Element | undefined {
  const frame = page.defaultView?.frameElement;
  return frame?.isConnected && page.defaultView!.document === page ? frame : undefined;
}

/** Whether `page` is `top`, or is shown in one of its frames. */
export const isShownIn = (top: Document, page?: Document): boolean =>
  page === top || Boolean(page && isShownIn(top, frameOf(page)?.ownerDocument));

/** `Node.contains`, through shadow roots and frames. */
export function holds(container: Element, node: Node): boolean {
  const root = node.getRootNode() as Document | ShadowRoot;
  const outer = root.nodeType === root.DOCUMENT_NODE ? frameOf(root as Document) : (root as ShadowRoot).host;
  return container.contains(node) || Boolean(outer && holds(container, outer));
}
