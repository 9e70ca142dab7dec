// A game against the engine.

/** @import { Session } from './session.js' */
/** @import { Game, GameNode, Outline, Side } from './types.js' */
import * as api from './api.js';
import { chosen, find, part, pressed } from './dom.js';
import { Errand } from './errand.js';
import { look, say } from './look.js';
import { WINS, endingAt, showStatus, withCheck } from './notes.js';
import { complain } from './toast.js';
import { endOf, follow, pathTo } from './tree.js';

/** A reply that comes at once is hard to see. */
const SHORTEST_REPLY_MS = 400;

/** @type {(side: Side) => Side} */
const opponent = (side) => (side === 'red' ? 'black' : 'red');

/** @type {(game: Game, name: string, value: string) => void} */
function setTag(game, name, value) {
  game.tags = [...game.tags.filter((tag) => tag[0] !== name), [name, value]];
}

export class PlayPane {
  #session;
  #reply = new Errand();
  #advice = new Errand();
  /** @type {{node: GameNode, move?: string | null} | undefined} */
  #hint;
  #level = find('level', HTMLInputElement);
  #side = chosen('side', (side) => this.#takeSide(/** @type {Side} */ (side)));
  #buttons = {
    undo: pressed('undo', () => this.#undo()),
    hint: pressed('hint', () => this.#askForHint()),
    resign: pressed('resign', () => this.#resign()),
    playOn: pressed('play-on', () => this.#playOn()),
  };

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    pressed('new-game', () => this.#begin({}));
    this.#level.addEventListener('input', () => {
      session.settings.level = this.#level.valueAsNumber;
      session.viewer.render();
    });
  }

  /** @param {Outline} outline */
  async #begin(outline) {
    try {
      const game = await api.unfold(outline);
      this.#session.replace({ ...game, player: this.#session.settings.side }, 'play');
    } catch (error) {
      complain('badPosition', error);
    }
  }

  /** Starts a game from the position on the board, with the moves that led to it. */
  #playOn() {
    const path = pathTo(this.#session.viewer.node);
    this.#begin({ fen: path[0].fen, nodes: path.map(({ move, parent }) => ({ move, parent: parent?.ply })) });
  }

  /**
   * The side is for the next game, unless this one has not begun.
   * @param {Side} side
   */
  #takeSide(side) {
    const { settings, viewer } = this.#session;
    settings.side = side;
    if (viewer.game.player && !viewer.game.root.children.length) this.#playOn();
    else viewer.render();
  }

  #lastOwnMove() {
    const { root, player } = this.#session.viewer.game;
    return pathTo(endOf(root)).reverse().find((node) => player && node.parent?.turn === player);
  }

  #undo() {
    const own = this.#lastOwnMove();
    if (!own) return;
    const { game } = this.#session.viewer;
    game.result = '*';
    game.tags = game.tags.filter(([name]) => name !== 'Termination');
    this.#session.cut(own);
  }

  #askForHint() {
    const { viewer } = this.#session;
    this.#hint = { node: viewer.node };
    viewer.render();
  }

  #resign() {
    const { viewer } = this.#session;
    const { game } = viewer;
    if (!game.player) return;
    game.result = WINS[opponent(game.player)];
    setTag(game, 'Termination', 'resignation');
    viewer.go(endOf(game.root));
  }

  update() {
    const { mode, settings, viewer } = this.#session;
    const { game, node } = viewer;
    const end = endOf(game.root);
    const isOn = mode === 'play' && Boolean(game.player) && !end.ending && game.result === '*';
    if (isOn && end.turn !== game.player) this.#reply.want([end], (signal) => this.#answer(end, signal));
    else this.#reply.drop();
    if (!isOn || this.#hint?.node !== node) this.#hint = undefined;
    this.#showHint();
    if (mode !== 'play') return;

    [this.#side.value, this.#level.valueAsNumber] = [settings.side, settings.level];
    part('level-name').textContent = say('level', settings.level);
    this.#buttons.undo.disabled = !this.#lastOwnMove();
    this.#buttons.hint.disabled = !this.#session.canMove();
    this.#buttons.resign.disabled = !isOn;
    this.#buttons.playOn.disabled = Boolean(node.ending);
    this.#showStatus(end);
  }

  /**
   * @param {GameNode} end
   * @param {AbortSignal} signal
   */
  async #answer(end, signal) {
    const { settings: { level }, viewer } = this.#session;
    const pause = new Promise((resolve) => setTimeout(resolve, SHORTEST_REPLY_MS));
    const step = await api.choose(end, level, signal);
    await pause;
    if (signal.aborted) return;
    setTag(viewer.game, end.turn === 'red' ? 'Red' : 'Black', `Chuhe Lv${level}`);
    viewer.go(follow(end, step));
  }

  #showHint() {
    const [hint, { viewer }] = [this.#hint, this.#session];
    part('hint').ariaBusy = String(Boolean(hint && !hint.move));
    if (!hint) return this.#advice.drop();
    if (hint.move) viewer.board.point([hint.move]);
    this.#advice.want([hint], async (signal) => {
      const step = await api.choose(hint.node, undefined, signal);
      hint.move = step.move;
      viewer.render();
      part('spoken').textContent = step.text[look.notation];
    });
  }

  /** @param {GameNode} end */
  #showStatus(end) {
    const { game, node } = this.#session.viewer;
    const ending = endingAt(game, node);
    if (!game.player) showStatus(say('noMatch'), node.turn);
    else if (node !== end) showStatus(say('lookingBack'), node.turn);
    else if (ending) showStatus(node.ending?.result === WINS[game.player] ? say('youWin', ending) : ending, node.turn, 'over');
    else if (node.turn === game.player) showStatus(withCheck(say('yourMove'), node), node.turn);
    else showStatus(say('thinking'), node.turn, 'thinking');
  }
}
