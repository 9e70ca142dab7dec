// The real binary on a port of its own, and headless Chromium. CHUHE and CHROMIUM name the two programs.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, before } from 'node:test';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const CHUHE = process.env.CHUHE ?? fileURLToPath(new URL('../../target/debug/chuhe', import.meta.url));
export const START = 'rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1';
/** A sound opening, but for Red's fourth move, which gives a chariot for a cannon. */
export const BLUNDER = '1. h2e2 h9g7 2. h0g2 i9h9 3. i0h0 g6g5 4. h0h7 h9h7 5. b0c2 b9c7 *';

const QUIET = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'];
let server, browser, address;

function findChromium() {
  const places = process.env.PATH.split(delimiter).flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)));
  return process.env.CHROMIUM ?? places.find(existsSync) ?? assert.fail('install Chromium, or name it in CHROMIUM');
}

before(async () => {
  server = spawn(CHUHE, ['serve', '--port', '0'], { stdio: ['ignore', 'pipe', 'ignore'] });
  await once(server, 'spawn');
  [address] = await once(createInterface(server.stdout), 'line');
  browser = await chromium.launch({ executablePath: findChromium(), args: QUIET });
});

after(async () => {
  server?.kill();
  await browser?.close();
});

/** A page in a fresh profile. Its test fails on an uncaught error, or a request to anywhere else. */
export async function visit(t, { url = address, ...options } = {}) {
  const context = await browser.newContext({ locale: 'en-US', viewport: { width: 1280, height: 860 }, ...options });
  const faults = [];
  context.on('weberror', (error) => faults.push(error.error().message));
  context.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
  context.on('request', (request) => request.url().includes(url) || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return openTab(context, url);
}

export async function openTab(context, url = address) {
  const page = await context.newPage();
  await page.goto(url);
  await page.locator('#board .piece').first().waitFor();
  return page;
}

export const square = (page, name) => page.locator(`[data-square="${name}"]`);

export async function clickMove(page, move) {
  await square(page, move.slice(0, 2)).click();
  await square(page, move.slice(2)).click();
}

/** Waits until an element holds a text. */
export const shows = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();

export const moveTexts = (page) => page.locator('#moves .move > span').allTextContents();

/** Waits until the list has this many moves. */
export const reaches = (page, plies) => page.waitForFunction((count) => document.querySelectorAll('#moves .move').length === count, plies);

export const fenOf = (page) => page.inputValue('#fen');

export async function loadFen(page, fen) {
  await page.fill('#fen', fen);
  await page.press('#fen', 'Enter');
}

export const openFile = (page, contents) =>
  page.setInputFiles('#file', { name: 'game', mimeType: 'application/octet-stream', buffer: Buffer.from(contents) });

export async function savedPgn(page) {
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#save')]);
  return Buffer.concat(await (await download.createReadStream()).toArray()).toString();
}
