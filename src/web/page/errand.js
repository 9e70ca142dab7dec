// Keeps a search running for as long as the page wants it, and no longer.

import { causeOf, tell } from './toast.js';

export class Errand {
  /** @type {unknown[]} */
  #subject = [];
  /** @type {AbortController | undefined} */
  #running;
  #restart = () => {};

  constructor() {
    // A page that the browser keeps for its Back button would keep its connections too.
    addEventListener('pagehide', () => this.#running?.abort());
    addEventListener('pageshow', (event) => event.persisted && this.#running && this.#restart());
  }

  /**
   * Starts `task` in place of the one before, unless that had the same subject.
   * @param {unknown[]} subject
   * @param {(signal: AbortSignal) => Promise<void>} task
   */
  want(subject, task) {
    if (subject.every((part, index) => part === this.#subject[index])) return;
    this.drop();
    this.#subject = subject;
    this.#restart = async () => {
      this.#running?.abort();
      const running = (this.#running = new AbortController());
      try {
        await task(running.signal);
        if (this.#running === running) this.#running = undefined;
      } catch (error) {
        if (!running.signal.aborted) tell(causeOf(error), { word: 'retry', act: () => this.#restart() });
      }
    };
    this.#restart();
  }

  drop() {
    this.#running?.abort();
    [this.#subject, this.#running, this.#restart] = [[], undefined, () => {}];
  }
}
