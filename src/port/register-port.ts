import type { InputOf, Port, Tool } from './types.js';

/**
 * Offers `port` to the page's panels, present and future, while `element` is in the document and until `signal`
 * aborts. A store with no element passes `document`, and is seen by every panel.
 * @example
 * const mounted = new AbortController();
 * registerPort(chartElement, chartPort, { signal: mounted.signal });
 */
export function registerPort<Schemas>(
  element: Element | Document,
  port: Port<Schemas>,
  { signal }: { signal?: AbortSignal } = {},
): void {
  const page = element.ownerDocument;
  const announce = (): boolean =>
    element.dispatchEvent(
      new CustomEvent('agent-port-register', {
        bubbles: true,
        composed: true,
        detail: { version: 1, port, element: page ? element : undefined, signal },
      }),
    );
  // An element cloned from a template belongs to the template's inert document until it is attached.
  (page?.defaultView ? page : page ? document : element).addEventListener('agent-port-discover', announce, { signal });
  announce();
}

/**
 * Returns `port` as it is, with each action's input type inferred from its schema.
 * @example
 * const port = definePort({ name: 'cart', description: 'The cart.', inspect: () => cart.items, actions: { add } });
 */
export const definePort = <Schemas>(port: Port<Schemas>): Port<Schemas> => port;

/**
 * Returns `tool` as it is, with its input type inferred from its schema.
 * @example
 * defineTool({ name: 'quote', description: 'A price.', input: z.object({ symbol: z.string() }), run: getQuote });
 */
export const defineTool = <Schema>(tool: Tool<InputOf<Schema>, Schema>): Tool => tool as Tool;
