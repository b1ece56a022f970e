import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fewestPieces, piecesOf } from '../../src/panel/composer/image-pieces.ts';

it.each([
  [4032, 3024],
  [1170, 2532],
  [1440, 3200],
  [3840, 2160],
  [8, 8],
])('keeps a photograph or one screen of %i × %i whole', (width, height) => {
  expect(piecesOf({ width, height }, 4)).toMatchObject([{ x: 0, y: 0, width, height: expect.closeTo(height) }]);
});

it('covers any image with overlapping pieces that no provider scales down again', () => {
  const side = fc.integer({ min: 1, max: 16_000 });
  fc.assert(
    fc.property(side, side, fc.integer({ min: 1, max: 4 }), (width, height, room) => {
      fc.pre(fewestPieces({ width, height }) <= room);
      const pieces = piecesOf({ width, height }, room);
      const last = pieces.at(-1);
      expect(pieces.length).toBeLessThanOrEqual(room);
      expect([last.x + last.width, last.y + last.height]).toEqual([expect.closeTo(width), expect.closeTo(height)]);
      pieces.forEach((piece, index) => {
        expect(Math.round(Math.max(piece.width, piece.height) * piece.scale)).toBeLessThanOrEqual(1568);
        const next = pieces[index + 1];
        if (!next) return;
        const shared = next.x ? piece.x + piece.width - next.x : piece.y + piece.height - next.y;
        expect(shared * piece.scale).toBeCloseTo(80);
        expect(piece.scale).toBeGreaterThanOrEqual(Math.min(0.5, 1568 / Math.min(width, height)));
      });
    }),
    { seed: 17, numRuns: 300 },
  );
});
