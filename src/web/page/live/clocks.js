// The clocks of a match. They run only while Play shows it and Chuhe answers.

/** @import { Session } from './session.js' */
import { SIDES } from '../model/game.js';
import { awaited, spend } from '../model/match.js';
import { isAtMatch } from '../model/state.js';
import { part, write } from '../view/dom.js';

const TICK_MS = 200;
const LOW_MS = 20_000;

/** @param {number} ms */
function face(ms) {
  const seconds = Math.ceil(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

export class Clocks {
  #session;
  /** @type {number | undefined} The state knows nothing yet of the time since then. */
  #since;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    const { history } = session;
    history.beforeChange = () => {
      history.state = this.#now();
      this.#since = undefined;
    };
    setInterval(() => (this.#now().game.result === history.state.game.result ? this.#show() : this.#settle()), TICK_MS);
    addEventListener('pagehide', () => this.#settle());
    addEventListener('pageshow', () => (this.#since &&= performance.now()));
  }

  #now() {
    const { state } = this.#session;
    return this.#since === undefined ? state : spend(state, performance.now() - this.#since);
  }

  #settle() {
    if (this.#since !== undefined) this.#session.history.amend((state) => state);
  }

  update() {
    const { state, isOffline } = this.#session;
    this.#since = state.game.match?.clock && awaited(state) && !isOffline ? this.#since ?? performance.now() : undefined;
    this.#show();
  }

  #show() {
    const state = this.#now();
    const { match, nodes, end } = state.game;
    part('clocks').hidden = !match?.clock || !isAtMatch(state);
    if (!match?.clock) return;
    for (const side of SIDES) {
      const [element, isToMove] = [part(`clock-${side}`), side === nodes[end].turn];
      const left = match.clock.left[side] - (isToMove ? match.clock.used : 0);
      write(element, face(left));
      element.classList.toggle('running', isToMove && this.#since !== undefined);
      element.classList.toggle('low', left < LOW_MS);
    }
  }
}
