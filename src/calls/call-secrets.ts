import { inspectUnmasked } from '../targets/describe.js';
import type { Target } from '../targets/target.js';
import type { Json } from '../util/json.js';
import { bodyWithoutSecrets, hideSecretFields, hideSecrets, mapTexts, withoutSecrets } from '../util/secrets.js';
import { snapshot } from '../util/snapshot.js';
import type { Subject } from './call-events.js';
import type { Thrown } from './thrown.js';

/** Keeps secrets out of what a host says about one call: its result, error, progress, question and summary. */
export class CallSecrets {
  readonly #listed?: readonly string[];
  readonly #target?: Target;
  readonly #values: Set<string>;

  /** Create it before the call runs, since a form that has been submitted forgets its password. */
  constructor(
    { subject, target, input = null }: { subject: Subject; target?: Target; input?: Json },
    known?: Iterable<string>,
  ) {
    this.#values = new Set(known);
    this.#listed = subject.secrets;
    this.#target = target;
    hideSecretFields([input, target ? inspectUnmasked(target) : null], this.#listed, this.#values);
  }

  /** A copy of a host's value as JSON, without its secret fields. */
  value(value: unknown): Json {
    // An axios response holds the body of its request as text, and a server's message may quote a value.
    return mapTexts(hideSecrets(snapshot(value), this.#listed, this.#values), (text, path) => {
      const body = bodyWithoutSecrets(text, this.#listed);
      return /^(message|msg|)$/.test(path.at(-1) ?? '') ? withoutSecrets(body, this.#values) : body;
    });
  }

  /** A host's words, without the secret values that they quote. */
  text(text: string): string {
    return withoutSecrets(text, this.#values);
  }

  error({ outcome, reason, fields }: Thrown): Thrown {
    // The user may have typed one since the call began.
    if (this.#target) hideSecretFields(inspectUnmasked(this.#target), this.#listed, this.#values);
    const messages =
      fields && Object.entries(fields).map(([name, message]) => [name, withoutSecrets(message, this.#values)]);
    return { outcome, reason: this.text(reason), fields: messages && Object.fromEntries(messages) };
  }
}
