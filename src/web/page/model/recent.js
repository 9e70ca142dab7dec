// Recent: every game, set-up and file, each as a list of versions that all tabs share.
//
// A stored version never changes. A change adds a version, and an older one is deleted only if the new one contains all of it.
// So neither Undo nor another tab can lose anything, and only the user removes an entry.

/** @import { History } from './history.js' */
/** @import { Sources } from './pack.js' */
/** @import { Label, Work } from './versions.js' */
/** @import { Draft, Game, GameFile, State } from '../types.js' */
import { START_FEN, digestOf, newId, resultOf } from './game.js';
import { pack, unpack, upgradePack } from './pack.js';
import { cancel } from './setup.js';
import { replace } from './state.js';
import { pathTo } from './tree.js';
import { LABEL_VERSION, contains, summarize } from './versions.js';

/**
 * @typedef {{label: Label, work: Work}} Version
 * @typedef {{add?: Version[], addFiles?: GameFile[], remove?: string[], removeFiles?: string[]}} Change
 *
 * @typedef {object} Database
 * @property {(entry?: string) => Promise<Label[]>} labels Those of one entry, or all.
 * @property {(key: string) => Promise<Work | undefined>} work
 * @property {(id: string) => Promise<GameFile | undefined>} file
 * @property {() => Promise<string[]>} fileIds
 * @property {(change: Change) => Promise<void>} change All of it happens, or none.
 */

/** A new version is compared with this many before it. Older ones would seldom be redundant, and large games load slowly. */
const COMPARED_VERSIONS = 4;

/** @type {(a: Label, b: Label) => number} */
const newestFirst = (a, b) => b.time - a.time || (a.key < b.key ? 1 : -1);

/** @param {Game} game */
const isBlank = ({ nodes: [start], match, tags }) =>
  start.fen === START_FEN && !start.children.length && !start.comment && !start.lead_in && (Boolean(match) || tags.every(([name]) => name === 'Rules'));

/**
 * A file's game gets an entry only once it is edited, so that browsing does not fill the list.
 * @param {Game} game
 */
const needsEntry = (game) => !isBlank(game) && (!game.source || Boolean(game.isEdited));

export class Recent {
  #database;
  /** @type {{game?: Game, draft?: Draft}} As {@link follow} last saw them. */
  #last = {};
  /** @type {WeakSet<Game>} Games that have been stored or loaded already, and so are not new work. */
  #known = new WeakSet();
  /** @type {Version[]} Those whose write failed. They are tried again with the next. */
  #unwritten = [];
  /** @type {Map<string, GameFile>} Each goes with the next version that names it. */
  #unwrittenFiles = new Map();
  /** @type {Map<string, Promise<GameFile | undefined>>} So that the many states of one file share its bytes. */
  #files = new Map();
  /** @type {Promise<unknown>} Whatever reads first waits for the writes before it. It never rejects. */
  #queue;
  /** That of the last version. It always grows, as two may fall in one millisecond. */
  #time = 0;
  /** @type {(isWritten: boolean) => void} */
  onWritten = () => {};

  /**
   * @param {Database} database
   * @param {Sources['expand']} expand
   */
  constructor(database, expand) {
    this.#database = database;
    /** @type {Sources} */
    this.sources = { expand, file: (id) => this.#file(id) };
    this.#queue = this.#upgrade().catch(() => {});
  }

  /** @param {string} id */
  async #file(id) {
    if (!this.#files.has(id)) this.#files.set(id, this.#database.file(id).catch(() => undefined));
    const file = await this.#files.get(id);
    if (!file) this.#files.delete(id);
    return file;
  }

  /** Labels of version 1 had no entry: each is given one, and moves to a key under it. */
  async #upgrade() {
    for (const { key, time, kind } of (await this.#database.labels()).filter(({ version }) => !version)) {
      let work = await this.#database.work(key);
      if (!work) continue;
      let [entry, file] = ['draft' in work ? work.draft.id : '', /** @type {GameFile | undefined} */ (undefined)];
      if ('pack' in work) {
        work = { pack: await upgradePack(work.pack, this.sources.file) };
        const [{ id, source }] = work.pack.games;
        file = kind === 'file' && source ? await this.#file(source.file) : undefined;
        entry = file ? digestOf(file.bytes) : id;
        if (file && source) work = { file: file.id, number: source.number };
      }
      const label = { ...summarize(work, file), version: LABEL_VERSION, entry, key: `${entry}/${key}`, time };
      await this.#database.change({ add: [{ label, work }], remove: [key] });
    }
  }

  /** @param {() => Promise<unknown>} write */
  #enqueue(write) {
    this.#queue = this.#queue.then(write).then(() => this.onWritten(true), () => this.onWritten(false));
  }

