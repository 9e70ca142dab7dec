//! The frames of an ending, joined by the moves that capture nothing.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::attacks::{checked, lead_origins};
use crate::board::geometry::{aims, path};
use crate::board::{Color, SquareSet};
use crate::cpu;
use crate::endgame::diagram::mirrored;
use crate::endgame::group::{Group, occupied};
use crate::endgame::layout::{Layout, MOST_GROUPS};
use crate::endgame::parallel;

/// The frames that one thread takes at a time.
pub const FRAMES_A_JOB: usize = 1024;

/// A move within a group, or the way back over one.
#[derive(Clone, Copy)]
struct Link {
    /// The squares that must be empty.
    way: SquareSet,
    /// What the group's digit adds to a frame's index at the other end.
    offset: u32,
    /// The table holds the mirror image of the other end.
    is_to_image: bool,
}

/// One placement of a group.
#[derive(Clone, Default)]
struct Node {
    occupied: SquareSet,
    /// What it adds to the index of a frame, and to that of the frame's mirror image. The halved
    /// group adds nothing to the second, as its links say where they end.
    offset: u32,
    image_offset: u32,
    moves: Vec<Link>,
    unmoves: Vec<Link>,
}

pub struct Graph<'a> {
    pub layout: &'a Layout,
    pub threads: usize,
    nodes: Vec<Vec<Node>>,
    /// Each side's groups.
    groups: [Vec<usize>; 2],
    /// By the side to move and the frame, the positions that are legal.
    legal: [Vec<SquareSet>; 2],
}

/// A frame, taken apart.
pub struct Frame {
    pub index: usize,
    image: usize,
    digits: [u32; MOST_GROUPS],
    occupied: SquareSet,
}

fn nodes(group: &Group, stride: usize, is_halved: bool) -> Vec<Node> {
    let offset = |digit: usize| (digit * stride) as u32;
    let mut nodes = vec![Node::default(); group.kept];
    for (digit, placement) in group.placements[..group.kept].iter().enumerate() {
        let occupied = occupied(placement);
        (nodes[digit].occupied, nodes[digit].offset) = (occupied, offset(digit));
        nodes[digit].image_offset =
            if is_halved { 0 } else { offset(group.images[digit] as usize) };
        for (place, &(piece, _)) in group.members.iter().enumerate() {
            let moves = placement[place].into_iter().flat_map(|from| {
                aims(piece, from)
                    .into_iter()
                    .map(move |to| (from, SquareSet::single(to), path(from, to)))
            });
            for (from, to, path) in moves.filter(|&(_, to, path)| !occupied.intersects(to | path)) {
                let mut next = *placement;
                next[place] ^= SquareSet::single(from) | to;
                let next = group.index(&next);
                let is_to_image = next >= group.kept;
                let next = if is_to_image { group.images[next] as usize } else { next };
                nodes[digit].moves.push(Link { way: to | path, offset: offset(next), is_to_image });
                let way = SquareSet::single(from) | path;
                let way = if is_to_image { mirrored(way) } else { way };
                nodes[next].unmoves.push(Link { way, offset: offset(digit), is_to_image });
            }
        }
    }
    nodes
}

impl<'a> Graph<'a> {
    pub fn new(layout: &'a Layout, threads: usize) -> Self {
        let all = || 0..layout.groups.len();
        let nodes =
            all().map(|at| nodes(&layout.groups[at], layout.strides[at], at == layout.halved));
        let owner = |at: usize| layout.groups[at].members[0].0.color();
        let groups = Color::ALL.map(|color| all().filter(|&at| owner(at) == color).collect());
        let mut graph =
            Self { layout, threads, nodes: nodes.collect(), groups, legal: Default::default() };
        graph.legal = Color::ALL.map(|side| {
            graph.map(
                #[inline(always)]
                |frame| {
                    let (diagram, room) = layout.diagram(frame);
                    room - checked(&diagram, layout.lead.kind(), !side)
                },
            )
        });
        graph
    }

    #[inline(always)]
    pub fn legal(&self, side: Color) -> &[SquareSet] {
        &self.legal[side.index()]
    }

    /// A set for each frame.
    pub fn map(&self, set_of: impl Fn(usize) -> SquareSet + Sync) -> Vec<SquareSet> {
        let mut sets = vec![SquareSet::EMPTY; self.layout.frames];
        self.update(
            &mut sets,
            #[inline(always)]
            |frame, set| *set = set_of(frame),
        );
        sets
    }

    /// Works on the item of each frame.
    pub fn update<T: Send>(&self, items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        parallel::for_each(
            self.threads,
            items.chunks_mut(FRAMES_A_JOB).enumerate(),
            |(job, items)| {
                cpu::accelerated(
                    #[inline(always)]
                    || {
                        for (frame, item) in (job * FRAMES_A_JOB..).zip(items) {
                            work(frame, item);
                        }
                    },
                );
            },
        );
    }

    #[inline(always)]
    pub fn frame(&self, index: usize) -> Frame {
        let mut frame = Frame { index, image: 0, digits: [0; _], occupied: SquareSet::EMPTY };
        for (at, digit) in self.layout.digits(index).enumerate() {
            let node = &self.nodes[at][digit];
            frame.digits[at] = digit as u32;
            frame.image += node.image_offset as usize;
            frame.occupied |= node.occupied;
        }
        frame
    }

    /// Those of `wanted` in which `side` has a move to a position of `targets`, which gives the
    /// legal positions of a frame that are aimed for.
    #[inline(always)]
    pub fn origins(
        &self,
        frame: &Frame,
        side: Color,
        wanted: SquareSet,
        targets: impl Fn(usize) -> SquareSet,
    ) -> SquareSet {
        let mut rest = wanted;
        if side == Color::Red {
            rest =
                rest - lead_origins(self.layout.lead.kind(), targets(frame.index), frame.occupied);
        }
        for &at in &self.groups[side.index()] {
            let node = &self.nodes[at][frame.digits[at] as usize];
            for link in &node.moves {
                if rest.is_empty() {
                    return wanted;
                } else if !link.way.intersects(frame.occupied) {
                    let set = targets(frame.across(node, link));
                    rest = rest - ((if link.is_to_image { mirrored(set) } else { set }) - link.way);
                }
            }
        }
        wanted - rest
    }

    /// Flags each frame from which a move of `side` leads to this one.
    #[inline(always)]
    pub fn flag_parents(&self, frame: &Frame, side: Color, flags: &[AtomicBool]) {
        if side == Color::Red {
            flags[frame.index].store(true, Relaxed);
        }
        for &at in &self.groups[side.index()] {
            let node = &self.nodes[at][frame.digits[at] as usize];
            for link in node.unmoves.iter().filter(|link| !link.way.intersects(frame.occupied)) {
                flags[frame.across(node, link)].store(true, Relaxed);
            }
        }
    }

    pub fn flags(&self, value: bool) -> Vec<AtomicBool> {
        std::iter::repeat_with(|| value.into()).take(self.layout.frames).collect()
    }
}

impl Frame {
    #[inline(always)]
    fn across(&self, node: &Node, link: &Link) -> usize {
        let others = if link.is_to_image { self.image } else { self.index - node.offset as usize };
        others + link.offset as usize
    }
}

/// Lowers a flag, and tells whether it was up. No other thread may be raising it.
#[inline(always)]
pub fn take(flag: &AtomicBool) -> bool {
    let was_up = flag.load(Relaxed);
    if was_up {
        flag.store(false, Relaxed);
    }
    was_up
}
