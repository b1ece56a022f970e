import { Refusal } from './refusal.js';

const START = /^data:image\/(png|jpeg|webp|gif);base64,/;

/** Refuses any image that the panel itself would not send. A provider would fetch an address, even `file:` or an internal one. */
export function requireInlineImage(url: unknown): void {
  const start = typeof url === 'string' && START.exec(url);
  if (start && !/[^A-Za-z0-9+/=]/.test(url.slice(start[0].length))) return;
  throw new Refusal(400, 'forbidden_image', 'An image must be a base64 data URL of a PNG, JPEG, WebP or GIF file.');
}
