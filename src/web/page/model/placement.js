// Where a FEN puts the pieces.

/** @import { Placement, Side } from '../types.js' */

export const FILES = [...'abcdefghi'];

/** @type {(piece: string) => Side} */
export const sideOf = (piece) => (piece === piece.toUpperCase() ? 'red' : 'black');

/** @type {(fen: string) => Placement} */
export function readPlacement(fen) {
  const rows = fen.split(' ')[0].replace(/\d/g, (gap) => ' '.repeat(Number(gap))).split('/');
  const points = rows.flatMap((row, index) => [...row].map((piece, file) => /** @type {const} */ ([FILES[file] + (9 - index), piece])));
  return new Map(points.filter(([, piece]) => piece !== ' '));
}

/**
 * The first field of a FEN.
 * @param {Placement} placement
 */
export function writePlacement(placement) {
  const rows = [...'9876543210'].map((rank) => FILES.map((file) => placement.get(file + rank) ?? ' ').join(''));
  return rows.join('/').replace(/ +/g, (gap) => String(gap.length));
}
