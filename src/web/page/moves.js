// The list of moves: one line of the game, with a chip for each move that branches off it.

/** @import { GameNode, Point } from './types.js' */
import { SYMBOLS } from './board.js';
import { button, html, part } from './dom.js';
import { look, say } from './look.js';

/** PGN's first glyphs, by number. */
const GLYPHS = ['', '!', '?', '!!', '??', '!?', '?!'];

/**
 * @typedef {object} Listing
 * @property {GameNode[]} line From the start.
 * @property {GameNode[]} main
 * @property {GameNode} current
 * @property {(node: GameNode) => Point | undefined} pointOf
 * @property {(node: GameNode) => void} go
 */

/** @type {(node: GameNode, listing: Listing) => HTMLElement} */
function moveButton(node, { main, current, pointOf, go }) {
  const point = pointOf(node);
  const symbol = point?.mark ? SYMBOLS[point.mark] : (GLYPHS[node.glyphs?.[0] ?? 0] ?? '');
  const text = html('span', { class: point?.mark ?? '' }, node.text[look.notation] + symbol);
  // The arrow keys step through the moves, so Tab need not.
  const element = button({ class: 'move', tabindex: -1 }, () => go(node), text);
  if (point) element.append(html('small', {}, point.label));
  if (node === current) element.setAttribute('aria-current', 'step');
  element.classList.toggle('by-black', node.turn === 'red');
  element.classList.toggle('aside', main[node.ply] !== node);
  element.classList.toggle('commented', Boolean(node.comment ?? node.lead_in));
  return element;
}

/** @param {Listing} listing */
export function listMoves(listing) {
  const { line, go } = listing;
  const rows = document.createDocumentFragment();
  let needsNumber = true;
  for (const [ply, node] of line.slice(1).entries()) {
    const before = line[ply];
    if (needsNumber || before.turn === 'red') rows.append(html('span', { class: 'number' }, String(before.number)));
    rows.append(moveButton(node, listing));
    const others = before.children.filter((other) => other !== node);
    const chips = others.map((other) => button({}, () => go(other), `↳ ${other.text[look.notation]}`));
    if (chips.length) rows.append(html('div', { class: 'chips' }, ...chips));
    needsNumber = chips.length > 0;
  }
  if (line.length === 1) rows.append(html('p', { class: 'none' }, say('noMoves')));
  part('moves').replaceChildren(rows);
}

/** Scrolls the list alone: `scrollIntoView` would take a phone's page away from the board. */
export function revealCurrentMove() {
  const list = part('moves');
  const current = list.querySelector('[aria-current]');
  if (current instanceof HTMLElement) {
    const top = current.offsetTop - current.offsetHeight;
    const bottom = current.offsetTop + 2 * current.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, bottom), top);
  } else {
    list.scrollTop = 0;
  }
}
