//! Random endings. Games from the opening seldom reach the textbook ones, so self-play starts some there.

use chuhe::board::{Color, Kind, Piece, Position, Square};
use chuhe::eval::training::can_stand;
use chuhe::rules::Game;
use rand::prelude::*;

const ATTACKERS: [Kind; 5] =
    [Kind::Horse, Kind::Chariot, Kind::Cannon, Kind::Soldier, Kind::Soldier];

/// An unfinished game with one to three attackers on one side, and up to as many on the other.
pub fn random(rng: &mut impl Rng) -> Game {
    loop {
        let game = attempt(rng).map(Game::new);
        if let Some(game) = game.filter(|game| game.outcome().is_none()) {
            return game;
        }
    }
}

fn attempt(rng: &mut impl Rng) -> Option<Position> {
    let strong = rng.random_range(1..=3);
    let weak = rng.random_range(0..=strong).min(rng.random_range(0..=2));
    let mut board = [None; Square::COUNT];
    for (color, attackers) in [(Color::Red, strong), (Color::Black, weak)] {
        let mut kinds = vec![Kind::General];
        for guard in [Kind::Advisor, Kind::Elephant] {
            kinds.extend([guard].repeat(*[0, 1, 2, 2].choose(rng)?));
        }
        kinds.extend((0..attackers).filter_map(|_| ATTACKERS.choose(rng)));
        for piece in kinds.into_iter().map(|kind| Piece::new(color, kind)) {
            let is_free =
                |&square: &Square| can_stand(piece, square) && board[square.index()].is_none();
            board[Square::all().filter(is_free).choose(rng)?.index()] = Some(piece);
        }
    }
    let placement = Square::all().zip(board).filter_map(|(square, piece)| Some((square, piece?)));
    Position::new(placement, *Color::ALL.choose(rng)?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_textbook_endings_come_up() {
        let mut rng = StdRng::seed_from_u64(1);
        let material = |_| {
            let game = random(&mut rng);
            let pieces = game.position().placement().map(|(_, piece)| piece.letter());
            let mut letters: Vec<char> =
                pieces.filter(|letter| !"KkAB".contains(*letter)).collect();
            letters.sort_unstable();
            String::from_iter(letters)
        };
        let seen: Vec<String> = (0..1500).map(material).collect();
        for ending in ["Raabb", "Na", "Paa"] {
            assert!(seen.iter().any(|it| it == ending), "{ending}");
        }
    }
}
