import type { Port } from '../port/types.js';
import { portProblem } from '../targets/check-port.js';
import { Registry, registryOf } from '../targets/registry.js';
import type { Targets } from '../targets/target.js';

/** Port objects, or a function that returns those that are mounted at that moment. */
export type Ports = readonly Port[] | (() => readonly Port[]);

/** The targets of `ports`, with no DOM; without `ports`, those registered on the document. */
export function targetsOf(ports?: Ports): Targets {
  if (ports) return mount(typeof ports === 'function' ? ports : () => ports);
  if (typeof document === 'undefined') {
    throw new Error('There is no document to find registered ports on. Pass the port objects themselves.');
  }
  return registryOf(document).within();
}

/** The real registry on a bare event target, so that keys and ids behave as they do on a page. */
function mount(current: () => readonly Port[]): Targets {
  const page = new EventTarget();
  const targets = new Registry(page as Document).within();
  const mounted = new Map<Port, AbortController>();

  function announce(): Targets {
    const ports = current();
    for (const [port, mounting] of mounted) if (!ports.includes(port) && mounted.delete(port)) mounting.abort();
    for (const port of ports) {
      if (!mounted.has(port)) {
        const problem = portProblem(port);
        if (problem) throw new TypeError(problem);
        mounted.set(port, new AbortController());
      }
      const detail = { version: 1, port, signal: mounted.get(port)!.signal };
      page.dispatchEvent(new CustomEvent('agent-port-register', { detail }));
    }
    return targets;
  }

  announce();
  return { list: () => announce().list(), get: (id) => announce().get(id) };
}

/** For messages: `chart (key "ACME"), form`. */
export const listed = (targets: readonly { name: string; key?: string }[]): string =>
  targets.map(({ name, key }) => (key === undefined ? name : `${name} (key "${key}")`)).join(', ') || 'none';

export const mountedNow = (targets: Targets): string =>
  listed(targets.list().map(({ port, key }) => ({ name: port.name, key })));
