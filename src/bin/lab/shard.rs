//! Self-play games on disk: append-only, compact, and safe against a kill.
//!
//! A shard is [`MAGIC`], a version and then records, all little-endian. `docs/training.md` has the
//! layout. A kill can only cut the last record short, and that record is dropped.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use chuhe::board::{Color, Move, Position, Square};
use chuhe::eval::Evaluator;
use chuhe::plumbing::checksum;
use chuhe::record::GameResult;
use smallvec::SmallVec;

use crate::console::print;
use crate::{Failure, at_path};

pub const EXTENSION: &str = "shard";
/// The score that a mate is stored as, less its moves.
pub const MATE_SCORE: i32 = 30_000;
const MAGIC: &[u8; 8] = b"CHUHE-SP";
/// Version 1 differs only in having no leaves, and no game without a result.
const VERSION: u16 = 2;
const RESULTS: [GameResult; 4] =
    [GameResult::BlackWins, GameResult::Draw, GameResult::RedWins, GameResult::Unknown];
/// Added to the result's byte if each move is followed by its leaf.
const HAS_LEAVES: u8 = 4;

/// The end of a search's principal variation: the position whose evaluation became the score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leaf {
    /// The moves to it, the one that was played first.
    pub line: SmallVec<[Move; 8]>,
    /// Its static score, for the side that searched.
    pub eval: i16,
}

impl Leaf {
    /// With these, the longest game still fits a record.
    pub const MAX_PLIES: usize = 48;

    /// The end of `line` from `root`, as `evaluator` scores it.
    pub fn of(root: &Position, line: &[Move], evaluator: &Evaluator) -> Self {
        let sign = if line.len().is_multiple_of(2) { 1 } else { -1 };
        Self { line: line.into(), eval: (sign * evaluator.evaluate(&root.after(line))) as i16 }
    }
}

/// One game, from the end of its opening.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TrainingGame {
    pub start: Position,
    /// Each move with the search's score for the side that made it.
    pub moves: Vec<(Move, i16)>,
    /// One for each move, or none at all.
    pub leaves: Vec<Option<Leaf>>,
    /// Unknown for a rollout, even one that reached the end. Those that do are mostly wins, and
    /// would bias whatever is fitted to results.
    pub result: GameResult,
}

impl TrainingGame {
    /// What `side` scored, if the game has a result: 0, 1 or 2.
    pub fn half_points(&self, side: Color) -> Option<usize> {
        let points = self.result.winner().map_or(1, |winner| 2 * usize::from(winner == side));
        (self.result != GameResult::Unknown).then_some(points)
    }

    /// The reflection left to right.
    pub fn mirrored(&self) -> Self {
        let moves = self.moves.iter().map(|&(mv, score)| (mv.mirrored(), score)).collect();
        let mut leaves = self.leaves.clone();
        for mv in leaves.iter_mut().flatten().flat_map(|leaf| &mut leaf.line) {
            *mv = mv.mirrored();
        }
        Self { start: self.start.mirrored(), moves, leaves, result: self.result }
    }

    fn encode(&self) -> Vec<u8> {
        let fen = self.start.to_string();
        let result = RESULTS.iter().position(|&it| it == self.result).expect("all are listed");
        let flag = if self.leaves.is_empty() { 0 } else { HAS_LEAVES };
        let mut body = vec![result as u8 | flag, fen.len() as u8];
        body.extend(fen.bytes());
        let squares = |mv: &Move| [mv.from.index() as u8, mv.to.index() as u8];
        for (ply, (mv, score)) in self.moves.iter().enumerate() {
            body.extend(squares(mv));
            body.extend(score.to_le_bytes());
            match self.leaves.get(ply) {
                Some(Some(Leaf { line, eval })) => {
                    body.push(line.len() as u8);
                    body.extend(line[1..].iter().flat_map(squares));
                    body.extend(eval.to_le_bytes());
                }
                Some(None) => body.push(0),
                None => {}
            }
        }
        // The length comes twice, so that a damaged one cannot pass for a record cut short.
        let len = u16::try_from(body.len()).expect("no game is that long");
        [&len.to_le_bytes()[..], &(!len).to_le_bytes(), &checksum(&body).to_le_bytes(), &body]
            .concat()
    }

