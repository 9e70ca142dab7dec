// Chuhe's "no", in the language of the page.

/** @import { Cause } from '../types.js' */
import { sideOf } from '../model/placement.js';
import { fileLabel } from '../view/grid.js';
import { isWord, say } from '../view/look.js';
import { nameOf } from '../view/pieces.js';

/**
 * A piece is named as a player would, by the label of its file.
 * @param {string} piece
 * @param {string} square
 */
export const pieceOnFile = (piece, square) => say('pieceOnFile', nameOf(piece), fileLabel(square[0], sideOf(piece)));

/** @param {Cause} cause */
export function explain({ error, code, values = [], square, piece, game, line, move }) {
  if (!isWord(code)) return error;
  const culprit = square && piece ? [pieceOnFile(piece, square)] : [];
  const places = [game && say('inGame', game), line && say('onLine', line), move && say('atMove', say(move.side), move.number, move.text)];
  const [place, text] = [places.filter(Boolean).join(say('comma')), say(code, ...culprit, ...values)];
  return place ? say('placed', place, text) : text;
}

export class Refusal extends Error {
  /** @param {Cause} cause */
  constructor(cause) {
    super(explain(cause));
    this.details = cause;
  }
}
