// Sets up a position by hand. The server says whether it is a legal one.

/** @import { Mode, Session } from './session.js' */
/** @import { Placement } from './types.js' */
import * as api from './api.js';
import { button, chosen, part, pressed, svg } from './dom.js';
import { say } from './look.js';
import { showStatus } from './notes.js';
import { PIECES, drawPiece, nameOf, readPlacement, writePlacement } from './pieces.js';
import { complain } from './toast.js';

const OTHER_TOOLS = /** @type {const} */ (['movePieces', 'erase']);

export class EditorPane {
  #session;
  /** @type {Placement} */
  #placement = new Map();
  /** A piece's letter, or one of the other tools. */
  #tool = 'movePieces';
  /** @type {string | undefined} The square that the server found fault with. */
  #fault;
  /** @type {Mode} */
  #modeBefore = 'analyse';
  #turn = chosen('edit-turn', () => this.update());
  #palette = new Map([...PIECES, ...OTHER_TOOLS].map((tool) => [tool, button({}, () => this.#take(tool))]));

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    part('palette').append(...this.#palette.values());
    pressed('edit', () => this.#begin());
    pressed('edit-clear', () => this.#arrange(readPlacement('4k4/9/9/9/9/9/9/9/9/4K4')));
    pressed('edit-reset', () => this.#reset().catch((error) => complain('badPosition', error)));
    pressed('edit-cancel', () => session.enter(this.#modeBefore));
    pressed('edit-done', () => this.#finish());
  }

  #begin() {
    const { mode, viewer: { node } } = this.#session;
    [this.#modeBefore, this.#tool, this.#fault] = [mode, 'movePieces', undefined];
    this.#placement = readPlacement(node.fen);
    this.#turn.value = node.turn === 'red' ? 'w' : 'b';
    this.#session.enter('edit');
  }

  async #reset() {
    const { root } = await api.unfold({});
    this.#turn.value = 'w';
    this.#arrange(readPlacement(root.fen));
  }

  async #finish() {
    try {
      const game = await api.unfold({ fen: `${writePlacement(this.#placement)} ${this.#turn.value}` });
      this.#session.replace(game, this.#modeBefore === 'play' ? 'play' : 'analyse');
    } catch (error) {
      this.#fault = error instanceof api.Refusal ? error.square : undefined;
      complain('badPosition', error);
      this.update();
    }
  }

  /** @param {string} tool */
  #take(tool) {
    this.#tool = tool;
    this.update();
  }

  /** @param {Placement} placement */
  #arrange(placement) {
    [this.#placement, this.#fault] = [placement, undefined];
    this.update();
  }

  /** @param {[square: string, piece?: string][]} changes */
  #change(...changes) {
    const placement = new Map(this.#placement);
    changes.forEach(([square, piece]) => (piece ? placement.set(square, piece) : placement.delete(square)));
    this.#arrange(placement);
  }

  update() {
    const { mode, viewer, hand } = this.#session;
    if (mode !== 'edit') return;
    const [placement, tool] = [this.#placement, this.#tool];
    viewer.board.show({ fen: writePlacement(placement), check: this.#fault });
    showStatus(say('editing'), this.#turn.value === 'w' ? 'red' : 'black');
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
      move: (from, to) => this.#change([from], [to, placement.get(from)]),
      // A second touch with the same piece takes it off again.
      touch: (square) => this.#change([square, PIECES.includes(tool) && placement.get(square) !== tool ? tool : undefined]),
    }, tool + writePlacement(placement));
  }
}
