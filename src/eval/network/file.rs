//! The network file: a header, then the weights in the order of [`Shape`], all little-endian.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::Network;
use super::inputs::INPUTS;
use super::kernel::Block;
use super::shape::{BLOCK, BUCKETS, Shape};
use crate::checksum::checksum;

const MAGIC: &[u8; 8] = b"CHUHE-NN";
const VERSION: u16 = 1;
/// Above the widest network, so that a wrong file is not read whole.
const MAX_BYTES: u64 = 4 << 20;

/// Why a file is not a network.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// It cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other kind of file, or another engine's network.
    #[error("not a Chuhe network")]
    Foreign,
    /// It is of a later format.
    #[error("a network of format version {0}, and this build reads version {VERSION}")]
    Version(u16),
    /// Its header describes no network that this format has.
    #[error("the network's shape is not valid")]
    Shape,
    /// It is cut short or too long.
    #[error("the network's length does not match its header")]
    Length,
    /// Its contents have changed.
    #[error("the network is damaged: its checksum is wrong")]
    Checksum,
}

impl Network {
    /// Reads a network file.
    ///
    /// # Errors
    /// If it cannot be read, or is not a whole, sound network.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, NetworkError> {
        // Opening a pipe or a device could wait for ever.
        if !path.as_ref().metadata()?.is_file() {
            return Err(NetworkError::Foreign);
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    /// Reads the contents of a network file.
    ///
    /// # Errors
    /// If they are not a whole, sound network.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let rest = bytes.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?;
        let (&version, rest) = rest.split_first_chunk().ok_or(NetworkError::Length)?;
        if version != VERSION.to_le_bytes() {
            return Err(NetworkError::Version(u16::from_le_bytes(version)));
        }
        let (&sum, body) = rest.split_first_chunk().ok_or(NetworkError::Length)?;
        let (words, []) = body.as_chunks() else { return Err(NetworkError::Length) };
        let (header, weights) = words.split_first_chunk().ok_or(NetworkError::Length)?;
        let [inputs, width, buckets, scale] = header.map(u16::from_le_bytes);
        let shape = Shape::new(width.into())
            .filter(|_| usize::from(inputs) == INPUTS && usize::from(buckets) == BUCKETS)
            .ok_or(NetworkError::Shape)?;
        if weights.len() != shape.blocks() * BLOCK {
            return Err(NetworkError::Length);
        }
        if checksum(body).to_le_bytes() != sum {
            return Err(NetworkError::Checksum);
        }
        let blocks = weights.as_chunks().0.iter().map(|block| Block(block.map(i16::from_le_bytes)));
        Ok(Self { shape, scale, blocks: blocks.collect() })
    }

    /// The shape and the weights, for training to go on from.
    #[cfg(feature = "lab")]
    #[doc(hidden)]
    pub fn weights(&self) -> (Shape, Vec<[i16; BLOCK]>) {
        (self.shape, self.blocks.iter().map(|block| block.0).collect())
    }
}

/// The file of a network whose output of 1 is a score of `scale`.
#[cfg(any(test, feature = "lab"))]
pub fn encode(shape: Shape, scale: u16, blocks: &[[i16; BLOCK]]) -> Vec<u8> {
    let header = [INPUTS as u16, shape.width() as u16, BUCKETS as u16, scale];
    let weights = blocks.as_flattened().iter().flat_map(|weight| weight.to_le_bytes());
    let body: Vec<u8> = header.into_iter().flat_map(u16::to_le_bytes).chain(weights).collect();
    [&MAGIC[..], &VERSION.to_le_bytes(), &checksum(&body).to_le_bytes(), &body].concat()
}
