//! The state of a training run after an epoch. `docs/training.md` has the layout.

use std::path::{Path, PathBuf};
use std::{array, fs, io};

use chuhe::eval::training::{BLOCK, Shape};
use chuhe::plumbing::checksum;

use super::backprop::Block;
use super::model::Model;
use super::optimiser::{Optimiser, Parameter};
use crate::{Failure, at_path, note, write_whole};

const MAGIC: &[u8; 8] = b"CHUHE-CK";
const VERSION: u16 = 3;

pub struct Checkpoint {
    path: PathBuf,
    /// What the file held when it was opened, if it was there.
    pub saved: Option<Saved>,
}

impl Checkpoint {
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let saved = at_path(path, || match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => Ok(Some(Saved::decode(&read?)?)),
        })?;
        Ok(Self { path: path.into(), saved })
    }

    /// `run` is a hash of the settings and the data.
    pub fn save(&self, run: u32, epochs: u32, parameters: &[Parameter]) -> Result<(), Failure> {
        let blocks =
            parameters.iter().flat_map(|it| [it.weights, it.moments[0], it.moments[1], it.average]);
        let numbers = blocks.flat_map(|block| block.0.map(f32::to_bits));
        let body: Vec<u8> =
            [run, epochs].into_iter().chain(numbers).flat_map(u32::to_le_bytes).collect();
        let sum = checksum(&body).to_le_bytes();
        write_whole(&self.path, &[&MAGIC[..], &VERSION.to_le_bytes(), &sum, &body].concat())
    }

    /// Puts `parameters` back as they were saved, and returns the epochs done: 0 if there is no file.
    pub fn restore(&mut self, run: u32, parameters: &mut [Parameter]) -> Result<u32, Failure> {
        let Some(saved) = self.saved.take() else { return Ok(0) };
        // The hash of an earlier version covers settings that have changed, so only its size is checked.
        let is_earlier = saved.version < VERSION;
        if saved.parameters.len() != parameters.len() || !(is_earlier || saved.run == run) {
            let cause = "from other settings or games; delete it to start afresh";
            return Err(Failure::at(self.path.display(), cause));
        }
        if is_earlier {
            let path = self.path.display();
            note(format_args!(
                "{path}: of an earlier version, so its settings and games are taken to be these"
            ));
        }
        parameters.copy_from_slice(&saved.parameters);
        Ok(saved.epochs)
    }
}

/// What a checkpoint holds.
pub struct Saved {
    version: u16,
    run: u32,
    pub epochs: u32,
    parameters: Vec<Parameter>,
}

impl Saved {
    fn decode(bytes: &[u8]) -> Result<Self, &'static str> {
        const DAMAGED: &str = "the checkpoint is damaged";
        let Some(&[version @ 1..=3, 0, ref rest @ ..]) = bytes.strip_prefix(MAGIC) else {
            return Err("not a checkpoint of versions 1 to 3");
        };
        let words: Vec<u32> = rest.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let (run, epochs, numbers) = match words[..] {
            [sum, run, epochs, ref numbers @ ..] if sum == checksum(&rest[4..]) => {
                (run, epochs, numbers)
            }
            _ => return Err(DAMAGED),
        };
        let arrays = if version == 1 { 3 } else { 4 };
        if !numbers.len().is_multiple_of(arrays * BLOCK) {
            return Err(DAMAGED);
        }
        let count = numbers.len() / arrays;
        let block = |start: usize, stride: usize| {
            Block(array::from_fn(|lane| f32::from_bits(numbers[start + stride * lane])))
        };
        let parameter = |start: usize| {
            if version == 1 {
                let moments = [0, 1].map(|which| block(count + 2 * start + which, 2));
                return Parameter { weights: block(start, 1), moments, average: block(start, 1) };
            }
            let [weights, means, squares, average] =
                [0, 1, 2, 3].map(|it| block(4 * start + it * BLOCK, 1));
            Parameter { weights, moments: [means, squares], average }
        };
        let parameters = (0..count).step_by(BLOCK).map(parameter).collect();
        Ok(Self { version: version.into(), run, epochs, parameters })
    }

    pub fn fits(&self, shape: Shape) -> bool {
        self.parameters.len() == Optimiser::parameter_count(shape)
    }

    /// The network so far, in a shape that [fits](Self::fits).
    pub fn model(&self, shape: Shape) -> Model {
        let mut model = Model::zero(shape);
        let mut optimiser = Optimiser::new(model.clone());
        optimiser.parameters.copy_from_slice(&self.parameters);
        optimiser.compose(&mut model, |it| &it.average);
        model
    }
}
