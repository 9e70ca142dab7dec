// States as they are stored: plain JSON, without all that follows from the rules.

/** @import { Entry } from './history.js' */
/** @import { Game, GameFile, GameView, Outline, Review, Side, State, Tab } from '../types.js' */
import { gameOf, outlineOf, resultOf } from './game.js';
import { History } from './history.js';

export const VERSION = 2;

/**
 * @typedef {Omit<Game, 'tags' | 'result' | 'nodes' | 'review' | 'source'>
 *   & {outline: Outline, review?: number, source?: {file: string, number: number}}} PackedGame
 * @typedef {Omit<State, 'game'> & {game: number}} PackedState
 * @typedef {{state: PackedState, deed: Entry['deed']}} PackedEntry
 * @typedef {{version: number, games: PackedGame[], reviews: Review[], state: PackedState, past: PackedEntry[], future: PackedEntry[]}} Pack
 *   Games and reviews are named by their index, as many states share one. Nodes are named by their place in the outline.
 * @typedef {{unfold: (outline: Outline) => Promise<GameView>, file: (id: string) => Promise<GameFile | undefined>}} Sources
 * @typedef {{outline: Outline, review?: Review, player?: Side, place: number, mode: Tab, flipped: boolean}} Version1
 */

/** @type {WeakMap<Game, ReturnType<typeof outlineOf>>} Most steps change no game, and none changes an earlier one. */
const outlines = new WeakMap();

/** @type {<T>(list: T[], item: T) => number} */
const indexIn = (list, item) => (list.includes(item) ? list.indexOf(item) : list.push(item) - 1);

/** @param {Game} game */
function outlined(game) {
  const known = outlines.get(game) ?? outlineOf(game);
  outlines.set(game, known);
  return known;
}

/** @type {(state: State, past?: Entry[], future?: Entry[]) => Pack} */
export function pack(present, past = [], future = []) {
  const [games, reviews] = [/** @type {Game[]} */ ([]), /** @type {Review[]} */ ([])];
  /** @type {(state: State) => PackedState} */
  const packState = (state) => {
    const [, places] = outlined(state.game);
    return { ...state, game: indexIn(games, state.game), at: places.get(state.at) ?? 0, seat: places.get(state.seat) ?? 0 };
  };
  /** @type {(game: Game) => PackedGame} */
  const packGame = (game) => {
    const [{ id, isStudy, match, isEdited, warnings, review, source }, [outline, places]] = [game, outlined(game)];
    return {
      id, isStudy, match, isEdited, warnings, outline,
      end: places.get(game.end) ?? 0,
      review: review && indexIn(reviews, review),
      source: source && { file: source.file.id, number: source.number },
    };
  };
  /** @param {Entry[]} entries */
  const packAll = (entries) => entries.map(({ state, deed }) => ({ state: packState(state), deed }));
  return { version: VERSION, state: packState(present), past: packAll(past), future: packAll(future), games: games.map(packGame), reviews };
}

/** @type {(packed: Pack, sources: Sources) => Promise<History>} */
export async function unpack(packed, { unfold, file: findFile }) {
  if (packed.version !== VERSION) throw new RangeError(`stored as version ${packed.version}, and this page reads ${VERSION}`);
  /** @type {Game[]} */
  const games = await Promise.all(packed.games.map(async ({ outline, review, source, ...rest }) => {
    const file = source && await findFile(source.file);
    const game = { ...gameOf(await unfold(outline)), ...rest };
    return { ...game, review: review === undefined ? undefined : packed.reviews[review], source: source && file && { file, number: source.number } };
  }));
  /** @param {PackedState} state */
  const unpackState = (state) => ({ ...state, game: games[state.game] });
  const history = new History(unpackState(packed.state));
  [history.past, history.future] = [packed.past, packed.future].map((entries) => entries.map(({ state, deed }) => ({ state: unpackState(state), deed })));
  return history;
}

/**
 * Version 1 had one tree for all uses. Its level was a setting, and it stored no result for a game that the rules ended.
 * @type {(kept: Version1, level: number, sources: Sources) => Promise<History>}
 */
export async function unpackVersion1({ outline, review, player, place, mode, flipped }, level, { unfold }) {
  const read = { ...gameOf(await unfold(outline)), review };
  const game = player
    ? { ...read, isStudy: false, result: resultOf(read), match: { player, level } }
    : { ...read, isStudy: read.isStudy || (!read.tags.length && read.result === '*') };
  return new History({ game, tab: mode, at: place < game.nodes.length ? place : 0, seat: game.end, flipped });
}
