//! Perft against known counts, and its settings against each other.

use std::sync::atomic::AtomicBool;

use chuhe::board::Position;
use chuhe::movegen::{MAX_PERFT_DEPTH, Perft, PerftError, perft};

use crate::samples::{placed, position, read};

/// Checks the counts of a suite up to `most` leaves, and returns how many there were.
fn check_suite(path: &str, most: u64) -> usize {
    let mut checked = 0;
    for line in read(path).lines() {
        let mut fields = line.split(" ;D");
        let mut position = position(fields.next().unwrap());
        for (depth, count) in fields.map(|field| field.split_once(' ').unwrap()) {
            let (depth, count): (u32, u64) = (depth.parse().unwrap(), count.parse().unwrap());
            if count <= most {
                assert_eq!(perft(&mut position, depth), count, "depth {depth} of {position}");
                checked += 1;
            }
        }
    }
    checked
}

#[test]
fn the_quick_counts_of_our_suites_match() {
    assert_eq!(check_suite("perft/start.epd", 5_000_000), 4);
    assert!(check_suite("perft/random-play.epd", 500_000) > 600);
}

#[test]
#[ignore = "reads ../shared"]
fn every_count_of_the_shared_suite_matches() {
    let path = "../shared/data/perft.epd";
    assert_eq!(check_suite(path, u64::MAX), read(path).matches(';').count());
}

#[test]
fn threads_a_hash_table_and_listed_leaves_change_no_count() {
    for mut position in placed(30, 12) {
        let expected = perft(&mut position, 4);
        for (threads, hash_mb, list_leaves) in [(3, 0, false), (1, 1, true), (2, 1, false)] {
            let mut settings = Perft::default();
            (settings.threads, settings.hash_mb, settings.list_leaves) =
                (threads, hash_mb, list_leaves);
            let divide = settings.divide(&position, 4, &AtomicBool::new(false)).unwrap();
            assert_eq!(
                divide.iter().map(|(_, leaves)| leaves).sum::<u64>(),
                expected,
                "{position}"
            );
        }
    }
}

#[test]
fn a_count_that_cannot_be_had_says_why() {
    let mut settings = Perft::default();
    let count = |settings: &Perft, depth, stop| {
        settings.divide(&Position::default(), depth, &AtomicBool::new(stop)).unwrap_err()
    };
    assert_eq!(count(&settings, 0, false), PerftError::Depth);
    assert_eq!(count(&settings, MAX_PERFT_DEPTH + 1, false), PerftError::Depth);
    assert_eq!(count(&settings, MAX_PERFT_DEPTH, true), PerftError::Stopped);
    settings.hash_mb = usize::MAX;
    assert!(matches!(count(&settings, 1, false), PerftError::Memory(_)));
}
