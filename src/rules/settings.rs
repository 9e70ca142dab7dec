//! The rules on which referees differ.

use std::fmt;
use std::str::FromStr;

use super::DEFAULT_NO_CAPTURE_LIMIT;
use crate::board::{Color, Position};
use crate::excerpt::excerpt;

/// Red's duty to vary lasts up to and including this move.
const EARLY_MOVES: u32 = 25;

/// Whose rules decide a repetition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RuleSet {
    /// The World Xiangqi Federation's, also called the Asian rules.
    #[default]
    Wxf,
    /// The Chinese Xiangqi Association's of 2020, under which mate threats, and any mixture of
    /// threats, may not be repeated either.
    Chinese,
}

impl RuleSet {
    /// Every rule set, the default first.
    pub const ALL: &[Self] = &[Self::Wxf, Self::Chinese];

    /// `wxf` or `chinese`, as it displays and parses.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Wxf => "wxf",
            Self::Chinese => "chinese",
        }
    }
}

impl fmt::Display for RuleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is not that of a [`RuleSet`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected the rules `wxf` or `chinese`, but got `{0}`")]
pub struct UnknownRuleSet(String);

impl FromStr for RuleSet {
    type Err = UnknownRuleSet;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let known = Self::ALL.iter().find(|set| set.name().eq_ignore_ascii_case(name.trim()));
        known.copied().ok_or_else(|| UnknownRuleSet(excerpt(name)))
    }
}

/// All that a [`Game`](super::Game) is told about its referee.
///
/// ```
/// use chuhe::rules::{Game, RuleSet, Rules};
///
/// let mut rules = Rules::from(RuleSet::Chinese);
/// rules.red_must_vary = true;
/// let mut game = Game::default().with_rules(rules);
/// for mv in ["h0g2", "h9g7", "g2h0", "g7h9"].repeat(2) {
///     game.play(mv.parse()?)?;
/// }
/// assert_eq!(game.outcome().unwrap().to_string(), "Red loses by early repetition");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rules {
    /// Whose rules decide a repetition.
    pub set: RuleSet,
    /// The plies without a capture that draw the game.
    pub no_capture_limit: u32,
    /// Red loses a repetition that would be drawn, up to and including move 25. It goes by the
    /// position's move number, so it is off by default, and suits no position that was set up.
    pub red_must_vary: bool,
}

impl Rules {
    /// Whether a repetition that ends in `position` cannot be drawn.
    pub(crate) fn binds_red(self, position: &Position) -> bool {
        let last_move = position.move_number() - u32::from(position.side_to_move() == Color::Red);
        self.red_must_vary && last_move <= EARLY_MOVES
    }
}

/// The `Rules` tag of a game file, which has no place for the no-capture limit.
impl Rules {
    const RED_MUST_VARY: &str = ", Red must vary";

    pub(crate) fn to_tag(self) -> String {
        format!("{}{}", self.set, if self.red_must_vary { Self::RED_MUST_VARY } else { "" })
    }

    /// Other programs may use the tag in other ways, so what is not ours stands for the default.
    pub(crate) fn from_tag(tag: &str) -> Self {
        let name = tag.strip_suffix(Self::RED_MUST_VARY);
        let rules = |set: RuleSet| Self { red_must_vary: name.is_some(), ..set.into() };
        name.unwrap_or(tag).parse().map(rules).unwrap_or_default()
    }
}

impl Default for Rules {
    fn default() -> Self {
        RuleSet::default().into()
    }
}

impl From<RuleSet> for Rules {
    fn from(set: RuleSet) -> Self {
        Self { set, no_capture_limit: DEFAULT_NO_CAPTURE_LIMIT, red_must_vary: false }
    }
}
