//! A position as people write it: a FEN, `startpos`, an EPD line, or any of them with moves.

use serde::Serialize;

use super::flags::{MoveFlags, RuleFlags};
use crate::board::{Position, START_FEN};
use crate::notation::Notation;
use crate::rules::{Game, Outcome};

/// One line that sets up a position.
pub struct Setup {
    /// The position, with the moves that led to it.
    pub game: Game,
    /// What the line's EPD operations say, such as `id "one"` and `D1 44`.
    pub operations: Vec<String>,
}

/// The keys that an answer in JSON has only where they apply.
#[derive(Serialize)]
pub struct Particulars<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl Setup {
    /// Reads `[position] [fen] FEN|startpos [moves ...] [operation; ...] [# comment]`, and then
    /// plays the moves of `flags`.
    pub fn read(line: &str, flags: &MoveFlags) -> Result<Self, String> {
        let mut operations = clauses(unquoted(line.trim()));
        let is_epd = operations.len() > 1;
        let head = operations.remove(0);
        let words: Vec<&str> = head.split_whitespace().collect();
        let words = without(without(&words, "position"), "fen");
        // EPD puts no semicolon before its first operation.
        let after_side = if words.first().is_some_and(|word| is(word, "startpos")) { 1 } else { 2 };
        let ends_fen = |&at: &usize| {
            is(words[at], "moves") || is_epd && at >= after_side && is_opcode(words[at])
        };
        let (fen, rest) = words.split_at((0..words.len()).find(ends_fen).unwrap_or(words.len()));
        let moves = without(rest, "moves");
        let moves = if moves.len() < rest.len() {
            moves.join(" ")
        } else {
            operations.insert(0, rest.join(" "));
            String::new()
        };
        operations.retain(|operation| !operation.is_empty());

        let fen = match fen {
            [word] if is(word, "startpos") => START_FEN.to_owned(),
            [word, ..] if is(word, "startpos") => {
                return Err("only `moves` and a list of moves may follow `startpos`".into());
            }
            [_, _, .., "-"] | [_, _] => with_counters(fen, &operations),
            _ => fen.join(" "),
        };
        let mut game = Game::new(fen.parse::<Position>().map_err(|error| error.to_string())?);
        play(&mut game, &moves, flags.notation)?;
        play(&mut game, &flags.moves, flags.notation)?;
        Ok(Self { game, operations })
    }

    /// [`Setup::read`], for a game under `rules`.
    pub fn read_under(line: &str, flags: &MoveFlags, rules: RuleFlags) -> Result<Self, String> {
        let mut setup = Self::read(line, flags)?;
        setup.game.set_no_capture_limit(rules.no_capture_limit);
        Ok(setup)
    }

    /// The name that the line gives itself.
    pub fn id(&self) -> Option<&str> {
        operand(&self.operations, "id")
    }

    /// `line` is the position's place in a batch.
    pub fn particulars(&self, line: Option<u64>) -> Particulars<'_> {
        let outcome = self.game.outcome();
        Particulars {
            line,
            id: self.id(),
            result: outcome.map(Outcome::result),
            reason: outcome.map(|outcome| outcome.reason.to_string()),
        }
    }
}

fn play(game: &mut Game, moves: &str, notation: Option<Notation>) -> Result<(), String> {
    let moves = notation.unwrap_or(Notation::Iccs).read_line(game.position(), moves);
    let mut moves = moves.map_err(|error| error.to_string())?.into_iter();
    moves.try_for_each(|mv| game.play(mv)).map_err(|error| error.to_string())
}

/// EPD holds the FEN's two counters in operations.
fn with_counters(fen: &[&str], operations: &[String]) -> String {
    let counter = |opcode, default| operand(operations, opcode).unwrap_or(default);
    format!("{} {} {}", fen.join(" "), counter("hmvc", "0"), counter("fmvn", "1"))
}

fn operand<'a>(operations: &'a [String], opcode: &str) -> Option<&'a str> {
    let mut pairs = operations.iter().filter_map(|text| text.split_once(char::is_whitespace));
    pairs.find(|(word, _)| is(word, opcode)).map(|(_, operand)| unquoted(operand.trim()))
}

/// The parts between semicolons, up to a comment. Neither mark counts inside quotes.
fn clauses(line: &str) -> Vec<String> {
    let mut clauses = Vec::new();
    let (mut start, mut end, mut quoted) = (0, line.len(), false);
    for (at, symbol) in line.char_indices() {
        match symbol {
            '"' => quoted = !quoted,
            ';' if !quoted => {
                clauses.push(line[start..at].trim().to_owned());
                start = at + 1;
            }
            '#' if !quoted && line[..at].ends_with([' ', '\t', ';']) => {
                end = at;
                break;
            }
            _ => {}
        }
    }
    clauses.push(line[start..end].trim().to_owned());
    clauses
}

/// Such as `bm`, `c0` or `D1`, and unlike a side to move or a move that lacks its `moves`.
fn is_opcode(word: &str) -> bool {
    let digits = word.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
    word.len() > 1 && digits.len() < word.len() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn unquoted(text: &str) -> &str {
    text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text)
}

fn is(word: &str, keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword)
}

fn without<'a>(words: &'a [&'a str], keyword: &str) -> &'a [&'a str] {
    match words {
        [first, rest @ ..] if is(first, keyword) => rest,
        _ => words,
    }
}
