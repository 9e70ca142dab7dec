// Shows a game and steps through it. It needs no server, so a saved review uses it too.

/** @import { Balance, Game, GameNode, Step } from './types.js' */
import { Board } from './board.js';
import { isInField, part, pressed } from './dom.js';
import { Graph } from './graph.js';
import { look, say } from './look.js';
import { listMoves, revealCurrentMove } from './moves.js';
import { endingAt, showHeading, showNotes, showStatus, showSummary, withCheck } from './notes.js';
import { endOf, follow, pathTo } from './tree.js';

/** @type {Record<string, string>} The button that each key presses. */
const KEYS = { Home: 'first', ArrowLeft: 'back', ArrowRight: 'forward', End: 'last', f: 'flip' };

export class Viewer {
  board = new Board();
  showsReview = true;
  /** Whether something else has the board for now. */
  isAway = false;
  /** Called after each {@link render}, to add to what it drew. */
  onRender = () => {};
  #graph = new Graph((ply) => this.go(pathTo(endOf(this.game.root))[ply] ?? this.node));
  /** @type {GameNode[]} The line in the list, which stays while the user steps along it. */
  #line = [];
  #steps = {
    first: pressed('first', () => this.go(this.game.root)),
    back: pressed('back', () => this.go(this.node.parent ?? this.node)),
    forward: pressed('forward', () => this.go(this.#line[this.node.ply + 1] ?? this.node)),
    last: pressed('last', () => this.go(this.#line[this.#line.length - 1])),
  };

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.node = game.root;
    pressed('flip', () => {
      this.board.flipped = !this.board.flipped;
      this.render();
    });
    document.addEventListener('keydown', (event) => {
      const isTaken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || isInField(event);
      if (isTaken || !Object.hasOwn(KEYS, event.key)) return;
      event.preventDefault();
      part(KEYS[event.key]).click();
    });
  }

  /**
   * Shows another game, or the same one after moves were taken out of it.
   * @param {Game} game
   */
  open(game, node = game.root) {
    this.game = game;
    this.#line = [];
    this.go(node);
  }

  /** @param {GameNode} node */
  go(node) {
    this.node = node;
    this.render();
    part('spoken').textContent = node.text[look.notation] ?? '';
  }

  /** @param {Balance | undefined} balance */
  showBalance(balance) {
    const bar = part('bar');
    bar.classList.toggle('empty', !balance);
    bar.classList.toggle('flipped', this.board.flipped);
    bar.title = balance?.label ?? '';
    if (balance) part('bar-red').style.flexBasis = `${100 * balance.chances}%`;
  }

  render() {
    const { game, node } = this;
    this.#line = pathTo(endOf(this.#line[node.ply] === node ? this.#line[this.#line.length - 1] : node));
    const main = pathTo(endOf(game.root));
    const review = this.showsReview ? game.review : undefined;
    /** @param {GameNode} some */
    const pointOf = (some) => (main[some.ply] === some ? review?.points[some.ply] : undefined);
    const point = pointOf(node);

    if (!this.isAway) this.board.show(node);
    if (point?.mark && node.move) {
      this.board.brand(node.move, point.mark);
      this.board.point(point.better.slice(0, 1).flatMap(({ move }) => move ?? []));
    }
    this.showBalance(point);
    this.#steps.first.disabled = this.#steps.back.disabled = this.isAway || !node.parent;
    this.#steps.forward.disabled = this.#steps.last.disabled = this.isAway || !node.children.length;

    showHeading(game);
    const ending = endingAt(game, node);
    showStatus(ending ?? withCheck(say(`${node.turn}ToMove`), node), node.turn, ending ? 'over' : '');
    showNotes(node, point, (steps) => this.#tryInstead(steps));
    listMoves({ line: this.#line, main, current: node, pointOf, go: (target) => this.go(target) });
    part('findings').hidden = !review;
    if (review) {
      this.#graph.show(review.points, pathTo(node).filter((some) => main[some.ply] === some).length - 1);
      showSummary(review);
    }
    this.onRender();
    revealCurrentMove();
  }

  /**
   * Plays a line in place of the current move, as a variation.
   * @param {Step[]} steps
   */
  #tryInstead(steps) {
    this.go(steps.reduce(follow, this.node.parent ?? this.node));
  }
}
