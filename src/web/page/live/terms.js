// The dialog that begins a match. What is chosen in it is for that match, and never for the one on the board.

/** @import { Match, Side } from '../types.js' */
/** @import { Session, Settings } from './session.js' */
import { gameOf, opponent } from '../model/game.js';
import { HANDICAPS, clockOf, handicapFen, matchFrom, playFromHere } from '../model/match.js';
import { tagsFor } from '../model/rules.js';
import { nodeOf, replace } from '../model/state.js';
import { dialog, find, html, part, pressed } from '../view/dom.js';
import { say } from '../view/look.js';
import * as api from './api.js';
import { offerRules } from './ruling.js';
import { complain } from './toast.js';

/** Minutes, and seconds a move. Every increment is longer than the engine thinks. */
const CLOCKS = ['3+2', '5+3', '10+5', '20+10', '60+30'];
const ODDS = /** @type {(keyof typeof HANDICAPS)[]} */ (Object.keys(HANDICAPS));

/** @type {(settings: Settings) => Match} */
function matchOf({ side, level, clock }) {
  const [minutes, seconds] = clock.split('+').map(Number);
  return { player: side, level, clock: clock ? clockOf(minutes, seconds) : undefined };
}

export class Terms {
  #session;
  #dialog = dialog('new-match');
  #side = find('side', HTMLSelectElement);
  #level = find('level', HTMLInputElement);
  #clock = find('clock', HTMLSelectElement);
  #handicap = find('handicap', HTMLSelectElement);
  #rules = find('match-rules', HTMLSelectElement);
  #isFromHere = false;
  #fromHere = ['play-on', 'play-here'].map((id) => pressed(id, () => this.#open(true)));

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    pressed('new-game', () => this.#open(false));
    pressed('begin', () => this.#begin().catch((error) => complain('badPosition', error)));
    this.#level.addEventListener('input', () => this.#nameLevel());
  }

  #nameLevel() {
    part('level-name').textContent = say('level', this.#level.value);
  }

  /** @param {boolean} isFromHere */
  #open(isFromHere) {
    const { settings, state } = this.#session;
    this.#isFromHere = isFromHere;
    this.#clock.replaceChildren(new Option(say('none'), ''), ...CLOCKS.map((clock) => new Option(say('minutes', ...clock.split('+')), clock)));
    const groups = /** @type {const} */ (['engineGives', 'playerGives']).map((giver) =>
      html('optgroup', { label: say(giver, '…') }, ...ODDS.map((odds) => new Option(say(giver, say(odds)), `${giver} ${odds}`))));
    this.#handicap.replaceChildren(new Option(say('none'), ''), ...groups);
    this.#side.value = isFromHere ? nodeOf(state).turn : settings.side;
    [this.#level.valueAsNumber, this.#clock.value] = [settings.level, settings.clock];
    offerRules(this.#rules);
    this.#rules.value = settings.rules;
    part('handicap-field').hidden = part('rules-field').hidden = isFromHere;
    part('new-match-title').textContent = say(isFromHere ? 'playOn' : 'newGame');
    this.#nameLevel();
    this.#dialog.showModal();
  }

  async #begin() {
    const { settings } = this.#session;
    Object.assign(settings, { side: /** @type {Side} */ (this.#side.value), level: this.#level.valueAsNumber, clock: this.#clock.value, rules: this.#rules.value });
    const match = matchOf(settings);
    this.#dialog.close();
    // On a phone the button is below the board.
    scrollTo(0, 0);
    if (this.#isFromHere) return this.#session.do('newGame', (state) => playFromHere(state, match));

    const [giver, name] = this.#handicap.value.split(' ');
    const odds = ODDS.find((some) => some === name);
    const fen = odds && handicapFen(odds, giver === 'playerGives' ? match.player : opponent(match.player));
    const start = await api.unfold({ fen, tags: tagsFor(settings.rules) });
    this.#session.do('newGame', (state) => replace(state, matchFrom(gameOf(start), 0, match), 'play'));
  }

  update() {
    this.#fromHere.forEach((element) => (element.disabled = Boolean(nodeOf(this.#session.state).ending)));
  }
}
