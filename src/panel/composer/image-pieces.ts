// How an image is scaled, and cut if it is long, so that a model can read it.

/** Providers scale anything larger down themselves. */
const LONGEST_SIDE = 1568;
/** Pieces share this many pixels, so that each line of text is whole in one of them. */
const OVERLAP = 80;
/** A screenshot's text is easy to read at the first scale, and is lost below the second. */
const GOOD_SCALE = 2 / 3;
const LEAST_SCALE = 1 / 2;
/** An image that is no longer than this many times its breadth is one screen or a photograph, and stays whole. */
const LONGEST_WHOLE = 2.25;

/** A part of the original, in its pixels, and the scale at which it is sent. */
export interface Piece {
  x: number;
  y: number;
  width: number;
  height: number;
  scale: number;
}

export interface Size {
  width: number;
  height: number;
}

function countAt(scale: number, { width, height }: Size): number {
  const length = Math.max(width, height) * Math.min(scale, LONGEST_SIDE / Math.min(width, height));
  return Math.max(1, Math.ceil((length - OVERLAP) / (LONGEST_SIDE - OVERLAP)));
}

/** The fewest pieces in which an image of this size can be read. */
export const fewestPieces = (size: Size): number =>
  Math.max(size.width / size.height, size.height / size.width) > LONGEST_WHOLE ? countAt(LEAST_SCALE, size) : 1;

/** The pieces in reading order, at most `room` of them. */
export function piecesOf(size: Size, room: number): Piece[] {
  const { width, height } = size;
  const count = fewestPieces(size) > 1 ? Math.min(room, countAt(GOOD_SCALE, size)) : 1;
  const [breadth, length] = [Math.min(width, height), Math.max(width, height)];
  const scale = Math.min(1, LONGEST_SIDE / breadth, (count * (LONGEST_SIDE - OVERLAP) + OVERLAP) / length);
  const overlap = count > 1 ? OVERLAP / scale : 0;
  const step = (length - overlap) / count;
  return Array.from({ length: count }, (_, index) =>
    height > width
      ? { x: 0, y: index * step, width, height: step + overlap, scale }
      : { x: index * step, y: 0, width: step + overlap, height, scale },
  );
}
