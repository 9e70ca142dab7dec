// The state, with those before it and those that were undone.

/** @import { Action, State } from '../types.js' */

/**
 * @typedef {'move' | 'takeBack' | 'resign' | 'draw' | 'newGame' | 'open' | 'delete' | 'promote' | 'comment' | 'review' | 'rules' | 'setUp'} Deed
 * @typedef {{state: State, deed: Deed}} Entry A state, and what lies between it and the present.
 */

export class History {
  /** @type {Entry[]} The last is the nearest to the present, here and in the future. */
  past = [];
  /** @type {Entry[]} */
  future = [];
  /** The clock's chance to count the time that the state has lasted. */
  beforeChange = () => {};
  onChange = () => {};

  /** @param {State} state */
  constructor(state) {
    this.state = state;
  }

  /**
   * For what is no step of its own: looking around, the clock, and the engine's answer to a move.
   * @param {Action} action
   */
  amend(action) {
    this.beforeChange();
    this.#become(action(this.state));
  }

  /**
   * For what can be undone. An action that only looked makes no step.
   * @param {Deed} deed
   * @param {Action} action
   */
  commit(deed, action) {
    this.beforeChange();
    const [before, after] = [this.state, action(this.state)];
    if (after.game !== before.game || after.draft !== before.draft) {
      this.past.push({ state: before, deed });
      this.future = [];
    }
    this.#become(after);
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /**
   * @param {Entry[]} from
   * @param {Entry[]} to
   */
  #travel(from, to) {
    const entry = from.pop();
    if (!entry) return;
    this.beforeChange();
    to.push({ state: this.state, deed: entry.deed });
    this.#become(entry.state);
  }

  /** @param {State} state */
  #become(state) {
    this.state = state;
    this.onChange();
  }
}
