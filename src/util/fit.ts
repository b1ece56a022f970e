import type { Json, JsonObject } from './json.js';

/** Characters of a state or a result that the model sees. */
export const MODEL_LIMIT = 16_000;

/** A share of the limit below this is not worth giving to a value. */
const LEAST = 120;
const MARKER = /\[cut at \$.{0,200}?: [\w ,]+ in all\]$/s;
const REST = '…';

const sizeOf = (value: Json): number => JSON.stringify(value).length;

/** A long path loses its middle. */
export const cutMarker = (path: string, size: string): string =>
  `[cut at ${path.replace(/^(.{30}).{2,}(.{30})$/su, '$1…$2')}: ${size} in all]`;

/** A value that is cut a second time keeps its first marker, which knows the true size. */
const markerFor = (tail: Json | undefined, path: string, size: string): string =>
  (typeof tail === 'string' && MARKER.exec(tail.slice(-300))?.[0]) || cutMarker(path, size);

/** Cuts `value` until its JSON is at most `limit` characters. Each cut leaves a marker with its path and full size. */
export function fit(value: Json, limit: number, path = '$'): Json {
  const size = sizeOf(value);
  if (size <= limit || value === null) return value;
  if (typeof value === 'string') return fitText(value, limit, path);
  if (typeof value !== 'object') return value;
  const cut = Array.isArray(value) ? fitArray(value, limit, path, size) : fitObject(value, limit, path, size);
  return sizeOf(cut) <= limit ? cut : cutMarker(path, `${size} characters`);
}

export function fitText(text: string, limit: number, path = '$'): string {
  if (sizeOf(text) <= limit) return text;
  const marker = markerFor(text, path, `${text.length} characters`);
  const room = Math.max(0, limit - sizeOf(marker));
  let head = text.slice(0, room);
  // Escapes make a string's JSON longer than the string.
  for (let size; (size = sizeOf(head) - 2) > room;) head = head.slice(0, Math.floor((head.length * room) / size));
  return head.replace(/[\ud800-\udbff]$/, '') + marker;
}

function fitArray(items: Json[], limit: number, path: string, size: number): Json[] {
  const marker = markerFor(items.at(-1), path, `${items.length} items, ${size} characters`);
  let room = limit - sizeOf([marker]);
  const kept: Json[] = [];
  for (const item of items) {
    const needed = sizeOf(item) + 1;
    if (needed > room) {
      if (!kept.length && room > LEAST) kept.push(fit(item, room - 1, `${path}[0]`));
      break;
    }
    room -= needed;
    kept.push(item);
  }
  return kept.length < items.length ? [...kept, marker] : kept;
}

/** Keeps as many keys as it can. Small values stay whole, and the large ones share what is left. */
function fitObject(object: JsonObject, limit: number, path: string, size: number): JsonObject {
  const entries = Object.entries(object);
  const marker = markerFor(object[REST], path, `${entries.length} keys, ${size} characters`);
  let spare = limit - sizeOf({ [REST]: marker });
  const kept: { key: string; value: Json; size: number }[] = [];
  for (const [key, value] of entries) {
    const field = { key, value, size: sizeOf(value) };
    const least = sizeOf(key) + 2 + Math.min(field.size, LEAST);
    if (least > spare) break;
    spare -= least;
    kept.push(field);
  }
  const large = kept.filter((field) => field.size > LEAST).sort((a, b) => a.size - b.size);
  large.forEach((field, index) => {
    field.value = fit(field.value, LEAST + Math.floor(spare / (large.length - index)), `${path}.${field.key}`);
    spare -= sizeOf(field.value) - LEAST;
  });
  const fields = Object.fromEntries(kept.map(({ key, value }) => [key, value]));
  return kept.length < entries.length ? { ...fields, [REST]: marker } : fields;
}
