// Draws the store's state into the markup of index.html.
import { html, render } from 'lit';
import { t } from '../../shared/language/translate.js';
import { labelOf, MODULE_TYPES, type ModuleType } from '../patch/modules.js';
import { UNREADABLE, type SynthStore } from '../store.js';
import { boardView, cableListView } from './board-view.js';
import { createHands, succeeds } from './hands.js';

export const byId = (id: string): HTMLElement => document.getElementById(id)!;

export function showCanvas(store: SynthStore): void {
  const board = byId('board');
  const hands = createHands(store, board);

  function add(type: ModuleType): void {
    if (!hands.apply('addModule', { type })) return;
    [...board.querySelectorAll<HTMLElement>('.handle')].at(-1)!.focus();
  }

  let shown = new Set(store.state.get().patch.modules.map(({ id }) => id));

  /** The agent's modules may land beyond the canvas's edge, where nothing would seem to have happened. */
  function revealNew(): void {
    const modules = [...board.querySelectorAll<HTMLElement>('.module')];
    modules.findLast(({ dataset }) => !shown.has(dataset.id!))?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    shown = new Set(modules.map(({ dataset }) => dataset.id!));
  }

  function draw(): void {
    const state = store.state.get();
    const { patch, error, unreadable } = state;
    const loose = hands.loose.get();
    const adder = (type: ModuleType) =>
      html`<button
        class="adding type-${type}"
        aria-label=${t(`Add ${type}`)}
        ?disabled=${type === 'output' && patch.modules.some((module) => module.type === type)}
        @click=${() => add(type)}
      >
        ${labelOf(type)}
      </button>`;

    render(MODULE_TYPES.map(adder), byId('adders'));
    render(boardView(state, hands), board);
    revealNew();
    render(cableListView(patch.cables, hands), byId('cable-list'));
    render(unreadable && !error ? t(UNREADABLE) : (error ?? ''), byId('problem'));
    render(loose ? t(`Cable ${loose.end} ${labelOf(loose.module)}: choose its other end.`) : '', byId('loose'));
    byId('start-over').hidden = !unreadable;
  }

  byId('start-over').onclick = () => succeeds(store.startOver) && board.focus();
  hands.loose.watch(draw);
  store.state.watch(draw);
}
