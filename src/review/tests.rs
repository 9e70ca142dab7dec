use super::pgn::{without_remark, write_remark};
use super::*;
use crate::board::{Kind, Move, Position};
use crate::engine::{Engine, Level};
use crate::notation::{Notation, read_position};
use crate::record::{NodeId, Reader, Record};
use crate::rules::Game;
use crate::search::Score::{self, Cp, Mate};
use crate::search::{Limits, Request, Signals};

fn moves(text: &str) -> Vec<Move> {
    text.split_whitespace().map(|mv| mv.parse().unwrap()).collect()
}

fn scored(score: Score, line: &str) -> ScoredLine {
    ScoredLine::new(score, moves(line))
}

fn read(pgn: &str) -> Record {
    Reader::new(pgn.as_bytes()).next().unwrap().unwrap()
}

fn pgn(record: &Record) -> String {
    record.to_pgn(Notation::Iccs)
}

/// The verdict on the first move of `played`, after the moves `before`.
fn verdict(before: &str, played: ScoredLine, best: ScoredLine) -> Verdict {
    let position =
        read_position(&format!("startpos moves {before}")).unwrap().game.position().clone();
    let mut game = Game::new(position);
    game.play(played.line[0]).unwrap();
    let end = Finding::new(played.after(), None);
    Review::new(&game, vec![Finding::new(best, Some(played)), end]).verdicts.remove(0)
}

#[test]
fn a_flaw_in_material_is_told_only_if_the_lines_show_it() {
    let opening = "h2e2 h9g7 h0g2 i9h9 i0h0 g6g5";
    let quiet = "b0c2 b9c7";
    for (before, played, best, flaw) in [
        (opening, "h0h7 h9h7", quiet, Some("loses a chariot for a cannon")),
        (opening, "e2e6 g7e6", quiet, Some("loses a cannon for a soldier")),
        ("h2e2 h7e7", "e2e6 e7e3 b0c2", quiet, None),
        ("b2e2 h9g7 a0a1 g6g5", "a1b1 b7b0 a3a4", quiet, Some("loses a horse")),
        (opening, "b2b9 a9b9", quiet, None),
        (opening, "a3a4 b9c7", quiet, None),
        (
            &format!("{opening} h0h7"),
            "a6a5 h7h4",
            "h9h7 b0c2",
            Some("misses the capture of a chariot"),
        ),
        // The line is cut after a capture, which may be the first half of an exchange.
        (opening, "a3a4 a6a5 a0a1 a9a8 a1a0 a8a9 i3i4 b7b0", quiet, None),
    ] {
        let found = verdict(before, scored(Cp(-600), played), scored(Cp(20), best));
        assert_eq!(found.reply.len() + 1, moves(played).len(), "{played} is legal");
        assert_eq!(found.flaw.map(|it| it.to_string()).as_deref(), flaw, "{played}");
    }
    let elephant = Flaw::LosesPiece { piece: Kind::Elephant, in_return: None };
    assert_eq!(elephant.to_string(), "loses an elephant");
}

#[test]
fn a_short_mate_is_told_even_in_a_decided_game() {
    let blunder = Some(Mark::Blunder);
    for (played, best, mark, flaw) in [
        (Mate(-3), Cp(0), blunder, Some(Flaw::AllowsMate(3))),
        (Mate(-12), Cp(0), blunder, Some(Flaw::AllowsMate(12))),
        (Mate(-3), Cp(-9000), None, Some(Flaw::AllowsMate(3))),
        (Mate(-12), Cp(-9000), None, None),
        (Mate(-1), Mate(-9), None, Some(Flaw::AllowsMate(1))),
        (Mate(-2), Mate(-3), None, None),
        (Cp(9000), Mate(2), None, Some(Flaw::MissesMate(2))),
        (Mate(3), Mate(2), None, None),
        (Cp(-19_990), Cp(0), blunder, Some(Flaw::LosesByRule)),
        (Cp(0), Cp(19_990), blunder, Some(Flaw::MissesRuleWin)),
    ] {
        let found = verdict("h2e2", scored(played, "a6a5"), scored(best, "h9g7"));
        assert_eq!((found.mark, found.flaw), (mark, flaw), "{played:?} {best:?}");
        assert_eq!(found.after.for_last_mover(), played);
        for &notation in Notation::ALL {
            let comment = format!("mine\n{}", write_remark(&found, notation));
            assert_eq!(without_remark(&comment, None), "mine");
        }
    }
}