    fn decode(mut body: &[u8]) -> Option<Self> {
        let body = &mut body;
        let [result, fen_len] = chunk(body)?;
        let start = str::from_utf8(body.split_off(..usize::from(fen_len))?).ok()?.parse().ok()?;
        let (mut moves, mut leaves) = (Vec::new(), Vec::new());
        while !body.is_empty() {
            let mv = decode_move(body)?;
            moves.push((mv, i16::from_le_bytes(chunk(body)?)));
            if result & HAS_LEAVES != 0 {
                let [plies] = chunk(body)?;
                let line =
                    (0..plies).map(|ply| if ply == 0 { Some(mv) } else { decode_move(body) });
                let line = line.collect::<Option<_>>()?;
                let eval = if plies == 0 { None } else { Some(i16::from_le_bytes(chunk(body)?)) };
                leaves.push(eval.map(|eval| Leaf { line, eval }));
            }
        }
        Some(Self {
            start,
            moves,
            leaves,
            result: *RESULTS.get(usize::from(result & !HAS_LEAVES))?,
        })
    }
}

fn chunk<const LEN: usize>(bytes: &mut &[u8]) -> Option<[u8; LEN]> {
    bytes.split_off(..LEN)?.try_into().ok()
}

fn decode_move(bytes: &mut &[u8]) -> Option<Move> {
    let [from, to] = chunk(bytes)?.map(|index| Square::from_index(index.into()));
    Some(Move::new(from?, to?))
}

fn header(version: u16) -> Vec<u8> {
    [&MAGIC[..], &version.to_le_bytes()].concat()
}

/// Up to `len` bytes; fewer only at the end of the input.
fn take(input: &mut impl Read, len: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(len);
    input.take(len as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Hands each whole record to `visit`, and returns the length of the file up to the last one's end.
fn scan(
    file: &File,
    mut visit: impl FnMut(TrainingGame) -> Result<(), Failure>,
) -> Result<u64, Failure> {
    let (mut input, len) = (BufReader::new(file), header(VERSION).len());
    let start = take(&mut input, len)?;
    if !(1..=VERSION).any(|version| header(version).starts_with(&start)) {
        return Err(match start.strip_prefix(MAGIC) {
            Some(&[low, high]) => {
                let version = u16::from_le_bytes([low, high]);
                format!("a shard of version {version}, and this build reads up to {VERSION}").into()
            }
            _ => "not a self-play shard".into(),
        });
    }
    let mut whole = if start.len() == len { len as u64 } else { 0 };
    while let Ok([a, b, c, d, sum @ ..]) = <[u8; 8]>::try_from(take(&mut input, 8)?) {
        let damaged = || format!("the game at byte {whole} is damaged");
        let len = u16::from_le_bytes([a, b]);
        if len != !u16::from_le_bytes([c, d]) {
            return Err(damaged().into());
        }
        let body = take(&mut input, len.into())?;
        if body.len() < len.into() {
            break;
        }
        let record = TrainingGame::decode(&body).filter(|_| checksum(&body).to_le_bytes() == sum);
        visit(record.ok_or_else(damaged)?)?;
        whole += 8 + u64::from(len);
    }
    Ok(whole)
}

pub fn is_shard(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == EXTENSION)
}

/// These shards, and the shards in these folders, in name order.
pub fn list(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut shards = Vec::new();
    for path in paths {
        if path.is_dir() {
            for entry in at_path(path, || Ok(fs::read_dir(path)?))? {
                shards.extend(Some(entry?.path()).filter(|path| is_shard(path)));
            }
        } else {
            shards.push(path.clone());
        }
    }
    shards.sort();
    shards.dedup();
    if shards.is_empty() {
        return Err(format!("found no .{EXTENSION} file").into());
    }
    Ok(shards)
}

/// Hands `visit` every game of one shard.
pub fn read(
    path: &Path,
    visit: impl FnMut(TrainingGame) -> Result<(), Failure>,
) -> Result<(), Failure> {
    at_path(path, || scan(&File::open(path)?, visit).map(drop))
}

/// Hands `visit` every game of the shards that [`list`] finds.
pub fn read_all(
    paths: &[PathBuf],
    mut visit: impl FnMut(TrainingGame) -> Result<(), Failure>,
) -> Result<(), Failure> {
    list(paths)?.iter().try_for_each(|path| read(path, &mut visit))
}

/// The games of a shard, or of a folder of them.
pub fn load(path: &Path) -> Result<Vec<TrainingGame>, Failure> {
    let mut games = Vec::new();
    read_all(&[path.into()], |game| {
        games.push(game);
        Ok(())
    })?;
    Ok(games)
}

/// The one writer of a shard.
pub struct Writer {
    file: File,
    pub games: u64,
    pub positions: u64,
}

impl Writer {
    /// Starts a shard, or carries on after its last whole game.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        at_path(path, || {
            let mut file =
                File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
                return Err("another process is writing this shard".into());
            }
            let (mut games, mut positions) = (0, 0);
            let whole = scan(&file, |record| {
                games += 1;
                positions += record.moves.len() as u64;
                Ok(())
            })?;
            file.set_len(whole)?;
            // An older shard takes this version too, as the games to come may need it.
            file.rewind()?;
            file.write_all(&header(VERSION))?;
            file.seek(SeekFrom::End(0))?;
            Ok(Self { file, games, positions })
        })
    }

    pub fn append(&mut self, record: &TrainingGame) -> io::Result<()> {
        self.file.write_all(&record.encode())?;
        self.games += 1;
        self.positions += record.moves.len() as u64;
        Ok(())
    }
}

