// Games and positions going out: as files, pictures, a FEN or a link.

/** @import { Session } from './session.js' */
import { outlineForFile, tagOf } from '../model/game.js';
import { MAX_LINK_LENGTH, gameLink, positionLink } from '../model/link.js';
import { fenOf } from '../model/setup.js';
import { nodeOf } from '../model/state.js';
import { dialog, find, html, pressed } from '../view/dom.js';
import { say } from '../view/look.js';
import * as api from './api.js';
import { wordCaveats } from './caveats.js';
import { diagramPng, diagramSvg } from './diagram.js';
import { complain, hush, tell } from './toast.js';

const FIELDS = ['fen', 'position-link', 'game-link'];

export class Saver {
  #session;
  #dialog = dialog('save-box');
  #fields = FIELDS.map((id) => find(id, HTMLInputElement));

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    const { board } = session.viewer;
    pressed('save', () => this.#open());
    pressed('save-pgn', () => this.#save('pgn', () => api.pgn(outlineForFile(session.state.game), session.state.game.review)));
    pressed('save-xqf', () => this.#save('xqf', () => this.#convert('xqf')));
    pressed('save-dhtmlxq', () => this.#save('ubb', () => this.#convert('dhtmlxq')));
    pressed('save-svg', () => this.#save('svg', async () => new Blob([diagramSvg(board)], { type: 'image/svg+xml' })));
    pressed('save-png', () => this.#save('png', () => diagramPng(board)));
    for (const field of this.#fields) {
      field.addEventListener('focus', () => field.select());
      pressed(`copy-${field.id}`, () => this.#copy(field));
    }
  }

  async #open() {
    const link = await gameLink(outlineForFile(this.#session.state.game));
    const fits = link.length <= MAX_LINK_LENGTH;
    this.#fields[2].value = fits ? new URL(link, location.href).href : '';
    find('copy-game-link', HTMLButtonElement).disabled = !fits;
    hush();
    this.#dialog.showModal();
  }

  /**
   * If the browser keeps its clipboard shut, the text is at least selected.
   * @param {HTMLInputElement} field
   */
  async #copy(field) {
    try {
      await navigator.clipboard.writeText(field.value);
      tell(say('copied'));
    } catch {
      field.focus();
    }
  }

  /** @param {'xqf' | 'dhtmlxq'} format */
  async #convert(format) {
    const { game } = this.#session.state;
    const { bytes, losses } = await api.convert(outlineForFile(game), game.review, format);
    if (losses.length) tell(wordCaveats(losses));
    return new Blob([Uint8Array.from(bytes)]);
  }

  /**
   * @param {string} extension
   * @param {() => Promise<Blob>} make
   */
  async #save(extension, make) {
    const { game } = this.#session.state;
    const name = ['Red', 'Black'].map((tag) => tagOf(game, tag)).filter(Boolean).join(' - ') || tagOf(game, 'Title') || 'game';
    this.#dialog.close();
    try {
      const url = URL.createObjectURL(await make());
      html('a', { href: url, download: `${name}.${extension}` }).click();
      // The download has read it long before.
      setTimeout(() => URL.revokeObjectURL(url), 60_000);
    } catch (error) {
      complain('cannotSave', error);
    }
  }

  update() {
    const { state } = this.#session;
    const fen = state.isSettingUp && state.draft ? fenOf(state.draft) : nodeOf(state).fen;
    [this.#fields[0].value, this.#fields[1].value] = [fen, new URL(positionLink(fen), location.href).href];
  }
}
