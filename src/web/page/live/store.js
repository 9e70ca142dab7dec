// What outlasts a reload. Each tab keeps its own history, and a new tab starts with the latest settings.

/** @import { Entry } from '../model/history.js' */
/** @import { Pack, Version1 } from '../model/pack.js' */
/** @import { Slots } from './archive.js' */
/** @import { Session, Settings } from './session.js' */
import { gameOf } from '../model/game.js';
import { History } from '../model/history.js';
import { matchFrom } from '../model/match.js';
import { pack, unpack, unpackVersion1 } from '../model/pack.js';
import { tagsFor } from '../model/rules.js';
import { stateOf } from '../model/state.js';
import { look, say } from '../view/look.js';
import * as api from './api.js';
import { Archive, SOURCES, slotOf } from './archive.js';
import { firstSettings } from './session.js';
import { complain, tell } from './toast.js';

/** A shape that older pages cannot read takes the next version. */
const [TASTE_KEY, TAB_KEY, OLD_GAME_KEY] = ['chuhe.1.taste', 'chuhe.2.tab', 'chuhe.1.game'];
/** How much of the history is kept in each direction. A browser gives a tab about 5 MB. */
const [KEPT_STEPS, KEPT_NODES] = [50, 20_000];

/**
 * @typedef {{look: typeof look, settings: Settings}} Taste
 * @typedef {{slots: Slots, slot: string, pack?: Pack}} Kept A game too large for a tab is found on the shelf, by its slot.
 */

/** @type {(storage: 'sessionStorage' | 'localStorage', key: string) => any} */
function recall(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key) ?? 'null');
  } catch {
    return null;
  }
}

/** @type {(storage: 'sessionStorage' | 'localStorage', key: string, value: unknown) => boolean} */
function store(storage, key, value) {
  try {
    window[storage].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** @param {Entry[]} entries */
function nearest(entries) {
  let nodes = 0;
  const recent = entries.slice(-KEPT_STEPS);
  return recent.slice(recent.findLastIndex(({ state }) => (nodes += state.game.nodes.length) > KEPT_NODES) + 1);
}

export class Store {
  /** @type {Kept | null} */
  #kept = recall('sessionStorage', TAB_KEY);
  #hasWarned = false;
  archive = new Archive(this.#kept?.slots ?? {});

  constructor() {
    /** @type {Taste | null} */
    const taste = recall('sessionStorage', TASTE_KEY) ?? recall('localStorage', TASTE_KEY);
    Object.assign(look, taste?.look);
    this.settings = { ...firstSettings(), ...taste?.settings };
    this.archive.onWritten = (isKept) => {
      if (!isKept && !this.#hasWarned) tell(say('notKept'));
      this.#hasWarned = !isKept;
    };
  }

  /** The history as this tab left it, or else a new game. */
  async resume() {
    const old = await this.#recall().catch((error) => complain('cannotOpen', error));
    const { side: player, level, rules } = this.settings;
    return old ?? new History(stateOf(matchFrom(gameOf(await api.unfold({ tags: tagsFor(rules) })), 0, { player, level }), 'play'));
  }

  async #recall() {
    if (this.#kept?.pack) return unpack(this.#kept.pack, SOURCES);
    const key = this.#kept?.slots[this.#kept.slot]?.key;
    const shelved = key ? await this.archive.fetch(key) : undefined;
    if (shelved?.game) return new History({ ...stateOf(shelved.game, 'analyse'), ...shelved });
    /** @type {Version1 | null} */
    const version1 = this.#kept ? null : recall('sessionStorage', OLD_GAME_KEY);
    return version1 ? unpackVersion1(version1, this.settings.level, SOURCES) : undefined;
  }

  /** @param {Session} session */
  keep({ history, settings }) {
    const { state, past, future } = history;
    const taste = { look, settings };
    if (JSON.stringify(taste) !== JSON.stringify(recall('sessionStorage', TASTE_KEY))) {
      store('localStorage', TASTE_KEY, taste);
      store('sessionStorage', TASTE_KEY, taste);
    }
    this.archive.follow(history);
    const place = { slots: this.archive.slots, slot: slotOf(state.game) };
    const isSmall = state.game.nodes.length <= KEPT_NODES;
    const isKept = isSmall && store('sessionStorage', TAB_KEY, { ...place, pack: pack(state, nearest(past), nearest(future)) });
    if (!isKept) store('sessionStorage', TAB_KEY, place);
  }
}
