// Game files, their review, and the page that `chuhe review --html` writes.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { BLUNDER, CHUHE, clickMove, moveTexts, openFile, reaches, savedPgn, shows, visit } from './support.js';

const MARKUP = '</script><script>document.title = 1</script><b id=planted>&amp;';
const MARKED_UP = `[Red "${MARKUP}"]\n{${MARKUP}} ${BLUNDER}\n\n`;

/** Node decodes GBK but cannot encode it, so each character is looked up. */
function gbk(text) {
  const decoder = new TextDecoder('gbk');
  const pairs = Array.from({ length: 0x7e00 }, (_, index) => [0x81 + (index >> 8), index & 0xff]);
  const codes = new Map(pairs.map((pair) => [decoder.decode(Uint8Array.from(pair)), pair]));
  return [...text].flatMap((symbol) => (symbol < '\x80' ? symbol.charCodeAt(0) : codes.get(symbol)));
}

/** An XQF file of version 10 from the start position. Each entry is a move, its flags and its comment. */
function xqf(entries) {
  const red = [0, 10, 20, 30, 40, 50, 60, 70, 80, 12, 72, 3, 23, 43, 63, 83];
  const header = Buffer.alloc(1024);
  header.set([...Buffer.from('XQ'), 10]);
  header.set([...red, ...red.map((point) => 89 - point)], 0x10);
  const point = (name) => 10 * 'abcdefghi'.indexOf(name[0]) + Number(name[1]);
  const body = [['a0a0', 0xf0, ''], ...entries].flatMap(([move, flags, comment]) => {
    const text = comment ? gbk(comment) : [];
    return [24 + point(move), 32 + point(move.slice(2)), flags, 0, text.length, 0, 0, 0, ...text];
  });
  return [...header, ...body];
}

async function assertMarkupIsText(page) {
  await shows(page, '#notes', MARKUP);
  assert.equal(await page.textContent('#notes .comment'), MARKUP);
  assert.equal(await page.textContent('#players'), `${MARKUP} – Black`);
  assert.equal(await page.locator('#planted, main script').count(), 0);
}

/** Goes to the blunder by the graph, and into the better line. */
async function exploreBlunder(page) {
  await page.locator('#graph circle.blunder').click({ force: true });
  await shows(page, '#notes', 'Blunder');
  assert.equal(await page.textContent('.move[aria-current] span'), 'R2+7??');
  assert.equal(await page.locator('#board .arrow').count(), 1);
  const better = page.locator('#notes button').first();
  const text = await better.textContent();
  await better.click();
  assert.equal(await page.textContent('.move[aria-current] span'), text);
}

test('a PGN file in GBK opens', async (t) => {
  const page = await visit(t, { locale: 'zh-CN' });
  await openFile(page, gbk('[Red "红甲"]\r\n[Black "黑乙"]\r\n1. 炮二平五 马８进７ {屏风马} 1-0\r\n'));
  await shows(page, '#players', '红甲 – 黑乙');
  assert.deepEqual(await moveTexts(page), ['炮二平五', '马８进７']);
  await page.keyboard.press('End');
  assert.deepEqual([await page.textContent('#notes'), await page.textContent('#status')], ['屏风马', '红方胜。']);
});

test('an XQF file opens, and is saved with its variation and a new one', async (t) => {
  const page = await visit(t);
  await openFile(page, xqf([['h2e2', 0xf0, ''], ['h9g7', 0x0f, ''], ['h7e7', 0, '顺炮']]));
  await reaches(page, 2);
  await page.click('#moves .chips button');
  assert.deepEqual([await moveTexts(page), await page.textContent('#notes')], [['C2.5', 'C8.5'], '顺炮']);
  await page.click('#first');
  await clickMove(page, 'c3c4');
  await reaches(page, 1);
  assert.match(await savedPgn(page), /1\. H2-E2 \(1\. C3-C4\) 1\.\.\. H9-G7 \(1\.\.\. H7-E7 \{顺炮\}\) \*/);
});

test('a bad game costs no other, and a bad file leaves the game alone', async (t) => {
  const page = await visit(t);
  await openFile(page, `[Red "a"]\n1. h2h8 *\n\n[Red "b"]\n1. c3c4 *\n\n[Red "c"]\n${BLUNDER}`);
  await shows(page, '#toast', 'h2h8 is illegal');
  assert.deepEqual(await moveTexts(page), ['P7+1']);
  await page.selectOption('#games', '3');
  await reaches(page, 10);
  await openFile(page, xqf([]).slice(0, 500));
  await shows(page, '#toast', 'the XQF header is cut short');
  assert.equal((await moveTexts(page)).length, 10);
});

test('markup in a file appears as text; a review finds the blunder, outlasts a reload and is saved', async (t) => {
  const page = await visit(t);
  await openFile(page, MARKED_UP);
  await assertMarkupIsText(page);
  await page.click('#review-switch');
  await page.locator('#graph').waitFor();
  await page.reload();
  assert.match(await savedPgn(page), /H0-H7\?\?\s\{-\d+\. Blunder/);
  await exploreBlunder(page);
});

test('a saved review works from its one file', async (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'chuhe-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'review.html');
  execFileSync(CHUHE, ['review', '-', '--depth', '6', '--html', file], { input: `${MARKED_UP}[Red "b"]\n1. c3c4 *` });
  const page = await visit(t, { url: pathToFileURL(file).href, offline: true });
  await assertMarkupIsText(page);
  await exploreBlunder(page);
  await page.selectOption('#games', '1');
  await page.selectOption('#language', 'zh');
  assert.match((await moveTexts(page)).join(), /^兵七进一[?!]*$/);
});
