// A secret that the user gave the model, and the model gave an action, is in the log many times: in the message, the
// call's arguments and every later request. Exports hide each copy.
import type { ThreadEvent } from '../agent/events.js';
import { isSecret, SECRET, secretRemover, secretsInText } from '../util/secrets.js';
import type { Redact } from './redact.js';

/** `redact`, after a step that hides the secrets in the inputs of the log's calls. Undefined if neither has anything to do. */
export function withInputSecrets(events: readonly ThreadEvent[], redact?: Redact): Redact | undefined {
  const listed = [...new Set(events.flatMap((event) => ('subject' in event && event.subject.secrets) || []))];
  const values = new Set<string>();
  for (const event of events) {
    const requests = event.type === 'reply' ? event.calls : event.type === 'direct-call' ? [event.request] : [];
    for (const request of requests) secretsInText(request.arguments, listed, values);
    const { input, answer, value } = event as { input?: unknown; answer?: unknown; value?: unknown };
    // A `value` is the shared state, which the log must hold whole.
    if (input ?? answer ?? value) secretsInText(JSON.stringify([input, answer, value]), listed, values);
  }
  if (!values.size) return redact;
  const withoutSecrets = secretRemover(values);
  return (text, field) => {
    const hidden = values.has(text) && isSecret(field, listed) ? SECRET : withoutSecrets(text);
    return redact ? redact(hidden, field) : hidden;
  };
}
