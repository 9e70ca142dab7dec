// The list of recent games.

/** @import { Archive } from './archive.js' */
/** @import { Session } from './session.js' */
/** @import { Label } from './shelf.js' */
import { button, dialog, html, part, pressed } from '../view/dom.js';
import { look, say } from '../view/look.js';
import { headingOf } from '../view/notes.js';
import * as shelf from './shelf.js';
import { complain, confirmed, hush, tell } from './toast.js';

const KINDS = /** @type {const} */ ({ match: 'aMatch', study: 'aStudy', game: 'aGame', file: 'aFile', draft: 'aDraft' });

/**
 * A title, and a line of details.
 * @param {Label} label
 */
function describe(label) {
  const { kind, plies, result, file, time } = label;
  const title = kind === 'file' ? file?.name : headingOf(label)[0];
  const size = kind === 'file' ? say('gamesFound', file?.count ?? 0) : plies > 0 && say('moveCount', Math.ceil(plies / 2));
  const date = new Date(time).toLocaleString(look.language, { dateStyle: 'short', timeStyle: 'short' });
  const details = [title && say(KINDS[kind]), size, kind !== 'file' && result !== '*' && result, date];
  return [title || say(KINDS[kind]), details.filter(Boolean).join(' · ')];
}

export class Recent {
  #session;
  #archive;
  #dialog = dialog('recent-box');

  /**
   * @param {Session} session
   * @param {Archive} archive
   */
  constructor(session, archive) {
    this.#session = session;
    this.#archive = archive;
    pressed('recent', async () => {
      hush();
      await this.#list();
      this.#dialog.showModal();
    });
  }

  async #list() {
    const labels = await shelf.list().catch(() => undefined);
    const rows = (labels ?? []).map((label) => {
      const [title, details] = describe(label);
      const open = button({ class: 'entry' }, () => this.#open(label), html('b', {}, title), html('small', {}, details));
      const discard = button({ class: 'discard', title: say('discard'), 'aria-label': say('discard') }, () => this.#discard(label), '×');
      return html('div', {}, open, discard);
    });
    part('recent-list').replaceChildren(...(rows.length ? rows : [html('p', { class: 'none' }, say(labels ? 'noRecent' : 'notKept'))]));
  }

  /** @param {Label} label */
  async #open({ key }) {
    try {
      const change = await this.#archive.fetch(key);
      if (!change) return await this.#list().then(() => tell(say('outdated')));
      this.#dialog.close();
      this.#session.do('open', (state) => ({ ...state, ...change }));
    } catch (error) {
      complain('cannotOpen', error);
    }
  }

  /** @param {Label} label */
  async #discard(label) {
    if (!await confirmed(say('reallyDiscard'), 'discard')) return;
    await shelf.discard(label);
    await this.#list();
  }
}