#[test]
fn the_loss_that_is_shown_never_rounds_across_a_limit() {
    for value in 0..400 {
        let found = verdict("h2e2", scored(Cp(-value), "a6a5"), scored(Cp(0), "h9g7"));
        let said = write_remark(&found, Notation::Iccs);
        if let Some((_, rest)) = said.split_once("loses ") {
            let shown: f64 = rest.split_once('%').unwrap().0.parse().unwrap();
            assert_eq!(Mark::for_loss(shown / 100.0), found.mark, "{said}");
        }
    }
}

/// A game between beginners, which has mates that are allowed and missed.
fn careless_game(seed: u64) -> Game {
    let (mut engine, mut game) = (Engine::default(), Game::default());
    engine.configure(|it| (it.level, it.seed) = (Level::new(2).unwrap(), Some(seed))).unwrap();
    while game.outcome().is_none() && game.plies() < 100 {
        game.play(engine.choose_move(&game, Limits::depth(1)).unwrap()).unwrap();
    }
    game
}

#[test]
fn a_move_that_allows_a_mate_is_best_only_if_all_do() {
    let mut mates = 0;
    for seed in 0..10 {
        let (mut game, mut engine) = (careless_game(seed), Engine::default());
        let review = Review::of(&game, &mut engine, Limits::nodes(300));
        for (verdict, next) in review.verdicts.iter().zip(&review.findings[1..]).rev() {
            game.take_back();
            assert_eq!(verdict.after.score.mate().is_some(), next.best.score.mate().is_some());
            let Mate(moves @ 1..) = next.best.score else { continue };
            mates += 1;
            assert_eq!(verdict.after.score, Mate(moves));
            if verdict.is_best() && moves <= 2 {
                let mut request =
                    Request::new(game.clone()).with_limits(Limits::depth(2 * moves as u32 + 1));
                request.exhaustive = true;
                let best = engine.analyze(&request, &Signals::default(), |_| {}).lines[0].score;
                assert!(matches!(best, Mate(..0)), "{}: {best:?}", game.position());
            }
        }
    }
    assert!(mates >= 10, "{mates}");
}

#[test]
fn a_mate_that_the_next_position_knows_dethrones_the_move() {
    let [played, rival] = [scored(Cp(50), "h2e2"), scored(Cp(-20), "c3c4")];
    let mut comparison = examine::Comparison::new(Position::default(), played, Some(rival.clone()));
    comparison.adopt_mate_from_next(&scored(Mate(7), "h9g7"));
    assert_eq!((comparison.played(), comparison.best()), (&scored(Mate(-7), "h2e2 h9g7"), &rival));
    assert!(comparison.is_unconfirmed());
    comparison.revise([Some(scored(Cp(50), "h2e2")), None]);
    assert_eq!((comparison.best(), comparison.is_unconfirmed()), (&rival, false));
}

#[test]
fn progress_is_told_once_for_each_position_and_a_stop_leaves_nothing() {
    let (game, signals, mut told) = (careless_game(1), Signals::default(), Vec::new());
    let (engine, limits) = (&mut Engine::default(), Limits::depth(1));
    let findings = examine(&game, engine, limits, &signals, |done| told.push(done)).unwrap();
    assert_eq!(told, (0..findings.len()).collect::<Vec<_>>());
    let stop_halfway = |done| _ = (done == game.plies() / 2).then(|| signals.stop());
    assert_eq!(examine(&game, engine, limits, &signals, stop_halfway), None);
}

const GAME: &str =
    "1. h2e2 {mine} h9g7 (1... h7e7 {+5}) 2. h0g2 i9h9 3. i0h0 g6g5 4. h0h7! {bold\n+3} h9h7 *";

/// Red's fourth move is a blunder, for which `better` is better.
fn review_with(better: &str) -> Review {
    let game = read(GAME).to_game();
    let plain = |(ply, mv)| ScoredLine::new(Cp(if ply == 7 { 600 } else { 0 }), vec![mv]);
    let plain = game.moves().enumerate().map(plain).map(|it| Finding::new(it.clone(), Some(it)));
    let mut findings: Vec<_> = plain.chain([Finding::new(scored(Cp(-600), ""), None)]).collect();
    findings[6] = Finding::new(scored(Cp(20), better), Some(scored(Cp(-600), "h0h7 h9h7")));
    Review::new(&game, findings)
}

