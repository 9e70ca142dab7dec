// Games and positions coming in: from files, pasted text and links.

/** @import { Game, GameFile, Opened } from '../types.js' */
/** @import { Session } from './session.js' */
import { gameOf, newId } from '../model/game.js';
import { isLink, readLink } from '../model/link.js';
import { replace } from '../model/state.js';
import { Catalogue } from '../view/catalogue.js';
import { dialog, find, isInField, part, pressed, write } from '../view/dom.js';
import { say } from '../view/look.js';
import * as api from './api.js';
import { wordCaveats } from './caveats.js';
import { Refusal, explain } from './refusal.js';
import { complain, confirmed, hush, patiently, tell } from './toast.js';

/** The server's limit. It hangs up on more, and a browser then tells the page no reason. */
const MAX_FILE_MIB = 32;

/** @type {(opened: Opened, file?: GameFile) => Game} */
const openedGame = ({ game, review, warnings, number }, file) => ({ ...gameOf(game), review, warnings, source: file && { file, number } });

/** @param {GameFile | undefined} file */
const faultsOf = (file) => file?.games.filter((listed) => 'error' in listed) ?? [];

/**
 * Where a game has an illegal move, the rest of it is offered.
 * @type {(bytes: ArrayBuffer, number?: number) => Promise<Opened>}
 */
async function openOrSalvage(bytes, number) {
  try {
    return await patiently('reading', api.open(bytes, number));
  } catch (error) {
    const isWanted = error instanceof Refusal && error.details.has_legal_part && await confirmed(say('cannotOpen', error.message), 'openLegalPart');
    if (!isWanted) throw error;
    return patiently('reading', api.openLegalPart(bytes, error.details.game ?? 1));
  }
}

export class Opener {
  #session;
  #dialog = dialog('paste-box');
  #text = find('pasted', HTMLTextAreaElement);
  #catalogue = new Catalogue((number) => this.#attempt(() => this.#readGame(number)));
  /** Only the latest request to open something is heeded. */
  #requests = 0;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    const picker = find('file', HTMLInputElement);
    pressed('open', () => picker.click());
    picker.addEventListener('change', () => {
      const [file] = picker.files ?? [];
      picker.value = '';
      if (file) this.#attempt(() => this.#readFile(file, file.name));
    });
    document.addEventListener('dragover', (event) => event.preventDefault());
    document.addEventListener('drop', (event) => {
      const [file] = event.dataTransfer?.files ?? [];
      if (!file) return;
      event.preventDefault();
      this.#attempt(() => this.#readFile(file, file.name));
    });

    pressed('paste', () => this.#offerField());
    pressed('load', () => this.#paste(this.#text.value));
    this.#text.addEventListener('keydown', (event) => {
      const isLoneFen = /^.*\/.*$/.test(this.#text.value.trim());
      if (event.key !== 'Enter' || event.shiftKey || event.isComposing || !isLoneFen) return;
      event.preventDefault();
      this.#paste(this.#text.value);
    });
    document.addEventListener('paste', (event) => {
      const text = event.clipboardData?.getData('text');
      if (!text?.trim() || isInField(event)) return;
      event.preventDefault();
      this.#paste(text);
    });
    addEventListener('hashchange', () => this.followLink());
  }

  #offerField() {
    hush();
    if (!this.#dialog.open) this.#dialog.showModal();
    this.#text.select();
  }

  /**
   * Text that is refused stays in the field, to be mended.
   * @param {string} text
   */
  #paste(text) {
    const read = () => (isLink(text.trim()) ? this.#readLink(text.trim()) : this.#readFile(new Blob([text]), ''));
    this.#attempt(read, () => {
      this.#text.value = text;
      if (!this.#dialog.open) this.#offerField();
    });
  }

  /** The address is cleared, or a reload would open the link again over what was done with it. */
  followLink() {
    const { hash, pathname, search } = location;
    if (!isLink(hash)) return;
    history.replaceState(null, '', pathname + search);
    this.#attempt(() => this.#readLink(hash));
  }

  /**
   * @param {() => Promise<Game | undefined>} read
   * @param {() => void} [onFailure]
   */
  async #attempt(read, onFailure) {
    const request = ++this.#requests;
    try {
      const game = await read();
      if (!game || request !== this.#requests) return;
      document.querySelectorAll('dialog').forEach((element) => element.close());
      const { tab, game: { source } } = this.#session.state;
      const staysInTab = tab !== 'play' || game.nodes.length === 1;
      this.#session.do('open', (state) => replace(state, game, staysInTab && !game.review ? tab : 'review'));
      const [fault] = faultsOf(game.source?.file);
      if (fault && game.source?.file !== source?.file) tell(say('leftOut', explain(fault)));
    } catch (error) {
      onFailure?.();
      complain('cannotOpen', error);
    }
  }

  /** @param {string} link */
  async #readLink(link) {
    const outline = await readLink(link).catch(() => Promise.reject(new Refusal({ code: 'badLink', error: '' })));
    return gameOf(await api.unfold(outline));
  }

  /**
   * @param {Blob} blob
   * @param {string} name
   */
  async #readFile(blob, name) {
    if (blob.size > MAX_FILE_MIB << 20) throw new Refusal({ code: 'tooLarge', values: [MAX_FILE_MIB], error: '' });
    const bytes = await blob.arrayBuffer();
    const opened = await openOrSalvage(bytes);
    return openedGame(opened, opened.games.length > 1 ? { id: newId(), name, bytes, games: opened.games } : undefined);
  }

  /**
   * A game that was annotated comes back with its annotations.
   * @param {number} number
   */
  async #readGame(number) {
    const { state, history: { past } } = this.#session;
    const file = state.game.source?.file;
    if (!file || state.game.source?.number === number) return undefined;
    const known = past.findLast(({ state: { game } }) => game.source?.file.id === file.id && game.source.number === number);
    return known?.state.game ?? openedGame(await openOrSalvage(file.bytes, number), file);
  }

  update() {
    const { source, warnings = [] } = this.#session.state.game;
    const games = source?.file.games ?? [];
    const describe = () => games.map((listed) => ('error' in listed ? { title: explain(listed), isBad: true, canOpen: listed.has_legal_part } : listed));
    this.#catalogue.show(source?.number ?? 1, games.length, describe);
    const faults = faultsOf(source?.file).length;
    write(part('warning'), [wordCaveats(warnings), faults && say('badGames', faults)].filter(Boolean).join(' '));
  }
}
