import { asData, isObject, parseJson, type Json } from '../util/json.js';
import { valueReplacer } from '../util/replace-values.js';

/**
 * Gets each text of a trace with the name of its field, and returns what to export. The keys of states, inputs and
 * results come too, with no field, and so do their numbers.
 */
export type Redact = (text: string, field: string) => string;

/** The log's own words and ids, without which it could not be read. */
const OWN = /^(type|role|status|code|kind|op|why|by|decision|source|api|finish|name|id|calls?|gone|effect|overlap)$/;
/** Where the log's own shape ends, and anything may be the host's, the user's or the provider's. */
const PAYLOAD = /^(input|before|state|result|raw|providerState|values?|after|add|content|metadata)$/;
/** These have fields that are only named like payloads. */
const NO_PAYLOADS = /^(usage|body|actions)$/;
/** Arguments and tool messages are JSON text, and so are the digest and the files in a user's message. */
const JSON_TEXT = /^\s*[[{].*[\]}]\s*$|(?<=<page_data>|<attachment>)[^<]+/gs;
const CUT_MARKER = /\[cut at (\$.{0,200}?): [\w ,]+ in all\]/gs;
/** How a table's summary shows a long cell. */
const CUT_CELL = /^.{60}…$/su;
/** Such a value would be found in many texts that are not about it. */
const TOO_COMMON = /^([ -~]{0,2}|.|[\d.]{0,4})$/s;

/** No rule can recognise a value that was cut in two, and it may begin anywhere. So only the cut's marker stays. */
function withoutCutText(text: string): string {
  if (CUT_CELL.test(text)) return '…';
  if (!text.includes('[cut at $')) return text;
  // The texts inside JSON are dealt with one by one.
  const outside = text.replace(JSON_TEXT, (json) => (parseJson(json) === undefined ? json : ' '.repeat(json.length)));
  const marker = [...outside.matchAll(CUT_MARKER)].at(-1);
  if (!marker) return text;
  const { index, 1: path = '' } = marker;
  const rest = text.slice(index);
  // A path holds the state's keys, and a long one has been cut too.
  return path.includes('…') ? rest.replace(path, '$') : rest;
}

/** `redact`, which also hides a value in other texts if it hides that value by its field anywhere in `log`. */
export function withCopies(log: Json, redact: Redact): Redact {
  const hidden = new Map<string, string>();
  redacted(log, (text, field) => {
    const answer = redact(text, field);
    if (answer !== text && !TOO_COMMON.test(text) && answer !== redact(text, '')) hidden.set(text, answer);
    return answer;
  });
  if (!hidden.size) return redact;
  // What no rule can change are the log's own words, such as a port's name. Replay needs them.
  JSON.stringify(
    redacted(log, () => ''),
    (_, value) => (hidden.delete(value), value),
  );
  const replace = valueReplacer(hidden, { wholeWords: true });
  return (text, field) => (hidden.has(text) ? replace(redact(text, field)) : redact(replace(text), field));
}

/** A value stands in a log many times, also inside JSON text, and `redact` gets each copy in the same form. */
export const redacted = (log: Json, redact: Redact): Json => redactorOf(redact)(log, '', false);

/** One field's value, all of which is taken to be the host's, the user's or the provider's. */
export const redactedField = (field: string, value: Json, redact: Redact): Json =>
  redactorOf(redact)(value, field, true);

function redactorOf(redact: Redact): (value: Json, field: string, inPayload: boolean) => Json {
  function ask(text: string, field: string): string {
    const answer = redact(text, field);
    if (typeof answer !== 'string') throw new TypeError('"redact" must return a string.');
    return answer;
  }

  function inside(text: string): string {
    const value = parseJson(text);
    const result = value && asData(walk(value, '', true));
    return result && result !== asData(value) ? result : text;
  }

  function walk(value: Json, field: string, inPayload: boolean): Json {
    if (Array.isArray(value)) return value.map((item) => walk(item, field, inPayload));
    if (isObject(value)) {
      const fields = new Map<string, Json>();
      for (const [key, item] of Object.entries(value)) {
        let name = inPayload ? ask(key, '') : key;
        if (fields.has(name)) name += ` ${fields.size}`;
        const isPayload = inPayload || (PAYLOAD.test(key) && !NO_PAYLOADS.test(field));
        fields.set(name, !inPayload && field === 'body' && item === 'same' ? item : walk(item, key, isPayload));
      }
      return Object.fromEntries(fields);
    }
    if (typeof value === 'string' && (inPayload || !OWN.test(field)))
      return ask(withoutCutText(value).replace(JSON_TEXT, inside), field);
    if (typeof value !== 'number' || !inPayload) return value;
    const answer = ask(`${value}`, field);
    return answer === `${value}` ? value : answer;
  }

  return walk;
}
