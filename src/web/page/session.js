// One tab's game and settings, and the changes to them that every pane may ask for.

/** @import { Grip } from './hand.js' */
/** @import { Game, GameNode, Side } from './types.js' */
import * as api from './api.js';
import { ends } from './board.js';
import { part } from './dom.js';
import { Hand } from './hand.js';
import { say } from './look.js';
import { sideOf } from './pieces.js';
import { complain, tell } from './toast.js';
import { depthFirst, endOf, follow, pathTo } from './tree.js';
import { Viewer } from './viewer.js';

/** @typedef {'play' | 'analyse' | 'review' | 'edit'} Mode */

export const firstSettings = () => ({ side: /** @type {Side} */ ('red'), level: 4, lines: 3 });

export class Session {
  /** @type {Mode} */
  mode = 'play';
  settings = firstSettings();

  /** @param {Game} game */
  constructor(game) {
    this.viewer = new Viewer(game);
    this.hand = new Hand(this.viewer.board);
  }

  /** @param {Mode} mode */
  enter(mode, game = this.viewer.game, node = this.viewer.node) {
    this.mode = mode;
    this.viewer.showsReview = mode === 'review';
    this.viewer.isAway = mode === 'edit';
    this.viewer.open(game, mode === 'play' && game.player ? endOf(game.root) : node);
  }

  /**
   * Puts another game on the board, with an offer to bring back the old one if work would be lost.
   * @param {Game} game
   * @param {Mode} mode
   */
  replace(game, mode) {
    const { game: old, node, board } = this.viewer;
    const [oldMode, wasFlipped] = [this.mode === 'edit' ? 'analyse' : this.mode, board.flipped];
    const act = () => {
      board.flipped = wasFlipped;
      part('games').hidden = true;
      this.enter(oldMode, old, node);
    };
    if (old.review || depthFirst(old.root).length > (old.nodesOnFile ?? 1)) tell(say('replaced'), { word: 'bringBack', act });
    if (game.player) board.flipped = game.player === 'black';
    part('games').hidden = true;
    this.enter(mode, game, game.root);
  }

  /**
   * Takes a move and all that follows it out of the game.
   * @param {GameNode} node
   */
  cut(node) {
    const { game } = this.viewer;
    const { parent } = node;
    if (!parent) return;
    if (pathTo(endOf(game.root)).slice(0, game.review?.points.length).includes(node)) game.review = undefined;
    parent.children = parent.children.filter((child) => child !== node);
    this.viewer.open(game, parent);
  }

  /** Whether the user may make a move in the position on the board. */
  canMove() {
    const { game, node } = this.viewer;
    if (this.mode !== 'play') return this.mode !== 'edit' && node.legal !== '';
    return node.turn === game.player && node === endOf(game.root) && !node.ending && game.result === '*';
  }

  /**
   * Plays a move in any notation, or says why not.
   * @param {string} text
   */
  async move(text) {
    const { node } = this.viewer;
    try {
      const step = await api.play(node, text);
      if (this.viewer.node === node && this.canMove()) this.viewer.go(follow(node, step));
      return true;
    } catch (error) {
      complain('badMove', error);
      return false;
    }
  }

  /** @returns {Grip | undefined} */
  grip() {
    if (!this.canMove()) return undefined;
    const { node, board } = this.viewer;
    return {
      canPick: (square) => board.placement.has(square) && sideOf(board.placement.get(square) ?? '') === node.turn,
      targets: (from) => node.legal.split(' ').filter((move) => move.startsWith(from)).map((move) => ends(move)[1]),
      move: (from, to) => this.move(from + to),
    };
  }
}
