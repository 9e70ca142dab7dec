// Edits to the tree: promote, delete and comment.

/** @import { Session } from './session.js' */
import { branchOf, comment, copy, isStudying, promote, remove, touchesMainLine } from '../model/study.js';
import { find, pressed } from '../view/dom.js';
import { say } from '../view/look.js';
import { confirmed, tell } from './toast.js';

const FIELDS = /** @type {const} */ (['lead_in', 'comment']);

export class Annotator {
  #session;
  #promote = pressed('promote', () => this.#reshape('promote'));
  #remove = pressed('delete-move', () => this.#reshape('remove'));
  /** @type {unknown} The step of the history that the present typing belongs to. */
  #typing;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    for (const field of FIELDS) {
      const element = find(field, HTMLTextAreaElement);
      element.readOnly = false;
      element.addEventListener('input', () => this.#type(field, element.value));
      element.addEventListener('blur', () => (this.#typing = undefined));
      element.addEventListener('keydown', (event) => event.key === 'Escape' && element.blur());
    }
  }

  /**
   * @param {typeof FIELDS[number]} field
   * @param {string} text
   */
  #type(field, text) {
    const { history } = this.#session;
    if (this.#typing && this.#typing === history.past.at(-1)) history.amend((state) => comment(state, field, text));
    else history.commit('comment', (state) => comment(state, field, text));
    this.#typing = history.past.at(-1);
  }

  /**
   * The main line of a match or of a file's game is changed only in a copy.
   * @param {keyof typeof touchesMainLine} edit
   */
  async #reshape(edit) {
    const { state } = this.#session;
    const [action, needsCopy] = [{ promote, remove }[edit], touchesMainLine[edit](state) && !state.game.isStudy];
    if (needsCopy && state.game.match && !await confirmed(say('reallyCopy'), 'changeCopy')) return;
    this.#session.do(edit === 'remove' ? 'delete' : edit, (now) => action(needsCopy ? copy(now) : now));
    if (needsCopy) tell(say('isCopy'));
  }

  update() {
    const { state } = this.#session;
    this.#promote.disabled = !isStudying(state) || !branchOf(state);
    this.#remove.disabled = !isStudying(state) || state.at === 0;
  }
}
