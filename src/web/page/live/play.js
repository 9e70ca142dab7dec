// The Play tab: the engine's answers, and what a player may do besides moving.

/** @import { GameNode } from '../types.js' */
/** @import { Status } from '../view/notes.js' */
/** @import { Session } from './session.js' */
import { WINS } from '../model/game.js';
import { agreeDraw, awaited, move, resign, takeBack } from '../model/match.js';
import { isAtMatch, nodeOf } from '../model/state.js';
import { part, pressed, write } from '../view/dom.js';
import { look, say } from '../view/look.js';
import { statusAt } from '../view/notes.js';
import * as api from './api.js';
import { Errand } from './errand.js';
import { pause } from './server.js';
import { confirmed, tell } from './toast.js';

/** A reply that comes at once is hard to see. */
const SHORTEST_REPLY_MS = 400;

export class PlayPane {
  #session;
  #errands = { reply: new Errand(), hint: new Errand(), draw: new Errand() };
  /** @type {{node: GameNode, move?: string | null} | undefined} */
  #hint;
  /** @type {{node: GameNode, isDeclined?: boolean} | undefined} */
  #offer;
  #buttons = {
    takeBack: pressed('take-back', () => this.#session.do('takeBack', takeBack)),
    hint: pressed('hint', () => {
      this.#hint = { node: nodeOf(this.#session.state) };
      this.#session.render();
    }),
    draw: pressed('draw', () => {
      this.#offer = { node: nodeOf(this.#session.state) };
      this.#session.render();
    }),
    resign: pressed('resign', async () => await confirmed(say('reallyResign'), 'resign') && this.#session.do('resign', resign)),
  };

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** @returns {Status | undefined} */
  status() {
    const { state, isOffline } = this.#session;
    const [{ game }, node] = [state, nodeOf(state)];
    if (!game.match || !isAtMatch(state)) return undefined;
    if (node.id !== game.end) return { text: say('lookingBack') };
    if (awaited(state) && isOffline) return { text: say('waiting') };
    if (awaited(state) === 'engine') return { text: say('thinking'), mood: 'thinking' };
    if (awaited(state)) return statusAt(game, { ...node, ending: null }, say('yourMove'));
    const status = statusAt(game, node);
    return game.result === WINS[game.match.player] ? { ...status, text: say('youWin', status.text) } : status;
  }

  update() {
    const { state } = this.#session;
    const { id, match, nodes, end } = state.game;
    if (awaited(state) === 'engine') this.#errands.reply.want([id, nodes[end]], (signal) => this.#answer(signal));
    else this.#errands.reply.drop();
    const turn = awaited(state) === 'player' ? nodeOf(state) : undefined;
    if (this.#hint?.node !== turn) this.#hint = undefined;
    if (this.#offer?.node !== turn) this.#offer = undefined;
    this.#followHint();
    this.#followOffer();
    if (state.tab !== 'play') return;

    write(part('terms'), match ? say('terms', say(match.player), match.level) : say('noMatch'));
    part('match-buttons').hidden = !match;
    this.#buttons.takeBack.disabled = takeBack(state) === state;
    this.#buttons.hint.disabled = !this.#session.canMove();
    this.#buttons.draw.disabled = !this.#session.canMove() || Boolean(this.#offer);
    this.#buttons.resign.disabled = !awaited(state);
  }

  /** @param {AbortSignal} signal */
  async #answer(signal) {
    const { game } = this.#session.state;
    const [step] = await Promise.all([api.choose(game, game.end, game.match?.level, signal), pause(SHORTEST_REPLY_MS)]);
    if (!signal.aborted) this.#session.history.amend((state) => move(state, 'engine', step));
  }

  #followHint() {
    const [hint, { state, viewer, isOffline }] = [this.#hint, this.#session];
    this.#buttons.hint.ariaBusy = String(Boolean(hint && !hint.move && !isOffline));
    if (!hint) return this.#errands.hint.drop();
    if (hint.move) viewer.board.point([hint.move]);
    this.#errands.hint.want([hint], async (signal) => {
      const step = await api.choose(state.game, hint.node.id, undefined, signal);
      hint.move = step.move;
      this.#session.render();
      part('spoken').textContent = step.text[look.notation];
    });
  }

  #followOffer() {
    const [offer, { state, isOffline }] = [this.#offer, this.#session];
    this.#buttons.draw.ariaBusy = String(Boolean(offer && !offer.isDeclined && !isOffline));
    if (!offer) return this.#errands.draw.drop();
    this.#errands.draw.want([offer], async (signal) => {
      const { accepted } = await api.offerDraw(state.game, offer.node.id, signal);
      if (accepted) return this.#session.do('draw', agreeDraw);
      offer.isDeclined = true;
      this.#session.render();
      tell(say('declined'));
    });
  }
}
