//! `chuhe diagram`: positions as SVG, or as a worksheet with the answers at the end.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use indicatif::ProgressIterator;
use quick_xml::escape::escape;

use super::shared::diagram::{Glyphs, Look, svg};
use super::shared::filters::FilterFlags;
use super::shared::flags::{LimitFlags, MoveFlags};
use super::shared::games::GameFiles;
use super::shared::language::LanguageFlag;
use super::shared::output::printable;
use super::shared::output_file::{Output, check_name, extension_of, names_folder};
use super::shared::positions::{InputPosition, PositionOptions, Positions, read_input};
use super::shared::{Failure, interrupt};
use crate::board::{Color, Move};
use crate::engine::Engine;
use crate::notation::{Notation, Setup};
use crate::prover::Prover;
use crate::record::Record;
use crate::review::{Goal, Standing, proof_limits, title_with, without_review};
use crate::rules::Game;
use crate::search::{Limits, Request};

/// For the proof of a mate, and again for the search, where the input gives no answer.
const DEFAULT_NODES: u64 = 1_000_000;
const PROOF_HASH_MB: usize = 64;
/// How much of the search's line, or of the rest of a game, is an answer.
const ANSWER_PLIES: usize = 7;

#[derive(clap::Args)]
#[command(
    after_help = "The limits are for an answer that the input does not give, by default a million nodes."
)]
pub struct Args {
    /// A FEN, files of positions, puzzles or games, folders, or `-` for stdin
    #[arg(required = true)]
    input: Vec<PathBuf>,
    /// Write to NAME.svg, to a FOLDER/ of numbered pictures, or a worksheet to NAME.html, instead of stdout
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Overwrite OUT even if it is not this command's own earlier output
    #[arg(long)]
    force: bool,
    /// Write a worksheet, whatever the output's name
    #[arg(long)]
    worksheet: bool,
    /// The heading of the worksheet
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The diagrams in a row of the worksheet [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=4))]
    columns: Option<u8>,
    /// Leave the answers off the worksheet
    #[arg(long)]
    no_answers: bool,
    /// Draw each game after this many plies [default: a problem's start, and a whole game's end]
    #[arg(long, value_name = "N", conflicts_with = "moves")]
    ply: Option<usize>,
    /// The side at the bottom [default: red, but mover on a worksheet]
    #[arg(long, value_enum, value_name = "SIDE", ignore_case = true)]
    bottom: Option<Bottom>,
    /// How to draw the pieces: as characters, or as the letters of the notation
    #[arg(long, value_enum, value_name = "STYLE", default_value = "chinese")]
    board: Glyphs,
    #[command(flatten)]
    language: LanguageFlag,
    #[command(flatten)]
    moves: MoveFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    filter: FilterFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Bottom {
    Red,
    Black,
    /// The side to move
    Mover,
}

/// A position to draw, and what its input says of it.
#[derive(Default)]
struct Problem {
    game: Game,
    title: String,
    goal: Option<Goal>,
    answer: Vec<Move>,
    /// What follows the answer in small print.
    notes: Vec<String>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let is_page = |path: &PathBuf| ["html", "htm"].contains(&&*extension_of(path));
    let is_sheet = args.worksheet || args.output.as_ref().is_some_and(is_page);
    if !is_sheet && (args.title.is_some() || args.columns.is_some() || args.no_answers) {
        let cause = "--title, --columns and --no-answers are for a worksheet: add `-o NAME.html`";
        return Err(Failure::Usage(cause.into()));
    }
    let (text, mut files) = read_input(&args.input, &args.filter)?;
    let path = args.output.as_deref();
    let is_folder = !is_sheet && path.is_some_and(names_folder);
    if let Some(path) = path.filter(|_| !is_folder) {
        let (format, own) = if is_sheet { ("HTML", "html") } else { ("SVG or HTML", "svg") };
        check_name(path, format, &[own, "htm"])?;
    }
    let mut output =
        Output::create(path, is_folder.then_some("svg"), "diagram", args.force, &mut files)?;

