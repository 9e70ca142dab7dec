//! The page's files. They are part of the binary, so no request can name a path on disk.

/// A file's name and text.
type Asset = (&'static str, &'static str);

macro_rules! embed {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("page/", $name)))),*]
    };
}

pub const PAGE: &str = include_str!("page/index.html");
pub const SHARED_STYLES: &[Asset] = embed!("page.css", "board.css");
/// What shows a game, with or without a server. Each comes after those that it imports.
pub const SHARED_SCRIPTS: &[Asset] = embed!(
    "dom.js",
    "words-en.js",
    "words-vi.js",
    "words-zh.js",
    "look.js",
    "grid.js",
    "pieces.js",
    "board.js",
    "graph.js",
    "tree.js",
    "moves.js",
    "notes.js",
    "viewer.js"
);
pub const REPORT_SCRIPT: &str = include_str!("page/report.js");
const LIVE: &[Asset] = embed!(
    "app.css",
    "api.js",
    "toast.js",
    "errand.js",
    "hand.js",
    "session.js",
    "store.js",
    "play.js",
    "analysis.js",
    "review.js",
    "editor.js",
    "files.js",
    "app.js"
);

/// The media type and text of the file at a URL's path.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = path.strip_prefix('/')?;
    if wanted.is_empty() {
        return Some(("text/html; charset=utf-8", PAGE));
    }
    let mut all = SHARED_STYLES.iter().chain(SHARED_SCRIPTS).chain(LIVE);
    let (name, text) = all.find(|(name, _)| *name == wanted)?;
    match name.rsplit_once('.')?.1 {
        "css" => Some(("text/css; charset=utf-8", text)),
        _ => Some(("text/javascript; charset=utf-8", text)),
    }
}
