import { isObject, parseJson, type JsonObject } from '../util/json.js';

/** The top-level objects of `{…}{…}`, as written. Undefined if the text is anything else. */
function objectsInSequence(text: string): string[] | undefined {
  const objects: string[] = [];
  let depth = 0;
  let start = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (inString && character === '\\') at++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) objects.push(text.slice(start, (start = at + 1)).trim());
  }
  return !text.slice(start).trim() && objects.every((object) => isObject(parseJson(object))) ? objects : undefined;
}

/** Whether the object `whole` has every field of `part`, with the same value. Both are JSON text. */
export function includesFields(whole: string, part: string): boolean {
  const [outer, inner] = [parseJson(whole), parseJson(part)];
  if (!isObject(outer) || !isObject(inner)) return false;
  return Object.entries(inner as JsonObject).every(
    ([key, value]) => JSON.stringify(value) === JSON.stringify(outer[key]),
  );
}

/**
 * A call's arguments, from the pieces in which they were streamed. Some servers send `{}` before or after the real
 * arguments, send them twice, or send all that they have so far in each piece. Any other broken text stays broken.
 */
export function joinArguments(pieces: readonly string[]): string {
  const text = pieces.join('');
  if (!text || parseJson(text) !== undefined) return text;
  const last = pieces.at(-1)!;
  const isCumulative = pieces.every((piece, index) => !index || piece.startsWith(pieces[index - 1]!));
  if (isCumulative && isObject(parseJson(last))) return last;

  const objects = objectsInSequence(text.replace(/^\s*```(?:json)?([^]*)```\s*$/, '$1')) ?? [];
  let fullest = objects[0];
  // The limit keeps the comparisons linear. No server repeats itself this often.
  if (objects.length > 64) return text;
  for (const object of objects) {
    if (includesFields(object, fullest!)) fullest = object;
    else if (!includesFields(fullest!, object)) return text;
  }
  return fullest ?? text;
}
