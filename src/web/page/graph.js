// Red's winning chances over a game.

/** @import { Point } from './types.js' */
import { find, pointIn, svg } from './dom.js';

const [WIDTH, HEIGHT, MARGIN] = [350, 92, 6];

export class Graph {
  #element = find('graph', SVGSVGElement);
  #lastPly = 1;

  /** @param {(ply: number) => void} onPick */
  constructor(onPick) {
    this.#element.setAttribute('viewBox', `0 0 ${WIDTH} ${HEIGHT}`);
    /** @param {MouseEvent} event */
    const pick = (event) => {
      const share = (pointIn(this.#element, event).x - MARGIN) / (WIDTH - 2 * MARGIN);
      onPick(Math.round(Math.min(Math.max(share, 0), 1) * this.#lastPly));
    };
    this.#element.addEventListener('pointerdown', (event) => {
      // On a phone the graph shifts as the notes above it change.
      this.#element.setPointerCapture(event.pointerId);
      pick(event);
    });
    this.#element.addEventListener('pointermove', (event) => this.#element.hasPointerCapture(event.pointerId) && pick(event));
  }

  /**
   * @param {Point[]} points
   * @param {number} current The ply to mark.
   */
  show(points, current) {
    this.#lastPly = Math.max(points.length - 1, 1);
    /** @param {number} ply */
    const x = (ply) => MARGIN + (ply * (WIDTH - 2 * MARGIN)) / this.#lastPly;
    /** @param {number} chances */
    const y = (chances) => MARGIN + (1 - chances) * (HEIGHT - 2 * MARGIN);
    const curve = points.map((point, ply) => `${x(ply)},${y(point.chances)}`).join(' ');
    const area = `${x(0)},${y(0.5)} ${curve} ${x(points.length - 1)},${y(0.5)}`;
    /** @type {(side: string, top: number) => Element} */
    const lead = (side, top) => svg('rect', { class: side, y: top, width: WIDTH, height: HEIGHT / 2, 'clip-path': 'url(#lead)' });
    const marks = points.flatMap(({ mark, chances }, ply) => (mark ? svg('circle', { class: mark, cx: x(ply), cy: y(chances), r: 4 }) : []));
    this.#element.replaceChildren(
      svg('clipPath', { id: 'lead' }, svg('polygon', { points: area })),
      lead('red', 0),
      lead('black', HEIGHT / 2),
      svg('path', { class: 'level', d: `M0 ${y(0.5)}H${WIDTH}` }),
      svg('polyline', { class: 'curve', points: curve }),
      svg('path', { class: 'now', d: `M${x(current)} 0V${HEIGHT}` }),
      ...marks,
    );
  }
}