/// Count the games, positions and results of self-play shards.
#[derive(clap::Args)]
pub struct Stats {
    /// Shards, or folders of them.
    #[arg(required = true)]
    shards: Vec<PathBuf>,
}

impl Stats {
    pub fn run(self) -> Result<(), Failure> {
        let (mut positions, mut results) = (0, [0; 4]);
        read_all(&self.shards, |record| {
            positions += record.moves.len();
            results[record.half_points(Color::Red).unwrap_or(3)] += 1;
            Ok(())
        })?;
        let ([black, drawn, red, rollouts], games) = (results, results.iter().sum::<u64>());
        print(format_args!(
            "{games} games, {positions} positions: Red won {red}, Black won {black}, {drawn} drawn, \
             {rollouts} without a result"
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(score: i16) -> TrainingGame {
        let moves = vec![("h2e2".parse().unwrap(), score), ("h9g7".parse().unwrap(), -score)];
        let result = if score == 1 { GameResult::RedWins } else { GameResult::Unknown };
        let line = ["h2e2", "b9c7", "h0g2"].iter().map(|mv| mv.parse().unwrap()).collect();
        let leaves = if score == 1 { vec![] } else { vec![Some(Leaf { line, eval: -7 }), None] };
        TrainingGame { start: Position::default(), moves, leaves, result }
    }

    fn two_games() -> Vec<u8> {
        [header(VERSION), record(1).encode(), record(2).encode()].concat()
    }

    #[test]
    fn a_shard_cut_anywhere_carries_on_after_its_last_whole_game() {
        let folder = tempfile::tempdir().unwrap();
        let (path, bytes) = (folder.path().join("1.shard"), two_games());
        for len in 0..=bytes.len() {
            fs::write(&path, &bytes[..len]).unwrap();
            let mut writer = Writer::open(&path).unwrap();
            while writer.games < 2 {
                writer.append(&record(writer.games as i16 + 1)).unwrap();
            }
            drop(writer);
            assert_eq!(fs::read(&path).unwrap(), bytes, "cut at {len}");
        }
        assert_eq!(load(folder.path()).unwrap(), [record(1), record(2)]);
    }

    #[test]
    fn any_damaged_byte_is_noticed_and_the_file_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("1.shard");
        for place in 0..two_games().len() {
            let mut bytes = two_games();
            bytes[place] ^= 0x40;
            fs::write(&path, &bytes).unwrap();
            assert!(load(&path).is_err() && Writer::open(&path).is_err(), "byte {place}");
            assert_eq!(fs::read(&path).unwrap(), bytes);
        }
    }

    #[test]
    fn a_shard_has_one_writer_at_a_time() {
        let folder = tempfile::tempdir().unwrap();
        let _first = Writer::open(&folder.path().join("1.shard")).unwrap();
        let second = Writer::open(&folder.path().join("1.shard"));
        assert!(second.is_err_and(|error| error.to_string().contains("another process")));
    }

    #[test]
    fn version_1_is_read_and_carried_on() {
        let folder = tempfile::tempdir().unwrap();
        let body = [b"\x02\x1e4k4/9/9/9/9/9/9/9/9/R2K5 w 0 1", &[0, 9, 0x84, 0x03][..]].concat();
        let head = b"CHUHE-SP\x01\x00\x24\x00\xdb\xff";
        let path = folder.path().join("1.shard");
        fs::write(&path, [&head[..], &checksum(&body).to_le_bytes(), &body].concat()).unwrap();
        let [game] = &load(&path).unwrap()[..] else { panic!("one game") };
        assert_eq!(
            (game.result, &game.moves[..]),
            (GameResult::RedWins, &[("a0a1".parse().unwrap(), 900)][..])
        );
        assert_eq!(checksum(b"a"), 0xE40C_292C);

        Writer::open(&path).unwrap().append(&record(2)).unwrap();
        assert_eq!(load(&path).unwrap(), [game.clone(), record(2)]);
        assert!(fs::read(&path).unwrap().starts_with(b"CHUHE-SP\x02\x00"));
    }
}
