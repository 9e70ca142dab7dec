//! Where each position of an ending stands in its table.
//!
//! A *frame* is a placement of every piece but the lead piece, and has a row of entries, one for
//! each square of the lead. Its index has a digit for each [`Group`].

use super::Ending;
use super::diagram::{Diagram, mirrored};
use super::ending::ATTACKERS;
use super::group::{Group, Members, binomial, reach};
use crate::board::{Color, Kind, Piece, Square, SquareSet};

/// Two of generals and guards, and one for each kind of attacker.
pub(super) const MOST_GROUPS: usize = 2 + 2 * ATTACKERS.len();

pub(super) struct Layout {
    pub ending: Ending,
    pub lead: Piece,
    /// From the lowest digit up. Red's guards matter least, so neighbouring rows are alike.
    pub groups: Vec<Group>,
    pub strides: Vec<usize>,
    /// The group that keeps only one of each pair of mirror images.
    pub halved: usize,
    pub frames: usize,
}

fn members(ending: Ending) -> impl Iterator<Item = Members> {
    let homes =
        Color::ALL.map(|color| (color, &[Kind::General, Kind::Advisor, Kind::Elephant][..]));
    let attackers =
        Color::ALL.into_iter().flat_map(|color| ATTACKERS.chunks(1).map(move |it| (color, it)));
    let group = move |(color, kinds): (Color, &[Kind])| -> Members {
        let pieces = kinds.iter().map(|&kind| Piece::new(color, kind));
        let counts = pieces.map(|it| (it, ending.count(it) - u32::from(it == ending.lead())));
        counts.filter(|&(_, count)| count > 0).collect()
    };
    homes.into_iter().chain(attackers).map(group).filter(|members| !members.is_empty())
}

/// About how many frames an ending has, found at once for any.
pub(super) fn estimated_frames(ending: Ending) -> f64 {
    let placements = |members: Members| match members[0] {
        (piece, _) if piece.kind() == Kind::General => {
            // The general stands on an advisor's point in five cases of nine, and so on.
            let free = |&(piece, count): &(Piece, u32)| match piece.kind() {
                Kind::Advisor => 1.0 - f64::from(count) / 9.0,
                Kind::Elephant => 1.0 - f64::from(count) / 63.0,
                _ => 1.0,
            } * binomial(reach(piece).len(), count) as f64;
            members.iter().map(free).product()
        }
        (piece, count) => binomial(reach(piece).len(), count) as f64,
    };
    members(ending).map(placements).product::<f64>() * 0.55
}

impl Layout {
    pub fn new(ending: Ending) -> Self {
        let lead = ending.lead();
        let mut groups: Vec<Group> = members(ending).map(Group::new).collect();
        // Which of its twins is the lead depends on the mirror, so they cannot decide that.
        let candidates = (0..groups.len()).filter(|&at| groups[at].members[0].0 != lead);
        let share = |&at: &usize| 1000 * groups[at].half() / groups[at].kept;
        let halved = candidates.min_by_key(share).expect("there are generals");
        let group = groups.remove(halved).halve();
        groups.insert(halved, group);

        let (mut strides, mut frames) = (Vec::new(), 1);
        for group in &groups {
            strides.push(frames);
            frames *= group.kept;
        }
        Self { ending, lead, groups, strides, halved, frames }
    }

    /// Whether there is more than one of the lead's kind. The lead is then the last of them.
    pub fn has_twins(&self) -> bool {
        self.ending.count(self.lead) > 1
    }

    /// The frame of a diagram that lacks the lead, and whether it is that of its mirror image.
    #[inline(always)]
    pub fn frame_of(&self, diagram: &Diagram) -> (usize, bool) {
        let halved = &self.groups[self.halved];
        let own = halved.index_in(diagram);
        let (mut frame, is_image) = (0, own >= halved.kept);
        for (at, (group, stride)) in self.groups.iter().zip(&self.strides).enumerate() {
            let index = if at == self.halved { own } else { group.index_in(diagram) };
            frame += stride * if is_image { group.images[index] as usize } else { index };
        }
        (frame, is_image)
    }

    /// The frame of a whole diagram, and its square in the row.
    #[inline(always)]
    pub fn locate(&self, mut diagram: Diagram) -> (usize, Square) {
        let halved = &self.groups[self.halved];
        let is_image = self.has_twins() && halved.index_in(&diagram) >= halved.kept;
        let leads = diagram.squares(self.lead);
        let last = |set: SquareSet| set.into_iter().last().expect("the lead is there");
        let lead = if is_image { last(mirrored(leads)).mirrored() } else { last(leads) };
        diagram.take(self.lead, lead);
        let (frame, is_image) = self.frame_of(&diagram);
        (frame, if is_image { lead.mirrored() } else { lead })
    }

    /// The digit of each group.
    #[inline(always)]
    pub fn digits(&self, frame: usize) -> impl Iterator<Item = usize> {
        let mut rest = frame as u32;
        self.groups.iter().map(move |group| {
            let digit = rest % group.kept as u32;
            rest /= group.kept as u32;
            digit as usize
        })
    }

    /// The pieces of a frame, and the squares that are left for the lead. There are none if two
    /// pieces share a square.
    #[inline(always)]
    pub fn diagram(&self, frame: usize) -> (Diagram, SquareSet) {
        let mut diagram = Diagram::default();
        for (group, digit) in self.groups.iter().zip(self.digits(frame)) {
            for (&(piece, _), squares) in group.members.iter().zip(group.placements[digit]) {
                if diagram.occupied.intersects(squares) {
                    return (diagram, SquareSet::EMPTY);
                }
                diagram.put(piece, squares);
            }
        }
        let room = reach(self.lead) - diagram.occupied;
        (diagram, room)
    }
}
