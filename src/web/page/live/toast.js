// Messages and questions. A message carries no button, so nothing is lost when the next replaces it.

/** @import { Word } from '../view/look.js' */
import { dialog, part } from '../view/dom.js';
import { say } from '../view/look.js';

let timer = 0;

export function hush() {
  document.querySelectorAll('.message').forEach((element) => element.replaceChildren());
}

/**
 * In a dialog a message stays, and over the page it passes.
 * @param {string} text
 */
export function tell(text) {
  const place = document.querySelector('dialog[open] .message') ?? part('toast');
  place.replaceChildren(text);
  clearTimeout(timer);
  timer = window.setTimeout(() => part('toast').replaceChildren(), 4000 + 60 * text.length);
  return place.firstChild;
}

/**
 * Says what is going on, if `work` takes long enough to wonder.
 * @template T
 * @param {Word} word
 * @param {Promise<T>} work
 */
export async function patiently(word, work) {
  /** @type {ChildNode | null | undefined} */
  let notice;
  const delay = setTimeout(() => {
    notice = tell(say(word));
    clearTimeout(timer);
  }, 300);
  try {
    return await work;
  } finally {
    clearTimeout(delay);
    notice?.remove();
  }
}

/** @type {(lead: Word, error: unknown) => void} */
export const complain = (lead, error) => void tell(say(lead, error instanceof Error ? error.message : String(error)));

const question = dialog('question');
part('yes').addEventListener('click', (event) => event.detail < 2 && question.close('yes'));
part('no').addEventListener('click', (event) => event.detail < 2 && question.close());

/** @type {(text: string, yes: Word) => Promise<boolean>} */
export function confirmed(text, yes) {
  [part('question-text').textContent, part('yes').textContent, question.returnValue] = [text, say(yes), ''];
  question.showModal();
  return new Promise((resolve) => question.addEventListener('close', () => resolve(question.returnValue === 'yes'), { once: true }));
}
