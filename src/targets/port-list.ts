import type { Port } from '../port/types.js';
import { portProblem } from './check-port.js';
import { Registry } from './registry.js';

/** Port objects, or a function that returns those that are mounted at that moment. */
export type Ports = readonly Port[] | (() => readonly Port[]);

/** A registry for ports that are handed over with no DOM. Keys and ids behave as they do on a page. */
export class PortList {
  readonly #page = new EventTarget();
  readonly #registry = new Registry(this.#page as Document);
  readonly #mounted = new Map<Port, AbortController>();

  /** Returns the registry, with exactly these ports mounted. Throws for a malformed port. */
  mount(given: Ports): Registry {
    const ports = typeof given === 'function' ? given() : given;
    const mounted = this.#mounted;
    for (const [port, mounting] of mounted) if (!ports.includes(port) && mounted.delete(port)) mounting.abort();
    for (const port of ports) {
      if (!mounted.has(port)) {
        const problem = portProblem(port);
        if (problem) throw new TypeError(problem);
        mounted.set(port, new AbortController());
      }
      const detail = { version: 1, port, signal: mounted.get(port)!.signal };
      this.#page.dispatchEvent(new CustomEvent('agent-port-register', { detail }));
    }
    return this.#registry;
  }
}
