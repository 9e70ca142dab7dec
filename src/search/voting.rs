//! Thread voting: which thread's result stands for the search.

use super::{Bound, Report, Score};

/// What the worst score counts for, so that its thread still has a say.
const LEAST_VOTE: i64 = 20;

/// The report to give, of the main thread's and then the helpers'.
///
/// Each thread votes for its move by its depth and its score. A proved mate needs no vote.
pub(super) fn choose(mut reports: Vec<Report>) -> Report {
    let cp = |report: &Report| match report.lines.first()?.score {
        Score::Cp(cp) => Some(i64::from(cp)),
        Score::Mate(_) => None,
    };
    let worst = reports.iter().filter_map(cp).min().unwrap_or_default();
    let weight =
        |it: &Report| cp(it).map_or(0, |cp| (cp - worst + LEAST_VOTE) * i64::from(it.depth));
    let merit = |report: &Report| {
        let line = report.lines.first().filter(|_| report.depth > 0)?;
        // The shortest mate that we give, and failing that the shortest that we cannot avoid.
        let proof = match (line.score, line.bound) {
            (Score::Mate(moves @ 1..), Bound::Exact | Bound::Lower) => (2, -moves),
            (Score::Mate(moves @ ..=0), Bound::Exact) => (1, moves),
            _ => (0, 0),
        };
        let allies = reports.iter().filter(|it| it.best_move() == report.best_move());
        Some((proof, allies.map(weight).sum::<i64>(), line.bound == Bound::Exact, report.depth))
    };
    // Of equals the last is taken, so go backwards to favour the main thread.
    let chosen = (0..reports.len()).rev().max_by_key(|&index| merit(&reports[index]));
    reports.swap_remove(chosen.expect("the main thread reports"))
}

#[cfg(test)]
mod tests {
    use super::super::Line;
    use super::*;

    fn winner(results: &[(&str, Score, u32)]) -> String {
        let report = |&(mv, score, depth): &(&str, Score, u32)| {
            let line = Line { score, bound: Bound::Exact, pv: vec![mv.parse().unwrap()] };
            Report { depth, lines: vec![line], ..Report::default() }
        };
        choose(results.iter().map(report).collect()).best_move().unwrap().to_string()
    }

    #[test]
    fn depth_score_and_numbers_decide_and_a_mate_beats_them_all() {
        use Score::{Cp, Mate};
        assert_eq!(winner(&[("a0a1", Cp(5), 9), ("b0c2", Cp(5), 9)]), "a0a1");
        assert_eq!(winner(&[("a0a1", Cp(5), 9), ("b0c2", Cp(5), 10)]), "b0c2");
        assert_eq!(winner(&[("a0a1", Cp(5), 10), ("b0c2", Cp(60), 9)]), "b0c2");
        assert_eq!(winner(&[("a0a1", Cp(9), 9), ("b0c2", Cp(5), 9), ("b0c2", Cp(5), 9)]), "b0c2");
        assert_eq!(winner(&[("a0a1", Cp(900), 20), ("b0c2", Mate(9), 8)]), "b0c2");
        assert_eq!(winner(&[("a0a1", Mate(9), 20), ("b0c2", Mate(4), 8)]), "b0c2");
        assert_eq!(winner(&[("a0a1", Cp(-50), 3), ("b0c2", Cp(0), 0)]), "a0a1");
    }
}
