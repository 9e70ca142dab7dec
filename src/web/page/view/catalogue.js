// The games of a file, as a list that can be searched.

import { button, dialog, find, html, part, pressed, write } from './dom.js';
import { look, say } from './look.js';

/** More rows are added as the list is scrolled. */
const PAGE = 100;

/** @typedef {{title: string, isBad?: boolean, canOpen?: boolean}} Item */

/**
 * Without case, width or accents, so that "nguyen" finds "Nguyễn".
 * @param {string} text
 */
const plain = (text) => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().replaceAll('đ', 'd');

export class Catalogue {
  #dialog = dialog('catalogue');
  #search = find('search', HTMLInputElement);
  #list = part('found');
  #onPick;
  /** @type {() => Item[]} */
  #describe = () => [];
  /** @type {(Item & {number: number, key: string})[]} */
  #items = [];
  /** @type {(Item & {number: number})[]} */
  #matches = [];
  #number = 0;

  /** @param {(number: number) => void} onPick Games count from 1. */
  constructor(onPick) {
    this.#onPick = onPick;
    pressed('games', () => this.#open());
    pressed('previous-game', () => this.#pickNext(-1));
    pressed('next-game', () => this.#pickNext(1));
    this.#search.addEventListener('input', () => this.#filter());
    this.#search.addEventListener('keydown', (event) => {
      if (event.key !== 'Enter' || event.isComposing) return;
      event.preventDefault();
      this.#list.querySelector('button')?.click();
    });
    this.#list.addEventListener('scroll', () => {
      if (this.#list.scrollTop + 2 * this.#list.clientHeight > this.#list.scrollHeight) this.#extend();
    });
  }

  /**
   * @param {number} number The game on the board.
   * @param {number} count
   * @param {() => Item[]} describe Called only when the list is wanted, as it may be long.
   */
  show(number, count, describe) {
    [this.#number, this.#describe] = [number, describe];
    part('file-row').hidden = count < 2;
    write(part('games'), say('gameOf', number, count.toLocaleString(look.language)));
    part('previous-game').toggleAttribute('disabled', number <= 1);
    part('next-game').toggleAttribute('disabled', number >= count);
  }

  /** @param {1 | -1} way */
  #pickNext(way) {
    const items = this.#describe();
    let number = this.#number + way;
    while (items[number - 1]?.isBad) number += way;
    if (items[number - 1]) this.#onPick(number);
  }

  #open() {
    this.#items = this.#describe().map((item, index) => ({ ...item, number: index + 1, key: plain(`${index + 1}. ${item.title}`) }));
    this.#dialog.showModal();
    this.#filter();
    this.#search.select();
    this.#list.querySelector('[aria-current]')?.scrollIntoView({ block: 'center' });
  }

  #filter() {
    const words = plain(this.#search.value).split(/\s+/);
    this.#matches = this.#items.filter(({ key }) => words.every((word) => key.includes(word)));
    write(part('found-count'), say('gamesFound', this.#matches.length.toLocaleString(look.language)));
    this.#list.replaceChildren();
    this.#extend();
  }

  #extend() {
    const shown = this.#list.childElementCount;
    this.#list.append(...this.#matches.slice(shown, shown + PAGE).map(({ title, isBad, canOpen = !isBad, number }) => {
      const parts = [html('i', {}, String(number)), html('span', {}, title)];
      if (!canOpen) return html('p', { class: 'bad' }, ...parts);
      return button({ class: isBad ? 'bad' : '', ...(number === this.#number && { 'aria-current': 'true' }) }, () => {
        this.#dialog.close();
        this.#onPick(number);
      }, ...parts);
    }));
  }
}
