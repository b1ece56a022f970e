interface Replacement {
  handlers: Set<(element: never) => boolean>;
  restore(): void;
}

/** By the method's name. All panels share one replacement, since a chain of them could not be undone in any order. */
const replaced = new Map<string, Replacement>();

function replace(prototype: object, name: string): Replacement {
  const handlers: Replacement['handlers'] = new Set();
  const original = Reflect.get(prototype, name) as (...rest: unknown[]) => void;
  function replacement(this: never, ...rest: unknown[]): void {
    if (![...handlers].some((handles) => handles(this))) original.apply(this, rest);
  }
  Reflect.set(prototype, name, replacement);
  // If the page has replaced the method again, ours stays below and only passes calls on.
  const restore = (): unknown => Reflect.get(prototype, name) === replacement && Reflect.set(prototype, name, original);
  return { handlers, restore };
}

/** Until `signal` aborts, skips each call of a method for which `handles` returns true. */
export function intercept<Target extends Element>(
  prototype: Target,
  name: keyof Target & string,
  handles: (element: Target) => boolean,
  signal: AbortSignal,
): void {
  const method = replaced.get(name) ?? replace(prototype, name);
  replaced.set(name, method);
  method.handlers.add(handles);
  signal.addEventListener('abort', () => {
    method.handlers.delete(handles);
    if (method.handlers.size) return;
    method.restore();
    replaced.delete(name);
  });
}
