//! Which fields are which tags.

/// The PGN names of the fields that have one other than their own with a capital.
const TAG_NAMES: [(&str, &str); 7] = [
    ("place", "Site"),
    ("redteam", "RedTeam"),
    ("blackteam", "BlackTeam"),
    ("redrating", "RedElo"),
    ("blackrating", "BlackElo"),
    ("open", "Opening"),
    ("ecco", "ECCO"),
];

/// The fields that say nothing about the game but how to show it.
const DISPLAY_FIELDS: [&str; 6] = ["ver", "init", "firstnum", "length", "refer", "generator"];

/// Whether a field holds the position, moves or comments.
pub(super) fn shapes_game(name: &str) -> bool {
    name.starts_with("move") || name.starts_with("comment") || name == "binit" || name == "fen"
}

/// The tag that a field is kept as, if any.
pub(super) fn tag_name(field: &str) -> Option<String> {
    if shapes_game(field) || DISPLAY_FIELDS.contains(&field) {
        return None;
    }
    let known = TAG_NAMES.iter().find(|(name, _)| *name == field);
    let mut name = known.map_or(field, |(_, tag)| tag).to_owned();
    if let Some(initial) = name.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    Some(name).filter(|name| !name.is_empty())
}

/// The field that is read back as this tag, if there is one.
pub(super) fn field_name(tag: &str) -> Option<String> {
    let known = TAG_NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(tag));
    let field = known.map_or_else(|| tag.to_ascii_lowercase(), |(field, _)| (*field).to_owned());
    (field.len() < 100 && tag_name(&field)?.eq_ignore_ascii_case(tag)).then_some(field)
}
