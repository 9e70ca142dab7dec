// What a file left in doubt, and what a format cannot hold. Chuhe words these in English only, so
// each kind is known by a phrase.

/** @import { Word } from '../view/look.js' */
import { say } from '../view/look.js';

/** @type {[RegExp, Word][]} */
const KINDS = [
  [/^the file may be cut short|announces another move/, 'cutShort'],
  [/^only the legal part/, 'onlyLegalPart'],
  [/^the result after the moves is (\S+), though the header says (\S+)/, 'resultsDiffer'],
  [/^the moves from line (\d+) on are taken for/, 'movesPassedOver'],
  [/^the moves in column (.+) are not played/, 'columnPassedOver'],
  [/^`(.*)` is not a result/, 'noResult'],
  [/^the row has no result/, 'rowLacksResult'],
  [/^line (\d+) is kept as a comment/, 'movesAsComment'],
  [/^line (\d+) is kept as text/, 'maybeMistyped'],
  [/^line (\d+) may give the result/, 'resultAsText'],
  [/^line (\d+) has a move in the other side's numerals/, 'otherNumerals'],
  [/^the FEN `(.*)` is kept as text/, 'fenAsText'],
  [/^no move follows the number (\d+)/, 'emptyNumber'],
  [/^more than two moves follow the number (\d+)/, 'crowdedNumber'],
  [/^the moves start at (\d+), but the FEN at (\d+)/, 'startsLate'],
  [/^a variation loses (\d+) of its moves/, 'variationCut'],
  [/no place for these tags, which are left out: (.*)/, 'tagsLost'],
  [/no move number or no-capture count/, 'countersLost'],
  [/no marks such as/, 'marksMoved'],
  [/no comment before a move/, 'leadInsMoved'],
  [/bytes for (.+), which is cut short/, 'tagCut'],
  [/cannot spell a private-use/, 'characterChanged'],
  [/no way to say that Black is to move/, 'turnLost'],
];

/** @param {string} english */
function translated(english) {
  const [phrase, word] = KINDS.find(([some]) => some.test(english)) ?? [];
  const values = phrase?.exec(english)?.slice(1) ?? [];
  return word ? say(word, ...values) : `${english[0].toUpperCase()}${english.slice(1)}.`;
}

/** @param {string[]} caveats */
export const wordCaveats = (caveats) => caveats.map(translated).join(' ');
