// What the page asks of Chuhe, which knows the rules and does the thinking.

/** @import { Analysis, GameView, Opened, Outline, Review, Step, Tree } from '../types.js' */
import { played } from '../model/tree.js';
import { look } from '../view/look.js';
import { ask, askForFile, listen } from './server.js';

/** @type {(outline: Outline) => Promise<GameView>} */
export const unfold = (outline) => ask('game', outline);

/** @type {(tree: Tree, id: number, text: string) => Promise<Step>} */
export const play = (tree, id, text) => ask('play', { ...played(tree, id), text, notation: look.notation });

/** @type {(file: ArrayBuffer, number?: number) => Promise<Opened>} */
export const open = (file, number) => ask(number ? `open?game=${number}` : 'open', file);

/** @type {(file: ArrayBuffer, number: number) => Promise<Opened>} */
export const openLegalPart = (file, number) => ask(`salvage?game=${number}`, file);

/** @type {(game: Outline, review: Review | undefined, format: 'xqf' | 'dhtmlxq') => Promise<{bytes: number[], losses: string[]}>} */
export const convert = (game, review, format) => ask('export', { game, findings: review?.findings, format });

/** @type {(game: Outline, review?: Review) => Promise<Blob>} */
export const pgn = (game, review) => askForFile('pgn', { game, findings: review?.findings });

/** @type {(tree: Tree, id: number, level: number | undefined, signal: AbortSignal) => Promise<Step>} */
export const choose = (tree, id, level, signal) => ask('choose', { ...played(tree, id), level }, signal);

/** @type {(tree: Tree, id: number, signal: AbortSignal) => Promise<{accepted: boolean}>} */
export const offerDraw = (tree, id, signal) => ask('draw', played(tree, id), signal);

/** @type {(tree: Tree, id: number, lines: number, signal: AbortSignal, onNews: (news: Analysis) => void) => Promise<void>} */
export const analyze = (tree, id, lines, signal, onNews) => listen('analyze', { ...played(tree, id), lines }, signal, onNews);

/** @type {(tree: Tree, id: number, time_ms: number, signal: AbortSignal, onNews: (news: Review | {done: number, total: number}) => void) => Promise<void>} */
export const review = (tree, id, time_ms, signal, onNews) => listen('review', { ...played(tree, id), time_ms }, signal, onNews);
