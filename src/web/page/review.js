// Has the main line reviewed. The viewer shows what comes of it.

/** @import { Session } from './session.js' */
/** @import { GameNode } from './types.js' */
import * as api from './api.js';
import { find, pressed } from './dom.js';
import { Errand } from './errand.js';
import { say } from './look.js';
import { endOf, pathTo } from './tree.js';

export class ReviewPane {
  #session;
  #errand = new Errand();
  /** @type {GameNode | undefined} The end of the line under review. */
  #end;
  #time = find('review-time', HTMLSelectElement);
  #progress = find('progress', HTMLProgressElement);
  #switch = pressed('review-switch', () => {
    this.#end = this.#end ? undefined : endOf(this.#session.viewer.game.root);
    this.#progress.value = 0;
    this.update();
  });

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** A review goes on behind the other panes, for as long as its moves are the game's. */
  update() {
    const { viewer } = this.#session;
    const main = pathTo(endOf(viewer.game.root));
    const end = (this.#end = main.find((node) => node === this.#end));
    if (end) {
      this.#errand.want([end], (signal) => api.review(end, Number(this.#time.value), signal, (news) => {
        if ('done' in news) {
          this.#progress.value = news.done / news.total;
        } else {
          [viewer.game.review, this.#end] = [news, undefined];
          viewer.render();
        }
      }));
    } else {
      this.#errand.drop();
    }
    this.#switch.textContent = say(end ? 'stop' : 'reviewGame');
    this.#switch.disabled = main.length === 1;
    this.#switch.classList.toggle('primary', !viewer.game.review);
    this.#time.disabled = Boolean(end);
    this.#progress.hidden = !end;
  }
}
