// Pieces: where a FEN puts them, and how they look.

/** @import { Placement, Side } from './types.js' */
import { svg } from './dom.js';
import { FILES } from './grid.js';
import { isWord, look, say } from './look.js';

export const PIECES = [...'KABNRCPkabnrcp'];
const CHARACTERS = '帥仕相傌俥炮兵將士象馬車砲卒';
const WXF_LETTERS = [...'KAEHRCP'];
const VIETNAMESE_LETTERS = ['Tg', ...'STMXPB'];

/** @type {(piece: string) => Side} */
export const sideOf = (piece) => (piece === piece.toUpperCase() ? 'red' : 'black');

/** @param {string} piece */
export function nameOf(piece) {
  const kind = piece.toLowerCase();
  return say('piece', say(sideOf(piece)), isWord(kind) ? say(kind) : kind);
}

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

/**
 * A piece around the origin.
 * @param {string} piece
 */
export function drawPiece(piece) {
  const index = PIECES.indexOf(piece);
  const letters = look.notation === 'vietnamese' ? VIETNAMESE_LETTERS : WXF_LETTERS;
  return svg(
    'g',
    { class: `piece ${sideOf(piece)}` },
    svg('circle', { class: 'shadow', cx: 2, cy: 6, r: 44 }),
    svg('circle', { class: 'edge', cy: 3, r: 43.5 }),
    svg('circle', { class: 'face', r: 43 }),
    svg('circle', { class: 'ring', r: 36.5 }),
    look.pieces === 'letters'
      ? svg('text', { class: 'letter' }, letters[index % letters.length])
      : svg('text', { y: -2, lang: 'zh' }, CHARACTERS[index]),
  );
}
