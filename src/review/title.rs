//! A name for a game.

use crate::record::Record;

/// One line that tells a game from the others of its file.
pub fn title(record: &Record) -> String {
    let tag = |name| record.tag(name).filter(|value| !value.trim_matches(['?', '.']).is_empty());
    // A problem or a lesson has a title instead of players.
    let has_players = tag("Red").or(tag("Black")).is_some() || tag("Title").is_none();
    let [red, black] = ["Red", "Black"].map(|side| tag(side).unwrap_or(side));
    let players = has_players.then(|| format!("{red} - {black}"));
    let result = record.result().to_string();
    let parts = [players.as_deref(), tag("Title"), Some(&result), tag("Event"), tag("Date")];
    parts.into_iter().flatten().collect::<Vec<_>>().join("  ")
}
