//! The accumulators: the first layer's sums at each ply, updated lazily when a score is wanted.

use arrayvec::ArrayVec;

use super::inputs::{self, Input, Perspective};
use super::relations::{Relations, Slots};
use super::shape::Shape;
use super::simd::Block;
use super::weights::{self, Network};
use crate::board::{Color, Kind, Position, Square, Undo};
use crate::cpu;

/// Longer than any line of a search.
pub const PLIES: usize = 256;

/// Red's and Black's.
type Views = [Perspective; 2];

#[derive(Clone, Copy, Default)]
struct Ply {
    /// What the move that led here did to the inputs. A pass leaves and reaches the same one.
    left: Input,
    reached: Input,
    captured: Option<Input>,
    /// It moved a general or took a chariot, which may change a perspective.
    may_change_bucket: bool,
    /// For each side, the perspective in which its sums are right, if they have been worked out.
    summed: [Option<Perspective>; 2],
    /// Its slots have been summed.
    has_slots: bool,
}

pub struct Accumulators<'a> {
    network: &'a Network,
    /// For each ply that has been reached, Red's view and then Black's.
    sums: Vec<Block>,
    plies: Box<[Ply; PLIES]>,
    /// For each ply that has been reached, the slots of the latest position there, and whether each
    /// side saw them in a mirror.
    slots: Vec<(Slots, [bool; 2])>,
    /// Their sums, in Red's view and Black's, for each block of neurons that sees relations.
    slot_sums: Vec<[Block; 2]>,
    /// Room for the sums with the relations in them: the mover's view, and then the other.
    layer: Vec<Block>,
}

impl<'a> Accumulators<'a> {
    pub fn new(network: &'a Network) -> Self {
        let layer = vec![Block::ZERO; 2 * network.shape.row()];
        let plies = Box::new([Ply::default(); PLIES]);
        Self { network, sums: Vec::new(), plies, slots: Vec::new(), slot_sums: Vec::new(), layer }
    }

    #[cold]
    fn grow(&mut self, plies: usize) {
        self.sums.resize(plies * self.layer.len(), Block::ZERO);
        self.slots.resize(plies, (Slots::VACANT, [false; 2]));
        self.slot_sums.resize(plies * self.network.shape.relation_row(), [Block::ZERO; 2]);
    }

    #[inline(always)]
    pub fn make(&mut self, ply: usize, &Undo { mv, piece, captured, .. }: &Undo) {
        self.plies[(ply + 1) % PLIES] = Ply {
            left: inputs::placement(piece, mv.from),
            reached: inputs::placement(piece, mv.to),
            captured: captured.map(|victim| inputs::placement(victim, mv.to)),
            may_change_bucket: piece.kind() == Kind::General
                || captured.is_some_and(|victim| victim.kind() == Kind::Chariot),
            summed: [None; 2],
            has_slots: false,
        };
    }

    #[inline(always)]
    pub fn pass(&mut self, ply: usize) {
        self.plies[(ply + 1) % PLIES] = Ply::default();
    }

    /// The score of `position`, which is the one at `ply`, for the side to move.
    #[inline(never)]
    pub fn value(&mut self, ply: usize, position: &Position) -> i32 {
        if self.slots.len() <= ply {
            self.grow(ply + 1);
        }
        match self.network.shape {
            Shape::BUILT_IN => cpu::vectorised(
                #[inline(always)]
                || self.value_for(Shape::BUILT_IN, ply, position),
            ),
            shape => cpu::vectorised(
                #[inline(always)]
                || self.value_for(shape, ply, position),
            ),
        }
    }

    /// `shape` is the network's, here and below.
    #[inline(always)]
    fn value_for(&mut self, shape: Shape, ply: usize, position: &Position) -> i32 {
        let view = |side: Color| Perspective::of(shape, position, side);
        let (views, us) = ([view(Color::Red), view(Color::Black)], position.side_to_move());
        self.update(shape, ply, position, views[0]);
        self.update(shape, ply, position, views[1]);
        let mut relations = Relations::default();
        relations.find(position, shape.size().is_extended);
        self.add_relations(shape, ply, &relations, us, views);
        let score = weights::score(self.network, shape, position, &self.layer[..2 * shape.row()]);
        weights::held_by_attackers(position, score)
    }

    /// Works forward from one side's latest sums, or afresh if its perspective has changed since.
    #[inline(always)]
    fn update(&mut self, shape: Shape, ply: usize, position: &Position, view: Perspective) {
        let summed = |ply: usize| self.plies[ply % PLIES].summed[view.side.index()];
        let mut known = ply;
        while known > 0 && summed(known).is_none() {
            known -= 1;
        }
        if summed(known) != Some(view) {
            self.refresh(shape, ply, position, view);
            // Update the earlier plies backwards, so that sibling moves need no refresh of their own.
            for later in (known + 1..=ply).rev() {
                if self.plies[later % PLIES].may_change_bucket {
                    break;
                }
                self.step::<false>(shape, later, view);
            }
            return;
        }
        for earlier in known..ply {
            self.step::<true>(shape, earlier + 1, view);
        }
    }

