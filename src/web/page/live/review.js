// Has the main line reviewed. The viewer shows what comes of it.

/** @import { Game } from '../types.js' */
/** @import { Session } from './session.js' */
import { mainLine } from '../model/game.js';
import { rulesOf } from '../model/rules.js';
import { addReview } from '../model/study.js';
import { find, part, pressed, write } from '../view/dom.js';
import { say } from '../view/look.js';
import * as api from './api.js';
import { Errand } from './errand.js';

/** @param {Game} game */
const movesOf = (game) => mainLine(game).slice(1).map(({ move }) => move);

export class ReviewPane {
  #session;
  #errand = new Errand();
  /** @type {{game: Game, moves: (string | null)[]} | undefined} */
  #subject;
  #time = find('review-time', HTMLSelectElement);
  #progress = find('progress', HTMLProgressElement);
  #switch = pressed('review-switch', () => {
    const { game } = this.#session.state;
    this.#subject = this.#subject ? undefined : { game, moves: movesOf(game) };
    this.#progress.value = 0;
    this.update();
  });

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** A review goes on behind the other tabs, for as long as its moves are the game's. */
  update() {
    const { state: { game }, history, isOffline } = this.#session;
    const moves = movesOf(game);
    if (this.#subject?.game.id !== game.id || rulesOf(this.#subject.game) !== rulesOf(game)
      || this.#subject.moves.some((move, index) => move !== moves[index])) this.#subject = undefined;
    const subject = this.#subject;
    if (subject) {
      this.#errand.want([subject], (signal) => api.review(subject.game, subject.game.end, Number(this.#time.value), signal, (news) => {
        if ('done' in news) {
          this.#progress.value = news.done / news.total;
        } else {
          this.#subject = undefined;
          history.commit('review', (state) => addReview(state, subject.moves, news));
        }
      }));
    } else {
      this.#errand.drop();
    }
    write(this.#switch, say(subject ? 'stop' : 'reviewGame'));
    this.#switch.disabled = !moves.length;
    this.#switch.classList.toggle('primary', !game.review);
    this.#time.hidden = Boolean(subject);
    this.#progress.hidden = !subject || isOffline;
    part('review-waits').hidden = !subject || !isOffline;
  }
}
