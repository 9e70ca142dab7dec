// The one way to Chuhe, here over HTTP. No request changes anything there, so one that is
// interrupted waits until Chuhe is back and is then made again.

import { Refusal } from './refusal.js';

const PULSE_MS = 2000;
/** A suspended server still accepts connections, so only its silence gives it away. */
const SILENCE_MS = 4000;
/** A request that fails this often, though Chuhe answers others, will not get through. */
const MAX_TRIES = 3;

let isLost = false;
let turnedAway = 0;
/** @type {(() => void)[]} */
const waiting = [];

export const connection = {
  /** @returns {'offline' | 'busy' | undefined} */
  trouble: () => (isLost ? 'offline' : turnedAway ? 'busy' : undefined),
  onChange: () => {},
};

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function feelPulse() {
  const answers = await fetch('.', { method: 'HEAD', signal: AbortSignal.timeout(SILENCE_MS) }).then(({ ok }) => ok, () => false);
  if (isLost === answers) {
    isLost = !answers;
    connection.onChange();
  }
  if (answers) waiting.splice(0).forEach((resume) => resume());
  return answers;
}

export async function watchConnection() {
  for (;;) {
    await pause(PULSE_MS);
    if (!document.hidden || isLost) await feelPulse();
  }
}

/**
 * @template T
 * @param {string} route
 * @param {object} order
 * @param {(response: Response) => Promise<T>} read
 * @param {AbortSignal} [signal]
 */
async function exchange(route, order, read, signal) {
  const body = order instanceof ArrayBuffer ? order : JSON.stringify(order);
  let isTurnedAway = false;
  /** @param {boolean} is */
  const markTurnedAway = (is) => {
    if (is === isTurnedAway) return;
    [turnedAway, isTurnedAway] = [turnedAway + (is ? 1 : -1), is];
    connection.onChange();
  };
  try {
    for (let failures = 0; failures < MAX_TRIES;) {
      try {
        const response = await fetch(`api/${route}`, { method: 'POST', body, signal });
        const cause = response.ok ? undefined : await response.json();
        markTurnedAway(cause?.code === 'busy');
        if (!cause) return await read(response);
        if (!isTurnedAway) throw new Refusal(cause);
        await pause(PULSE_MS / 4);
      } catch (error) {
        if (error instanceof Refusal || signal?.aborted) throw error;
        if (await feelPulse()) failures++;
        else await new Promise((resume) => waiting.push(() => resume(undefined)));
      }
    }
    throw new Refusal({ code: 'undelivered', error: '' });
  } finally {
    markTurnedAway(false);
  }
}

/** @type {(route: string, order: object, signal?: AbortSignal) => Promise<any>} */
export const ask = (route, order, signal) => exchange(route, order, (response) => response.json(), signal);

/** @type {(route: string, order: object) => Promise<Blob>} */
export const askForFile = (route, order) => exchange(route, order, (response) => response.blob());

/**
 * Hands on each line of a search's answer. Aborting closes the connection, which ends the search.
 * @type {(route: string, order: object, signal: AbortSignal, onLine: (line: any) => void) => Promise<void>}
 */
export const listen = (route, order, signal, onLine) => exchange(route, order, async ({ body }) => {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  while (reader) {
    const { done, value } = await reader.read();
    if (done) return;
    const lines = (rest + value).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) if (!signal.aborted) onLine(JSON.parse(line));
  }
}, signal);
