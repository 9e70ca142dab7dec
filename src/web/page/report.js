// A saved review: the viewer, on the games that are written into the file.

/** @import { GameView, Review } from './types.js' */
import { chosen } from './dom.js';
import { look, offerLooks } from './look.js';
import { plant } from './tree.js';
import { Viewer } from './viewer.js';

/** @type {Record<string, string>} */
const LANGUAGE_OF = { chinese: 'zh', traditional: 'zh', vietnamese: 'vi' };

/** @type {{title: string, game: GameView, review: Review}[]} */
const entries = [...document.querySelectorAll('script[type="application/json"]')].map((data) => JSON.parse(data.textContent ?? ''));
/** @param {number} index */
const reviewedGame = (index) => ({ ...plant(entries[index].game), review: entries[index].review });

const askedNotation = document.querySelector('meta[name="notation"]')?.getAttribute('content');
if (askedNotation) Object.assign(look, { notation: askedNotation, language: LANGUAGE_OF[askedNotation] ?? 'en' });

const reportViewer = new Viewer(reviewedGame(0));
const gameMenu = chosen('games', (index) => reportViewer.open(reviewedGame(Number(index))));
entries.forEach(({ title }, index) => gameMenu.add(new Option(`${index + 1}. ${title}`, String(index))));
gameMenu.hidden = entries.length === 1;
if (entries.length === 1) document.title = `${entries[0].title} · Chuhe`;
offerLooks(() => reportViewer.render());
reportViewer.render();
