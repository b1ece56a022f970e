/** A value that the host keeps: a getter, a Vue ref or an Angular signal. */
export type Source<T> = (() => T) | { readonly value: T };

/** A value that a kit may also change: `{get, set}`, a Vue ref or a writable Angular signal. */
export type Cell<T> = { value: T } | { get(): T; set(value: T): unknown } | { (): T; set(value: T): unknown };

export function currentValue<T>(source: Source<T> | Cell<T>): T;
export function currentValue<T>(source: Source<T> | Cell<T> | undefined): T | undefined;
export function currentValue<T>(source: Source<T> | Cell<T> | undefined): T | undefined {
  if (typeof source === 'function') return source();
  return source && ('value' in source ? source.value : source.get());
}

export const write = <T>(cell: Cell<T>, value: T): unknown => ('set' in cell ? cell.set(value) : (cell.value = value));
