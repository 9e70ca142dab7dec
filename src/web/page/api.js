// The server, which knows the rules and does the thinking.

/** @import { Analysis, Game, GameNode, GameView, Outline, Review, Step } from './types.js' */
import { isWord, look, say } from './look.js';
import { plant, played } from './tree.js';

/** The server's "no", in the user's language if it has a code. */
export class Refusal extends Error {
  /** @param {{error: string, code?: string, square?: string}} answer */
  constructor({ error, code, square }) {
    super(isWord(code) ? say(code, square ?? '') : error);
    this.square = square;
  }
}

/** @type {(route: string, order: object, signal?: AbortSignal) => Promise<Response>} */
async function post(route, order, signal) {
  const body = order instanceof ArrayBuffer ? order : JSON.stringify(order);
  const response = await fetch(`api/${route}`, { method: 'POST', body, signal }).catch(offline);
  if (!response.ok) throw new Refusal(await response.json());
  return response;
}

/** @returns {never} */
function offline() {
  throw new Error(say('offline'));
}

/**
 * Hands on each line of a search's answer. Aborting closes the connection, which ends the search.
 * @type {(route: string, order: object, signal: AbortSignal, onLine: (line: any) => void) => Promise<void>}
 */
async function listen(route, order, signal, onLine) {
  const reader = (await post(route, order, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  while (reader) {
    const { done, value } = await reader.read().catch(offline);
    if (done) return;
    const lines = (rest + value).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) if (!signal.aborted) onLine(JSON.parse(line));
  }
}

/** @type {(outline: Outline) => Promise<Game>} */
export const unfold = async (outline) => plant(await (await post('game', outline)).json());

/** @type {(node: GameNode, text: string) => Promise<Step>} */
export const play = async (node, text) => (await post('play', { ...played(node), text, notation: look.notation })).json();

/** @type {(file: ArrayBuffer, number?: string) => Promise<{number: number, game: GameView, games: {title?: string, error?: string}[]}>} */
export const open = async (file, number) => (await post(number ? `open?game=${number}` : 'open', file)).json();

/** @type {(game: Outline, review?: Review) => Promise<Blob>} */
export const pgn = async (game, review) => (await post('pgn', { game, findings: review?.findings })).blob();

/** @type {(node: GameNode, level: number | undefined, signal: AbortSignal) => Promise<Step>} */
export const choose = async (node, level, signal) => (await post('choose', { ...played(node), level }, signal)).json().catch(offline);

/** @type {(node: GameNode, lines: number, signal: AbortSignal, onNews: (news: Analysis) => void) => Promise<void>} */
export const analyze = (node, lines, signal, onNews) => listen('analyze', { ...played(node), lines }, signal, onNews);

/** @type {(node: GameNode, time_ms: number, signal: AbortSignal, onNews: (news: Review | {done: number, total: number}) => void) => Promise<void>} */
export const review = (node, time_ms, signal, onNews) => listen('review', { ...played(node), time_ms }, signal, onNews);
