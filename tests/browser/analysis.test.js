// Live analysis, and positions to analyse.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BLUNDER, MATE_IN_ONE, START } from './programs.js';
import { clickMove, currentMove, fenOf, load, moveTexts, paste, reaches, review, setLook, shows, square, tryBest, visit } from './support.js';

test('analysis updates, follows the board and stops', async (t) => {
  const page = await visit(t);
  const open = new Set();
  page.on('request', (request) => request.url().endsWith('analyze') && open.add(request));
  for (const end of ['requestfailed', 'requestfinished']) page.on(end, (request) => open.delete(request));

  await page.click('#tab-analyse');
  await shows(page, '#effort', 'Depth');
  const first = await page.textContent('#effort');
  await page.waitForFunction((text) => document.querySelector('#effort').textContent !== text, first);
  assert.equal(await page.locator('#board .arrow').count(), 3);

  await page.selectOption('#line-count', '2');
  await clickMove(page, 'h2h9');
  await shows(page, '#lines button:first-child', /^-\d+R9\.8/);
  assert.equal(await page.locator('#board .arrow').count(), 2);
  assert.ok(await page.locator('#bar-red').evaluate((bar) => parseFloat(bar.style.flexBasis) < 50));

  await Promise.all([page.waitForEvent('requestfailed'), page.click('#analysis-switch')]);
  assert.equal(open.size, 0);
  await page.click('#lines button:first-child');
  await reaches(page, 2);
  assert.deepEqual([await moveTexts(page), await page.textContent('#effort'), open.size], [['C2+7', 'R9.8'], '', 0]);
});

test('searches end with their pages, so that many reloads use up no places', async (t) => {
  const page = await visit(t);
  await page.click('#tab-analyse');
  for (let reloads = 0; reloads < 6; reloads++) {
    await page.reload();
    await shows(page, '#effort', 'Depth');
  }
});

test('a position is set up by hand, once it is legal', async (t) => {
  const page = await visit(t);
  await page.click('#tab-analyse');
  await page.click('#edit');
  await page.click('#edit-clear');
  await page.getByRole('button', { name: 'Red chariot' }).click();
  await square(page, 'i1').click();
  await page.click('#edit-done');
  await shows(page, '#toast', 'the generals face each other');
  await page.getByRole('button', { name: 'Black elephant' }).click();
  await square(page, 'f8').click();
  await page.click('#edit-done');
  await shows(page, '#toast', 'the Black elephant on file 6 could never get there');
  await square(page, 'f8').click();
  await page.getByRole('button', { name: 'Move pieces' }).click();
  await clickMove(page, 'e9d9');
  await page.click('#edit-done');
  await shows(page, '#lines', '+M1');
  assert.equal(await fenOf(page), '3k5/9/9/9/9/9/9/9/8R/4K4 w - - 0 1');
});

test('a double click on a line plays one move', async (t) => {
  const page = await visit(t);
  await page.click('#tab-analyse');
  await tryBest(page);
  await page.locator('#lines button:first-child:enabled').hover();
  let moves = 0;
  page.on('request', (request) => request.url().endsWith('play') && moves++);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await tryBest(page);
  assert.deepEqual([moves, (await moveTexts(page)).length], [1, 2]);
});

test('a win by the repetition rule is put in words', async (t) => {
  const page = await visit(t);
  await page.click('#tab-analyse');
  // Red's chariot has checked with every move.
  await load(page, '3k5/9/9/9/9/9/9/9/R8/4K4 w moves a1a9 d9d8 a9a8 d8d9 a8a9 d9d8 a9a8 d8d9 a8a9');
  await page.click('#last');
  await page.click('#tab-review');
  await review(page);
  await shows(page, '#verdict', 'Black wins by the repetition rule');
  assert.doesNotMatch(await page.innerText('aside'), /\d{5}/);
});

test('a position is pasted in any of its forms, and one that is refused stays to be mended', async (t) => {
  const page = await visit(t);
  const forms = [[`FEN: ${MATE_IN_ONE}`, 0], [`[FEN "${MATE_IN_ONE}"]`, 0], [`position fen ${MATE_IN_ONE} moves a8a7`, 1], [`${MATE_IN_ONE} moves a8a7 a2b2`, 2]];
  for (const [text, plies] of forms) {
    await load(page, text);
    assert.deepEqual([await fenOf(page), (await moveTexts(page)).length], [MATE_IN_ONE, plies], text);
    await page.click('#undo');
  }
  await setLook(page, 'language', 'zh');
  await paste(page, '3k5/9/9/9/9/9/9/9/4K4 w');
  await shows(page, '#paste-box .message', 'FEN 应有 10 行，以“/”分隔，这里有 9 行');
  assert.equal(await page.inputValue('#pasted'), '3k5/9/9/9/9/9/9/9/4K4 w');
});

test('with the focus on a menu, the arrows step through the game and a copied FEN is pasted', async (t) => {
  const page = await visit(t, { permissions: ['clipboard-read', 'clipboard-write'] });
  await page.click('#save');
  await page.click('#copy-fen');
  await shows(page, '#save-box .message', 'Copied');
  await page.keyboard.press('Escape');
  await load(page, BLUNDER);
  await page.focus('#review-time');
  await page.keyboard.press('ArrowRight');
  assert.deepEqual([await currentMove(page), await page.inputValue('#review-time')], ['C2.5', '100']);
  await page.keyboard.press('ControlOrMeta+v');
  await reaches(page, 0);
  assert.equal(await fenOf(page), START);
});
