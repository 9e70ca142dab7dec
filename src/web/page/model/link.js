// A position or a game as the fragment of an address, which no server sees.

/** @import { Outline } from '../types.js' */

const VERSION = '1';
/** Browsers take longer addresses, but little else does. */
export const MAX_LINK_LENGTH = 100_000;
/** A few bytes can unpack to any size. */
const MAX_UNPACKED_BYTES = 8 << 20;

/** @param {string} fen */
export const positionLink = (fen) => `#v=${VERSION}&fen=${fen.replaceAll(' ', '_')}`;

/** @param {Outline} outline */
export async function gameLink(outline) {
  // A parent is nearly always the node before, and as a distance it packs to nothing.
  const nodes = outline.nodes?.map((node, place) => ({ ...node, parent: place - (node.parent ?? 0) }));
  const packed = new Blob([JSON.stringify({ ...outline, nodes })]).stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return `#v=${VERSION}&game=${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

/** @param {string} text A fragment, or a whole address. */
export const isLink = (text) => /^\S*#v=\d+&(fen|game)=\S*$/.test(text);

/**
 * Fails if the link is damaged, too large or of another version.
 * @type {(link: string) => Promise<Outline>}
 */
export async function readLink(link) {
  const fields = new URLSearchParams(link.slice(link.indexOf('#') + 1));
  if (fields.get('v') !== VERSION) throw new RangeError('unknown version');
  const fen = fields.get('fen');
  if (fen !== null) return { fen: fen.replaceAll('_', ' ') };

  const base64 = (fields.get('game') ?? '').replaceAll('-', '+').replaceAll('_', '/');
  const bytes = Uint8Array.from(atob(base64), (symbol) => symbol.charCodeAt(0));
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_UNPACKED_BYTES) throw new RangeError('too large');
      output.enqueue(chunk);
    },
  });
  /** @type {Outline} */
  const outline = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate')).pipeThrough(limit)).json();
  return { ...outline, nodes: outline.nodes?.map((node, place) => ({ ...node, parent: place - (node.parent ?? 0) })) };
}