    let (mut problems, bad) = read(args, text.as_deref(), &files)?;
    if problems.is_empty() {
        return Err("there is no position".into());
    } else if problems.len() > 1 && !is_sheet && !is_folder {
        return Err(
            "an SVG file holds one position: for more, use `-o FOLDER/` or `-o NAME.html`".into()
        );
    }
    if is_sheet && text.is_none() {
        // The answers of many positions may take long.
        output.check()?;
    }
    if is_sheet {
        find_answers(&mut problems, args)?;
        output.write(worksheet(&problems, args)?.as_bytes())?;
    } else {
        problems.iter().try_for_each(|it| output.write(it.svg(args, Bottom::Red).as_bytes()))?;
    }
    output.commit()?;
    if bad > 0 { Err(format!("{} drawn, {bad} left out", problems.len()).into()) } else { Ok(()) }
}

/// The problems of a position's `text` or of the files, and how many more were bad.
fn read(
    args: &Args,
    text: Option<&str>,
    files: &GameFiles,
) -> Result<(Vec<Problem>, usize), Failure> {
    let selection = Arc::clone(&files.selection);
    let options = PositionOptions { moves: args.moves.clone(), selection, ..Default::default() };
    let (mut problems, mut bad) = (Vec::new(), 0);
    if let Some(InputPosition { setup, cells, .. }) = text.map(|text| options.read(text, None)) {
        problems.push(Problem::of_line(setup?, &cells, args)?);
    }
    for (path, may_hold_no_game) in files.paths() {
        let mut positions = Positions::open(path, may_hold_no_game, options.clone())?;
        while let Some(InputPosition { origin, setup, cells, record }) =
            positions.next().transpose()?
        {
            let problem = setup.and_then(|setup| match record {
                Some(record) if setup.game.plies() == 0 => Problem::of_game(&record, args),
                _ => Problem::of_line(setup, &cells, args),
            });
            match problem {
                Ok(problem) => problems.push(problem),
                Err(error) => origin.report(positions.name(), &error, false).map(|()| bad += 1)?,
            }
        }
    }
    files.selection.conclude().map(|()| (problems, bad))
}

impl Args {
    fn notation(&self) -> Notation {
        self.language.get().notation(self.moves.notation).unwrap_or(Notation::Wxf)
    }
}

impl Problem {
    /// The answer is EPD's `pv` or `bm`, or any cell of the row whose moves can be played.
    fn of_line(setup: Setup, cells: &[(String, String)], args: &Args) -> Result<Self, String> {
        if args.ply.is_some() {
            return Err("--ply is for games, and this is a position".into());
        }
        let texts = ["pv", "bm"].into_iter().filter_map(|opcode| setup.operand(opcode));
        let answer = texts
            .chain(cells.iter().map(|(_, cell)| cell.as_str()))
            .filter_map(|text| args.notation().read_line(setup.game.position(), text).ok())
            .find(|line| !line.is_empty());
        let title = printable(setup.id().unwrap_or_default());
        let problem =
            Self { title, answer: answer.unwrap_or_default(), game: setup.game, ..Self::default() };
        Ok(Self { goal: problem.mates(), ..problem })
    }

    /// The answer is the rest of the main line.
    fn of_game(record: &Record, args: &Args) -> Result<Self, String> {
        let (record, language) = (without_review(record), args.language.get());
        let (mut game, moves) = (record.to_game(), record.moves());
        let is_whole = *record.start() == *Game::default().position();
        let ply = args.ply.unwrap_or(if is_whole { moves.len() } else { 0 });
        let mut answer =
            moves.get(ply..).ok_or_else(|| format!("it has only {} plies", moves.len()))?.to_vec();
        while game.plies() > ply {
            game.take_back();
        }
        if ply > 0 {
            answer.truncate(ANSWER_PLIES);
        }
        let comments = record.main_line().skip(ply).take(answer.len());
        let mut notes: Vec<_> = comments.map(|node| record.comment(node).to_owned()).collect();
        if record.tag("Red").or(record.tag("Black")).is_some() {
            let sides = Color::ALL.map(|side| language.side(side));
            notes.push(title_with(&record, sides, None).join(" · "));
        }
        let title = record.tag("Title").unwrap_or_default().into();
        let problem = Self { game, title, goal: None, answer, notes };
        let goal = Goal::of(&record).or(problem.mates()).filter(|_| ply == 0);
        Ok(Self { goal, ..problem })
    }

