//! The languages of the conversation.

use std::fmt::Display;

use crate::notation::Notation;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    /// English
    #[value(alias = "english")]
    En,
    /// 中文
    #[value(alias = "chinese")]
    Zh,
    /// Tiếng Việt
    #[value(alias = "vietnamese")]
    Vi,
}

/// A text in each language, in which `{0}` to `{9}` stand for values.
pub type Phrase = [&'static str; 3];

impl Language {
    /// That of the user's locale, or else English.
    pub fn of_system() -> Self {
        let locale = sys_locale::get_locale().unwrap_or_default();
        match locale.split('-').next() {
            Some("zh") => Self::Zh,
            Some("vi") => Self::Vi,
            _ => Self::En,
        }
    }

    /// How its speakers write moves, unless that is WXF.
    pub fn notation(self) -> Option<Notation> {
        [None, Some(Notation::Chinese), Some(Notation::Vietnamese)][self as usize]
    }

    pub fn word(self, phrase: Phrase) -> &'static str {
        phrase[self as usize]
    }

    pub fn fill(self, phrase: Phrase, values: &[&dyn Display]) -> String {
        let filled = |part: &str| {
            let (place, rest) = part.split_once('}')?;
            Some(format!("{}{rest}", values.get(place.parse::<usize>().ok()?)?))
        };
        self.word(phrase).split('{').map(|part| filled(part).unwrap_or(part.into())).collect()
    }
}
