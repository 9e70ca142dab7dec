//! Seeded streams of valid and invalid commands, against a model of what must come back.

use chuhe::board::{Color, Move};
use chuhe::rules::Game;
use rand::prelude::*;

use crate::support::*;

const SEEDS: u64 = 3;
const COMMANDS: usize = 400;

fn pick<'a>(rng: &mut StdRng, choices: &'a str) -> &'a str {
    choices.split('|').choose(rng).unwrap()
}

/// Bytes that spell no command.
fn noise(rng: &mut StdRng) -> Vec<u8> {
    let mut bytes = vec![b'#'];
    let length = rng.random_range(0..40);
    bytes.extend(
        rng.random_iter::<u8>()
            .filter(|byte| !byte.is_ascii_alphabetic() && *byte != b'\n')
            .take(length),
    );
    bytes.push(b'\n');
    bytes
}

fn random_game(rng: &mut StdRng) -> Game {
    let mut game = set_up(pick(rng, &[chuhe::board::START_FEN, MATE_IN_ONE, DOOMED].join("|")));
    for _ in 0..rng.random_range(0..80) {
        let Some(&mv) = game.legal_moves().choose(rng) else { break };
        game.play(mv).unwrap();
    }
    game
}

fn spell(moves: impl Iterator<Item = Move>) -> String {
    moves.map(|mv| mv.to_string()).collect::<Vec<_>>().join(" ")
}

/// Sends the whole stream without waiting, so that commands meet searches in every state.
fn universal_stream(protocol: &str, rng: &mut StdRng) {
    let mut engine = Chuhe::start(protocol);
    engine.send("setoption threads 2\nsetoption hashsize 1");
    let mut legal = Game::default().legal_moves().to_vec();
    let mut allowed = legal.clone();
    // The moves that each `go` may answer with.
    let mut expected: Vec<Vec<Move>> = Vec::new();
    let mut pings = 0;
    // UCCI answers a `stop` that belongs to no search, and whether one is over is a race.
    let mut may_stop = false;
    for _ in 0..COMMANDS {
        let command = match rng.random_range(0..12) {
            0 | 1 => {
                let game = random_game(rng);
                let fault = if rng.random_ratio(1, 5) { pick(rng, "a0a0|z|e5") } else { "" };
                legal = if fault.is_empty() { game.legal_moves().to_vec() } else { Vec::new() };
                (allowed, may_stop) = (legal.clone(), false);
                format!("position fen {} moves {} {fault}", game.start(), spell(game.moves()))
            }
            2 => {
                let banned: Vec<Move>;
                (banned, allowed) = legal.iter().partition(|_| rng.random_ratio(2, 3));
                format!("banmoves {} i9i9", spell(banned.into_iter()))
            }
            3..=5 => {
                expected.push(allowed.clone());
                may_stop = true;
                let mode = pick(rng, "|||ponder|infinite|draw depth 2|junk");
                let limit = "|depth 3|nodes 300|movetime 3|time -1|wtime 40 btime 40|nodes x";
                format!("go {mode} {}", pick(rng, limit))
            }
            6 if std::mem::take(&mut may_stop) || protocol == "uci" => "stop".into(),
            7 => {
                pings += 1;
                "isready".into()
            }
            8 => {
                let name = "hashsize|threads|multipv|batch|ponder|newgame|nocapturelimit|giveup|x";
                format!("setoption {} {}", pick(rng, name), pick(rng, "2|2|on|off|x|"))
            }
            9 => {
                engine.write(&noise(rng));
                continue;
            }
            _ => {
                pick(rng, "ponderhit|ponderhit draw|ucinewgame|d|eval|probe startpos|probe").into()
            }
        };
        engine.send(&command);
    }
    let lines = engine.finish();
    assert_eq!(lines.iter().filter(|line| *line == "readyok").count(), pings);
    assert_eq!(replies(&lines).len(), expected.len());
    for (reply, allowed) in replies(&lines).into_iter().zip(expected) {
        match reply.split(' ').nth(1).and_then(|word| word.parse().ok()) {
            Some(mv) => assert!(allowed.contains(&mv), "`{reply}` is not among {allowed:?}"),
            None => assert_eq!(allowed, []),
        }
    }
}

