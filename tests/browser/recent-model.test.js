// Recent as a model, in plain Node, on a database in memory.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readBackup, writeBackup } from '../../src/web/page/model/backup.js';
import { digestOf, gameOf, idInFile, mainLine } from '../../src/web/page/model/game.js';
import { History } from '../../src/web/page/model/history.js';
import * as match from '../../src/web/page/model/match.js';
import { pack, unpack } from '../../src/web/page/model/pack.js';
import { Recent } from '../../src/web/page/model/recent.js';
import * as setup from '../../src/web/page/model/setup.js';
import { replace, showTab, stateOf, visit } from '../../src/web/page/model/state.js';
import * as study from '../../src/web/page/model/study.js';
import { depthFirst } from '../../src/web/page/model/tree.js';
import { attempt, expand, fileGame, moveBy, newMatch } from './made-up.js';
import { dieFrom } from './programs.js';

const bytes = new TextEncoder().encode('three games').buffer;
const FILE = { id: digestOf(bytes), name: 'club.pgn', bytes, games: [{}, {}, {}] };

/** Its answers come late and in order, so the reads and writes of two tabs interleave. */
function memoryDatabase() {
  const [labels, works, files] = [new Map(), new Map(), new Map()];
  const later = (answer) => Promise.resolve().then(() => (database.isDown ? Promise.reject(new Error('down')) : answer()));
  const database = {
    labels: (entry) => later(() => [...labels.values()].filter((label) => !entry || label.entry === entry)),
    work: (key) => later(() => works.get(key)),
    file: (id) => later(() => files.get(id)),
    fileIds: () => later(() => [...files.keys()]),
    change: ({ add = [], addFiles = [], remove = [], removeFiles = [] }) => later(() => {
      add.forEach(({ label, work }) => labels.set(label.key, label) && works.set(label.key, work));
      addFiles.forEach((file) => files.set(file.id, file));
      remove.forEach((key) => labels.delete(key) && works.delete(key));
      removeFiles.forEach((id) => files.delete(id));
    }),
  };
  return database;
}

/** A tab as the page wires it. `onState` hears of each state that it shows. */
function openTab(database, history = new History(stateOf(newMatch(), 'play')), onState = () => {}) {
  const recent = new Recent(database, expand);
  history.onChange = () => {
    recent.follow(history.state, history.future.length > 0);
    onState(history.state);
  };
  history.onChange();
  return { history, recent };
}

const annotate = (tab, text) => tab.history.commit('comment', (state) => study.comment(showTab(state, 'analyse'), 'comment', text));
const addReview = (tab, name) => tab.history.commit('review', (state) => {
  const line = mainLine(state.game);
  return study.addReview(state, line.slice(1).map(({ move }) => move), { points: line.map(() => 0), findings: [name] });
});
const open = (tab, game) => tab.history.commit('open', (state) => replace(state, game, 'analyse'));

async function openFromFile(tab, number) {
  const [id, source] = [idInFile(bytes, number), { file: FILE, number }];
  const { state } = await tab.recent.load({ entry: id });
  open(tab, { ...(state?.game ?? fileGame('abcab')), id, source });
}

/** Each comment and review of a game, under the game's id. */
const notesOf = ({ id, nodes, review }) => [...depthFirst(nodes).map(({ comment }) => comment), review?.findings[0]].filter(Boolean).map((note) => `${id} ${note}`);

/** All that a new tab can get to through Recent. */
async function reachableNotes(database) {
  const recent = new Recent(database, expand);
  const loaded = await Promise.all((await recent.entries()).flat().map((label) => recent.load(label)));
  return new Set(loaded.flatMap(({ state }) => (state ? notesOf(state.game) : [])));
}

const newestNotes = async (tab, entry) => notesOf((await tab.recent.load({ entry })).state.game).map((note) => note.split(' ').slice(1).join(' '));

