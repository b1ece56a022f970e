import { createHash } from 'node:crypto';

/**
 * Runs `work` with the same "random" ids each time. Ids are part of the prompt, so without this even a model at
 * temperature 0 would be asked something else, and might answer something else, in every evaluation.
 */
export async function withRepeatableIds<T>(work: () => Promise<T>): Promise<T> {
  const { getRandomValues } = crypto;
  let count = 0;
  crypto.getRandomValues = (values) => {
    const bytes = createHash('shake128', { outputLength: values.byteLength }).update(String(count++)).digest();
    new Uint8Array(values.buffer, values.byteOffset).set(bytes);
    return values;
  };
  try {
    return await work();
  } finally {
    crypto.getRandomValues = getRandomValues;
  }
}
