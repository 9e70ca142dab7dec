//! Values that a line or a column gives under a label: `Red: name`, `红方`, `FEN=...`.

use super::wording::{Wording, count_moves, quotes_moves};
use crate::notation::fen_in_text::{CLOSERS, FoundFen, find_fen};

pub(super) const MOVES: &str = "Moves";
pub(super) const COLONS: [char; 2] = [':', '：'];

/// Tags, and the labels that files and sites give them besides their names.
const LABELS: [(&str, &[&str]); 13] = [
    ("Title", &["game", "标题", "標題"]),
    ("Event", &["赛事", "賽事", "比赛", "比賽"]),
    ("Site", &["place", "地点", "地點"]),
    ("Date", &["日期"]),
    ("Round", &["轮次", "輪次"]),
    ("Red", &["white", "红方", "紅方", "đỏ"]),
    ("Black", &["黑方", "đen"]),
    ("Result", &["结果", "結果", "胜负", "勝負", "kết quả"]),
    ("Annotator", &["评论", "評論", "讲评", "講評"]),
    ("Author", &["作者"]),
    ("Format", &[]),
    ("FEN", &["start fen", "position", "局面"]),
    (
        MOVES,
        &[
            "move list",
            "movelist",
            "pgn",
            "iccs",
            "着法",
            "著法",
            "招法",
            "走法",
            "棋谱",
            "棋譜",
            "nước đi",
        ],
    ),
];

/// The tag that a label stands for.
pub(super) fn tag_of(label: &str) -> Option<&'static str> {
    let label =
        Some(label.trim()).filter(|label| label.len() < 20)?.to_lowercase().replace('_', " ");
    let is_label = |(name, others): &&(&str, &[&str])| {
        name.eq_ignore_ascii_case(&label) || others.contains(&&*label)
    };
    LABELS.iter().find(is_label).map(|(name, _)| *name)
}

/// `RED name;;;` in capitals, or `Red: name` with a colon. The value may be empty.
pub(super) fn header(line: &str) -> Option<(&'static str, &str)> {
    let (label, rest) =
        line.split_at(line.find(|c: char| !c.is_alphabetic()).unwrap_or(line.len()));
    let name = tag_of(label)?;
    let after_colon =
        rest.trim_start().strip_prefix(COLONS).or_else(|| rest.trim_start().strip_prefix('='));
    let value =
        after_colon.or(label.bytes().all(|byte| byte.is_ascii_uppercase()).then_some(rest))?;
    let value = value.trim().trim_end_matches([';', ' ']);
    let fits = match name {
        MOVES => value.is_empty(),
        // `局面：` may as well start a remark.
        "FEN" => value.is_empty() || label.eq_ignore_ascii_case(name),
        _ => count_moves(value) == 0 || name == "Title" && Wording::of(value).is_prose(),
    };
    fits.then_some((name, value))
}

/// The FEN of a line that has no move before it, with the brackets around it taken off.
pub(super) fn start_position(line: &str) -> Option<FoundFen<'_>> {
    // It would be part of a comment that goes on.
    if line.starts_with('{') && !line.contains('}') {
        return None;
    }
    let FoundFen { before, fen, after } =
        find_fen(line).filter(|found| !quotes_moves(found.before))?;
    let label = before.trim_matches(|c: char| !c.is_alphanumeric());
    let is_bare = label.split_whitespace().all(|word| tag_of(word) == Some("FEN"));
    let after = after.trim_start_matches(|c: char| {
        c.is_whitespace() || CLOSERS.contains(c) || ",;，；".contains(c)
    });
    Some(FoundFen { before: if is_bare { "" } else { label }, fen, after })
}

/// What follows `START{`.
pub(super) fn wxf_moves(text: &str) -> Option<&str> {
    let (word, rest) = text.split_at_checked("START".len())?;
    rest.trim_start().strip_prefix('{').filter(|_| word.eq_ignore_ascii_case("START"))
}

/// Whether a line is a tag, `START{` or moves.
#[cfg(feature = "cli")]
pub(in crate::record) fn is_game_line(line: &str) -> bool {
    super::tag::is_tag_line(line)
        || wxf_moves(line).is_some()
        || count_moves(line) > 0 && find_fen(line).is_none()
}