test('in a random walk over edits, Undo, opening, tabs and reloads, every comment and review stays under Recent until it is removed', async (t) => {
  let [now, checked, replaced] = [0, 0, 0];
  t.mock.method(Date, 'now', () => (now += 1));
  const used = new Set();
  for (let seed = 1; seed <= 150; seed++) {
    const [roll, database] = [dieFrom(seed), memoryDatabase()];
    const [written, removed] = [new Set(), new Set()];
    const start = (history) => openTab(database, history, ({ game }) => notesOf(game).forEach((note) => written.add(note)));
    const tabs = [start(), start()];
    let count = 0;
    const actions = {
      comment: (tab) => annotate(tab, `<${count++}>`),
      erase: (tab) => annotate(tab, ''),
      review: (tab) => tab.history.state.game.end && addReview(tab, `[${count++}]`),
      go: ({ history }) => history.amend((state) => visit(showTab(state, 'analyse'), roll(depthFirst(state.game.nodes)).id)),
      explore: ({ history }) => history.commit('move', (state) => attempt(showTab(state, 'analyse'), roll(['a', 'b', 'ca']))),
      reshape: ({ history }) => history.commit('delete', roll([study.remove, study.promote, (state) => study.remove(study.copy(state))])),
      play: ({ history }) => history.commit('move', (state) => moveBy(moveBy(showTab(state, 'play'), 'player', roll([...'abc'])), 'engine', 'a')),
      takeBack: ({ history }) => history.commit('takeBack', (state) => match.takeBack(showTab(state, 'play'))),
      undo: ({ history }) => roll([[1], [1, 2], [1, 2, 3, 4, 5, 6]]).forEach(() => history.undo()),
      redo: ({ history }) => history.redo(),
      paste: (tab) => open(tab, roll([fileGame('abc'), newMatch(), gameOf(expand({}))])),
      file: (tab) => openFromFile(tab, roll([1, 2, 3])),
      async pick(tab) {
        const entries = await tab.recent.entries();
        const { state, source } = entries.length ? await tab.recent.load(roll(roll(entries))) : {};
        if (state) tab.history.commit('open', () => state);
        if (source) await openFromFile(tab, source.number);
      },
      async reload(tab) {
        const { state, past, future } = tab.history;
        const stored = JSON.parse(JSON.stringify(pack(state, past.slice(-5), future.slice(-5))));
        tabs[tabs.indexOf(tab)] = start(await unpack(stored, tab.recent.sources));
      },
      newTab: (tab) => (tabs[tabs.indexOf(tab)] = start()),
      async remove(tab) {
        await Promise.all(tabs.map(({ recent }) => recent.entries()));
        const entry = roll([...await tab.recent.entries(), []])[0]?.entry;
        if (!entry) return;
        tabs.forEach(({ recent, history }) => recent.forget(history, entry, newMatch()));
        tabs.forEach(({ history }) => history.onChange());
        await tab.recent.remove(entry);
        for (const note of written) if (note.startsWith(`${entry} `)) removed.add(note);
      },
    };
    const names = [...Object.keys(actions), 'comment', 'comment', 'comment', 'review', 'go', 'explore', 'undo', 'undo', 'file', 'pick'];
    for (let turn = 1; turn <= 120; turn++) {
      const name = roll(names);
      used.add(name);
      await actions[name](roll(tabs));
      if (turn % 20) continue;
      await Promise.all(tabs.map(({ recent }) => recent.entries()));
      const kept = [...written].filter((note) => !removed.has(note));
      assert.deepEqual([...await reachableNotes(database)].sort(), kept.sort(), `seed ${seed}, turn ${turn}`);
      checked += kept.length;
    }
    replaced += (await tabs[0].recent.entries()).filter((versions) => versions.length > 1).length;
  }
  assert.ok(used.size === 16 && checked > 5000 && replaced > 100, `${used.size} actions, ${checked} notes, ${replaced} entries with several versions`);
});

test('Undo leaves the newest version whole, and an edit after it adds a version', async () => {
  const [tab, game] = [openTab(memoryDatabase()), fileGame('abc')];
  open(tab, game);
  addReview(tab, 'review');
  annotate(tab, 'first');
  annotate(tab, 'second');
  for (let steps = 0; steps < 4; steps++) tab.history.undo();
  assert.deepEqual(await newestNotes(tab, game.id), ['second', 'review']);
  tab.history.redo();
  annotate(tab, 'third');
  assert.deepEqual((await tab.recent.entries())[0].map(({ comments }) => comments), [['third'], ['second'], ['first']]);
});

test('undoing a deletion makes the whole game the newest again', async () => {
  const [tab, game] = [openTab(memoryDatabase()), fileGame('abc')];
  open(tab, game);
  annotate(tab, 'kept');
  annotate(tab, '');
  tab.history.undo();
  assert.deepEqual([await newestNotes(tab, game.id), (await tab.recent.entries())[0].length], [['kept'], 1]);
});

