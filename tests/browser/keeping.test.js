// Nothing is lost: the history, a reload, and the recent games.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { BLUNDER, START } from './programs.js';
import { changing, currentMove, fenOf, goTo, load, moveTexts, openFile, openTab, playMove, reaches, reload, savedPgn, shows, square, tryMoves, variationTexts, visit } from './support.js';

const SIX_GAMES = ['a3a4', 'c3c4', 'e3e4', 'g3g4', 'i3i4', 'h2e2'].map((move) => `[Red "${move}"]\n1. ${move} *\n\n`).join('');

async function halfBuild(page) {
  await page.click('#edit');
  await page.click('#edit-clear');
  await page.getByRole('button', { name: 'Red horse' }).click();
  await square(page, 'e4').click();
  return fenOf(page);
}

/** Waits until the tab's writes have ended, as a read follows them. */
async function recentTitles(page) {
  await page.click('#recent');
  await page.locator('#recent-box').waitFor();
  const titles = await page.locator('.entry b').allTextContents();
  await page.keyboard.press('Escape');
  return titles;
}

async function reopen(page, title) {
  await page.click('#recent');
  await page.locator('.entry', { hasText: title }).click();
  await page.locator('#recent-box').waitFor({ state: 'hidden' });
}

test('every replacement is undone, whatever was said since, and after a reload too', async (t) => {
  const page = await visit(t);
  await load(page, BLUNDER);
  const built = await halfBuild(page);
  await changing(page, () => page.click('#edit-done'));
  await openFile(page, `[Red "a"]\n1. h2h8 *\n\n${SIX_GAMES}`);
  await shows(page, '#warning', 'cannot be read: 1');
  await reload(page);
  await page.click('#undo');
  assert.equal(await fenOf(page), `${built} - - 0 1`);
  for (let steps = 0; steps < 3; steps++) await page.click('#undo');
  await page.click('#tab-analyse');
  assert.equal((await moveTexts(page)).length, 10);
  for (let steps = 0; steps < 4; steps++) await page.click('#redo');
  await shows(page, '#games', 'Game 2 of 7');
});

test('two deletions are undone one by one, and a reload shows the same', async (t) => {
  const page = await visit(t);
  await load(page, BLUNDER);
  await page.locator('.move').nth(6).click();
  await page.click('#delete-move');
  await page.click('#delete-move');
  await reaches(page, 5);
  for (const plies of [6, 10]) {
    await page.click('#undo');
    await reaches(page, plies);
    await reload(page);
    await reaches(page, plies);
  }
});

test('a half-built position outlasts another tab and a reload, and Cancel is undone', async (t) => {
  const page = await visit(t);
  const built = await halfBuild(page);
  await page.click('#tab-review');
  await reload(page);
  assert.equal(await fenOf(page), START);
  await page.click('#edit');
  assert.equal(await fenOf(page), built);
  await page.click('#edit-cancel');
  await page.click('#undo');
  assert.equal(await fenOf(page), built);
});

test('a game, a set-up and a file with its list outlast the tab', async (t) => {
  const first = await visit(t);
  await playMove(first, 'h2e2');
  const moves = await moveTexts(first);
  const built = await halfBuild(first);
  await openFile(first, SIX_GAMES);
  await first.click('#games');
  await first.locator('#found button').nth(5).click();
  await shows(first, '#games', 'Game 6 of 6');
  await first.click('#undo');
  await reload(first);
  await first.click('#redo');
  await shows(first, '#games', 'Game 6 of 6');
  const titles = ['club.pgn', 'Unfinished set-up', 'Red – Chuhe Lv4'];
  assert.deepEqual(await recentTitles(first), titles);
  await first.close();

  const page = await openTab(first.context());
  assert.deepEqual(await recentTitles(page), titles);
  await reopen(page, 'club.pgn');
  await page.click('#previous-game');
  await shows(page, '#players', 'i3i4');
  await reopen(page, 'Unfinished');
  assert.equal(await fenOf(page), built);
  await reopen(page, 'Chuhe');
  assert.deepEqual([await moveTexts(page), await page.textContent('#status')], [moves, 'Your move']);
  await page.click('#recent');
  await page.locator('.discard').last().click();
  await page.click('#yes');
  await page.locator('.entry').nth(2).waitFor({ state: 'detached' });
});

test('a game that was undone move by move is still whole among the recent ones, and two tabs keep both their versions', async (t) => {
  const one = await visit(t);
  await one.click('#tab-analyse');
  await tryMoves(one, 'h2e2 h9g7 h0g2');
  for (let steps = 0; steps < 2; steps++) await one.click('#undo');
  const two = await openTab(one.context());
  await reopen(two, 'Study');
  await reaches(two, 3);
  await tryMoves(two, 'i9h9');
  await tryMoves(one, 'h7e7');
  await recentTitles(two);
  assert.deepEqual(await recentTitles(one), ['Study', 'Study']);
});

test('a game too large for the tab’s own storage outlasts a reload', async (t) => {
  const page = await visit(t);
  await openFile(page, `1. h2e2 h9g7 {${'long '.repeat(1_200_000)}} *`);
  await reaches(page, 2);
  await recentTitles(page);
  await reload(page);
  await reaches(page, 2);
});

test('what release 1 stored in a tab opens whole', async (t) => {
  const page = await visit(t);
  const stored = JSON.parse(readFileSync(new URL('stored-by-release-1.json', import.meta.url)));
  // Away from the live page, whose next render would store its own game over them.
  await page.goto(new URL('app.css', page.url()).href);
  await page.evaluate((items) => {
    sessionStorage.clear();
    Object.entries(items).forEach(([key, value]) => sessionStorage.setItem(key, JSON.stringify(value)));
  }, stored);
  for (const arrive of [goTo, reload]) {
    await arrive(page);
    assert.deepEqual([await currentMove(page), await page.inputValue('#comment')], ['炮二进七?', '贪吃']);
    assert.deepEqual([(await moveTexts(page)).length, await variationTexts(page)], [2, ['兵七进一']]);
    await page.locator('#graph circle.mistake').nth(1).waitFor();
  }
  assert.match(await savedPgn(page), /Chuhe Lv2.*H2-H9\? .*贪吃.* 0-1 $/);
  await page.click('#tab-play');
  assert.deepEqual([await page.textContent('#status'), await page.textContent('#terms')], ['红方认输，黑方胜。', '你执红方，难度 2']);
});
