//! A search for a mate: the prover, and an ordinary move to fall back on.

use std::ops::ControlFlow;

use crate::prover::{Prover, Solution};
use crate::search::{Bound, Limits, Line, Report, Request, Score, Searcher, Signals};

/// Enough for a sensible move, in a few milliseconds.
const FALLBACK_DEPTH: u32 = 6;

/// The shortest mate that was proved, or else the best move of a quick search.
pub(super) fn search(
    request: &Request,
    hash_mb: usize,
    searcher: &mut Searcher,
    signals: &Signals,
    mut on_report: impl FnMut(&Report),
) -> Report {
    // It goes first, because the prover may use up all of the time.
    let depth = request.limits.depth.map_or(FALLBACK_DEPTH, |depth| depth.min(FALLBACK_DEPTH));
    let limits = Limits { depth: Some(depth), ..request.limits };
    let fallback = searcher.search(&Request { limits, ..request.clone() }, signals, |_| {});
    let mut prover = Prover::new(hash_mb).or_else(|_| Prover::new(1)).expect("there is a megabyte");
    let solution = prover.solve(request, signals, |solution| {
        on_report(&report(solution, &fallback));
        ControlFlow::Continue(())
    });
    let report = report(&solution, &fallback);
    on_report(&report);
    report
}

fn report(solution: &Solution, fallback: &Report) -> Report {
    let (nodes, elapsed) = (fallback.nodes + solution.nodes, solution.elapsed);
    let Some(moves) = solution.mate() else { return Report { nodes, elapsed, ..fallback.clone() } };
    let (pv, depth) = (solution.line().to_vec(), solution.line().len() as u32);
    let lines = vec![Line { score: Score::Mate(moves as i32), bound: Bound::Exact, pv }];
    Report { depth, seldepth: depth, nodes, elapsed, lines, ..Report::default() }
}