    #[inline(always)]
    fn refresh(&mut self, shape: Shape, ply: usize, position: &Position, view: Perspective) {
        let (blocks, row, side): (&[Block], _, _) =
            (&self.network.blocks, shape.row(), view.side.index());
        let mut starts = ArrayVec::<usize, { Square::COUNT }>::new();
        for input in inputs::placements(position) {
            starts.push(shape.placement(view.placement(input)).start);
        }
        // One block's sums fit the registers.
        for part in 0..row {
            let mut sums = blocks[shape.biases().start + part];
            for start in &starts {
                sums = sums + blocks[start + part];
            }
            self.sums[(2 * ply + side) * row + part] = sums;
        }
        self.plies[ply % PLIES].summed[side] = Some(view);
    }

    /// Makes one side's sums at `later` from those of the ply before, or the other way round.
    #[inline(always)]
    fn step<const FORWARD: bool>(&mut self, shape: Shape, later: usize, view: Perspective) {
        let (blocks, row, side): (&[Block], _, _) =
            (&self.network.blocks, shape.row(), view.side.index());
        let Ply { left, reached, captured, .. } = self.plies[later % PLIES];
        let both = &mut self.sums[(2 * (later - 1) + side) * row..][..3 * row];
        let (before, after) = both.split_at_mut(2 * row);
        let (old, new) = if FORWARD { (&*before, after) } else { (&*after, before) };
        let weights = |input| &blocks[shape.placement(view.placement(input))];
        let apply = |sums: Block, gain: Block| if FORWARD { sums + gain } else { sums - gain };
        let (left, reached) = (weights(left), weights(reached));
        if let Some(captured) = captured {
            let captured = weights(captured);
            for part in 0..row {
                new[part] = apply(old[part], reached[part] - left[part] - captured[part]);
            }
        } else {
            for part in 0..row {
                new[part] = apply(old[part], reached[part] - left[part]);
            }
        }
        self.plies[(later - usize::from(!FORWARD)) % PLIES].summed[side] = Some(view);
    }

    /// Fills `layer`. Both views share each loop over the relations, as its end is often mispredicted.
    #[inline(always)]
    fn add_relations(
        &mut self,
        shape: Shape,
        ply: usize,
        Relations { slots, others }: &Relations,
        us: Color,
        views: Views,
    ) {
        let (row, relation_row) = (shape.row(), shape.relation_row());
        // Any ply's slots would do as a start; the parent's or a sibling's differ least.
        let like = ply - usize::from(ply > 0 && self.plies[(ply - 1) % PLIES].has_slots);
        let (old, old_mirrors) = &self.slots[like];
        let mut old_views = views;
        [old_views[0].is_mirrored, old_views[1].is_mirrored] = *old_mirrors;
        let mut changes = slots.changes(old);
        if old_views != views {
            changes |= old.changes(&old.mirrored());
        }

        let (red_sums, black_sums) = self.sums[2 * ply * row..][..2 * row].split_at(row);
        let (ours, theirs) = self.layer[..2 * row].split_at_mut(row);
        let (red_layer, black_layer) =
            if us == Color::Red { (ours, theirs) } else { (theirs, ours) };
        let blocks: &[Block] = &self.network.blocks;
        for part in 0..relation_row {
            let weights = |view: Perspective, input: Input| {
                &blocks[shape.relation(view.image(input)).start + part]
            };
            let [mut red, mut black] = self.slot_sums[like * relation_row + part];
            let mut rest = changes;
            while rest != 0 {
                let slot = rest.trailing_zeros() as usize;
                let (gone, come) = (old.0[slot], slots.0[slot]);
                red = red + *weights(views[0], come) - *weights(old_views[0], gone);
                black = black + *weights(views[1], come) - *weights(old_views[1], gone);
                rest &= rest - 1;
            }
            self.slot_sums[ply * relation_row + part] = [red, black];
            for &input in others {
                (red, black) = (red + *weights(views[0], input), black + *weights(views[1], input));
            }
            red_layer[part] = (red_sums[part] + red).rounded(shape.fine_bits());
            black_layer[part] = (black_sums[part] + black).rounded(shape.fine_bits());
        }
        for part in relation_row..row {
            red_layer[part] = red_sums[part].rounded(shape.fine_bits());
            black_layer[part] = black_sums[part].rounded(shape.fine_bits());
        }
        self.slots[ply] = (*slots, [views[0].is_mirrored, views[1].is_mirrored]);
        self.plies[ply % PLIES].has_slots = true;
    }
}
