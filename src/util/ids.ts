/** Random lower-case letters and digits. Unlike `crypto.randomUUID`, it works on pages served over plain HTTP. */
export const randomId = (length = 20): string =>
  Array.from(crypto.getRandomValues(new Uint32Array(length)), (value) => (value % 36).toString(36)).join('');
