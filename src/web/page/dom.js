// Builds and finds elements. Text only ever goes in as text.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, attributes?: Attributes, ...children: (Node | string)[]) => HTMLElementTagNameMap[K]} */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {<K extends keyof SVGElementTagNameMap>(tag: K, attributes?: Attributes, ...children: (Node | string)[]) => SVGElementTagNameMap[K]} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** @type {(attributes: Attributes, onClick: () => void, ...children: (Node | string)[]) => HTMLButtonElement} */
export function button(attributes, onClick, ...children) {
  const element = html('button', attributes, ...children);
  element.addEventListener('click', onClick);
  return element;
}

/**
 * @template {Element} E
 * @param {string} id
 * @param {new () => E} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/** @type {(id: string, onClick: () => void) => HTMLButtonElement} */
export function pressed(id, onClick) {
  const element = find(id, HTMLButtonElement);
  element.addEventListener('click', onClick);
  return element;
}

/** @type {(id: string, onChange: (value: string) => void) => HTMLSelectElement} */
export function chosen(id, onChange) {
  const element = find(id, HTMLSelectElement);
  element.addEventListener('change', () => onChange(element.value));
  return element;
}

/**
 * Whether an event is meant for a field, and not for the page.
 * @param {Event} event
 */
export const isInField = (event) => event.target instanceof Element && event.target.matches('input, select');

/**
 * Where a pointer is, in the units of a drawing.
 * @param {SVGSVGElement} drawing
 * @param {{clientX: number, clientY: number}} pointer
 */
export const pointIn = (drawing, { clientX, clientY }) =>
  new DOMPoint(clientX, clientY).matrixTransform(drawing.getScreenCTM()?.inverse());
