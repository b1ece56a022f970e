// Shows attached images over the whole page.
import { html, nothing, render } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { icon, iconButton } from '../../ui/icons.js';
import { adoptStyles } from '../../ui/adopt-styles.js';
import { addStrings } from '../strings/language.js';
import { IMAGE_STRINGS } from '../strings/strings.images.js';
import type { Translate } from '../strings/strings.js';
import { imageViewerStyles } from './image-viewer.styles.js';

addStrings(IMAGE_STRINGS);

/** Draws a data URL, at most `side` pixels long. Not an `<img>`: a strict Content Security Policy refuses data and blob URLs. */
export async function paint(canvas: HTMLCanvasElement, url: string, side = Infinity): Promise<void> {
  const bytes = Uint8Array.from(atob(url.slice(url.indexOf(',') + 1)), (character) => character.charCodeAt(0));
  const bitmap = await createImageBitmap(new Blob([bytes]));
  const scale = Math.min(1, side / Math.max(bitmap.width, bitmap.height));
  canvas.width = Math.ceil(bitmap.width * scale);
  canvas.height = Math.ceil(bitmap.height * scale);
  const context = canvas.getContext('2d')!;
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();
}

function picture(url: string): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement('canvas'), { width: 0, height: 0 });
  paint(canvas, url).catch(() => {});
  return canvas;
}

interface Viewing {
  url: string;
  /** The images of the same message. */
  group: readonly string[];
  t: Translate;
}

/** Opens the viewer from the thumbnail `opener`, which gets the focus back. It closes if that leaves the screen. */
export function showImage(opener: HTMLElement, { url, group, t }: Viewing): void {
  const frame = opener.closest('.frame');
  if (!frame || frame.querySelector('.viewer')) return;
  adoptStyles(frame.getRootNode() as ShadowRoot, imageViewerStyles.styleSheet!);
  const dialog = Object.assign(document.createElement('dialog'), { className: 'viewer', ariaLabel: t('image') });
  dialog.part.add('viewer');
  let index = group.indexOf(url);
  let isActualSize = false;

  function step(by: number): void {
    index = (index + by + group.length) % group.length;
    draw();
  }

  function toggleSize(): void {
    isActualSize = !isActualSize;
    draw();
  }

  function onStageClick({ target }: Event): void {
    if (target instanceof HTMLCanvasElement) toggleSize();
    else dialog.close();
  }

  function draw(): void {
    const label = t('imageOf', { number: index + 1, count: group.length });
    const pager = html`${iconButton('chevron', t('previousImage'), () => step(-1))}
      <span role="status">${label}</span>
      ${iconButton('chevron', t('nextImage'), () => step(1))}`;
    render(
      html`<div class="bar">
          <span class="pager">${group.length > 1 ? pager : nothing}</span>
          <button class="quiet" part="button" aria-pressed=${isActualSize} @click=${toggleSize}>
            ${icon('eye')}${t('actualSize')}
          </button>
          ${iconButton('close', t('close'), () => dialog.close())}
        </div>
        <div
          class="stage ${isActualSize ? '' : 'fitted'}"
          role="img"
          aria-label=${label}
          tabindex="0"
          autofocus
          @click=${onStageClick}
        >
          ${guard([index], () => picture(group[index]!))}
        </div>`,
      dialog,
    );
  }

  dialog.addEventListener('keydown', (event) => {
    // Escape closes the viewer alone, and not the window or the host's dialog behind it.
    event.stopPropagation();
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && !isActualSize) step(dialog.matches(':dir(rtl)') ? -by : by);
  });
  // The thread on show may be replaced by another user's.
  const observer = new MutationObserver(() => opener.isConnected || dialog.close());
  observer.observe(frame, { subtree: true, childList: true });
  dialog.addEventListener('close', () => {
    observer.disconnect();
    dialog.remove();
    (opener.isConnected ? opener : frame.querySelector<HTMLElement>('.composer textarea'))?.focus({
      preventScroll: true,
    });
  });
  draw();
  frame.prepend(dialog);
  dialog.showModal();
}
