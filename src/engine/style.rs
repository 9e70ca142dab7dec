//! What makes play differ from analysis: the opening book, the level and variety.

use std::sync::Arc;

use rand::prelude::*;

use super::level::Level;
use crate::board::Move;
use crate::book::Book;
use crate::search::{Report, Request, Searcher, Signals, Variety};

/// Enough for a score and a reply to ponder on, once the move is chosen.
const CONFIRMING_DEPTH: u32 = 4;
/// How many times its nodes a hasty level may take to finish an iteration.
const HASTY_OVERRUN: u64 = 3;

/// How one move is to be chosen.
pub struct Style {
    /// Asked in this order.
    pub books: Arc<[Book]>,
    pub level: Level,
    /// How much worse than the best a move may look and still be played.
    pub variety: u16,
}

impl Style {
    /// The best move by the full search, and nothing else.
    pub fn analysis() -> Self {
        Self { books: Arc::default(), level: Level::Full, variety: 0 }
    }

    /// [`Searcher::search`] in this style. The limits of `request` hold at every level.
    pub fn search(
        &self,
        mut request: Request,
        searcher: &mut Searcher,
        signals: &Signals,
        rng: &mut impl Rng,
        on_report: impl FnMut(&Report),
    ) -> Report {
        fn tighten<T: Ord + Copy>(limit: &mut Option<T>, most: T) {
            *limit = Some(limit.map_or(most, |limit| limit.min(most)));
        }
        if let Some(chosen) = self.choose_unsearched(&request, searcher, signals, rng) {
            request.banned =
                request.game.legal_moves().into_iter().filter(|&mv| mv != chosen).collect();
            tighten(&mut request.limits.depth, CONFIRMING_DEPTH);
        } else if let Level::Hasty(nodes) = self.level {
            tighten(&mut request.limits.soft_nodes, nodes);
            tighten(&mut request.limits.nodes, HASTY_OVERRUN * nodes);
        }
        request.variety = Variety { margin: self.variety, seed: rng.random() };
        searcher.search(&request, signals, on_report)
    }

    fn choose_unsearched(
        &self,
        request: &Request,
        searcher: &mut Searcher,
        signals: &Signals,
        rng: &mut impl Rng,
    ) -> Option<Move> {
        let from_book =
            self.books.iter().find_map(|book| book.choose(&request.game, &request.banned, rng));
        from_book.or_else(|| match self.level {
            Level::Careless(carelessness) => carelessness.choose(request, searcher, signals, rng),
            Level::Hasty(_) | Level::Full => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::super::level::LEVELS;
    use super::*;
    use crate::rules::Game;
    use crate::search::Score;

    /// The first lines of `times` searches to depth 5.
    fn lines(style: &Style, fen: &str, moves: &str, times: usize) -> Vec<(String, Score)> {
        let mut request = Request::new(Game::new(fen.parse().unwrap()));
        moves.split_whitespace().for_each(|mv| request.game.play(mv.parse().unwrap()).unwrap());
        request.limits.depth = Some(5);
        let (mut searcher, mut rng) = (Searcher::default(), StdRng::seed_from_u64(1));
        let search = |_| {
            let report =
                style.search(request.clone(), &mut searcher, &Signals::default(), &mut rng, |_| {});
            (report.lines[0].pv[0].to_string(), report.lines[0].score)
        };
        (0..times).map(search).collect()
    }

    fn at_level(level: usize) -> Style {
        Style { level: LEVELS[level - 1], ..Style::analysis() }
    }

    #[test]
    fn the_lowest_level_sometimes_overlooks_a_free_chariot_and_the_middle_ones_never() {
        let takes = |level| {
            let lines = lines(&at_level(level), "3k5/9/9/9/r8/9/9/9/R8/4K4 b", "", 30);
            lines.iter().filter(|(mv, _)| mv == "a5a1").count()
        };
        assert!((3..25).contains(&takes(1)));
        assert_eq!(takes(6), 30);
    }

    #[test]
    fn no_level_forfeits_by_perpetual_check() {
        let cycle = "a8a9 d9d8 a9a8 d8d9 a8a9 d9d8";
        for level in 1..=LEVELS.len() {
            let lines = lines(&at_level(level), "3k5/R8/9/9/9/9/9/6r2/4p2r1/5K3 w", cycle, 20);
            assert!(lines.iter().all(|(mv, _)| mv != "a9a8"), "level {level}");
        }
    }

    #[test]
    fn variety_changes_the_opening_but_gives_up_neither_material_nor_a_quick_mate() {
        let style = Style { variety: 100, ..Style::analysis() };
        let openings: HashSet<_> =
            lines(&style, crate::board::START_FEN, "", 20).into_iter().map(|(mv, _)| mv).collect();
        assert!(openings.len() > 3, "{openings:?}");
        assert!(
            lines(&style, "3k5/9/9/9/r8/9/9/9/R8/4K4 b", "", 20).iter().all(|(mv, _)| mv == "a5a1")
        );
        assert!(
            lines(&style, "3k5/9/9/9/9/9/9/9/R8/4K4 w", "", 20)
                .iter()
                .all(|line| line.1 == Score::Mate(1))
        );
    }

    #[test]
    fn variety_does_not_show_in_the_score() {
        let style = Style { variety: 100, ..Style::analysis() };
        let dead_draw = lines(&style, "3k5/4a4/9/9/9/9/9/9/4A4/4K4 w", "", 10);
        assert!(dead_draw.iter().all(|line| line.1 == Score::Cp(0)), "{dead_draw:?}");
    }
}
