// Loads the code for <form data-agent-port> when a page first has such a form.
import { registerPort } from '../port/register-port.js';
import { loadMarkedForms } from './chunks.js';

const watched = new WeakSet<Document>();

/** Looks for marked forms whenever ports are asked for. */
export function watchMarkedForms(page: Document): void {
  if (watched.has(page)) return;
  watched.add(page);
  let offer: ((forms: Iterable<HTMLFormElement>) => void) | undefined;
  let placeholder: AbortController | undefined;
  let error: unknown;

  page.addEventListener('agent-port-discover', () => {
    const forms = page.querySelectorAll<HTMLFormElement>('form[data-agent-port]');
    if (offer || !forms[0]) return offer?.(forms);
    // A port that is loading stands in for the forms, so that the next digest waits for them.
    if (!placeholder) {
      const state = { loading: () => !offer && !error, loadError: () => error, inspect: () => null };
      registerPort(
        forms[0],
        { name: 'form', description: 'A form.', actions: {}, ...state },
        (placeholder = new AbortController()),
      );
    }
    loadMarkedForms().then(
      (module) => {
        offer = module.offerMarkedForms;
        placeholder!.abort();
      },
      (fault) => (error = fault),
    );
  });
}
