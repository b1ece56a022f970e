// A server's form may ask for a secret. The log gets `[secret]`, and the value stays in memory for the server.
import type { Json } from '../util/json.js';
import { hideSecrets, SECRET } from '../util/secrets.js';
import type { AnswerEvent } from './events.js';

const wholeAnswers = new WeakMap<object, Json>();

/** The answer as the log may hold it. */
export function loggedAnswer(answer: Json): Json {
  const logged = hideSecrets(answer);
  if (logged && typeof logged === 'object') wholeAnswers.set(logged, answer);
  return logged;
}

/** The answer as the user gave it. */
export const wholeAnswer = (event?: AnswerEvent): Json | undefined =>
  wholeAnswers.get(event?.answer as object) ?? event?.answer;

/** Whether a reload has lost the secrets of an answer, which then must not be sent. */
export const hasLostSecrets = ({ answer }: AnswerEvent): boolean =>
  typeof answer === 'object' && !wholeAnswers.has(answer!) && JSON.stringify(answer).includes(`"${SECRET}"`);
