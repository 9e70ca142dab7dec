//! What an option is, and how it is set.

use super::Options;
use crate::OutOfMemory;
use crate::board::excerpt;
use crate::eval::NetworkError;

/// How UCI and UCCI spell an empty text.
pub const EMPTY: &str = "<empty>";

/// Why an option did not take the value that it was given.
#[derive(Debug, thiserror::Error)]
pub enum OptionError {
    #[error("expected {expected}, but got `{got}`")]
    Value { expected: String, got: String },
    #[error("the range is {min} to {max}, so {used} is used")]
    Range { min: u32, max: u32, used: u32 },
    #[error("{0}, so the old table stays")]
    Memory(#[from] OutOfMemory),
    #[error("{0}, so the network stays as it was")]
    Network(#[from] NetworkError),
    /// What is wrong with each book or table that was left out.
    #[error("{}", .0.join("; "))]
    Files(Vec<String>),
}

pub type Outcome = Result<(), OptionError>;

/// The values that an option takes, and what it does with one.
pub enum Kind {
    Check {
        default: bool,
        field: fn(&mut Options) -> &mut bool,
    },
    Spin {
        default: u32,
        min: u32,
        max: u32,
        set: fn(&mut Options, u32),
    },
    /// The first choice is the default.
    Combo {
        choices: &'static [&'static str],
        set: fn(&mut Options, &str) -> Outcome,
    },
    /// Empty by default.
    Text {
        set: fn(&mut Options, &str) -> Outcome,
    },
    Button,
}

/// One option. A protocol in which it has no name does not advertise it, but accepts any name.
pub struct Spec {
    pub uci: Option<&'static str>,
    pub ucci: Option<&'static str>,
    pub cecp: Option<&'static str>,
    aliases: &'static [&'static str],
    pub kind: Kind,
    /// Setting it makes the engine forget its searches.
    pub clears: bool,
}

impl Spec {
    /// Takes the names in UCI, UCCI and CECP, with `""` for none.
    pub const fn new(names: [&'static str; 3], kind: Kind) -> Self {
        const fn some(name: &str) -> Option<&str> {
            if name.is_empty() { None } else { Some(name) }
        }
        Self {
            uci: some(names[0]),
            ucci: some(names[1]),
            cecp: some(names[2]),
            aliases: &[],
            kind,
            clears: false,
        }
    }

    pub const fn clearing(self) -> Self {
        Self { clears: true, ..self }
    }

    pub const fn alias(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// Whether it has this name in any protocol, whatever its case, spaces and underscores.
    pub fn answers_to(&self, name: &str) -> bool {
        fn letters(name: &str) -> impl Iterator<Item = char> {
            name.chars().filter(|&c| !c.is_whitespace() && c != '_').map(|c| c.to_ascii_lowercase())
        }
        let names = [self.uci, self.ucci, self.cecp].into_iter().flatten();
        names.chain(self.aliases.iter().copied()).any(|own| letters(own).eq(letters(name)))
    }

    /// Gives the option a value.
    pub fn set(&self, options: &mut Options, value: &str) -> Outcome {
        let refuse =
            |expected: &str| OptionError::Value { expected: expected.into(), got: excerpt(value) };
        match self.kind {
            Kind::Check { field, .. } => {
                *field(options) = match value.to_ascii_lowercase().as_str() {
                    "true" | "on" | "1" => true,
                    "false" | "off" | "0" => false,
                    _ => return Err(refuse("true or false")),
                };
            }
            Kind::Spin { min, max, set, .. } => {
                let number = value.parse().ok().filter(|number: &f64| number.fract() == 0.0);
                let number = number.ok_or_else(|| refuse("a whole number"))?;
                let used = (number as u32).clamp(min, max);
                set(options, used);
                if !(f64::from(min)..=f64::from(max)).contains(&number) {
                    return Err(OptionError::Range { min, max, used });
                }
            }
            Kind::Combo { choices, set } => {
                let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
                set(options, choice.ok_or_else(|| refuse(&choices.join(" or ")))?)?;
            }
            Kind::Text { set } => {
                set(options, if value == EMPTY { "" } else { value })?;
            }
            Kind::Button => {}
        }
        Ok(())
    }
}
