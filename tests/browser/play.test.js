// Playing against the engine.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { START, clickMove, fenOf, loadFen, moveTexts, openTab, reaches, savedPgn, shows, square, visit } from './support.js';

/** Clicks the piece nearest to Black that can move, and then its most forward target. */
async function charge(page) {
  const live = () => page.locator('.point.live').evaluateAll((points) => points.map((point) => point.dataset.square));
  const forwardFirst = (a, b) => b[1] - a[1];
  const own = await live();
  for (const from of own.sort(forwardFirst)) {
    await square(page, from).click();
    const [to] = (await live()).filter((name) => !own.includes(name)).sort(forwardFirst);
    if (to) return square(page, to).click();
  }
  assert.fail('no piece has a target');
}

test('a game is played by clicks from the start to its end', async (t) => {
  const page = await visit(t);
  await page.fill('#level', '7');
  for (let plies = 2; !await page.locator('#status.over').count(); plies += 2) {
    await charge(page);
    await page.locator(`#status.over, #moves .move:nth-of-type(${plies})`).first().waitFor();
  }
  assert.match(await page.textContent('#status'), /^(Black wins|Red loses|Draw)/);
  assert.equal(await page.locator('.point.live').count(), 0);
  assert.match(await savedPgn(page), /\[Black "Chuhe Lv7"\][^]*\n1\. [^]*(0-1|1\/2-1\/2)\n/);
});

test('a hint shows the mate, and the end is stated', async (t) => {
  const page = await visit(t);
  await loadFen(page, '4k4/R8/9/9/9/9/9/p8/8R/3K5 w');
  await shows(page, '#status', 'play from here');
  await page.click('#play-on');
  await shows(page, '#status', 'Your move');
  await page.click('#hint');
  await page.locator('#board .arrow').waitFor();
  assert.equal(await page.textContent('#spoken'), 'R1+8');
  await clickMove(page, 'i1i9');
  await shows(page, '#status', 'Red wins by checkmate.');
  assert.equal(await page.locator('#board .check').count(), 1);
});

test('an illegal move is refused with its reason', async (t) => {
  const page = await visit(t);
  await square(page, 'h0').click();
  assert.equal(await page.locator('#board .target').count(), 2);
  await square(page, 'f1').click();
  await shows(page, '#toast', 'the horse’s leg is blocked');
  await page.selectOption('#language', 'zh');
  await clickMove(page, 'h2h7');
  await shows(page, '#toast', '炮必须隔一个棋子');
  assert.deepEqual([await fenOf(page), await moveTexts(page)], [START, []]);
});

test('moves are made by drag, keys and typing, and taken back', async (t) => {
  const page = await visit(t);
  const playsAndUndoes = async (text) => {
    await reaches(page, 2);
    assert.equal((await moveTexts(page))[0], text);
    await page.click('#undo');
    assert.equal(await fenOf(page), START);
  };
  await square(page, 'h2').dragTo(square(page, 'e2'));
  await playsAndUndoes('C2.5');
  await page.focus('#board');
  for (const key of ['ArrowRight', 'Enter', 'ArrowLeft', 'ArrowUp', 'Enter']) await page.keyboard.press(key);
  await playsAndUndoes('A4+5');
  await page.fill('#typed', '马八进七');
  await page.press('#typed', 'Enter');
  await playsAndUndoes('H8+7');
});

test('as Black the board is flipped and the engine begins; a resigned game can be brought back', async (t) => {
  const page = await visit(t);
  await page.selectOption('#side', 'black');
  await reaches(page, 1);
  assert.ok((await square(page, 'e9').boundingBox()).y > (await square(page, 'e0').boundingBox()).y);
  await page.click('#resign');
  await shows(page, '#status', 'Black resigns. Red wins.');
  await page.click('#new-game');
  await page.click('#toast button');
  await shows(page, '#status', 'Black resigns.');
});

test('a lost connection is reported, and the game goes on after it', async (t) => {
  const page = await visit(t);
  await page.route('**/api/choose', (route) => route.abort(), { times: 1 });
  await clickMove(page, 'h2e2');
  await shows(page, '#toast', 'Chuhe does not answer');
  await page.click('#toast button');
  await reaches(page, 2);
});

test('two tabs keep their own games and languages, also over a reload', async (t) => {
  const one = await visit(t);
  const two = await openTab(one.context());
  await two.selectOption('#language', 'vi');
  await two.click('#tab-analyse');
  await clickMove(two, 'c3c4');
  await clickMove(one, 'h2e2');
  await reaches(one, 2);
  await shows(two, '#effort', 'Độ sâu');
  const before = await Promise.all([one, two].map(moveTexts));
  assert.deepEqual([before[0][0], before[1]], ['C2.5', ['B7.1']]);

  for (const page of [one, two]) await page.reload();
  await Promise.all([shows(one, '#status', 'Your move'), shows(two, '#status', 'Đen đi')]);
  assert.deepEqual(await Promise.all([one, two].map(moveTexts)), before);
});

test('it fits a phone in each language, and is played by touch', async (t) => {
  const page = await visit(t, { viewport: { width: 340, height: 700 }, hasTouch: true, isMobile: true });
  for (const name of ['h2', 'e2']) await square(page, name).tap();
  await reaches(page, 2);
  for (const [language, move] of [['zh', '炮二平五'], ['vi', 'P2-5'], ['en', 'C2.5']]) {
    await page.selectOption('#language', language);
    assert.equal((await moveTexts(page))[0], move);
    for (const pane of ['#edit', '#tab-analyse', '#tab-review', '#tab-play']) {
      await page.click(pane);
      const tooWide = await page.locator('html, aside, button').evaluateAll((all) =>
        all.filter((it) => it.scrollWidth > Math.min(it.clientWidth, 340)).map((it) => it.id || it.tagName));
      assert.deepEqual(tooWide, [], `${language} ${pane}`);
    }
  }
});
