//! Where the games of a match start: lines or games of a file, or balanced random play.

use std::collections::HashSet;
use std::path::Path;

use chuhe::board::{Move, Position};
use chuhe::cli::plumbing::{is_game_file, note};
use chuhe::engine::Engine;
use chuhe::notation::read_position;
use chuhe::protocol::spaced;
use chuhe::record::{ReadError, Reader, Record};
use chuhe::rules::Game;
use chuhe::search::{Request, Score, Signals};
use rand::prelude::*;

use crate::Failure;
use crate::arena::record::checksum;
use crate::console::warn;

/// After this many rejected openings in a row the last is taken, so that no setting can hang.
const MAX_REJECTIONS: u32 = 100;
/// How much of a game is its opening, unless the user says.
const GAME_PLIES: usize = 16;

/// The test that a random opening must pass.
#[derive(Clone, Copy, Debug)]
pub struct Balance {
    /// The least and the largest advantage for either side.
    pub leads: [i32; 2],
    /// The effort spent on judging that.
    pub nodes: u64,
}

/// The balance of a match's random openings.
const LEVEL: Balance = Balance { leads: [0, 120], nodes: 3000 };

/// `game` after some random moves, unless they end it.
pub fn play_random_moves(mut game: Game, plies: usize, rng: &mut impl Rng) -> Option<Game> {
    for _ in 0..plies {
        game.play(*game.legal_moves().choose(rng)?).ok()?;
    }
    game.outcome().is_none().then_some(game)
}

/// The best move at about `nodes`, and the size of the lead that either side has. None for a mate.
pub fn quick_search(game: &Game, nodes: u64, engine: &mut Engine) -> Option<(Move, i32)> {
    let mut request = Request::new(game.clone());
    (request.limits.soft_nodes, request.limits.nodes) = (Some(nodes), Some(4 * nodes));
    let report = engine.analyze(&request, &Signals::default(), |_| {});
    let Score::Cp(score) = report.lines.first()?.score else { return None };
    Some((report.best_move()?, score.abs()))
}

impl Balance {
    /// The first game from `draw` that passes. It depends on nothing else, if `engine` has one
    /// thread. `engine` is cleared for each game, so a small hash table is quickest.
    pub fn first_accepted(
        self,
        mut draw: impl FnMut(&mut Engine) -> Option<Game>,
        engine: &mut Engine,
    ) -> Game {
        let mut latest = Game::default();
        for _ in 0..MAX_REJECTIONS {
            let Some(game) = draw(engine) else { continue };
            latest = game;
            if self.accepts(&latest, engine) {
                break;
            }
        }
        latest
    }

    fn accepts(self, game: &Game, engine: &mut Engine) -> bool {
        engine.clear();
        let [least, most] = self.leads;
        quick_search(game, self.nodes, engine).is_some_and(|(_, it)| (least..=most).contains(&it))
    }
}

/// The openings of a file, cut to `plies`, as lines that [`parse`] accepts.
pub fn read(path: &Path, plies: Option<usize>) -> Result<Vec<String>, Failure> {
    let name = path.display().to_string();
    let bytes = std::fs::read(path).map_err(|error| format!("cannot read {name}: {error}"))?;
    let openings = if is_game_file(&bytes) {
        read_games(&name, &bytes, plies.unwrap_or(GAME_PLIES))
    } else {
        read_lines(&name, &bytes, plies.unwrap_or(usize::MAX))?
    };
    if openings.is_empty() {
        return Err(format!("{name} holds no openings").into());
    }
    Ok(openings)
}

fn read_lines(name: &str, bytes: &[u8], plies: usize) -> Result<Vec<String>, Failure> {
    let mut openings = Vec::new();
    for (index, line) in chuhe::record::decode(bytes, None).lines().enumerate() {
        let line = line.split('#').next().unwrap_or_default().trim();
        if !line.is_empty() {
            let read = || unfinished(cut(read_position(line)?.game, plies));
            let game = read().map_err(|fault| format!("{name}:{}: {fault}", index + 1))?;
            openings.push(to_line(&game));
        }
    }
    Ok(openings)
}

/// The main line of each game. A collection has bad games, and many that open alike: those are left out.
fn read_games(name: &str, bytes: &[u8], plies: usize) -> Vec<String> {
    let (mut openings, mut reached, mut games) = (Vec::new(), HashSet::new(), 0);
    for record in Reader::new(bytes) {
        games += 1;
        let is_long_enough = |part: &Record| part.moves().len() >= plies;
        let game = match record {
            Ok(record) => record.to_game(),
            Err(ReadError { legal_part: Some(part), .. }) if is_long_enough(&part) => {
                part.to_game()
            }
            Err(error) => {
                warn(format_args!("{name}: {error}"));
                continue;
            }
        };
        // Through its line, so that it is judged as the match will judge it.
        match parse(&to_line(&cut(game, plies))) {
            Ok(game) if reached.insert(game.position().key()) => openings.push(to_line(&game)),
            Ok(_) => {}
            Err(fault) => warn(format_args!("{name}: game {games}: {fault}")),
        }
    }
    note(format_args!(
        "{name}: {} openings of up to {plies} plies, from {games} games",
        openings.len()
    ));
    openings
}

