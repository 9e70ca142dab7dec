//! Reviews as one HTML file that needs no server: [`opening`], a [`game`] for each, and [`CLOSING`].

use super::assets::{PAGE, REPORT_SCRIPT, SHARED_SCRIPTS, SHARED_STYLES};
use crate::notation::Notation;
use crate::record::Record;
use crate::review::Review;
use crate::service;

pub const CLOSING: &str = "</body>\n</html>\n";

/// The file asks nothing of the network.
const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// The served page without its live parts, and with its styles and scripts inside it.
///
/// It opens in the language of `notation`, if there is one, and otherwise in the reader's.
pub fn opening(notation: Option<Notation>) -> String {
    let parts = PAGE.split("<!-- live -->");
    let page: String = parts.filter_map(|part| part.rsplit("<!-- end -->").next()).collect();
    let (head, body) = page.split_once("</head>").expect("the page has a head");
    let (body, _) = body.split_once("</body>").expect("the page has a body");

    let styles: String = SHARED_STYLES.iter().map(|(_, text)| *text).collect();
    // Joined, the modules share one scope. So no two declare one name, and an import is one line.
    let modules = SHARED_SCRIPTS.iter().map(|(_, text)| *text).chain([REPORT_SCRIPT]);
    let script: Vec<_> =
        modules.flat_map(str::lines).filter(|line| !line.starts_with("import ")).collect();
    format!(
        "{head}<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"notation\" content=\"{}\">\n\
         <style>\n{styles}</style>\n<script type=\"module\">\n{}\n</script>\n</head>{body}",
        notation.map_or("", Notation::name),
        script.join("\n")
    )
}

pub fn game(record: &Record, review: &Review) -> String {
    // With no `<` in it, no text of the game can end the element.
    let data = service::saved_review(record, review).replace('<', "\\u003c");
    format!("<script type=\"application/json\">{data}</script>\n")
}
