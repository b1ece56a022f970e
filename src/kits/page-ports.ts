import type { Port, PortRegistration } from '../port/types.js';
import { say } from './words.js';

/** A form's port also tells the other kits whether it has changes that are not saved. */
export type PagePort = Port & { unsaved?(): boolean };

/** The ports that are on the page now, found as a panel finds them. */
export function pagePorts(): PagePort[] {
  const ports: Port[] = [];
  const add = (event: Event): unknown => ports.push((event as CustomEvent<PortRegistration>).detail.port);
  const page = globalThis.document as Document | undefined;
  page?.addEventListener('agent-port-register', add, true);
  page?.dispatchEvent(new Event('agent-port-discover'));
  page?.removeEventListener('agent-port-register', add, true);
  return ports;
}

/** The `confirm` of an action that would close or replace an open form. */
export const confirmLeaving = (): string | false =>
  pagePorts().some((port) => port.unsaved?.()) &&
  say('A form has unsaved changes, which may be lost. Go on?', '表单中有未保存的更改，可能会丢失。是否继续？');
