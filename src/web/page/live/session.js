// What the panes share: the history, the settings, the board, and the making of a move.

/** @import { Deed, History } from '../model/history.js' */
/** @import { Action, Side } from '../types.js' */
/** @import { Grip } from './hand.js' */
import { awaited, move } from '../model/match.js';
import { sideOf } from '../model/placement.js';
import { isAtMatch, nodeOf } from '../model/state.js';
import { explore, isStudying } from '../model/study.js';
import { ends } from '../view/board.js';
import { say } from '../view/look.js';
import { Viewer } from '../view/viewer.js';
import * as api from './api.js';
import { Hand } from './hand.js';
import { connection } from './server.js';
import { complain, hush, tell } from './toast.js';

/** All but `lines` are the terms of the next match. */
export const firstSettings = () => ({ side: /** @type {Side} */ ('red'), level: 4, clock: '', rules: 'wxf', lines: 3 });

/** @typedef {ReturnType<typeof firstSettings>} Settings */

/** @type {Grip} With no match, Play moves nothing, and says why. */
const IDLE = { canPick: () => false, targets: () => [], move: () => {}, touch: () => tell(say('noMatch')) };

export class Session {
  /**
   * @param {History} history
   * @param {Settings} settings
   */
  constructor(history, settings) {
    this.history = history;
    this.settings = settings;
    this.viewer = new Viewer(history);
    this.hand = new Hand(this.viewer.board);
  }

  get state() {
    return this.history.state;
  }

  get isOffline() {
    return connection.trouble() === 'offline';
  }

  render() {
    this.history.onChange();
  }

  /**
   * Does what the user asked, which ends any complaint about what was asked before.
   * @param {Deed} deed
   * @param {Action} action
   */
  do(deed, action) {
    hush();
    this.history.commit(deed, action);
  }

  /** Whether the user may make a move in the position on the board. */
  canMove() {
    const { state } = this;
    if (this.isOffline) return false;
    return isStudying(state) ? nodeOf(state).legal !== '' : awaited(state) === 'player' && state.seat === state.game.end;
  }

  /**
   * Plays a move in any notation, or says why not.
   * @param {string} text
   */
  async move(text) {
    const [{ game, tab }, node] = [this.state, nodeOf(this.state)];
    try {
      const step = await api.play(game, node.id, text);
      if (nodeOf(this.state) !== node || this.state.tab !== tab) return false;
      this.do('move', (state) => (isAtMatch(state) ? move(state, 'player', step) : explore(state, node.id, [step])));
      return true;
    } catch (error) {
      complain('badMove', error);
      return false;
    }
  }

  /** @returns {Grip | undefined} */
  grip() {
    if (this.state.tab === 'play' && !this.state.game.match) return IDLE;
    if (!this.canMove()) return undefined;
    const [node, { board }] = [nodeOf(this.state), this.viewer];
    return {
      canPick: (square) => board.placement.has(square) && sideOf(board.placement.get(square) ?? '') === node.turn,
      targets: (from) => node.legal.split(' ').filter((legal) => legal.startsWith(from)).map((legal) => ends(legal)[1]),
      move: (from, to) => this.move(from + to),
    };
  }
}
