export { Engine, Game, exportGame, readGames, solve, writePgn } from './chuhe.js';
export type {
  Analysis, AnalysisOptions, EngineOptions, GameOptions, GameRecord, LoopMove, MoveOptions, Notation, Outcome, ReadOptions, Result,
  Review, Score, SearchOptions, Side, Solution,
} from './chuhe.js';
