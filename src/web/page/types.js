// The shapes of the page's data. Those from the server are written in `view.rs`.

/**
 * @typedef {'red' | 'black'} Side
 * @typedef {'iccs' | 'wxf' | 'chinese' | 'traditional' | 'vietnamese'} Notation
 * @typedef {Record<Notation, string>} Spellings
 * @typedef {'inaccuracy' | 'mistake' | 'blunder'} Mark
 * @typedef {Map<string, string>} Placement The FEN letter on each square that has a piece.
 * @typedef {'checkmate' | 'stalemate' | 'perpetual check' | 'perpetual chase' | 'repetition'
 *   | 'no-capture limit' | 'insufficient material'} Reason
 */

/**
 * @typedef {object} Step A position, and the move that led to it.
 * @property {string | null} move
 * @property {Spellings} text
 * @property {string} fen
 * @property {Side} turn
 * @property {number} number
 * @property {string | null} check Where the general stands, if it is in check.
 * @property {string} legal The legal moves, with spaces between them.
 * @property {{result: string, reason: Reason} | null} ending
 */

/**
 * @typedef {{lead_in?: string, comment?: string, glyphs?: number[]}} Notes
 * @typedef {Step & Notes & {parent: GameNode | null, children: GameNode[], ply: number}} GameNode
 * @typedef {{tags: [string, string][], result: string}} Heading
 * @typedef {Heading & {nodes: (Step & Notes & {parent: number | null})[]}} GameView
 * @typedef {Heading & {root: GameNode, review?: Review, player?: Side, nodesOnFile?: number}} Game
 *   `player` is the user's side in a game against the engine, and `nodesOnFile` the size at which it was opened.
 * @typedef {Partial<Heading> & {fen?: string, nodes?: (Notes & {parent?: number, move: string | null})[]}} Outline
 *   A game without all that follows from the rules.
 */

/**
 * @typedef {{label: string, chances: number}} Balance A score from Red's side.
 * @typedef {{depth: number, nodes: number, lines: (Balance & {move: string, text: Spellings})[]}} Analysis
 * @typedef {Balance & {loss: number, mark: Mark | null, is_best: boolean, better: Step[]}} Point
 * @typedef {Record<'moves' | 'best_moves' | 'inaccuracies' | 'mistakes' | 'blunders' | 'mean_loss', number>} Summary
 * @typedef {{points: Point[], summary: Record<Side, Summary>, findings: unknown[]}} Review
 *   It has a point for the start and for each move of the main line.
 */

export {};
