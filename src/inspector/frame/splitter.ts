import { html } from 'lit';

const LEAST = 15;
const MOST = 85;
const STEPS: Record<string, number> = { ArrowLeft: -5, ArrowUp: -5, ArrowRight: 5, ArrowDown: 5 };

const isUpright = (bar: HTMLElement): boolean => bar.offsetHeight > bar.offsetWidth;

/** How far along the pane a point lies, in percent. */
function shareAt(bar: HTMLElement, { x, y }: { x: number; y: number }): number {
  const pane = bar.parentElement!.getBoundingClientRect();
  return 100 * (isUpright(bar) ? (x - pane.x) / pane.width : (y - pane.y) / pane.height);
}

/** The style sheet places the bar until the user does, so its value is read from where it stands. */
function describe(bar: HTMLElement): number {
  const share = Math.round(shareAt(bar, bar.getBoundingClientRect()));
  bar.setAttribute('aria-valuenow', String(share));
  bar.setAttribute('aria-orientation', isUpright(bar) ? 'vertical' : 'horizontal');
  return share;
}

function moveTo(bar: HTMLElement, share: number): void {
  bar.parentElement!.style.setProperty('--share', `${Math.max(LEAST, Math.min(MOST, share))}%`);
  describe(bar);
}

function onPointer(event: PointerEvent): void {
  const bar = event.currentTarget as HTMLElement;
  event.preventDefault();
  if (event.type === 'pointerdown') bar.setPointerCapture(event.pointerId);
  else if (bar.hasPointerCapture(event.pointerId)) moveTo(bar, shareAt(bar, event));
}

function onKey(event: KeyboardEvent): void {
  const bar = event.currentTarget as HTMLElement;
  if (!(event.key in STEPS)) return;
  event.preventDefault();
  moveTo(bar, describe(bar) + STEPS[event.key]!);
}

/** The bar between a list and its details. It sets `--share` on their parent. */
export const splitter = (label: string): unknown =>
  html`<div
    role="separator"
    tabindex="0"
    aria-label=${label}
    aria-valuenow="50"
    @focus=${({ currentTarget }: Event) => describe(currentTarget as HTMLElement)}
    @pointerdown=${onPointer}
    @pointermove=${onPointer}
    @keydown=${onKey}
  ></div>`;
