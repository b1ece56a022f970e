// What the browser may hear of the provider. Its own words can quote the key, the prompt or an internal address.
import { redact } from '../../models/endpoint.js';
import type { Fault, FaultKind, Model } from '../../models/model.js';
import { startOfPossibleSecret } from '../relay.js';

const MESSAGES: Partial<Record<FaultKind, string>> = {
  context_overflow: 'The message does not fit in the model’s context window.',
  rate_limit: 'The server’s model provider is limiting its requests.',
  reply_too_large: 'The model’s reply is larger than the server’s limit.',
};
const OTHERWISE = 'The server’s request to its model failed. The server’s log says why.';

export function publicFault({ kind, status, retryAfter }: Fault): Fault {
  return { kind, status, retryAfter, message: MESSAGES[kind] ?? OTHERWISE };
}

/** A model whose replies hold none of `secrets`, however the provider splits them into deltas. */
export function hidingSecrets(model: Model, secrets: string[]): Model {
  if (!secrets.length) return model;
  const clean = (text: string): string => redact(text, secrets);

  return async (request, watch) => {
    const held = { text: '', reasoning: '' };
    const reply = await model(request, {
      ...watch,
      onDelta(kind, delta) {
        const text = clean(held[kind] + delta);
        const end = startOfPossibleSecret(text, secrets);
        held[kind] = text.slice(end);
        if (end > 0) watch.onDelta(kind, text.slice(0, end));
      },
      onRetry(retry) {
        held.text = held.reasoning = '';
        watch.onRetry(retry);
      },
    });
    for (const kind of ['reasoning', 'text'] as const) if (held[kind]) watch.onDelta(kind, held[kind]);
    const calls = reply.calls.map((call) => ({ ...call, name: clean(call.name), arguments: clean(call.arguments) }));
    return { ...reply, text: clean(reply.text), reasoning: clean(reply.reasoning), calls };
  };
}