test('a game that only grows, and a set-up that is built piece by piece, have one version each', async () => {
  const tab = openTab(memoryDatabase());
  for (let moves = 0; moves < 30; moves++) tab.history.commit('move', (state) => moveBy(state, match.whoseTurn(state), 'a'));
  for (const text of ['a good', 'a good move', 'a good move!', 'Yes, a good move!']) annotate(tab, text);
  tab.history.amend(setup.begin);
  for (const square of ['a0', 'b0', 'c0']) tab.history.commit('setUp', (state) => setup.put(state, [square]));
  assert.deepEqual((await tab.recent.entries()).map((versions) => versions.map(({ kind }) => kind)), [['draft'], ['match']]);
});

test('what could not be written is written when the database is back', async () => {
  const database = memoryDatabase();
  const [tab, game, outcomes] = [openTab(database), fileGame('abc'), []];
  tab.recent.onWritten = (isWritten) => outcomes.push(isWritten);
  database.isDown = true;
  open(tab, game);
  annotate(tab, 'one');
  annotate(tab, 'two');
  await assert.rejects(tab.recent.entries());
  database.isDown = false;
  await tab.recent.entries();
  assert.deepEqual([[...await reachableNotes(database)].sort(), outcomes[0], outcomes.at(-1)], [[`${game.id} one`, `${game.id} two`], false, true]);
});

test('a file is written as it comes on the board, as a reload may follow at once, and not again for its other games', async (t) => {
  const database = memoryDatabase();
  const [tab, change] = [openTab(database), t.mock.method(database, 'change')];
  const writtenFiles = () => change.mock.calls.flatMap(({ arguments: [{ addFiles = [] }] }) => addFiles);
  open(tab, { ...fileGame('abc'), source: { file: FILE, number: 1 } });
  assert.deepEqual(writtenFiles(), [FILE]);
  await openFromFile(tab, 2);
  const other = openTab(database);
  open(other, { ...fileGame('abc'), source: (await other.recent.load({ entry: FILE.id })).source });
  await other.recent.entries();
  assert.deepEqual(writtenFiles(), [FILE]);
});

test('a file that could not be written is in a backup meanwhile, and is written when the database is back', async (t) => {
  const database = memoryDatabase();
  const [tab, change] = [openTab(database), t.mock.method(database, 'change', () => Promise.reject(new Error('full')))];
  for (const number of [1, 2]) await openFromFile(tab, number);
  assert.deepEqual((await tab.recent.everything()).files, [FILE]);
  change.mock.restore();
  await tab.recent.entries();
  assert.deepEqual((await openTab(database).recent.load({ entry: FILE.id })).source, { file: FILE, number: 2 });
});

test('a backup brings back every version and file, adds to what is there, and is refused whole if it is damaged', async () => {
  const [here, there] = [memoryDatabase(), memoryDatabase()];
  const [tab, other] = [openTab(here), openTab(there)];
  await openFromFile(tab, 2);
  ['one', 'two'].forEach((text) => annotate(tab, text));
  await openFromFile(other, 2);
  annotate(other, 'three');
  const text = writeBackup(await tab.recent.everything());
  for (let times = 0; times < 2; times++) await other.recent.restore(readBackup(text));
  assert.deepEqual([...await reachableNotes(there)].map((note) => note.split(' ')[1]).sort(), ['one', 'three', 'two']);
  assert.deepEqual(readBackup(text).files, [FILE]);
  for (const bad of [text.slice(0, -20), text.replace('"version":1', '"version":2'), text.replace('"tags":[["Red","Lin"]]', '"tags":[[1]]'), text.replace('"games":[{"id"', '"x":[{"id"')]) {
    assert.throws(() => readBackup(bad));
  }
});

test('a file’s digest, from which stored ids are made, stays the same, and tells near files apart', () => {
  assert.equal(digestOf(bytes), 'uyze1s-t7j3tv-b');
  const near = Array.from({ length: 20_000 }, (_, index) => digestOf(new TextEncoder().encode(`[Round "${index}"] 1. h2e2 *`).buffer));
  assert.equal(new Set(near).size, near.length);
});