fn cut(mut game: Game, plies: usize) -> Game {
    while game.plies() > plies {
        game.take_back();
    }
    game
}

/// Reads a position as the command line does, and refuses a game that is over.
pub fn parse(line: &str) -> Result<Game, Failure> {
    unfinished(read_position(line)?.game)
}

fn unfinished(game: Game) -> Result<Game, Failure> {
    match game.outcome() {
        Some(outcome) => Err(format!("the game is already over: {outcome}").into()),
        None => Ok(game),
    }
}

/// The inverse of [`parse`].
pub fn to_line(game: &Game) -> String {
    let (start, moves) = (game.start(), spaced(game.moves()));
    if moves.is_empty() {
        start.to_string()
    } else if start == Position::default() {
        moves
    } else {
        format!("{start} moves {moves}")
    }
}

/// The positions of some games of random moves.
#[cfg(test)]
pub fn random_positions(count: usize) -> Vec<Position> {
    let (mut game, mut rng) = (Game::default(), StdRng::seed_from_u64(1));
    let next = |_| {
        match game.legal_moves().choose(&mut rng) {
            Some(&mv) if game.plies() < 400 => game.play(mv).unwrap(),
            _ => game = Game::default(),
        }
        game.position().clone()
    };
    (0..count).map(next).collect()
}

enum Source {
    Listed(Vec<String>),
    /// This many random plies.
    Random(usize),
}

/// Gives the opening of each pair of games.
pub struct OpeningSource {
    source: Source,
    pub seed: u64,
    /// Identifies the openings in a saved run.
    pub description: String,
}

impl OpeningSource {
    /// These lines, in an order that `seed` decides.
    pub fn listed(mut lines: Vec<String>, seed: u64) -> Self {
        let sum = checksum(lines.join("\n").as_bytes());
        let description = format!("{} listed, checksum {sum}", lines.len());
        lines.shuffle(&mut StdRng::seed_from_u64(seed));
        Self { source: Source::Listed(lines), seed, description }
    }

    pub fn random(plies: usize, seed: u64) -> Self {
        let description = format!("{plies} random plies, score within {}", LEVEL.leads[1]);
        Self { source: Source::Random(plies), seed, description }
    }

    /// The random numbers of one pair.
    pub fn rng(&self, pair: u32) -> StdRng {
        // Both go into the seed whole, so that no two runs share a stream.
        let mut seed = [0; 32];
        seed[..8].copy_from_slice(&self.seed.to_le_bytes());
        seed[8..12].copy_from_slice(&pair.to_le_bytes());
        StdRng::from_seed(seed)
    }

    /// `rng` is [that of the pair](Self::rng).
    pub fn opening(&self, pair: u32, rng: &mut StdRng) -> Result<Game, Failure> {
        match &self.source {
            Source::Listed(lines) => parse(&lines[pair as usize % lines.len()]),
            Source::Random(plies) => {
                let mut engine = Engine::default();
                engine.configure(|settings| settings.hash_mb = 1)?;
                let draw = |_: &mut Engine| play_random_moves(Game::default(), *plies, rng);
                Ok(LEVEL.first_accepted(draw, &mut engine))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_decides_the_opening() {
        let games = [1, 2, 1].map(|seed| {
            let source = OpeningSource::random(8, seed);
            source.opening(0, &mut source.rng(0)).unwrap()
        });
        assert_eq!(to_line(&games[0]), to_line(&games[2]));
        assert_ne!(to_line(&games[0]), to_line(&games[1]));
        assert!(games.iter().all(|game| game.plies() == 8));
    }

    #[test]
    fn an_opening_that_drops_a_piece_is_not_balanced() {
        let mut engine = Engine::default();
        let mut judge = |line| LEVEL.accepts(&parse(line).unwrap(), &mut engine);
        assert!(judge("h0g2 h9g7 b0c2 b9c7"));
        assert!(!judge("a0a1 h9g7 a1d1 b9c7 d1d8 a9a8 h0g2"));
    }

    #[test]
    fn writing_is_the_inverse_of_parsing() {
        let fen = "4k4/9/9/9/9/9/9/9/9/R2K5 w - - 3 9";
        for line in ["h2e2 h9g7", fen, &format!("{fen} moves a0a1")] {
            assert_eq!(to_line(&parse(line).unwrap()), line);
        }
    }

    #[test]
    fn refuses_what_cannot_be_played_from() {
        for (line, cause) in [
            ("h2e2 h2e2", "illegal"),
            ("h2e2 hello", "not a move"),
            ("h2e2;h9g7", "not a move"),
            ("4k4/9/9/9/9/9/9/9/9/3K5 w", "already over"),
            ("4k4/9/9/9/9/9/9/9/9/R2K5 w - - 0 1 a0a1", "`moves`"),
        ] {
            assert!(parse(line).unwrap_err().to_string().contains(cause), "{line}");
        }
    }
}
