//! The state of a training run after an epoch. `docs/training.md` has the layout.

use std::path::PathBuf;
use std::{fs, io};

use chuhe::eval::training::checksum;

use super::optimiser::Optimiser;
use crate::Failure;

const HEADER: &[u8; 10] = b"CHUHE-CK\x01\x00";

pub struct Checkpoint {
    pub path: PathBuf,
    /// Stands for the run's settings and data.
    pub run: u32,
}

impl Checkpoint {
    pub fn save(&self, epochs: u32, optimiser: &mut Optimiser) -> Result<(), Failure> {
        let numbers = optimiser.state().map(|number| number.to_bits());
        let body: Vec<u8> =
            [self.run, epochs].into_iter().chain(numbers).flat_map(u32::to_le_bytes).collect();
        super::write_whole(
            &self.path,
            &[&HEADER[..], &checksum(&body).to_le_bytes(), &body].concat(),
        )
    }

    /// Puts `optimiser` back as it was saved, and returns the epochs done: 0 if there is no file.
    pub fn restore(&self, optimiser: &mut Optimiser) -> Result<u32, Failure> {
        let refuse = |cause: &str| format!("{}: {cause}", self.path.display());
        let bytes = match fs::read(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(0),
            read => read.map_err(|error| refuse(&error.to_string()))?,
        };
        let rest =
            bytes.strip_prefix(HEADER).ok_or_else(|| refuse("not a checkpoint of version 1"))?;
        let words: Vec<u32> = rest.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        match words[..] {
            [sum, run, epochs, ref numbers @ ..] if sum == checksum(&rest[4..]) => {
                if run != self.run || numbers.len() != optimiser.state().count() {
                    return Err(
                        refuse("from other settings or games; delete it to start afresh").into()
                    );
                }
                optimiser
                    .state()
                    .zip(numbers)
                    .for_each(|(number, &bits)| *number = f32::from_bits(bits));
                Ok(epochs)
            }
            _ => Err(refuse("the checkpoint is damaged").into()),
        }
    }
}
