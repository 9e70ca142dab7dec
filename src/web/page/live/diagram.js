// The position as a picture that needs no style sheet: the board and its pieces, with no marks.

/** @import { Board } from '../view/board.js' */
import { html, svg } from '../view/dom.js';
import { VIEW_BOX } from '../view/grid.js';

const [, , WIDTH, HEIGHT] = VIEW_BOX.split(' ').map(Number);
const PAINT = ['fill', 'fill-rule', 'stroke', 'stroke-width', 'opacity'];
const TYPE = ['font-family', 'font-size', 'font-weight', 'text-anchor', 'dominant-baseline'];

/** @param {Element} layer */
function withOwnStyles(layer) {
  const copy = /** @type {Element} */ (layer.cloneNode(true));
  const copies = copy.querySelectorAll('*');
  layer.querySelectorAll('*').forEach((element, index) => {
    const style = getComputedStyle(element);
    const names = [...PAINT, ...(element instanceof SVGTextElement ? TYPE : [])].filter((name) => !element.hasAttribute(name));
    names.forEach((name) => copies[index].setAttribute(name, style.getPropertyValue(name)));
  });
  return copy;
}

/** @param {Board} board */
export function diagramSvg({ layers }) {
  const picture = svg('svg', { viewBox: VIEW_BOX, width: WIDTH / 2, height: HEIGHT / 2 }, ...[layers.grid, layers.pieces].map(withOwnStyles));
  return new XMLSerializer().serializeToString(picture);
}

/** @type {(board: Board) => Promise<Blob>} */
export async function diagramPng(board) {
  const image = html('img', { src: `data:image/svg+xml,${encodeURIComponent(diagramSvg(board))}` });
  await image.decode();
  const canvas = html('canvas', { width: WIDTH, height: HEIGHT });
  canvas.getContext('2d')?.drawImage(image, 0, 0, WIDTH, HEIGHT);
  return new Promise((resolve, reject) => canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error('PNG')))));
}
