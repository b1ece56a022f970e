// Where the modules lie on the canvas, in CSS pixels.
import { MODULE_TYPES, type Module } from './modules.js';

export interface Point {
  x: number;
  y: number;
}

/** Each module's top left corner, by its id. */
export type Places = Record<string, Point>;

export const MODULE_WIDTH = 180;
/** That of the tallest module. */
export const MODULE_HEIGHT = 216;
export const MARGIN = 24;

const COLUMN = MODULE_WIDTH + 2 * MARGIN;
const ROW = MODULE_HEIGHT + MARGIN;
const FARTHEST = 4000;

const within = (value: number): number => Math.round(Math.min(Math.max(value, MARGIN / 2), FARTHEST));
export const onCanvas = ({ x, y }: Point): Point => ({ x: within(x), y: within(y) });

/** Types have their columns in the order of the signal, as far as `width` has room. */
function freePlace({ type }: Module, taken: Point[], width: number): Point {
  const last = MODULE_TYPES.length - 1;
  const room = Math.min(Math.max(Math.floor((width - 1.5 * MARGIN - MODULE_WIDTH) / COLUMN), 0), last);
  const column = Math.round((MODULE_TYPES.indexOf(type) / last) * room);
  const x = (room > 0 ? MARGIN : Math.max((width - MODULE_WIDTH) / 2, MARGIN)) + column * COLUMN;
  // Each column starts a little lower than the one before, so that a cable can be told from its neighbours.
  let y = MARGIN + column * MARGIN;
  while (taken.some((other) => Math.abs(other.x - x) < MODULE_WIDTH && Math.abs(other.y - y) < MODULE_HEIGHT)) y += ROW;
  return onCanvas({ x, y });
}

/** A place for each module: the one that it has, or else a free one. */
export function arrange(modules: Module[], known: Places, width: number): Places {
  const places: Places = Object.fromEntries(modules.flatMap(({ id }) => (known[id] ? [[id, known[id]]] : [])));
  for (const module of modules) places[module.id] ??= freePlace(module, Object.values(places), width);
  return places;
}
