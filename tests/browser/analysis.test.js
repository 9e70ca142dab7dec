// Live analysis, and positions to analyse.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BLUNDER, START, clickMove, fenOf, loadFen, moveTexts, openFile, reaches, shows, square, visit } from './support.js';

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

test('a deleted move comes back with all that followed it', async (t) => {
  const page = await visit(t);
  await openFile(page, BLUNDER);
  await page.locator('.move').nth(6).click();
  await page.click('#tab-analyse');
  await page.click('#delete-move');
  await reaches(page, 6);
  await page.click('#toast button');
  await reaches(page, 10);
});

test('searches end with their pages, so that many reloads use up no places', async (t) => {
  const page = await visit(t);
  await page.click('#tab-analyse');
  for (let reloads = 0; reloads < 6; reloads++) {
    await page.reload();
    await shows(page, '#effort', 'Depth');
  }
});

test('a FEN is loaded, copied, pasted or refused', async (t) => {
  const page = await visit(t, { permissions: ['clipboard-read', 'clipboard-write'] });
  await page.click('#copy-fen');
  await shows(page, '#toast', 'copied');
  await loadFen(page, '3k5/9/9/9/9/9/9/9/8R/4K4 w');
  await page.locator('#board .piece').nth(3).waitFor({ state: 'detached' });
  await loadFen(page, '3k5/9/9 w');
  await shows(page, '#toast', 'a FEN has 10 ranks');
  await square(page, 'e5').click();
  await page.keyboard.press('ControlOrMeta+v');
  await page.locator('#board .piece').nth(31).waitFor();
  assert.equal(await fenOf(page), START);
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
  await page.getByRole('button', { name: 'Move pieces' }).click();
  await clickMove(page, 'e9d9');
  await page.click('#edit-done');
  await shows(page, '#lines', '+M1');
  assert.equal(await fenOf(page), '3k5/9/9/9/9/9/9/9/8R/4K4 w - - 0 1');
});