/// What the engine must make of the CECP commands so far.
struct Table {
    game: Option<Game>,
    engine_side: Option<Color>,
    analysing: bool,
}

impl Table {
    /// A random command, and whether it may set the engine thinking.
    fn command(&mut self, rng: &mut StdRng) -> (String, bool) {
        let command = match rng.random_range(0..12) {
            0..=3 => {
                let Some(game) = &mut self.game else { return ("usermove h2e2".into(), false) };
                let Some(&mv) = game.legal_moves().choose(rng) else { return ("?".into(), false) };
                game.play(mv).unwrap();
                return (format!("usermove {mv}"), true);
            }
            4 | 5 => pick(rng, "go|go|go|new|force|analyze|exit|undo|remove|setboard x"),
            6 => {
                let position = random_game(rng).position().clone();
                self.game = Some(Game::new(position.clone()));
                return (format!("setboard {position}"), false);
            }
            7 => pick(rng, "go|hard|easy|post|nopost"),
            _ => pick(rng, "usermove a0a0|level 0|time -4|time 50|st 0|?|.|hint|draw|cores 2|x"),
        };
        match (command, &mut self.game) {
            ("go", Some(game)) => {
                (self.engine_side, self.analysing) = (Some(game.position().side_to_move()), false);
            }
            ("new", game) => {
                *game = Some(Game::default());
                self.engine_side = (!self.analysing).then_some(Color::Black);
                return ("new\nsd 3".into(), false);
            }
            ("force" | "exit" | "analyze", _) => {
                (self.engine_side, self.analysing) = (None, command == "analyze");
            }
            ("undo", Some(game)) => _ = game.take_back(),
            ("remove", Some(game)) if game.plies() >= 2 => _ = (game.take_back(), game.take_back()),
            ("setboard x", game) => *game = None,
            _ => {}
        }
        (command.into(), command == "go")
    }
}

fn cecp_stream(rng: &mut StdRng) {
    let mut engine = Chuhe::start("xboard");
    engine.send("cores 2\nmemory 1\nsd 3");
    let (game, engine_side) = (Some(Game::default()), Some(Color::Black));
    let mut table = Table { game, engine_side, analysing: false };
    for _ in 0..COMMANDS {
        let (command, prompts) = table.command(rng);
        let owes_move = prompts
            && table.game.as_ref().is_some_and(|game| {
                table.engine_side == Some(game.position().side_to_move())
                    && !game.legal_moves().is_empty()
            });
        let interruption = pick(rng, "||||||?|force");
        let lines = engine.write(&noise(rng)).ping(&format!("{command}\n{interruption}"));
        let moves: Vec<&str> = lines.iter().filter_map(|line| line.strip_prefix("move ")).collect();
        if interruption == "force" {
            (table.engine_side, table.analysing) = (None, false);
            assert!(moves.len() <= usize::from(owes_move), "{command}: {lines:#?}");
        } else {
            assert_eq!(moves.len(), usize::from(owes_move), "{command}: {lines:#?}");
        }
        for mv in moves {
            table.game.as_mut().unwrap().play(mv.parse().unwrap()).unwrap();
        }
    }
    assert!(!engine.finish().iter().any(|line| line.starts_with("move ")));
}

#[test]
fn under_ucci() {
    (0..SEEDS).for_each(|seed| universal_stream("ucci", &mut StdRng::seed_from_u64(seed)));
}

#[test]
fn under_uci() {
    (0..SEEDS).for_each(|seed| universal_stream("uci", &mut StdRng::seed_from_u64(!seed)));
}

#[test]
fn under_cecp() {
    (0..SEEDS).for_each(|seed| cecp_stream(&mut StdRng::seed_from_u64(seed)));
}
