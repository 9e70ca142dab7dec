// Moves pieces by click, by drag or by keyboard. Nothing happens as a pointer comes down, for it may be about to scroll.

/** @import { Board } from '../view/board.js' */
import { part, pointIn, svg } from '../view/dom.js';
import { CELL, centre, squareAt } from '../view/grid.js';
import { nameOf } from '../view/pieces.js';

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
/** A finger that has rested this long on a piece means to drag it. */
const HOLD_MS = 200;

export class Hand {
  #board;
  /** @type {Grip | undefined} */
  #grip;
  /** @type {unknown} */
  #subject;
  /** @type {string | undefined} */
  #picked;
  /** @type {{start: DOMPoint, time: number, square?: string, kind: 'click' | 'drag' | 'stray'} | undefined} */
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
    element.addEventListener('click', () => this.#onClick());
    element.addEventListener('pointercancel', () => this.#pick(this.#press?.kind === 'drag' ? undefined : this.#picked));
    element.addEventListener('keydown', (event) => this.#onKey(event));
    element.addEventListener('touchmove', (event) => this.#press?.kind === 'drag' && event.cancelable && event.preventDefault(), { passive: false });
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
   * @param {string | undefined} square
   */
  #choose(square) {
    if (!square || square === this.#picked) this.#pick(undefined);
    else if (this.#grip?.canPick(square)) this.#pick(square);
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
    if (event.button !== 0 || !event.isPrimary) return this.#pick(undefined);
    const start = pointIn(this.#board.element, event);
    this.#press = { start, time: event.timeStamp, square: squareAt(start, this.#board.flipped), kind: 'click' };
    this.#board.element.setPointerCapture(event.pointerId);
  }

  /** The browser knows best what is a tap: one that stops a scroll is none. */
  #onClick() {
    const press = this.#press;
    this.#press = undefined;
    if (press?.kind === 'click') this.#choose(press.square);
  }

  /** @param {PointerEvent} event */
  #onDrag(event) {
    const press = this.#press;
    if (!press || !event.buttons) return;
    const point = pointIn(this.#board.element, event);
    const [dx, dy] = [point.x - press.start.x, point.y - press.start.y];
    if (press.kind === 'click' && Math.hypot(dx, dy) > SLACK) {
      const mayScroll = event.pointerType !== 'mouse' && document.documentElement.scrollHeight > innerHeight && Math.abs(dy) > Math.abs(dx);
      const isMeant = !mayScroll || press.square === this.#picked || event.timeStamp - press.time > HOLD_MS;
      if (isMeant && press.square && this.#grip?.canPick(press.square)) {
        this.#pick(press.square);
        this.#press = { ...press, kind: 'drag' };
      } else if (squareAt(point, this.#board.flipped) !== press.square) {
        press.kind = 'stray';
      }
    }
    if (this.#press?.kind === 'drag' && this.#picked) this.#board.lift(this.#picked, point);
  }

  /** @param {PointerEvent} event */
  #onLetGo(event) {
    const from = this.#picked;
    if (this.#press?.kind !== 'drag' || !from) return;
    const to = squareAt(pointIn(this.#board.element, event), this.#board.flipped);
    if (to && to !== from) this.#put(from, to);
    else this.#pick(to);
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
      this.#choose(this.#cursor);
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
