/** Scrolling down to within this many pixels of the end follows the stream again. */
const NEAR_END = 24;

/**
 * Keeps a scroller at its end until the user scrolls away, and from then on keeps the row being read in place. It does
 * its own anchoring because engines differ, and none anchors at the very top, where earlier rows arrive.
 *
 * A layout that is forced while the rows are briefly shorter, or the scroller taller, would pull the position up, and
 * that cannot be told from the user's scrolling. So between frames a strut as tall as the scroller holds the position.
 */
export class FollowScroll {
  following = true;
  #scroller?: HTMLElement;
  #observer?: ResizeObserver;
  #top = 0;
  #anchor?: { row: HTMLElement; offset: number };
  readonly #onChange: () => void;

  /** `onChange` hears when `following` changes. */
  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** For Lit's `ref`. The scroller's first child holds the rows, and its last is the strut. */
  readonly attach = (scroller?: Element): void => {
    this.#observer?.disconnect();
    this.#scroller = scroller as HTMLElement | undefined;
    if (!scroller) return;
    this.#observer = new ResizeObserver(() => this.#settle());
    this.#observer.observe(scroller);
    this.#observer.observe(scroller.firstElementChild!);
  };

  readonly onScroll = (): void => {
    if (!this.#scroller) return;
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    const moved = scrollTop - this.#top;
    if (Math.abs(moved) < 0.5 || !clientHeight) return;
    this.#standAt(scrollTop);
    const left = scrollHeight - clientHeight - scrollTop;
    // Content that shrinks also moves the position up, but leaves it at the end.
    this.#follow(moved < 0 ? left <= 1 : this.following || left <= NEAR_END);
    if (!this.following) this.#hold(this.#rowAt(scrollTop + clientHeight / 2));
  };

  /** A row that the user opens or closes stays under the pointer. */
  readonly onClick = ({ target }: Event): void => {
    const opener = (target as Element).closest('summary');
    if (!opener) return;
    this.#follow(false);
    this.#hold(opener.closest<HTMLElement>('.row') ?? undefined);
  };

  toEnd(): void {
    if (this.following) return;
    this.#top = this.#scroller?.scrollTop ?? 0;
    this.#follow(true);
    this.#settle();
  }

  /** Holds the first row, for when others are about to arrive above it. */
  holdFirst(): void {
    this.#follow(false);
    this.#hold(this.#scroller?.querySelector<HTMLElement>('.row') ?? undefined);
  }

  #follow(following: boolean): void {
    if (following === this.following) return;
    this.following = following;
    this.#onChange();
  }

  #standAt(top: number): void {
    this.#top = top;
    (this.#scroller!.lastElementChild as HTMLElement).style.translate = `0 ${top}px`;
  }

  #hold(row?: HTMLElement): void {
    this.#anchor = row && { row, offset: row.offsetTop };
  }

  #rowAt(position: number): HTMLElement | undefined {
    return [...this.#scroller!.querySelectorAll<HTMLElement>('.row')].findLast((row) => row.offsetTop <= position);
  }

  #settle(): void {
    const scroller = this.#scroller;
    if (!scroller?.clientHeight) return;
    const anchor = this.#anchor;
    const shift = anchor?.row.isConnected ? anchor.row.offsetTop - anchor.offset : 0;
    // The user may have scrolled in this very frame, before the event has come.
    if (this.following) this.onScroll();
    else if (shift) scroller.scrollTop += shift;
    this.#standAt(0);
    if (this.following) scroller.scrollTop = scroller.scrollHeight;
    else this.#hold(this.#anchor?.row);
    this.#standAt(scroller.scrollTop);
    if (scroller.scrollHeight - scroller.clientHeight - this.#top <= 1) this.#follow(true);
  }
}
