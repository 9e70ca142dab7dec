//! The board, the move generator, the rules and the textbook search, through the public API.

mod chinese_rules;
mod endings;
mod fen;
mod generator;
mod perft;
mod position;
mod reading;
mod repetition;
mod samples;
mod slow;
mod textbook;
mod tictactoe;
