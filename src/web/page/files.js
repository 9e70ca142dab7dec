// Games and positions, in and out: files, the clipboard and the FEN field.

/** @import { Session } from './session.js' */
/** @import { GameView } from './types.js' */
import * as api from './api.js';
import { chosen, find, html, isInField, pressed } from './dom.js';
import { say } from './look.js';
import { complain, patiently, tell } from './toast.js';
import { endOf, outline, plant, tagOf } from './tree.js';

/** The server's limit. It hangs up on more, and a browser then tells the page no reason. */
const MAX_FILE_MIB = 32;
/** One line with a board in it. Anything else that is pasted is taken for a game. */
const LONE_FEN = /^\w+(\/\w+){5,}.*$/;

/** @param {GameView} view */
const fromFile = (view) => ({ ...plant(view), nodesOnFile: view.nodes.length });

export class Files {
  #session;
  #fen = find('fen', HTMLInputElement);
  #games = chosen('games', (number) => this.#openGame(number));
  /** The file that the menu of games is for. */
  #file = new ArrayBuffer(0);

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    const picker = find('file', HTMLInputElement);
    pressed('open', () => picker.click());
    picker.addEventListener('change', async () => {
      await this.#openFile(picker.files?.[0]);
      picker.value = '';
    });
    pressed('save', () => this.#save().catch((error) => complain('badPosition', error)));
    pressed('copy-fen', () => this.#copyFen());
    this.#fen.addEventListener('focus', () => this.#fen.select());
    this.#fen.addEventListener('keydown', (event) => event.key === 'Enter' && this.#loadFen(this.#fen.value));

    document.addEventListener('dragover', (event) => event.preventDefault());
    document.addEventListener('drop', (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.#openFile(event.dataTransfer.files[0]);
    });
    document.addEventListener('paste', (event) => {
      const text = event.clipboardData?.getData('text').trim();
      if (!text || (isInField(event) && !(event.target === this.#fen && LONE_FEN.test(text)))) return;
      event.preventDefault();
      if (LONE_FEN.test(text)) this.#loadFen(text);
      else this.#openFile(new Blob([text]));
    });
  }

  /** @param {string} fen */
  async #loadFen(fen) {
    try {
      this.#session.replace(await api.unfold({ fen }), this.#session.mode === 'play' ? 'play' : 'analyse');
    } catch (error) {
      complain('badPosition', error);
    }
  }

  /** If the browser keeps its clipboard shut, the text is at least selected. */
  #copyFen() {
    this.update();
    navigator.clipboard.writeText(this.#fen.value).then(() => tell(say('copied')), () => this.#fen.focus());
  }

  /** @param {Blob | undefined} blob */
  async #openFile(blob) {
    if (!blob) return;
    if (blob.size > MAX_FILE_MIB << 20) return tell(say('cannotOpen', say('tooLarge', MAX_FILE_MIB)));
    try {
      const file = await blob.arrayBuffer();
      const { number, game, games } = await patiently('reading', api.open(file));
      this.#session.replace(fromFile(game), 'review');
      this.#file = file;
      const menu = document.createDocumentFragment();
      games.forEach(({ title, error }, index) => menu.append(new Option(`${index + 1}. ${title ?? `⚠ ${error}`}`, String(index + 1))));
      this.#games.replaceChildren(menu);
      [this.#games.value, this.#games.hidden] = [String(number), games.length === 1];
      const faults = games.flatMap(({ error }) => error ?? []);
      if (faults.length) tell(say('leftOut', faults.length, faults[0]));
    } catch (error) {
      complain('cannotOpen', error);
    }
  }

  /** @param {string} number */
  async #openGame(number) {
    try {
      const { game } = await patiently('reading', api.open(this.#file, number));
      if (this.#games.value !== number) return;
      this.#session.replace(fromFile(game), this.#session.mode);
      this.#games.hidden = false;
    } catch (error) {
      complain('cannotOpen', error);
    }
  }

  async #save() {
    const { game } = this.#session.viewer;
    const result = game.result === '*' ? endOf(game.root).ending?.result : game.result;
    const url = URL.createObjectURL(await api.pgn({ ...outline(game), result }, game.review));
    const name = ['Red', 'Black'].map((tag) => tagOf(game, tag)).filter(Boolean).join(' - ') || 'game';
    html('a', { href: url, download: `${name}.pgn` }).click();
    // The download has read it long before.
    setTimeout(() => URL.revokeObjectURL(url), 60_000);
  }

  update() {
    this.#fen.value = this.#session.viewer.node.fen;
  }
}
