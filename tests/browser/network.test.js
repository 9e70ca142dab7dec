// The user's own network.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fairyNetwork } from '../../bindings/wasm/tests/fairy-network.js';
import { beginMatch, load, openTab, playMove, shows, visit } from './support.js';

const TWO_CHARIOTS_UP = '1nbakabn1/9/9/p1p1p1p1p/9/9/P1P1P1P1P/9/9/RNBAKABNR w';
const [SCORE, LEVEL, WON] = ['.line:first-child .score', /^\+?0$/, /^\+\d{3,}/];
/** Correction history from an earlier search moves a level score by a few points. */
const NEARLY_LEVEL = /^[-+−]?\d{1,2}$/;

const choose = (page, name, bytes) => page.setInputFiles('#network-file', { name, mimeType: 'application/octet-stream', buffer: Buffer.from(bytes) });

test('a chosen network judges and plays, and is kept for the next visit until it is removed', async (t) => {
  const first = await visit(t);
  await load(first, TWO_CHARIOTS_UP);
  await shows(first, SCORE, WON);
  await first.click('#show-look');
  await choose(first, '<b>blind.nnue', fairyNetwork(0));
  await shows(first, SCORE, LEVEL);

  await choose(first, 'pikafish.nnue', [0x28, 0xB5, 0x2F, 0xFD, 0]);
  await shows(first, '#look .message', 'a network of Pikafish');
  await choose(first, 'half.nnue', fairyNetwork(0).subarray(0, 5e6));
  await shows(first, '#look .message', 'cut short');
  await first.close();

  const page = await openTab(first.context());
  assert.equal(await page.textContent('#network-name'), '<b>blind.nnue');
  await beginMatch(page, '#new-game', { level: 10 });
  await playMove(page, 'h2e2');
  await load(page, TWO_CHARIOTS_UP);
  await shows(page, SCORE, NEARLY_LEVEL);
  await page.click('#show-look');
  await page.click('#remove-network');
  await shows(page, SCORE, WON);
  await page.close();
  assert.equal(await (await openTab(first.context())).textContent('#network-name'), 'The usual one');
});
