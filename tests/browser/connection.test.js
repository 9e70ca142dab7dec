// The server goes away, and comes back.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { serve } from './programs.js';
import { clickMove, playMove, reaches, shows, visit } from './support.js';

/** A page with a server of its own. */
async function visitAlone(t) {
  let { child, url } = await serve();
  t.after(() => ['SIGCONT', 'SIGTERM'].forEach((signal) => child.kill(signal)));
  return {
    page: await visit(t, { url }),
    signal: (name) => child.kill(name),
    stop: () => child.kill() && once(child, 'exit'),
    start: async () => ({ child, url } = await serve(new URL(url).port)),
  };
}

const isBack = (page) => page.locator('#connection:empty').waitFor({ state: 'attached' });

test('a lost server is shown apart from messages, and the game, an analysis and a review go on by themselves', async (t) => {
  const { page, stop, start } = await visitAlone(t);
  await page.route('**/api/choose', (route) => stop().then(() => route.continue()), { times: 1 });
  await clickMove(page, 'h2e2');
  await shows(page, '#status', 'Waiting for Chuhe');
  await page.fill('#typed', 'h0g2');
  await page.press('#typed', 'Enter');
  await shows(page, '#toast', 'refused');
  assert.match(await page.textContent('#connection'), /Chuhe does not answer/);
  await start();
  await reaches(page, 2);
  await isBack(page);

  await page.click('#tab-review');
  await page.selectOption('#review-time', '2000');
  await page.route('**/api/review', (route) => stop().then(() => route.continue()), { times: 1 });
  await page.click('#review-switch');
  await page.locator('#review-waits').waitFor();
  await start();
  await page.locator('#graph').waitFor();

  await page.click('#tab-analyse');
  await shows(page, '#effort', 'Depth');
  await stop();
  await shows(page, '#effort', 'Waiting');
  await Promise.all([page.waitForResponse('**/api/analyze'), start()]);
  await shows(page, '#effort', 'Depth');
});

test('a suspended server is reported', async (t) => {
  const { page, signal } = await visitAlone(t);
  signal('SIGSTOP');
  await shows(page, '#connection', 'Chuhe does not answer');
  signal('SIGCONT');
  await isBack(page);
  await playMove(page, 'h2e2');
});

test('a search that finds no place waits for one, and says so meanwhile', async (t) => {
  const page = await visit(t);
  await page.route('**/api/analyze', (route) => route.fulfill({ status: 503, json: { code: 'busy', error: '' } }));
  await page.click('#tab-analyse');
  await shows(page, '#connection', 'Too many searches');
  await page.unroute('**/api/analyze');
  await shows(page, '#effort', 'Depth');
  await isBack(page);
});
