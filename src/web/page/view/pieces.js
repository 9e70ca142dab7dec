// What the pieces are called, and how they look.

import { sideOf } from '../model/placement.js';
import { svg } from './dom.js';
import { isWord, look, say } from './look.js';
import { PICTURES } from './pictures.js';

export const PIECES = [...'KABNRCPkabnrcp'];
const CHARACTERS = '帥仕相傌俥炮兵將士象馬車砲卒';
const WXF_LETTERS = [...'KAEHRCP'];
const VIETNAMESE_LETTERS = ['Tg', ...'STMXPB'];

/** @param {string} piece */
export function nameOf(piece) {
  const kind = piece.toLowerCase();
  return say('piece', say(sideOf(piece)), isWord(kind) ? say(kind) : kind);
}

/** @param {string} piece */
function drawEmblem(piece) {
  const index = PIECES.indexOf(piece);
  const letters = look.notation === 'vietnamese' ? VIETNAMESE_LETTERS : WXF_LETTERS;
  if (look.pieces === 'pictures') return svg('path', { class: 'picture', d: PICTURES[piece.toLowerCase()] });
  if (look.pieces === 'letters') return svg('text', { class: 'letter' }, letters[index % letters.length]);
  return svg('text', { y: -2, lang: 'zh' }, CHARACTERS[index]);
}

/**
 * A piece around the origin.
 * @param {string} piece
 */
export const drawPiece = (piece) => svg(
  'g',
  { class: `piece ${sideOf(piece)}` },
  svg('circle', { class: 'shadow', cx: 2, cy: 6, r: 44 }),
  svg('circle', { class: 'edge', cy: 3, r: 43.5 }),
  svg('circle', { class: 'face', r: 43 }),
  svg('circle', { class: 'ring', r: look.pieces === 'pictures' ? 39 : 36.5 }),
  drawEmblem(piece),
);
