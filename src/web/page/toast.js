// A passing message at the top of the page.

/** @import { Word } from './look.js' */
import { Refusal } from './api.js';
import { button, part } from './dom.js';
import { say } from './look.js';

let timer = 0;

export const hush = () => part('toast').replaceChildren();

/**
 * @param {string} text
 * @param {{word: Word, act: () => void}} [offer] A button beside the text.
 */
export function tell(text, offer) {
  part('toast').replaceChildren(text);
  if (offer) {
    const accept = () => {
      hush();
      offer.act();
    };
    part('toast').append(button({}, accept, say(offer.word)));
  }
  clearTimeout(timer);
  // Time enough to read it. A search that failed waits for its user.
  if (offer?.word !== 'retry') timer = window.setTimeout(hush, (offer ? 6000 : 2500) + 50 * text.length);
}

/**
 * Says what is going on, if `work` takes long enough to wonder.
 * @template T
 * @param {Word} word
 * @param {Promise<T>} work
 */
export async function patiently(word, work) {
  const notice = new Text(say(word));
  const delay = setTimeout(() => {
    clearTimeout(timer);
    part('toast').replaceChildren(notice);
  }, 300);
  try {
    return await work;
  } finally {
    clearTimeout(delay);
    notice.remove();
  }
}

/** @param {unknown} error */
export const causeOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {Word} lead Introduces the cause, if that is the server's refusal.
 * @param {unknown} error
 */
export const complain = (lead, error) => tell(error instanceof Refusal ? say(lead, error.message) : causeOf(error));
