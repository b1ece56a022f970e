import type { Json } from '../util/json.js';

interface Operation {
  op: string;
  path: string;
  from?: string;
  value?: Json;
}

/** `state` after a JSON Patch. A patch that does not fit is left out whole, as AG-UI's own client does. */
export function patched(state: Json, patch: Operation[]): Json {
  const root = { state: structuredClone(state) };

  /** The container that a pointer ends in, and the key there. */
  function locate(pointer: string): [Record<string, Json>, string] {
    const keys = `state${pointer}`.split('/').map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
    if (keys.includes('__proto__')) throw new RangeError(pointer);
    const last = keys.pop()!;
    return [keys.reduce((parent: object, key) => field(parent, key) as object, root) as Record<string, Json>, last];
  }
  function field(parent: object, key: string): Json {
    if (!Object.hasOwn(parent, key)) throw new RangeError(key);
    return Reflect.get(parent, key);
  }
  function remove(pointer: string): Json {
    const [parent, key] = locate(pointer);
    const value = field(parent, key);
    if (Array.isArray(parent)) parent.splice(Number(key), 1);
    else delete parent[key];
    return value;
  }
  function add(pointer: string, value: Json): void {
    const [parent, key] = locate(pointer);
    if (Array.isArray(parent)) parent.splice(key === '-' ? parent.length : Number(key), 0, value);
    else parent[key] = value;
  }

  try {
    for (const { op, path, from = '', value = null } of patch) {
      if (op === 'remove' || op === 'replace') remove(path);
      if (op === 'add' || op === 'replace') add(path, value);
      if (op === 'move') add(path, remove(from));
      if (op === 'copy') add(path, structuredClone(field(...locate(from))));
      if (op === 'test' && JSON.stringify(field(...locate(path))) !== JSON.stringify(value)) return state;
    }
    return root.state ?? null;
  } catch {
    return state;
  }
}
