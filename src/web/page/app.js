// The live page. Every change ends in one render, after which each pane catches up with the session.

import { AnalysisPane } from './analysis.js';
import { find, part, pressed } from './dom.js';
import { EditorPane } from './editor.js';
import { Files } from './files.js';
import { offerLooks, say } from './look.js';
import { PlayPane } from './play.js';
import { ReviewPane } from './review.js';
import { keep, resume } from './store.js';
import { causeOf, tell } from './toast.js';

const TABS = /** @type {const} */ (['play', 'analyse', 'review']);

async function start() {
  const session = await resume();
  const { viewer, hand } = session;
  const panes = [PlayPane, AnalysisPane, ReviewPane, EditorPane, Files].map((Pane) => new Pane(session));
  const tabs = TABS.map((mode) => pressed(`tab-${mode}`, () => session.enter(mode)));

  const typed = find('typed', HTMLInputElement);
  typed.addEventListener('keydown', async (event) => {
    if (event.key !== 'Enter' || event.isComposing || !typed.value.trim()) return;
    if (!session.canMove()) tell(say('badMove', part('status').textContent ?? ''));
    else if (await session.move(typed.value)) typed.value = '';
  });

  viewer.onRender = () => {
    const { mode } = session;
    document.body.dataset.mode = mode;
    tabs.forEach((tab, index) => (tab.ariaPressed = String(TABS[index] === mode)));
    for (const name of [...TABS, 'edit']) part(`pane-${name}`).hidden = name !== mode;
    if (mode !== 'edit') hand.allow(session.grip(), viewer.node);
    panes.forEach((pane) => pane.update());
    keep(session);
  };
  offerLooks(() => viewer.render());
  session.enter(session.mode);
}

start().catch((error) => tell(causeOf(error), { word: 'retry', act: () => location.reload() }));
