// Live analysis of the position on the board.

/** @import { Session } from './session.js' */
/** @import { Analysis, Balance, GameNode } from './types.js' */
import * as api from './api.js';
import { button, chosen, html, part, pressed } from './dom.js';
import { Errand } from './errand.js';
import { look, say } from './look.js';
import { tell } from './toast.js';

const LINE_COUNTS = [1, 2, 3, 4, 5];
/** @type {Record<string, number>} */
const CHANCES_OF_RESULT = { '1-0': 1, '0-1': 0, '1/2-1/2': 0.5 };

export class AnalysisPane {
  #session;
  #errand = new Errand();
  #isOn = true;
  /** @type {(Analysis & {node: GameNode}) | undefined} */
  #latest;
  #switch = pressed('analysis-switch', () => {
    this.#isOn = !this.#isOn;
    this.update();
  });
  #count = chosen('line-count', (count) => {
    this.#session.settings.lines = Number(count);
    this.#session.viewer.render();
  });
  #delete = pressed('delete-move', () => this.#deleteMove());
  /** They stay and only their text changes, so that no click falls between two versions. */
  #rows = LINE_COUNTS.map((_, index) => button({}, () => this.#playLine(index), html('b'), html('span')));

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    part('lines').append(...this.#rows);
    this.#count.append(...LINE_COUNTS.map((count) => new Option('', String(count))));
  }

  /** @param {number} index */
  #playLine(index) {
    const line = this.#news()?.lines[index];
    if (line) this.#session.move(line.move);
  }

  #deleteMove() {
    const { viewer } = this.#session;
    const { game, node } = viewer;
    const [before, siblings] = [{ ...game }, node.parent?.children ?? []];
    const act = () => {
      if (node.parent) node.parent.children = [...new Set([...siblings, ...node.parent.children])];
      this.#session.enter('analyse', before, node);
    };
    this.#session.cut(node);
    if (node.children.length) tell(say('deleted'), { word: 'bringBack', act });
  }

  #news() {
    return this.#latest?.node === this.#session.viewer.node ? this.#latest : undefined;
  }

  update() {
    const { mode, settings, viewer: { node } } = this.#session;
    if (mode === 'analyse' && this.#isOn && node.legal) {
      this.#errand.want([node, settings.lines], (signal) => api.analyze(node, settings.lines, signal, (news) => {
        this.#latest = { ...news, node };
        this.#show();
      }));
    } else {
      this.#errand.drop();
    }
    if (mode !== 'analyse') return;
    this.#switch.textContent = say(this.#isOn ? 'stop' : 'start');
    LINE_COUNTS.forEach((count, index) => (this.#count.options[index].text = say(count > 1 ? 'lines' : 'oneLine', count)));
    this.#count.value = String(settings.lines);
    this.#delete.disabled = !node.parent;
    this.#show();
  }

  /**
   * While the first word on a position is awaited, the bar stays where it was.
   * @returns {Balance | undefined}
   */
  #balance() {
    const { ending } = this.#session.viewer.node;
    if (ending) return { label: ending.result, chances: CHANCES_OF_RESULT[ending.result] };
    return (this.#isOn ? this.#latest : this.#news())?.lines[0];
  }

  #show() {
    const { settings, viewer } = this.#session;
    const news = this.#news();
    const lines = news?.lines.slice(0, settings.lines) ?? [];
    this.#rows.forEach((row, index) => {
      const [line, [score, moves]] = [lines.at(index), row.children];
      [row.hidden, row.disabled] = [index >= settings.lines, !line];
      [score.textContent, moves.textContent] = [line?.label ?? '', line?.text[look.notation] ?? ''];
      score.classList.toggle('for-black', !line?.label.startsWith('+'));
      row.title = moves.textContent;
    });
    part('effort').textContent = news ? say('effort', news.depth, news.nodes.toLocaleString(look.language)) : '';
    viewer.board.point(lines.map(({ move }) => move));
    viewer.showBalance(this.#balance());
  }
}
