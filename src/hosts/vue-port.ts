import {
  getCurrentInstance,
  onActivated,
  onBeforeUnmount,
  onDeactivated,
  onMounted,
  toValue,
  watch,
  type MaybeRefOrGetter,
} from 'vue';
import { registerPort, type Port } from '../port/index.js';

export interface UsePortOptions {
  /** Where the port stands, as a template ref. While it is empty there is no port. Default: the component's root. */
  element?: MaybeRefOrGetter<Element | null | undefined>;
}

/** A component with several roots, or none, has only a text or comment node to show where it is. */
function elementAt(node: Node | null): Element | undefined {
  if (node?.nodeType === Node.ELEMENT_NODE) return node as Element;
  return node?.parentElement ?? (node?.parentNode as ShadowRoot | null)?.host;
}

/**
 * Offers `port` to the page's panels while the calling component is mounted and, under KeepAlive, active. Each return
 * is a new target. Call it in `setup`. In server rendering it does nothing.
 * @example
 * usePort({ name: 'cart', description: 'The shopping cart.', inspect: () => cart.items, actions });
 */
export function usePort<Schemas>(port: Port<Schemas>, options: UsePortOptions = {}): void {
  const component = getCurrentInstance()?.proxy;
  if (!component) {
    throw new Error('usePort() must be called in the setup of a component. Elsewhere, use registerPort().');
  }
  const { element = () => elementAt(component.$el) } = options;
  let active = false;
  let mounting: { place: Element; controller: AbortController } | undefined;

  function follow(): void {
    const place = (active && toValue(element)) || undefined;
    if (place === mounting?.place) return;
    mounting?.controller.abort();
    mounting = place && { place, controller: new AbortController() };
    if (mounting) registerPort(mounting.place, port, { signal: mounting.controller.signal });
  }

  function enter(): void {
    active = true;
    // No hook tells a component that a child has swapped the root they share, so look whenever a panel asks.
    document.addEventListener('agent-port-discover', follow);
    follow();
  }

  function leave(): void {
    active = false;
    document.removeEventListener('agent-port-discover', follow);
    follow();
  }

  onMounted(enter);
  onActivated(enter);
  onDeactivated(leave);
  onBeforeUnmount(leave);
  if (options.element) watch(() => toValue(element), follow, { flush: 'post' });
}
