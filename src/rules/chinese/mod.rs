//! The Chinese Xiangqi Association's repetition rules of 2020.

mod estimate;
mod exchange;
mod grade;
mod mate;
mod material;
mod novelty;
mod referee;
mod threats;
mod trial;

pub(crate) use estimate::Estimates;
pub(super) use referee::Referee;
