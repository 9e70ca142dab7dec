import init from './chuhe.js';

await init();

export { Engine, Game, exportGame, readGames, solve, writePgn } from './chuhe.js';