#[test]
fn a_saved_review_opens_again_and_comes_out_without_a_trace() {
    let review = review_with("b0c2 b9c7 c3c4");
    for &notation in Notation::ALL {
        let saved = read(&review.to_pgn(&read(GAME), notation));
        assert_eq!(Review::saved_in(&saved).unwrap().findings[..8], review.findings[..8]);
        assert_eq!(saved.glyphs(saved.main_line().nth(6).unwrap()), [4, 1]);
        let original = read(&read(GAME).to_pgn(notation));
        assert_eq!(pgn(&without_review(&saved)), pgn(&original));
    }
    assert!(Review::saved_in(&read(GAME)).is_none());
}

#[test]
fn a_new_review_replaces_the_old_however_it_was_wrapped() {
    let (old, new) = (review_with("b0c2 b9c7"), review_with("c3c4 b9c7"));
    let (saved, fresh) =
        (old.to_pgn(&read(GAME), Notation::Iccs), new.to_pgn(&read(GAME), Notation::Iccs));
    let wrapped = saved.replace(" winning", "\nwinning").replace(" best=", "\n  best=");
    for text in [saved.clone(), wrapped, saved.replace("mine\n", "mine ")] {
        assert_eq!(pgn(&read(&new.to_pgn(&read(&text), Notation::Iccs))), pgn(&read(&fresh)));
    }
}

#[test]
fn what_a_person_adds_to_a_review_stays() {
    let mut saved = review_with("b0c2 b9c7 c3c4").annotate(&read(GAME), Notation::Iccs);
    let main: Vec<NodeId> = saved.main_line().collect();
    let reply = saved.children(saved.children(main[5])[1])[0];
    saved.add_comment(reply, "or C2.5");
    saved.add_comment(main[0], "later");
    let reworded = saved.comment(main[6]).replace(". Better", ". I knew. Better");
    saved.set_comment(main[6], &reworded);

    let bare = without_review(&read(&pgn(&saved)));
    let text = pgn(&bare).replace('\n', " ");
    assert!(text.contains("{mine later}") && text.contains("I knew. Better is b0c2"), "{text}");
    assert!(text.contains("(4. B0-C2 B9-C7 {or C2.5})") && !text.contains("[%"), "{text}");
}

#[test]
fn a_better_line_is_written_whole_though_its_start_was_there() {
    let game = read(&GAME.replace("h9h7", "(4. b0c2) h9h7"));
    let saved = review_with("b0c2 b9c7 c3c4").annotate(&game, Notation::Iccs);
    assert!(
        pgn(&saved).replace('\n', " ").contains("(4. B0-C2 B9-C7 5. C3-C4)"),
        "{}",
        pgn(&saved)
    );
    assert_eq!(pgn(&without_review(&saved)), pgn(&game));
}

#[test]
fn a_review_without_stamps_is_replaced_too_but_scores_alone_stay() {
    let first_release = "[Annotator \"Chuhe\"]\n1. H2-E2 {mine\n+17} 1... H9-G7 {+30} (1... h7e7 {+5}) \
        2. H0-G2 {+27} 2... I9-H9 {+37} 3. I0-H0 {+27} 3... G6-G5 {+40} 4. H0-H7! $4 \
        {bold\n+3\n-636. Blunder: loses 42% in winning chances. Better is c3c4.} \
        (4. C3-C4 B7-E7 5. B0-C2 {+40}) 4... H9-H7 {-629} *";
    let review = review_with("b0c2");
    let again = |text: &str| review.to_pgn(&read(text), Notation::Iccs);
    assert_eq!(again(first_release), again(GAME));
    assert!(again("1. h2e2 {+17} h9g7 {+30} *").contains("{+17\n"));
}

#[test]
fn a_stamp_that_cannot_be_trusted_is_only_a_comment() {
    for stamp in
        ["2 played=5,h2e2]", "1 played=x,h2e2]", "1 played=5,h2e2", "1 played=5,h2e2 new=1]"]
    {
        let game = read(&format!("1. h2e2 {{+5 [%chuhe {stamp}}} *"));
        assert!(Review::saved_in(&game).is_none(), "{stamp}");
        assert_eq!(pgn(&without_review(&game)), pgn(&game));
    }
    assert!(Review::saved_in(&read("1. b2e2 {[%chuhe 1 played=5,h2e2]} *")).is_none());
    let wild = read("1. h2e2 {[%chuhe 1 played=#-2147483648,h2e2,a0a9 best=#0,e0e9 kept=99]} *");
    let review = Review::saved_in(&wild).unwrap();
    assert!(review.verdicts[0].reply.is_empty() && review.verdicts[0].best_line.is_empty());
    assert_eq!(read(&review.to_pgn(&wild, Notation::Wxf)).moves(), moves("h2e2"));
}
