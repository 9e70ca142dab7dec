// Sets up a position by hand. Chuhe says whether it is a legal one.

/** @import { Action, Draft, Side } from '../types.js' */
/** @import { Session } from './session.js' */
import { START_FEN, gameOf } from '../model/game.js';
import { readPlacement } from '../model/placement.js';
import { tagsFor } from '../model/rules.js';
import { arrange, begin, cancel, fenOf, finish, put } from '../model/setup.js';
import { button, chosen, part, pressed, svg } from '../view/dom.js';
import { say } from '../view/look.js';
import { PIECES, drawPiece, nameOf } from '../view/pieces.js';
import * as api from './api.js';
import { Refusal } from './refusal.js';
import { complain } from './toast.js';

const OTHER_TOOLS = /** @type {const} */ (['movePieces', 'erase']);
const GENERALS_ALONE = '4k4/9/9/9/9/9/9/9/9/4K4';

export class EditorPane {
  #session;
  /** A piece's letter, or one of the other tools. */
  #tool = 'movePieces';
  /** @type {{draft: Draft, square?: string} | undefined} What Chuhe found fault with. */
  #fault;
  #turn = chosen('edit-turn', (turn) => this.#edit((state) => arrange(state, { turn: /** @type {Side} */ (turn) })));
  #palette = new Map([...PIECES, ...OTHER_TOOLS].map((tool) => [tool, button({}, () => this.#take(tool))]));

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    part('palette').append(...this.#palette.values());
    pressed('edit', () => {
      this.#tool = 'movePieces';
      session.history.amend(begin);
    });
    pressed('edit-clear', () => this.#edit((state) => arrange(state, { board: GENERALS_ALONE })));
    pressed('edit-reset', () => this.#edit((state) => arrange(state, { board: START_FEN.split(' ')[0], turn: 'red' })));
    pressed('edit-cancel', () => (session.state.draft?.isTouched ? this.#edit(cancel) : session.history.amend(cancel)));
    pressed('edit-done', () => this.#finish());
  }

  /** @param {Action} action */
  #edit(action) {
    this.#session.do('setUp', action);
  }

  async #finish() {
    const { draft } = this.#session.state;
    if (!draft) return;
    try {
      // Red's duty to vary goes by the number of the move, which a position that is set up lacks.
      const game = gameOf(await api.unfold({ fen: fenOf(draft), tags: tagsFor(this.#session.settings.rules.split(',')[0]) }));
      if (this.#session.state.draft === draft) this.#edit((state) => finish(state, game));
    } catch (error) {
      this.#fault = { draft, square: error instanceof Refusal ? error.details.square : undefined };
      complain('badPosition', error);
      this.#session.render();
    }
  }

  /** @param {string} tool */
  #take(tool) {
    this.#tool = tool;
    this.#session.render();
  }

  /** What the board shows in place of the game, if anything. */
  scene() {
    const { draft, isSettingUp } = this.#session.state;
    return draft && isSettingUp ? { fen: draft.board, check: this.#fault?.draft === draft ? this.#fault.square : undefined } : undefined;
  }

  update() {
    const { state: { draft, isSettingUp }, hand } = this.#session;
    part('edit').classList.toggle('waits', Boolean(draft?.isTouched && !isSettingUp));
    if (!draft || !isSettingUp) return;
    const [placement, tool] = [readPlacement(draft.board), this.#tool];
    this.#turn.value = draft.turn;
    for (const [name, element] of this.#palette) {
      const other = OTHER_TOOLS.find((word) => word === name);
      element.replaceChildren(other ? say(other) : svg('svg', { viewBox: '-50 -48 100 100' }, drawPiece(name)));
      element.ariaLabel = other ? say(other) : nameOf(name);
      element.ariaPressed = String(name === tool);
      element.classList.toggle('tool', Boolean(other));
    }
    hand.allow({
      canPick: (square) => tool === 'movePieces' && placement.has(square),
      targets: () => [],
      move: (from, to) => this.#edit((state) => put(state, [from], [to, placement.get(from)])),
      // A second touch with the same piece takes it off again.
      touch: (square) => this.#edit((state) => put(state, [square, PIECES.includes(tool) && placement.get(square) !== tool ? tool : undefined])),
    }, tool + draft.board);
  }
}