  /** @type {(entry: string, work: Work, file?: GameFile) => Version} */
  #version(entry, work, file) {
    this.#time = Math.max(Date.now(), this.#time + 1);
    return { work, label: { ...summarize(work, file), version: LABEL_VERSION, entry, key: `${entry}/${newId()}`, time: this.#time } };
  }

  /** @param {State} state */
  #gameVersion(state) {
    const { game } = state;
    const version = this.#version(game.id, { pack: pack(cancel(state)) });
    return { ...version, label: { ...version.label, result: resultOf(game), opening: pathTo(game.nodes, game.end).slice(1, 5).map(({ text }) => text) } };
  }

  /** @param {string} entry */
  async #versionsOf(entry) {
    return (await this.#database.labels(entry)).sort(newestFirst);
  }

  /**
   * Only older versions go, so two tabs with equal ones cannot delete each other's.
   * @param {Version} version
   */
  async #deleteRedundant({ label, work }) {
    const older = (await this.#versionsOf(label.entry)).filter(({ time }) => time < label.time);
    const remove = [];
    for (const { key } of older.slice(0, COMPARED_VERSIONS)) {
      const old = await this.#database.work(key);
      if (old && contains(work, old)) remove.push(key);
    }
    if (remove.length) await this.#database.change({ remove });
  }

