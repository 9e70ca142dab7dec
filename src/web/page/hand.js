// Moves pieces by click, by drag or by keyboard.

/** @import { Board } from './board.js' */
import { part, pointIn, svg } from './dom.js';
import { CELL, centre, squareAt } from './grid.js';
import { nameOf } from './pieces.js';

/**
 * @typedef {object} Grip What the hand may do.
 * @property {(square: string) => boolean} canPick
 * @property {(from: string) => string[]} targets
 * @property {(from: string, to: string) => unknown} move It may return a promise.
 * @property {(square: string) => void} [touch] For a square that was neither picked nor moved to.
 */

/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** A press that strays less than this is a click. */
const SLACK = CELL / 4;

export class Hand {
  #board;
  /** @type {Grip | undefined} */
  #grip;
  /** @type {unknown} */
  #subject;
  /** @type {string | undefined} */
  #picked;
  /** @type {{start: DOMPoint, wasPicked: boolean, isDrag: boolean} | undefined} */
  #press;
  #cursor = 'e0';

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
    const { element } = board;
    element.tabIndex = 0;
    element.setAttribute('role', 'application');
    element.dataset.label = 'boardKeys';
    element.addEventListener('pointerdown', (event) => this.#onPress(event));
    element.addEventListener('pointermove', (event) => this.#onDrag(event));
    element.addEventListener('pointerup', (event) => this.#onLetGo(event));
    element.addEventListener('pointercancel', () => this.#pick(undefined));
    element.addEventListener('keydown', (event) => this.#onKey(event));
    // A finger scrolls the page, unless it is on a piece.
    element.addEventListener('touchstart', (event) => this.#press && event.preventDefault(), { passive: false });
    // A mouse leaves the arrow keys to the list of moves.
    element.addEventListener('mousedown', (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
      element.blur();
    });
  }

  /**
   * @param {Grip | undefined} grip None keeps the hand off the board.
   * @param {unknown} subject When it changes, the hand lets go.
   */
  allow(grip, subject) {
    const isSame = grip && subject === this.#subject;
    [this.#grip, this.#subject] = [grip, subject];
    if (isSame) this.#draw();
    else this.#pick(undefined);
  }

  /** @param {string | undefined} square */
  #pick(square) {
    [this.#picked, this.#press] = [square, undefined];
    this.#board.release();
    this.#draw();
  }

  /**
   * What a click or Enter does.
   * @param {string} square
   */
  #choose(square) {
    if (this.#grip?.canPick(square)) this.#pick(square);
    else if (this.#picked) this.#put(this.#picked, square);
    else this.#grip?.touch?.(square);
  }

  /**
   * @param {string} from
   * @param {string} to
   */
  async #put(from, to) {
    [this.#picked, this.#press] = [undefined, undefined];
    this.#draw();
    await this.#grip?.move(from, to);
    this.#board.release();
  }

  /** @param {PointerEvent} event */
  #onPress(event) {
    const start = pointIn(this.#board.element, event);
    const square = squareAt(start, this.#board.flipped);
    if (event.button !== 0 || !event.isPrimary || !square) return this.#pick(undefined);
    const wasPicked = square === this.#picked;
    this.#choose(square);
    if (square !== this.#picked) return;
    this.#press = { start, wasPicked, isDrag: false };
    this.#board.element.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #onDrag(event) {
    if (!this.#press || !this.#picked) return;
    const point = pointIn(this.#board.element, event);
    this.#press.isDrag ||= Math.hypot(point.x - this.#press.start.x, point.y - this.#press.start.y) > SLACK;
    if (this.#press.isDrag) this.#board.lift(this.#picked, point);
  }

  /** @param {PointerEvent} event */
  #onLetGo(event) {
    const [press, from] = [this.#press, this.#picked];
    if (!press || !from) return;
    const to = press.isDrag ? squareAt(pointIn(this.#board.element, event), this.#board.flipped) : from;
    if (to && to !== from) this.#put(from, to);
    else this.#pick(press.wasPicked ? undefined : to);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { flipped, placement } = this.#board;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (Object.hasOwn(DIRECTIONS, event.key)) {
      const [{ x, y }, [dx, dy]] = [centre(this.#cursor, flipped), DIRECTIONS[event.key]];
      this.#cursor = squareAt({ x: x + dx * CELL, y: y + dy * CELL }, flipped) ?? this.#cursor;
      const piece = placement.get(this.#cursor);
      part('spoken').textContent = `${this.#cursor} ${piece ? nameOf(piece) : ''}`;
      this.#draw();
    } else if (event.key === 'Enter' || event.key === ' ') {
      if (this.#cursor === this.#picked) this.#pick(undefined);
      else this.#choose(this.#cursor);
    } else if (event.key === 'Escape') {
      this.#pick(undefined);
    } else {
      return;
    }
    event.preventDefault();
  }

  #draw() {
    const { layers, placement, flipped, ring } = this.#board;
    const targets = (this.#picked && this.#grip?.targets(this.#picked)) || [];
    const { x, y } = centre(this.#cursor, flipped);
    layers.hand.replaceChildren(
      ...(this.#picked ? [ring('picked', this.#picked, 48)] : []),
      ...targets.map((square) => (placement.has(square) ? ring('capture', square, 48) : ring('target', square, 14))),
      svg('rect', { class: 'cursor', x: x - 51, y: y - 51, width: 102, height: 102, rx: 14 }),
    );
    for (const point of layers.points.children) {
      const square = point.getAttribute('data-square') ?? '';
      point.classList.toggle('live', targets.includes(square) || Boolean(this.#grip?.canPick(square)));
    }
  }
}
