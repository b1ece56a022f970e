// What the pointer and the keyboard do to the canvas.
import { createCell } from '../../shared/stores/cell.js';
import type { Point } from '../patch/places.js';
import type { ActionName, InputOf } from '../patch/reducers.js';
import type { SynthStore } from '../store.js';

export type End = 'from' | 'to';

/** A cable with one end plugged in. `tip` is the other, while it is dragged. */
export interface LooseCable {
  module: string;
  end: End;
  tip?: Point;
}

const KEY_STEP = 12;
const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
/** A press that moves less than this is a click. */
const SLACK = 4;

/** The reason for a failure is in the store's state, which the page shows. */
export function succeeds(action: () => unknown): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}

/** Follows a press on the event's element. `drop` comes only after a move, and without an event if it was cancelled. */
function drag(press: PointerEvent, move: (event: PointerEvent) => void, drop?: (event?: PointerEvent) => void): void {
  if (press.button !== 0) return;
  const element = press.currentTarget as HTMLElement;
  const pressed = new AbortController();
  const { signal } = pressed;
  let moved = false;

  function follow(event: PointerEvent): void {
    moved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > SLACK;
    if (moved) move(event);
  }
  function end(event: PointerEvent): void {
    if (moved) drop?.(event.type === 'pointerup' ? event : undefined);
    // The click that may follow a drag comes in this same task.
    setTimeout(() => pressed.abort());
  }
  element.setPointerCapture(press.pointerId);
  element.addEventListener('pointermove', follow, { signal });
  element.addEventListener('pointerup', end, { signal });
  element.addEventListener('pointercancel', end, { signal });
  element.addEventListener('click', (event) => moved && event.stopImmediatePropagation(), { signal, capture: true });
}

export type Hands = ReturnType<typeof createHands>;

/** `board` is the element that scrolls. */
export function createHands(store: SynthStore, board: HTMLElement) {
  const loose = createCell<LooseCable | undefined>(undefined);
  const apply = <Name extends ActionName>(name: Name, input: InputOf<Name>): boolean =>
    succeeds(() => store.apply(name, input));
  const placeOf = (id: string): Point => store.state.get().places[id]!;

  function pointOf({ clientX, clientY }: PointerEvent): Point {
    const { left, top } = board.getBoundingClientRect();
    return { x: clientX - left + board.scrollLeft, y: clientY - top + board.scrollTop };
  }

  function plug({ module, end }: LooseCable, other: string): void {
    apply('connect', end === 'from' ? { from: module, to: other } : { from: other, to: module });
  }

  /** The control that had the focus is gone with what it removed. */
  const keepFocus = (removed: boolean): void => void (removed && board.focus({ preventScroll: true }));
  const remove = (module: string): void => keepFocus(apply('removeModule', { module }));

  board.addEventListener('keydown', ({ key }) => key === 'Escape' && loose.set(undefined));
  board.addEventListener('click', ({ target }) => (target as Element).closest('.module') || loose.set(undefined));
  store.state.watch(({ places }) => places[loose.get()?.module ?? ''] || loose.set(undefined));

  return {
    loose,
    apply,
    remove,
    unplug: (cable: InputOf<'disconnect'>): void => keepFocus(apply('disconnect', cable)),

    dragModule(press: PointerEvent, id: string): void {
      const [start, grip] = [placeOf(id), pointOf(press)];
      drag(press, (event) => {
        const { x, y } = pointOf(event);
        succeeds(() => store.move(id, { x: start.x + x - grip.x, y: start.y + y - grip.y }));
      });
    },

    keyOnModule(event: KeyboardEvent, id: string): void {
      if (event.key === 'Delete' || event.key === 'Backspace') return remove(id);
      const arrow = ARROWS[event.key];
      if (!arrow || event.altKey || event.metaKey) return;
      event.preventDefault();
      const [{ x, y }, step] = [placeOf(id), event.shiftKey ? 5 * KEY_STEP : KEY_STEP];
      succeeds(() => store.move(id, { x: x + arrow.x * step, y: y + arrow.y * step }));
      (event.target as Element).scrollIntoView({ block: 'nearest', inline: 'nearest' });
    },

    dragCable(press: PointerEvent, jack: LooseCable): void {
      drag(
        press,
        (event) => loose.set({ ...jack, tip: pointOf(event) }),
        (event) => {
          const under = event && document.elementFromPoint(event.clientX, event.clientY);
          const other = under?.closest<HTMLElement>('.module')?.dataset.id;
          loose.set(undefined);
          if (other && other !== jack.module) plug(jack, other);
        },
      );
    },

    /** The first jack takes a cable, and the second its other end. */
    pressJack(jack: LooseCable): void {
      const first = loose.get();
      const completes = first && first.end !== jack.end;
      loose.set(completes || first?.module === jack.module ? undefined : jack);
      if (completes) plug(first, jack.module);
    },
  };
}