  /**
   * The write starts at once and reads nothing first, as the tab may be closing.
   * @param {Version} version
   */
  #add(version) {
    this.#unwritten = [...this.#unwritten.filter(({ label, work }) => label.entry !== version.label.entry || !contains(version.work, work)), version];
    this.retry();
  }

  /** Writes the versions that are not written yet. */
  retry() {
    for (const version of this.#unwritten.splice(0)) {
      const fileId = 'file' in version.work ? version.work.file : '';
      const file = this.#unwrittenFiles.get(fileId);
      const isWritten = this.#database.change({ add: [version], addFiles: file && [file] }).then(() => true, () => false);
      this.#enqueue(async () => {
        if (!await isWritten) {
          this.#unwritten.push(version);
          throw new Error('not written');
        }
        this.#unwrittenFiles.delete(fileId);
        await this.#deleteRedundant(version);
      });
    }
  }

  /**
   * For a state that Undo, a reload or Recent brought back. It becomes the newest version only if it has all of the present
   * newest, or if no version has all of it.
   * @param {Version} version
   */
  #addUnlessStale(version) {
    this.#enqueue(async () => {
      for (const [index, { key }] of (await this.#versionsOf(version.label.entry)).entries()) {
        const stored = await this.#database.work(key);
        if (stored && index === 0 && contains(version.work, stored)) break;
        if (stored && contains(stored, version.work)) return;
      }
      await this.#database.change({ add: [version] });
      await this.#deleteRedundant(version);
    });
  }

  /** @param {{file: GameFile, number: number}} source */
  #addFile({ file, number }) {
    if (!this.#files.has(file.id)) {
      this.#files.set(file.id, Promise.resolve(file));
      this.#unwrittenFiles.set(file.id, file);
    }
    this.#add(this.#version(digestOf(file.bytes), { file: file.id, number }, file));
  }

  /**
   * Stores a game as the newest version of its entry, whether or not it is on the board.
   * @param {State} state
   */
  save(state) {
    this.#add(this.#gameVersion(state));
  }

  /**
   * Stores what has changed since the last call.
   * @param {State} state
   * @param {boolean} isUndone Whether Undo led to it.
   */
  follow(state, isUndone) {
    const [{ game, draft }, last] = [state, this.#last];
    this.#last = { game, draft };
    const { source } = game;
    if (source && (source.file !== last.game?.source?.file || source.number !== last.game.source.number)) this.#addFile(source);
    if (game !== last.game && needsEntry(game)) {
      if (isUndone || !last.game || this.#known.has(game)) this.#addUnlessStale(this.#gameVersion(state));
      else this.save(state);
    }
    this.#known.add(game);
    if (draft !== last.draft && draft?.isTouched && state.isSettingUp && !isUndone && last.game) this.#add(this.#version(draft.id, { draft }));
  }

  /** @returns {Promise<Label[][]>} Each entry's versions. The newest come first, of both. */
  async entries() {
    this.retry();
    await this.#queue;
    // A tab with the older page may still be adding its own.
    await this.#upgrade();
    /** @type {Map<string, Label[]>} */
    const entries = new Map();
    for (const label of (await this.#database.labels()).filter(({ entry }) => entry).sort(newestFirst)) {
      entries.set(label.entry, [...entries.get(label.entry) ?? [], label]);
    }
    return [...entries.values()];
  }

  /**
   * What a version holds. If another tab has replaced it meanwhile, the entry's newest is loaded.
   * @param {{entry: string, key?: string}} label With no key, the newest.
   * @returns {Promise<{state?: State, draft?: Draft, source?: Game['source']}>} Empty if the entry is gone.
   */
  async load({ entry, key }) {
    this.retry();
    await this.#queue;
    const newest = async () => (await this.#versionsOf(entry)).at(0)?.key ?? '';
    const work = (key && await this.#database.work(key)) || await this.#database.work(await newest());
    if (!work || 'draft' in work) return { draft: work?.draft };
    if ('file' in work) {
      const file = await this.#file(work.file);
      return { source: file && { file, number: work.number } };
    }
    const { state } = await unpack(work.pack, this.sources);
    this.#known.add(state.game);
    return { state };
  }

  /**
   * Removes an entry with all its versions. The games that were annotated in a file are entries of their own, and stay.
   * @param {string} entry
   */
  async remove(entry) {
    this.#unwritten = this.#unwritten.filter(({ label }) => label.entry !== entry);
    this.#unwrittenFiles.delete(entry);
    const labels = (await this.entries()).flat();
    const gone = labels.filter((label) => label.entry === entry);
    /** @param {Label} label */
    const takesFile = ({ kind, file }) => kind === 'file' || labels.every((other) => other.entry === entry || other.file?.id !== file?.id);
    const removeFiles = gone.filter(takesFile).flatMap(({ file }) => file?.id ?? []);
    await this.#database.change({ remove: gone.map(({ key }) => key), removeFiles });
  }

  /**
   * Takes a removed entry out of a tab's history, from which it would otherwise be stored again.
   * @param {History} history
   * @param {string} entry
   * @param {Game} blank For the board, if it shows the entry.
   */
  forget(history, entry, blank) {
    this.#files.clear();
    /** @param {State} state */
    const isGone = ({ game }) => game.id === entry || (game.id.startsWith(`${entry}:`) && !game.isEdited);
    /** @type {Map<Game, Game>} States that shared a game go on sharing it. */
    const withoutFile = new Map();
    /** @param {State} state */
    const cleaned = (state) => {
      const { game } = state;
      if (game.source && digestOf(game.source.file.bytes) === entry && !withoutFile.has(game)) withoutFile.set(game, { ...game, source: undefined });
      return { ...(state.draft?.id === entry ? cancel(state) : state), game: withoutFile.get(game) ?? game };
    };
    [history.past, history.future] = [history.past, history.future].map((steps) =>
      steps.filter(({ state }) => !isGone(state)).map(({ state, edit }) => ({ state: cleaned(state), edit })));
    history.state = cleaned(isGone(history.state) ? replace(history.state, blank, 'play') : history.state);
    withoutFile.forEach((game) => this.#known.add(game));
  }

  /** @returns {Promise<{versions: Version[], files: GameFile[]}>} */
  async everything() {
    const versions = [...this.#unwritten];
    for (const label of (await this.entries()).flat()) {
      const work = await this.#database.work(label.key);
      if (work) versions.push({ label, work });
    }
    const files = await Promise.all((await this.#database.fileIds()).map((id) => this.#database.file(id)));
    return { versions, files: [...files.flatMap((file) => file ?? []), ...this.#unwrittenFiles.values()] };
  }

  /**
   * Adds what {@link everything} gave, and keeps all that is there.
   * @param {{versions: Version[], files: GameFile[]}} backup
   */
  async restore({ versions, files }) {
    const stored = new Set((await this.entries()).flat().map(({ key }) => key));
    const storedFiles = await this.#database.fileIds();
    await this.#database.change({ add: versions.filter(({ label }) => !stored.has(label.key)), addFiles: files.filter(({ id }) => !storedFiles.includes(id)) });
  }
}
