// What is there in every tab: the tabs themselves, undo and redo, the field for moves, and the state of the connection.

/** @import { Session } from './session.js' */
import { showTab } from '../model/state.js';
import { find, isInField, part, pressed, write } from '../view/dom.js';
import { say } from '../view/look.js';
import { connection } from './server.js';
import { hush, tell } from './toast.js';

const TABS = /** @type {const} */ (['play', 'analyse', 'review']);
const WAYS = /** @type {const} */ (['undo', 'redo']);
const DEEDS = /** @type {const} */ ({
  move: 'aMove', takeBack: 'takeBack', resign: 'resign', draw: 'offerDraw', newGame: 'newGame', open: 'open',
  delete: 'deleteMove', promote: 'promote', comment: 'comment', review: 'review', setUp: 'setUp', rules: 'rules',
});

export class Frame {
  #session;
  #tabs = TABS.map((tab) => pressed(`tab-${tab}`, () => this.#session.history.amend((state) => showTab(state, tab))));
  #ways = WAYS.map((way) => pressed(way, () => this.#travel(way)));

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    const typed = find('typed', HTMLInputElement);
    typed.addEventListener('keydown', async (event) => {
      if (event.key !== 'Enter' || event.isComposing || !typed.value.trim()) return;
      const isIdle = session.state.tab === 'play' && !session.state.game.match;
      if (!session.canMove()) tell(say('badMove', isIdle ? say('noMatch') : session.isOffline ? say('offline') : part('status').textContent ?? ''));
      else if (await session.move(typed.value)) typed.value = '';
    });
    document.addEventListener('keydown', (event) => {
      const key = event.key.toLowerCase();
      if (!(event.ctrlKey || event.metaKey) || isInField(event) || (key !== 'z' && key !== 'y')) return;
      event.preventDefault();
      this.#travel(key === 'y' || event.shiftKey ? 'redo' : 'undo');
    });
  }

  /** @param {typeof WAYS[number]} way */
  #travel(way) {
    hush();
    this.#session.history[way]();
  }

  update() {
    const { state, past, future } = this.#session.history;
    const mode = state.isSettingUp ? 'edit' : state.tab;
    document.body.dataset.mode = mode;
    this.#tabs.forEach((tab, index) => (tab.ariaPressed = String(TABS[index] === mode)));
    for (const name of [...TABS, 'edit']) part(`pane-${name}`).hidden = name !== mode;
    part('about').hidden = mode === 'edit' || (mode === 'play' && Boolean(state.game.match));
    [past, future].forEach((entries, index) => {
      const [entry, element, name] = [entries.at(-1), this.#ways[index], say(WAYS[index])];
      [element.disabled, element.title] = [!entry, entry ? say('placed', name, say(DEEDS[entry.deed])) : name];
    });
  }
}

export function showConnection() {
  const trouble = connection.trouble();
  write(part('connection'), trouble ? say(trouble) : '');
}
