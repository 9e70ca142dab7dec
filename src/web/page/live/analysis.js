// Live analysis of the position on the board.

/** @import { Analysis, Balance } from '../types.js' */
/** @import { Session } from './session.js' */
import { rulesOf } from '../model/rules.js';
import { nodeOf } from '../model/state.js';
import { button, chosen, html, part, pressed, write } from '../view/dom.js';
import { look, say, scoreText } from '../view/look.js';
import * as api from './api.js';
import { Errand } from './errand.js';

const LINE_COUNTS = [1, 2, 3, 4, 5];
/** @type {Record<string, number>} */
const CHANCES_OF_RESULT = { '1-0': 1, '0-1': 0, '1/2-1/2': 0.5 };

export class AnalysisPane {
  #session;
  #errand = new Errand();
  #isOn = true;
  /** @type {(Analysis & {place: string}) | undefined} */
  #latest;
  #switch = pressed('analysis-switch', () => {
    this.#isOn = !this.#isOn;
    this.#session.render();
  });
  #count = chosen('line-count', (count) => {
    this.#session.settings.lines = Number(count);
    this.#session.render();
  });
  /** They stay and only their text changes, so that no click falls between two versions. */
  #rows = LINE_COUNTS.map((_, index) => button({}, (event) => event.detail < 2 && this.#playLine(index), html('b'), html('span')));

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

  /** Names the position on the board, so that a comment or a promotion restarts no search. */
  #place() {
    const { state } = this.#session;
    return `${state.game.id} ${rulesOf(state.game)} ${state.at} ${nodeOf(state).fen}`;
  }

  #news() {
    return this.#latest?.place === this.#place() ? this.#latest : undefined;
  }

  update() {
    const { state, settings } = this.#session;
    const [isShown, place] = [state.tab === 'analyse' && !state.isSettingUp, this.#place()];
    if (isShown && this.#isOn && nodeOf(state).legal) {
      this.#errand.want([place, settings.lines], (signal) => api.analyze(state.game, state.at, settings.lines, signal, (news) => {
        this.#latest = { ...news, place };
        this.#show();
      }));
    } else {
      this.#errand.drop();
    }
    if (!isShown) return;
    write(this.#switch, say(this.#isOn ? 'stop' : 'start'));
    LINE_COUNTS.forEach((count, index) => write(this.#count.options[index], say(count > 1 ? 'lines' : 'oneLine', count)));
    this.#count.value = String(settings.lines);
    this.#show();
  }

  /**
   * While the first word on a position is awaited, the bar stays where it was.
   * @returns {Balance | undefined}
   */
  #balance() {
    const { ending } = nodeOf(this.#session.state);
    if (ending) return { label: ending.result, chances: CHANCES_OF_RESULT[ending.result] };
    return (this.#isOn && !this.#session.isOffline ? this.#latest : this.#news())?.lines[0];
  }

  #show() {
    const { settings, viewer, isOffline } = this.#session;
    const news = this.#news();
    const lines = news?.lines.slice(0, settings.lines) ?? [];
    this.#rows.forEach((row, index) => {
      const [line, [score, moves]] = [lines.at(index), row.children];
      [row.hidden, row.disabled, row.title] = [index >= settings.lines, !line || isOffline, line?.text[look.notation] ?? ''];
      write(score, line ? scoreText(line) : '');
      write(moves, row.title);
      score.classList.toggle('for-black', !line?.label.startsWith('+'));
    });
    const effort = news ? say('effort', news.depth, news.nodes.toLocaleString(look.language)) : '';
    write(part('effort'), isOffline && this.#isOn ? say('waiting') : effort);
    viewer.board.point(lines.map(({ move }) => move));
    viewer.showBalance(this.#balance());
  }
}
