//! How each small value is spelt, in every shape that holds it.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::board::{Color, Move, Position, excerpt};
use crate::record::GameResult;
use crate::review::Mark;
use crate::rules::RuleSet;
use crate::search::Score;

/// Writes a value as the text that it displays, and reads it with a function from that text.
macro_rules! as_text {
    ($($type:ty: $read:expr),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $read(&String::deserialize(deserializer)?).map_err(D::Error::custom)
            }
        }
    )*};
}

as_text!(Move: str::parse, Position: str::parse, RuleSet: str::parse, GameResult: read_result);

pub(super) fn read_result(text: &str) -> Result<GameResult, String> {
    let all = [GameResult::RedWins, GameResult::BlackWins, GameResult::Draw, GameResult::Unknown];
    let found = all.into_iter().find(|result| result.to_string() == text);
    found.ok_or_else(|| format!("`{}` is not a result", excerpt(text)))
}

impl Serialize for Color {
    /// `"red"` or `"black"`.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(["red", "black"][self.index()])
    }
}

impl Serialize for Mark {
    /// Its name in lower case.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.name().to_lowercase())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Score", rename_all = "lowercase")]
enum TaggedScore {
    Cp(i32),
    Mate(i32),
}

impl Serialize for Score {
    /// `{"cp":31}` or `{"mate":4}`.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        TaggedScore::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Score {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        TaggedScore::deserialize(deserializer)
    }
}
