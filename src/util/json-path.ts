/** Such as `$.rows[3].name`. */
export const pathText = (keys: readonly PropertyKey[]): string =>
  keys.map(String).reduce((path, key) => (/^\d+$/.test(key) ? `${path}[${key}]` : `${path}.${key}`), '$');

/** The keys of a path as `pathText` writes it. The `$` may be left out, and any key may be quoted in brackets. */
export const pathKeys = (path: string): string[] =>
  Array.from(
    path
      .trim()
      .replace(/^\$(?=$|[.[])/, '')
      .matchAll(/\["([^"]*)"\]|\['([^']*)'\]|([^.[\]]+)/g),
    ([, double, single, bare]) => (double ?? single ?? bare)!,
  );
