// The live page. Every change to the history ends in one render, in which each part catches up with the state.

import { AnalysisPane } from './live/analysis.js';
import { Annotator } from './live/annotator.js';
import { Clocks } from './live/clocks.js';
import { EditorPane } from './live/editor.js';
import { Frame, showConnection } from './live/frame.js';
import { Opener } from './live/opener.js';
import { PlayPane } from './live/play.js';
import { Recent } from './live/recent.js';
import { ReviewPane } from './live/review.js';
import { Ruling } from './live/ruling.js';
import { Saver } from './live/saver.js';
import { connection, watchConnection } from './live/server.js';
import { Session } from './live/session.js';
import { Store } from './live/store.js';
import { Terms } from './live/terms.js';
import { nodeOf } from './model/state.js';
import { offerLooks, say } from './view/look.js';

const store = new Store();
let render = showConnection;
offerLooks(() => render());
connection.onChange = showConnection;
watchConnection();

const session = new Session(await store.resume(), store.settings);
const [play, editor, opener] = [new PlayPane(session), new EditorPane(session), new Opener(session)];
const parts = [play, editor, opener, ...[Frame, Terms, Clocks, AnalysisPane, ReviewPane, Annotator, Ruling, Saver].map((Part) => new Part(session))];
new Recent(session, store.archive);

render = session.history.onChange = () => {
  const scene = editor.scene();
  session.viewer.render({ scene, status: scene ? { text: say('editing') } : play.status() });
  if (!scene) session.hand.allow(session.grip(), nodeOf(session.state));
  parts.forEach((part) => part.update());
  showConnection();
  store.keep(session);
};
// Through the history, so that a clock counts its time before the loss of Chuhe stops it.
connection.onChange = () => session.history.amend((state) => state);
render();
opener.followLink();
