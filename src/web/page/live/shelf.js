// The recent games and their files, in IndexedDB, which all tabs share.
//
// An entry is never overwritten: a tab adds a new one and deletes the one that it knew. So when two
// tabs change one game, both versions stay.

/** @import { Pack } from '../model/pack.js' */
/** @import { Draft, GameFile, Heading } from '../types.js' */

/**
 * @typedef {Heading & {key: string, time: number, kind: 'match' | 'study' | 'game' | 'file' | 'draft', plies: number,
 *   file?: {id: string, name: string, count: number}}} Label What the list shows, so that it need not load every game.
 * @typedef {{pack: Pack} | {draft: Draft}} Work
 */

const [NAME, VERSION, STORES] = ['chuhe', 1, ['labels', 'works', 'files']];

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const answerOf = (request) => new Promise((resolve, reject) => {
  request.addEventListener('success', () => resolve(request.result));
  request.addEventListener('error', () => reject(request.error));
});

/** @type {Promise<IDBDatabase> | undefined} */
let database;
/** @type {Map<string, Promise<GameFile | undefined>>} Those that this tab has read or written. */
const files = new Map();

async function connect() {
  const request = indexedDB.open(NAME, VERSION);
  request.addEventListener('upgradeneeded', () => STORES.forEach((name) => request.result.createObjectStore(name)));
  return answerOf(request);
}

/** @type {(store: string, query: (store: IDBObjectStore) => IDBRequest) => Promise<any>} */
const read = async (store, query) => answerOf(query((await (database ??= connect())).transaction(store).objectStore(store)));

/** @param {(...stores: IDBObjectStore[]) => void} change */
async function write(change) {
  const transaction = (await (database ??= connect())).transaction(STORES, 'readwrite');
  change(...STORES.map((name) => transaction.objectStore(name)));
  // Without this the browser waits for the page, which may be closing.
  transaction.commit();
  await new Promise((resolve, reject) => {
    transaction.addEventListener('complete', resolve);
    transaction.addEventListener('abort', () => reject(transaction.error));
  });
}

/** @returns {Promise<Label[]>} The latest first. */
export const list = async () => /** @type {Label[]} */ (await read('labels', (store) => store.getAll())).sort((a, b) => b.time - a.time);

/** @type {(key: string) => Promise<Work | undefined>} */
export const take = (key) => read('works', (store) => store.get(key));

/** @param {string} id */
export async function file(id) {
  if (!files.has(id)) files.set(id, read('files', (store) => store.get(id)).catch(() => undefined));
  return files.get(id);
}

/** @type {(label: Label, work: Work, source?: GameFile, oldKey?: string) => Promise<void>} */
export const put = (label, work, source, oldKey) => write((labels, works, stored) => {
  if (oldKey) [labels, works].forEach((store) => store.delete(oldKey));
  labels.put(label, label.key);
  works.put(work, label.key);
  if (!source || files.has(source.id)) return;
  files.set(source.id, Promise.resolve(source));
  stored.put(source, source.id);
});

/**
 * A file goes with the last entry that came from it.
 * @param {Label} label
 */
export async function discard({ key, file: source }) {
  const isLast = source && (await list()).every((other) => other.key === key || other.file?.id !== source.id);
  await write((labels, works, stored) => {
    [labels, works].forEach((store) => store.delete(key));
    if (isLast) stored.delete(source.id);
  });
  if (isLast) files.delete(source.id);
}
