import { html, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';

/** Twice the largest size shown, for dense screens. */
const SIDE = 240;

/** A canvas and not an `<img>`: a strict Content Security Policy refuses data and blob URLs. */
function draw(url: string): HTMLCanvasElement {
  const canvas = document.createElement('canvas');
  const paint = async (): Promise<void> => {
    const bytes = Uint8Array.from(atob(url.slice(url.indexOf(',') + 1)), (character) => character.charCodeAt(0));
    const bitmap = await createImageBitmap(new Blob([bytes]));
    const side = Math.min(bitmap.width, bitmap.height);
    canvas.width = canvas.height = SIDE;
    canvas
      .getContext('2d')!
      .drawImage(bitmap, (bitmap.width - side) / 2, (bitmap.height - side) / 2, side, side, 0, 0, SIDE, SIDE);
    bitmap.close();
  };
  // An image that cannot be drawn keeps its empty frame and its label.
  paint().catch(() => {});
  return canvas;
}

/** Shows an image that the user attached, given as a data URL. */
export const thumbnail = (url: string, label: string): TemplateResult =>
  html`<span class="thumbnail" role="img" aria-label=${label}>${guard([url], () => draw(url))}</span>`;
