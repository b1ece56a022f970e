/** Freezes `value` at every depth, and removes its `undefined` fields so that it equals its own JSON. */
export function frozen<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  // `for…in` would make a string of each index.
  if (Array.isArray(value)) value.forEach(frozen);
  else for (const key in value) if (frozen(value[key]) === undefined) delete value[key];
  return Object.freeze(value);
}
