//! The page's files. They are part of the binary, so no request can name a path on disk.

/// A file's name and text.
type Asset = (&'static str, &'static str);

macro_rules! embed {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("page/", $name)))),*]
    };
}

pub const PAGE: &str = include_str!("page/index.html");
pub const SHARED_STYLES: &[Asset] = embed!("page.css", "board.css", "layout.css");
/// What shows a game, with or without a server.
pub const SHARED_SCRIPTS: &[Asset] = embed!(
    "model/game.js",
    "model/history.js",
    "model/placement.js",
    "model/rows.js",
    "model/state.js",
    "model/study.js",
    "model/tree.js",
    "view/board.js",
    "view/catalogue.js",
    "view/dom.js",
    "view/graph.js",
    "view/grid.js",
    "view/look.js",
    "view/moves.js",
    "view/notes.js",
    "view/pictures.js",
    "view/pieces.js",
    "view/verdict.js",
    "view/viewer.js",
    "words/en.js",
    "words/vi.js",
    "words/zh.js"
);
pub const REPORT_SCRIPT: Asset = ("report.js", include_str!("page/report.js"));
const LIVE: &[Asset] = embed!(
    "app.css",
    "app.js",
    "live/analysis.js",
    "live/annotator.js",
    "live/api.js",
    "live/archive.js",
    "live/caveats.js",
    "live/clocks.js",
    "live/diagram.js",
    "live/editor.js",
    "live/errand.js",
    "live/frame.js",
    "live/hand.js",
    "live/opener.js",
    "live/play.js",
    "live/recent.js",
    "live/refusal.js",
    "live/review.js",
    "live/ruling.js",
    "live/saver.js",
    "live/server.js",
    "live/session.js",
    "live/shelf.js",
    "live/store.js",
    "live/terms.js",
    "live/toast.js",
    "model/link.js",
    "model/match.js",
    "model/pack.js",
    "model/rules.js",
    "model/setup.js"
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
