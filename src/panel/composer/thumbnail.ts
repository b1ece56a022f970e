import { html, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { chunk } from '../../session/chunk.js';
import type { Translate } from '../strings/strings.js';

export { thumbnailStyles as styles } from './thumbnail.styles.js';

const loadImageViewer = chunk(() => import('./image-viewer.js'));

/** Twice the largest size shown, for dense screens. */
const SIDE = 400;

function preview(url: string): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement('canvas'), { width: 1, height: 1 });
  // An image that cannot be drawn keeps its empty frame and its label.
  loadImageViewer()
    .then(({ paint }) => paint(canvas, url, SIDE))
    .catch(() => {});
  return canvas;
}

/** Shows the whole of an attached image, given as a data URL. A click opens it in the viewer, with the others of `group`. */
export function thumbnail(url: string, t: Translate, group: readonly string[] = [url]): TemplateResult {
  const open = ({ currentTarget }: Event): unknown =>
    loadImageViewer().then(({ showImage }) => showImage(currentTarget as HTMLElement, { url, group, t }), reportError);
  return html`<button class="thumbnail" part="thumbnail" aria-haspopup="dialog" @click=${open}>
    <span role="img" aria-label=${t('image')}>${guard([url], () => preview(url))}</span>
  </button>`;
}
