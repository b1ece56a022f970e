import type { Targets } from '../targets/target.js';

/** For messages: `chart (key "ACME"), form`. */
export const listed = (targets: readonly { name: string; key?: string }[]): string =>
  targets.map(({ name, key }) => (key === undefined ? name : `${name} (key "${key}")`)).join(', ') || 'none';

export const mountedNow = (targets: Targets): string =>
  listed(targets.list().map(({ port, key }) => ({ name: port.name, key })));
