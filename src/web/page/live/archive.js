// Keeps each game and draft of this tab on the shelf, as it changes.

/** @import { History } from '../model/history.js' */
/** @import { Draft, Game, GameFile, State } from '../types.js' */
/** @import { Label, Work } from './shelf.js' */
import { START_FEN, newId, resultOf } from '../model/game.js';
import { pack, unpack } from '../model/pack.js';
import { depthFirst } from '../model/tree.js';
import * as api from './api.js';
import * as shelf from './shelf.js';

/** @typedef {Record<string, {key: string, size: number} | undefined>} Slots The entry that this tab knows for each game or draft. */

export const SOURCES = { unfold: api.unfold, file: shelf.file };

/**
 * The games of a file share one entry until they are edited, so that browsing does not fill the list.
 * @param {Game} game
 */
export const slotOf = (game) => (game.source && !game.isEdited ? game.source.file.id : game.id);

/** @param {Game} game */
const isBlank = ({ nodes: [start], match, tags, source }) =>
  start.fen === START_FEN && !start.children.length && !start.comment && !source && (Boolean(match) || !tags.length);

/** @type {(game: Game) => Omit<Label, 'key' | 'time'>} */
function labelOf(game) {
  const { tags, match, isStudy, nodes, end, source } = game;
  const kind = slotOf(game) !== game.id ? 'file' : match ? 'match' : isStudy ? 'study' : 'game';
  const file = source && { id: source.file.id, name: source.file.name, count: source.file.games.length };
  return { kind, tags, result: resultOf(game), plies: nodes[end].ply, file };
}

export class Archive {
  /** @type {{game?: Game, draft?: Draft}} */
  #seen = {};
  /** That of the last write. It always grows, as two may fall in one millisecond. */
  #time = 0;
  /** @type {(isKept: boolean) => void} */
  onWritten = () => {};

  /** @param {Slots} slots */
  constructor(slots) {
    this.slots = slots;
  }

  /** @param {History} history */
  follow({ state, future }) {
    // What is in view is written last, so that it heads the list.
    if (!state.isSettingUp) this.#keepDraft(state.draft);
    this.#keepGame(state, future.length > 0);
    if (state.isSettingUp) this.#keepDraft(state.draft);
    this.#seen = { game: state.game, draft: state.draft };
  }

  /**
   * @param {State} state
   * @param {boolean} canRedo
   */
  #keepGame(state, canRedo) {
    const { game } = state;
    if (game === this.#seen.game || isBlank(game)) return;
    const [slot, size] = [slotOf(game), depthFirst(game.nodes).length];
    // Undoing all the way to an earlier game must not wear this one down to nothing.
    const isUndone = canRedo && slot === game.id && size < (this.slots[slot]?.size ?? 0);
    if (!isUndone) this.#put(slot, size, labelOf(game), { pack: pack({ ...state, draft: undefined, isSettingUp: false }) }, game.source?.file);
  }

  /** @param {Draft} [draft] */
  #keepDraft(draft) {
    if (draft !== this.#seen.draft && draft?.isTouched) this.#put(draft.id, 0, { kind: 'draft', tags: [], result: '*', plies: 0 }, { draft });
  }

  /**
   * @param {string} slot
   * @param {number} size
   * @param {Omit<Label, 'key' | 'time'>} label
   * @param {Work} work
   * @param {GameFile} [file]
   */
  #put(slot, size, label, work, file) {
    const [old, key] = [this.slots[slot], newId()];
    this.slots[slot] = { key, size };
    this.#time = Math.max(Date.now(), this.#time + 1);
    shelf.put({ ...label, key, time: this.#time }, work, file, old?.key).then(() => this.onWritten(true), () => this.onWritten(false));
  }

  /**
   * What an entry changes in the state, if the entry is still there.
   * @param {string} key
   * @returns {Promise<Partial<State> | undefined>}
   */
  async fetch(key) {
    const work = await shelf.take(key);
    if (!work) return undefined;
    /** @param {string} id Another tab's version of something known here is a thing of its own. */
    const own = (id) => (this.slots[id] && this.slots[id].key !== key ? newId() : id);
    if ('draft' in work) {
      const draft = { ...work.draft, id: own(work.draft.id) };
      this.slots[draft.id] = { key, size: 0 };
      return { draft, isSettingUp: true };
    }
    const { game, tab, at, seat, flipped } = (await unpack(work.pack, SOURCES)).state;
    const owned = { ...game, id: own(game.id) };
    this.slots[slotOf(owned)] = { key, size: game.nodes.length };
    return { game: owned, tab, at, seat, flipped, isSettingUp: false };
  }
}
