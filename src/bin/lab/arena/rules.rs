//! The rules by which games are refereed.

use std::fmt;

use chuhe::rules::{RuleSet, Rules};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct RuleChoice {
    /// Whose rules decide a repetition: wxf or chinese. Engines that list the option are told
    #[arg(long = "rules", value_name = "RULES", default_value_t)]
    #[serde(rename = "rules")]
    pub set: RuleSet,
    /// Red loses a repetition that would be drawn in the first 25 moves
    #[arg(long)]
    pub red_must_vary: bool,
}

impl RuleChoice {
    pub fn is_default(self) -> bool {
        self == Self::default()
    }

    /// The engine options that differ from their defaults, by their names in UCI.
    pub fn options(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let set = (self.set == RuleSet::Chinese).then_some(("Repetition Rule", "ChineseRule"));
        set.into_iter().chain(self.red_must_vary.then_some(("Red Must Vary", "true")))
    }
}

impl From<RuleChoice> for Rules {
    fn from(choice: RuleChoice) -> Self {
        let mut rules = Self::from(choice.set);
        rules.red_must_vary = choice.red_must_vary;
        rules
    }
}

impl fmt::Display for RuleChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.set, if self.red_must_vary { ", Red must vary" } else { "" })
    }
}
