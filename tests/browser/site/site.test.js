// What is particular to the page that needs no server.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { START } from '../programs.js';
import { shows, tryBest, visit } from '../support.js';

test('an analysis follows the board, and its worker is stopped rather than replaced', async (t) => {
  const page = await visit(t);
  await page.click('#tab-analyse');
  for (let move = 0; move < 4; move++) {
    await shows(page, '#effort', 'Depth');
    await tryBest(page);
  }
  await shows(page, '#effort', 'Depth');
  assert.ok(page.workers().length <= 3, 'one thinks, and one or two answer the rules');
});

test('a search that is dropped ends, and its worker takes the next', async (t) => {
  const page = await visit(t);
  const think = () => page.evaluate(async (fen) => {
    const [{ listen }, control] = [await import('./live/server.js'), new AbortController()];
    const onLine = ({ depth }) => depth > 8 && control.abort();
    return listen('analyze', { fen, moves: [], lines: 1 }, control.signal, onLine).catch((error) => error.name);
  }, START);
  assert.equal(await think(), 'AbortError');
  let started = 0;
  page.on('worker', () => started++);
  assert.deepEqual([await think(), started], ['AbortError', 0]);
});

test('it can be installed', async (t) => {
  const page = await visit(t);
  const session = await page.context().newCDPSession(page);
  const { errors, data } = await session.send('Page.getAppManifest');
  assert.deepEqual([errors, JSON.parse(data).display], [[], 'standalone']);
  const width = (src) => page.evaluate(async (url) => (await createImageBitmap(await (await fetch(url)).blob())).width, src);
  assert.deepEqual(await Promise.all(JSON.parse(data).icons.map(({ src }) => width(src))), [192, 512]);
});
