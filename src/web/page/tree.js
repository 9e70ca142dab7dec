// A game as a tree of positions. Nothing here recurses, because a line may be very long.

/** @import { Game, GameNode, GameView, Outline, Step } from './types.js' */

/** @type {(step: Step, parent: GameNode | null) => GameNode} */
function sprout(step, parent) {
  const node = { ...step, parent, children: [], ply: parent ? parent.ply + 1 : 0 };
  parent?.children.push(node);
  return node;
}

/** @type {(view: GameView) => Game} */
export function plant({ tags, result, nodes }) {
  /** @type {GameNode[]} */
  const grown = [];
  for (const node of nodes) grown.push(sprout(node, node.parent === null ? null : grown[node.parent]));
  return { tags, result, root: grown[0] };
}

/**
 * The node after a move, which is added unless the game has it.
 * @type {(parent: GameNode, step: Step) => GameNode}
 */
export const follow = (parent, step) => parent.children.find((child) => child.move === step.move) ?? sprout(step, parent);

/** @param {GameNode} node */
export function pathTo(node) {
  const path = [node];
  for (let above = node.parent; above; above = above.parent) path.push(above);
  return path.reverse();
}

/**
 * The last node of the line that goes on from a node.
 * @param {GameNode} node
 */
export function endOf(node) {
  while (node.children.length) [node] = node.children;
  return node;
}

/** @param {GameNode} root */
export function depthFirst(root) {
  const [order, waiting] = [/** @type {GameNode[]} */ ([]), [root]];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    order.push(node);
    waiting.push(...[...node.children].reverse());
  }
  return order;
}

/** @type {(game: Game) => Outline} */
export function outline({ tags, result, root }) {
  const order = depthFirst(root);
  const places = new Map(order.map((node, place) => [node, place]));
  const nodes = order.map(({ parent, move, lead_in, comment, glyphs }) => (
    { parent: parent ? places.get(parent) : undefined, move, lead_in, comment, glyphs }
  ));
  return { fen: root.fen, tags, result, nodes };
}

/**
 * A node as the server wants it: with its history, which decides repetitions.
 * @param {GameNode} node
 */
export function played(node) {
  const [root, ...rest] = pathTo(node);
  return { fen: root.fen, moves: rest.map(({ move }) => move) };
}

/** @type {(game: Game, name: string) => string} */
export function tagOf(game, name) {
  const value = game.tags.find((tag) => tag[0].toLowerCase() === name.toLowerCase())?.[1] ?? '';
  return /^[?.]*$/.test(value) ? '' : value;
}
