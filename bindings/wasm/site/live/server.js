// The one way to Chuhe, here to workers that run it as WebAssembly. This takes the place of the module that speaks HTTP.

import { Refusal } from './refusal.js';

/** A worker that has not stopped by then is ended. */
const PATIENCE_MS = 1000;
const SEARCHES = ['choose', 'draw', 'analyze', 'review'];

export const connection = {
  /** @returns {'offline' | 'busy' | undefined} */
  trouble: () => undefined,
  onChange: () => {},
};

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** There is no connection to lose, once the page's files are stored. A host without HTTPS cannot have that. */
export async function watchConnection() {
  await navigator.serviceWorker?.register('offline.js').catch(console.warn);
}

class Pool {
  /** @type {Worker[]} The latest to be used goes out first, as its hash table likely knows the game. */
  #idle = [];
  /** @type {Promise<unknown>} Those that were told to stop are worth the wait. */
  #stopping = Promise.resolve();

  /** @type {(route: string, order: object, signal: AbortSignal | undefined, onLine: (line: string) => void) => Promise<void>} */
  async run(route, order, signal, onLine) {
    await this.#stopping;
    signal?.throwIfAborted();
    const worker = this.#idle.pop() ?? new Worker(new URL('../worker.js', import.meta.url), { type: 'module' });
    const lease = URL.createObjectURL(new Blob([' ']));
    const { promise, end } = ending();
    const stop = () => {
      URL.revokeObjectURL(lease);
      this.#stopping = Promise.all([this.#stopping, promise]);
      pause(PATIENCE_MS).then(() => end({ failure: 'stopped' }));
    };
    worker.onerror = () => end({ failure: 'the engine could not be loaded' });
    worker.onmessage = ({ data }) => ('line' in data ? signal?.aborted || onLine(data.line) : end(data));
    signal?.addEventListener('abort', stop);
    worker.postMessage({ route, body: order instanceof ArrayBuffer ? order : JSON.stringify(order), lease });

    const { failure, refusal } = await promise;
    signal?.removeEventListener('abort', stop);
    URL.revokeObjectURL(lease);
    if (failure) worker.terminate();
    else this.#idle.push(worker);
    signal?.throwIfAborted();
    if (failure || refusal) throw new Refusal(refusal ? JSON.parse(refusal) : { error: failure });
  }
}

/** @typedef {{failure?: string, refusal?: string}} End */
function ending() {
  /** @type {(how: End) => void} */
  let end = () => {};
  /** @type {Promise<End>} */
  const promise = new Promise((resolve) => (end = resolve));
  return { promise, end };
}

/** The rules are answered apart, so that a move never waits for a search. */
const [thinkers, clerks] = [new Pool(), new Pool()];

/** @type {(route: string, order: object, signal?: AbortSignal) => Promise<string>} */
async function exchange(route, order, signal) {
  let answer = '';
  await (SEARCHES.includes(route) ? thinkers : clerks).run(route, order, signal, (line) => (answer = line));
  return answer;
}

/** @type {(route: string, order: object, signal?: AbortSignal) => Promise<any>} */
export const ask = async (route, order, signal) => JSON.parse(await exchange(route, order, signal));

/** @type {(route: string, order: object) => Promise<Blob>} */
export const askForFile = async (route, order) => new Blob([await exchange(route, order)], { type: 'text/plain;charset=utf-8' });

/** @type {(route: string, order: object, signal: AbortSignal, onLine: (line: any) => void) => Promise<void>} */
export const listen = (route, order, signal, onLine) => thinkers.run(route, order, signal, (line) => onLine(JSON.parse(line)));