    /// The goal, if the answer ends in the mover's mate.
    fn mates(&self) -> Option<Goal> {
        let end = self.game.position().after(&self.answer);
        (self.answer.len() % 2 == 1 && end.legal_moves().is_empty()).then_some(Goal::Mate)
    }

    fn svg(&self, args: &Args, usual: Bottom) -> String {
        let position = self.game.position();
        let side = match args.bottom.unwrap_or(usual) {
            Bottom::Red => Color::Red,
            Bottom::Black => Color::Black,
            Bottom::Mover => position.side_to_move(),
        };
        svg(position, side, Look { notation: args.notation(), glyphs: args.board })
    }
}

/// Gives each problem that has no answer the shortest mate that is proved, or else the best line.
fn find_answers(problems: &mut [Problem], args: &Args) -> Result<(), Failure> {
    let is_open = |it: &&mut Problem| it.answer.is_empty() && it.game.outcome().is_none();
    let open: Vec<_> = problems.iter_mut().filter(is_open).filter(|_| !args.no_answers).collect();
    let (limits, signals) = (args.limits.or(Limits::nodes(DEFAULT_NODES)), interrupt::signals());
    let (mut prover, mut engine) = (Prover::new(PROOF_HASH_MB)?, Engine::default());
    for problem in open.into_iter().progress().take_while(|_| !signals.is_stopped()) {
        let request = |limits| Request::new(problem.game.clone()).with_limits(limits);
        let to_prove = request(proof_limits(limits, DEFAULT_NODES));
        let proof = prover.solve(&to_prove, signals, |_| ControlFlow::Continue(()));
        if proof.mate().is_some() {
            problem.goal = Some(if proof.is_shortest() { Goal::Mate } else { Goal::Win });
            problem.answer = proof.line().into();
            continue;
        }
        engine.clear();
        if let Some(line) = engine.analyze(&request(limits), signals, |_| {}).lines.first() {
            let score =
                args.language.get().score(Standing::new(line.score, problem.game.position()));
            problem.notes.insert(0, args.language.get().text("enginesLine", &[&score]));
            problem.answer = line.pv.iter().copied().take(ANSWER_PLIES).collect();
        }
    }
    if signals.is_stopped() { Err("interrupted".into()) } else { Ok(()) }
}

/// One page that runs no script and asks nothing of the network.
fn worksheet(problems: &[Problem], args: &Args) -> Result<String, std::fmt::Error> {
    let language = args.language.get();
    let title = printable(args.title.as_deref().unwrap_or(language.word("worksheet")));
    let mut page = format!(
        "<!doctype html>\n<html lang=\"{}\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{}</style>\n\
         <header><h1>{title}</h1><span>{}</span><span>{}</span></header>\n<main style=\"--columns: {}\">\n",
        language.code(),
        include_str!("worksheet.css"),
        language.word("pupilName"),
        language.word("date"),
        args.columns.unwrap_or(3),
        title = escape(&title),
    );
    let mut answers = String::new();
    for (problem, number) in problems.iter().zip(1..) {
        let Problem { game, title, goal, answer, notes } = problem;
        let task = language.task(game.position(), *goal, answer.len());
        let (title, picture) = (escape(title), problem.svg(args, Bottom::Mover));
        writeln!(
            page,
            "<figure><figcaption><b>{number}.</b> {task}<small>{title}</small></figcaption>{picture}</figure>"
        )?;
        let moves = args.notation().write_moves(game.position(), answer).join("</span> <span>");
        write!(
            answers,
            "<li><b><span>{}</span></b>",
            if answer.is_empty() { "—" } else { &moves }
        )?;
        let mut notes = notes.iter().filter(|note| !note.is_empty());
        notes.try_for_each(|note| write!(answers, "<small>{}</small>", escape(note)))?;
        answers += "</li>\n";
    }
    page += "</main>\n";
    if !args.no_answers {
        writeln!(
            page,
            "<section><h2>{}</h2>\n<ol>\n{answers}</ol></section>",
            language.word("answers")
        )?;
    }
    Ok(page + "</html>\n")
}
