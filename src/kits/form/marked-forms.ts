// Makes a port of each <form data-agent-port>, for a page that has no script of its own.
import { registerPort } from '../../port/register-port.js';
import type { Call, Port } from '../../port/types.js';
import { adaptedFormPort } from './adapted-form.js';
import { nativeForm } from './native-form.js';

/** Shared by every copy of this code, so that two bundles offer a form once. */
const OFFERED = Symbol.for('agent-panel.marked-form');

/**
 * Submits as the form's button does. A script that takes the submit over can give its result as in WebMCP, with
 * `event.respondWith(promise)`. Otherwise the browser loads the next page, which settles the call.
 */
function submit(form: HTMLFormElement, call: Call): unknown {
  const view = form.ownerDocument.defaultView!;
  const button = form.querySelector<HTMLButtonElement>('button:not([type]),[type=submit]');
  // The page's own listeners run first, and once. The browser's part waits until the run is stored.
  const send = (listener: (event: Event) => void, capture: boolean): void => {
    view.addEventListener('submit', listener, capture);
    form.requestSubmit(button);
    view.removeEventListener('submit', listener, capture);
  };
  let answer: unknown;
  let leaves = false;
  const offerAnswer = (event: Event): unknown =>
    Object.defineProperties(event, {
      agentInvoked: { value: true },
      respondWith: { value: (result: unknown) => (answer = result) },
    });
  view.addEventListener('submit', offerAnswer, true);
  send((event) => {
    const staysHere =
      form.getAttribute('method') === 'dialog' || /^(?!_self$)./.test(form.getAttribute('target') ?? '');
    leaves = !event.defaultPrevented && !staysHere;
    if (leaves) event.preventDefault();
  }, false);
  view.removeEventListener('submit', offerAnswer, true);
  if (!leaves) return answer;
  const go = (): void => send((event) => event.stopImmediatePropagation(), true);
  return call.handOver(go);
}

function portOf(form: HTMLFormElement): Port {
  const attribute = (name: string): string | undefined => form.getAttribute(name) || undefined;
  const port = adaptedFormPort(nativeForm(form), {
    name: attribute('data-agent-port') ?? attribute('toolname') ?? 'form',
    title: () => attribute('aria-label') ?? '',
    description: attribute('tooldescription') ?? attribute('aria-label'),
    confirm: () => !form.hasAttribute('toolautosubmit'),
    submit: (_, call) => submit(form, call),
  });
  const { fill, submit: save } = port.actions;
  // A form that a script submits often has no method, so only a written "get" marks a search.
  if (attribute('method')?.toLowerCase() === 'get') save!.effect = 'view';
  return Object.defineProperty(port, 'actions', { value: { fill, submit: save } });
}

/** Offers the marked forms that are not offered yet. Each stays for as long as it is in the document. */
export function offerMarkedForms(forms: Iterable<HTMLFormElement>): void {
  for (const form of forms) {
    if (OFFERED in form) continue;
    Object.assign(form, { [OFFERED]: true });
    registerPort(form, portOf(form));
  }
}
