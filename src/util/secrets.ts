// Which fields are secrets, and how their values are kept out of what leaves the page.
import { isObject, parseJson, type Json } from './json.js';
import { valueReplacer } from './replace-values.js';

export const SECRET = '[secret]';

/** Tested on a name in lower case with no separators, so `newPassword2` and `X-API-Key` match and `secretary` does not. */
const SECRET_NAME =
  /(password|passwd|pwd|passphrase|secret|(api|access|private|secret)key|(^|access|refresh|auth|api|id|session|bearer|csrf|xsrf)token|authorization|密码|密碼|口令|密钥|秘钥)(confirm|confirmation|again|repeat|hash|确认)?\d*$|^(passwords|secrets|apikeys)$/;
/** Under these names, a secret field's name leads to its validation message and not to its value. */
const MESSAGES = /^(field|form|validation)?_?errors?$/i;
/** Forms often describe a field as `{name: 'password', value}`. */
export const NAMING_FIELDS = ['name', 'field', 'prop', 'key'];
export const VALUE_FIELDS = ['value', 'fieldValue', 'initialValue', 'defaultValue'];
/** A shorter value would be found inside ordinary words and numbers. */
const SHORTEST_SEARCHED = 4;
/** In other fields, a shorter value is more likely data that happens to equal a weak password, such as the role "admin". */
const SHORTEST_COPY = 6;
/** A row needs its name, even where the user's first password is that name. */
const ROW_NAMES = /^(id|name|username)$/i;

const joined = (name: string): string => name.toLowerCase().replace(/[^\p{L}\d]/gu, '');

/** Whether a field's value must not leave the page. `listed` is the port's own `secrets`. */
export const isSecret = (name: string, listed: readonly string[] = []): boolean =>
  SECRET_NAME.test(joined(name)) || listed.some((secret) => joined(secret) === joined(name));

/** A copy in which each secret field reads `[secret]`. An empty one stays empty. `found` collects the hidden values. */
export function hideSecretFields(value: Json, listed: readonly string[] = [], found = new Set<string>()): Json {
  const answers = new Map<string, boolean>();
  const secret = (name: unknown): boolean =>
    typeof name === 'string' && (answers.get(name) ?? answers.set(name, isSecret(name, listed)).get(name)!);

  function hide(field: Json, name: string): Json {
    // `hasPassword: true` gives nothing away.
    if (field === null || field === '' || (typeof field === 'boolean' && !listed.includes(name))) return field;
    if (typeof field === 'object') for (const part of Object.values(field)) hide(part, name);
    else if (field !== SECRET) found.add(String(field));
    return SECRET;
  }

  function walk(node: Json, parent: string): Json {
    if (Array.isArray(node)) return node.map((item) => walk(item, parent));
    if (!isObject(node)) return node;
    const describesSecret = NAMING_FIELDS.some((field) => secret(node[field]));
    const fields = Object.entries(node).map(([name, field]): [string, Json] => {
      const isMessage = MESSAGES.test(parent) && [field].flat().every((text) => typeof text === 'string');
      const hidden = (secret(name) && !isMessage) || (describesSecret && VALUE_FIELDS.includes(name));
      return [name, hidden ? hide(field, name) : walk(field, name)];
    });
    return Object.fromEntries(fields);
  }

  return walk(value, '');
}

/** `hideSecretFields`, and also their values where other fields repeat them, as a connection string does. */
export function hideSecrets(value: Json, listed?: readonly string[], found = new Set<string>()): Json {
  const hidden = hideSecretFields(value, listed, found);
  if (!found.size) return hidden;
  const inData = secretRemover(found, { shortest: SHORTEST_COPY, wholeWords: true });
  let inMessage: typeof inData | undefined;
  return mapTexts(hidden, (text, path) => {
    // A validator may quote the value that it refuses, as Joi does.
    if (path.some((name) => MESSAGES.test(name))) return (inMessage ??= secretRemover(found))(text);
    return found.has(text) && ROW_NAMES.test(path.at(-1) ?? '') ? text : inData(text);
  });
}

/** A copy with each string replaced. `path` has the names of the fields that lead to it. */
export function mapTexts(value: Json, replace: (text: string, path: string[]) => string, path: string[] = []): Json {
  if (typeof value === 'string') return replace(value, path);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, replace, path));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [name, mapTexts(field, replace, [...path, name])]),
  );
}

/** A request's body, as JSON or as form data, without the values of its secret fields. Any other text stays as it is. */
export function bodyWithoutSecrets(text: string, listed?: readonly string[]): string {
  const json = /^\s*[{[]/.test(text) ? parseJson(text) : undefined;
  if (json !== undefined) {
    const found = new Set<string>();
    const hidden = hideSecrets(json, listed, found);
    return found.size ? JSON.stringify(hidden) : text;
  }
  if (!/^[\w.%[\]-]+=\S*$/.test(text)) return text;
  const hide = (pair: string): string => {
    const [name = '', value] = [...new URLSearchParams(pair)][0] ?? [];
    return value && isSecret(name, listed) ? `${pair.split('=')[0]}=${SECRET}` : pair;
  };
  return text.split('&').map(hide).join('&');
}

/** The values of the secret fields in a call's arguments, which may be encoded twice or cut short. */
export function secretsInText(text: string, listed?: readonly string[], found = new Set<string>()): Set<string> {
  const value = parseJson(text);
  if (value === undefined) {
    const tokens = text.replace(/\\+"/g, '"').split('"');
    tokens.forEach((token, at) => {
      if (token.trim() === ':' && tokens[at + 1] && isSecret(tokens[at - 1] ?? '', listed)) found.add(tokens[at + 1]!);
    });
    return found;
  }
  JSON.stringify(hideSecretFields(value, listed, found), (_, field: Json) => {
    if (typeof field === 'string' && /^\s*[{[]/.test(field)) secretsInText(field, listed, found);
    return field;
  });
  return found;
}

/** Returns a function that removes the given secret values from a text, also where JSON has escaped them. */
export function secretRemover(
  values: Iterable<string>,
  { shortest = SHORTEST_SEARCHED, wholeWords = false } = {},
): (text: string) => string {
  const replacements = new Map<string, string>();
  for (const value of values) {
    if (value.length >= shortest) replacements.set(value, SECRET).set(JSON.stringify(value).slice(1, -1), SECRET);
  }
  return valueReplacer(replacements, { wholeWords });
}

/** `text` without the given secret values, which a host's message may quote. */
export const withoutSecrets = (text: string, values: Iterable<string>): string => secretRemover(values)(text);
