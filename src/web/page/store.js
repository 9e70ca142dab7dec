// What outlasts a reload. Each tab keeps its own game, and a new tab starts with the latest settings.

/** @import { Mode } from './session.js' */
/** @import { Outline, Review, Side } from './types.js' */
import * as api from './api.js';
import { look, say } from './look.js';
import { Session, firstSettings } from './session.js';
import { complain, tell } from './toast.js';
import { depthFirst, outline } from './tree.js';

/** A change to either shape below takes the next version. */
const [TASTE_KEY, GAME_KEY] = ['chuhe.1.taste', 'chuhe.1.game'];

/**
 * @typedef {{look: typeof look, settings: Session['settings']}} Taste
 * @typedef {{outline: Outline, review?: Review, player?: Side, place: number, mode: Mode, flipped: boolean}} Kept
 */

let hasWarned = false;

/** @type {(storage: 'sessionStorage' | 'localStorage', key: string) => any} */
function recall(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key) ?? 'null');
  } catch {
    return null;
  }
}

/** @param {Session} session */
export function keep({ viewer, settings, mode }) {
  const { game, node, board } = viewer;
  /** @type {Kept} */
  const kept = {
    outline: outline(game),
    review: game.review,
    player: game.player,
    place: depthFirst(game.root).indexOf(node),
    mode: mode === 'edit' ? 'analyse' : mode,
    flipped: board.flipped,
  };
  const taste = JSON.stringify({ look, settings });
  try {
    if (taste !== sessionStorage.getItem(TASTE_KEY)) localStorage.setItem(TASTE_KEY, taste);
    sessionStorage.setItem(TASTE_KEY, taste);
    // If the new game does not fit, a reload must not bring back an older one.
    sessionStorage.removeItem(GAME_KEY);
    sessionStorage.setItem(GAME_KEY, JSON.stringify(kept));
    hasWarned = false;
  } catch {
    if (!hasWarned) tell(say('notKept'));
    hasWarned = true;
  }
}

/** The session as this tab left it, or else a new game. It is yet to be drawn. */
export async function resume() {
  /** @type {Taste | null} */
  const taste = recall('sessionStorage', TASTE_KEY) ?? recall('localStorage', TASTE_KEY);
  Object.assign(look, taste?.look);
  const settings = { ...firstSettings(), ...taste?.settings };

  /** @type {Kept | null} */
  const kept = recall('sessionStorage', GAME_KEY);
  const old = kept && await api.unfold(kept.outline).catch((error) => {
    // With no server there is no page, and the game waits for the next reload.
    if (!(error instanceof api.Refusal)) throw error;
    complain('cannotOpen', error);
  });
  const session = new Session(old ? { ...old, review: kept.review, player: kept.player } : { ...await api.unfold({}), player: settings.side });
  const { viewer } = session;
  session.settings = settings;
  viewer.board.flipped = old ? kept.flipped : settings.side === 'black';
  if (old) [session.mode, viewer.node] = [kept.mode, depthFirst(old.root)[kept.place] ?? old.root];
  return session;
}
