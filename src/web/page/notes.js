// The words around the board: who plays, how the game stands, and what is said of a move.

/** @import { Game, GameNode, Point, Review, Side, Step } from './types.js' */
import { button, find, html, part } from './dom.js';
import { look, percent, say } from './look.js';
import { endOf, tagOf } from './tree.js';

/** @type {Side[]} */
const SIDES = ['red', 'black'];
export const WINS = { red: '1-0', black: '0-1' };

/** @param {Game} game */
export function showHeading(game) {
  const hasPlayers = SIDES.some((side) => tagOf(game, side));
  const players = SIDES.map((side) => tagOf(game, side) || say(side)).join(' – ');
  const details = ['Title', 'Event', 'Date'].map((name) => tagOf(game, name)).filter(Boolean);
  part('players').textContent = hasPlayers ? players : (details.shift() ?? '');
  part('event').textContent = details.join(' · ');
}

/**
 * How the game ended, if it did so at this node.
 * @type {(game: Game, node: GameNode) => string | undefined}
 */
export function endingAt(game, node) {
  const result = node.ending?.result ?? (node === endOf(game.root) ? game.result : '*');
  if (result === '*') return undefined;
  const [winner, loser] = result === WINS.red ? SIDES : [...SIDES].reverse();
  const win = tagOf(game, 'Termination') === 'resignation' ? 'resigned' : 'won';
  return say(node.ending?.reason ?? (result === WINS[winner] ? win : 'drawn'), say(winner), say(loser));
}

/** @type {(text: string, node: GameNode) => string} */
export const withCheck = (text, node) => (node.check ? say('inCheck', text) : text);

/** @type {(text: string, side: Side, mood?: '' | 'over' | 'thinking') => void} */
export function showStatus(text, side, mood = '') {
  const status = part('status');
  [status.textContent, status.className, status.dataset.side] = [text, mood, side];
}

/**
 * @param {GameNode} node
 * @param {Point | undefined} point
 * @param {(steps: Step[]) => void} onTry Given the better line, up to the move that was clicked.
 */
export function showNotes(node, point, onTry) {
  const notes = [];
  if (point?.mark) {
    const { mark, loss, better } = point;
    const chips = better.map((step, index) => button({}, () => onTry(better.slice(0, index + 1)), step.text[look.notation]));
    notes.push(html('p', {}, html('b', { class: mark }, say(mark)), ' · ', say('loses', percent(loss))));
    notes.push(html('div', { class: 'chips' }, say('better'), ...chips));
  } else if (point?.is_best) {
    notes.push(html('b', { class: 'best' }, say('best')));
  }
  const comments = [node.lead_in, node.comment].flatMap((text) => (text ? html('p', { class: 'comment' }, text) : []));
  part('notes').replaceChildren(...notes, ...comments);
}

/** @param {Review} review */
export function showSummary({ summary }) {
  const heads = /** @type {const} */ (['bestMoves', 'inaccuracies', 'mistakes', 'blunders', 'meanLoss']);
  const rows = SIDES.map((side) => {
    const { moves, best_moves, inaccuracies, mistakes, blunders, mean_loss } = summary[side];
    const counts = Object.entries({ inaccuracy: inaccuracies, mistake: mistakes, blunder: blunders });
    return html(
      'tr',
      {},
      html('th', { class: side }, say(side)),
      html('td', {}, `${best_moves}/${moves}`),
      ...counts.map(([mark, count]) => html('td', { class: count ? mark : '' }, String(count))),
      html('td', {}, percent(mean_loss)),
    );
  });
  const head = html('tr', {}, html('td'), ...heads.map((word) => html('th', {}, say(word))));
  find('summary', HTMLTableElement).replaceChildren(html('thead', {}, head), html('tbody', {}, ...rows));
}
