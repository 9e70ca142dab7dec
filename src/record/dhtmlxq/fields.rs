//! Gathers the fields of one game from a page.
//!
//! Most are between `[DhtmlXQ]` and `[/DhtmlXQ]`. The pages of dpxq.com leave the moves out of
//! that block and set them in a script, as fields, as bare digits, or as segments `[P_N_K]`.

use std::collections::HashMap;
use std::io::Read;

use super::names::shapes_game;
use crate::record::source::{Source, head};
use crate::record::{Fault, Limit};

/// What the name of every field follows.
pub(in crate::record) const FIELD: &str = "[DhtmlXQ_";
pub(super) const BEGIN: &str = "[DhtmlXQ]";
pub(super) const END: &str = "[/DhtmlXQ]";
const VARIABLE: &str = "DhtmlXQ_movelist";

/// What a page writes for characters that would mean something else. `&` must be read last.
pub(super) const ENTITIES: [(&str, &str); 5] =
    [("&lt;", "<"), ("&gt;", ">"), ("&#124;", "|"), ("&#91;", "["), ("&amp;", "&")];

/// A name in lower case, and a value that is not empty.
pub(super) type Field = (String, String);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// No block has begun.
    Before,
    Inside,
    After,
}

/// The line on which the next game starts, and its fields.
pub(super) fn next_game(
    source: &mut Source<impl Read>,
) -> Option<(usize, Result<Vec<Field>, Fault>)> {
    let mut fields: Vec<Field> = Vec::new();
    let mut places: HashMap<String, usize> = HashMap::new();
    let (mut start, mut line) = (source.offset(), source.line());
    let (mut place, mut started, mut filled_block) = (Place::Before, false, false);
    let ending = loop {
        let found = source.find(0, &['[', 'D']);
        source.advance(found.unwrap_or_else(|end| end));
        let rest = source.rest();
        let ends = rest.is_empty() || rest.starts_with(BEGIN) && filled_block;
        if place == Place::After && (ends || source.is_far_from(start)) {
            break Ok(());
        } else if source.is_far_from(start) {
            break Err(if started { Limit::Bytes } else { Limit::Gap }.into());
        } else if ends {
            let unclosed = place == Place::Inside;
            break if unclosed { Err(Fault::Unclosed("the DhtmlXQ block")) } else { Ok(()) };
        } else if rest.starts_with(BEGIN) {
            place = Place::Inside;
        } else if rest.starts_with(END) && started && place == Place::Before {
            break Ok(());
        } else if rest.starts_with(END) && started {
            (place, filled_block) = (Place::After, true);
        }
        let ((name, value), length) = match field(source) {
            Ok(Some(found)) => found,
            Ok(None) => {
                source.advance(1);
                continue;
            }
            Err(fault) => break Err(fault),
        };
        if !std::mem::replace(&mut started, true) {
            (start, line) = (source.offset(), source.line());
        }
        filled_block |= place == Place::Inside;
        let earlier = places.get(&name).map(|&at| &fields[at].1);
        let differs = !value.is_empty() && earlier.is_some_and(|earlier| *earlier != value);
        // A script fills in what its block left open. Anything else starts the next game.
        match place {
            Place::After if differs || !shapes_game(&name) => break Ok(()),
            Place::Before if differs && !name.starts_with("comment") => break Ok(()),
            Place::Inside if differs && matches!(&*name, "movelist" | "binit") => {
                break Err(Fault::Malformed(format!("the DhtmlXQ block has two fields `{name}`")));
            }
            _ if value.is_empty() || earlier.is_some() && !differs => {}
            _ => {
                places.insert(name.clone(), fields.len());
                fields.push((name, value));
            }
        }
        source.advance(length);
    };
    (started || ending.is_err()).then(|| (line, ending.map(|()| fields)))
}

/// The field that starts here, in any of its forms, and its length.
fn field(source: &mut Source<impl Read>) -> Result<Option<(Field, usize)>, Fault> {
    let rest = source.rest();
    let (name, from) = if let Some(after) = rest.strip_prefix(VARIABLE) {
        let value = after.trim_start().strip_prefix('=').map(str::trim_start);
        let Some(value) = value.and_then(|value| value.strip_prefix(['\'', '"'])) else {
            return Ok(None);
        };
        let from = rest.len() - value.len();
        let end = source.find(from, &['\'', '"', '[']).unwrap_or_else(|end| end);
        return Ok(Some((("movelist".into(), unescaped(&source.rest()[from..end])), end)));
    } else if let Some((place, length)) = segment(rest) {
        (if place == "0_1_0" { "movelist".into() } else { format!("move_{place}") }, length)
    } else if let Some((name, _)) =
        rest.strip_prefix(FIELD).and_then(|it| head(it, 200).split_once(']'))
    {
        (name.to_ascii_lowercase(), FIELD.len() + name.len() + 1)
    } else {
        return Ok(None);
    };
    // Closing tags are often misnamed, so any next tag ends the value.
    let holds_moves = name.starts_with("move");
    let ends =
        |text: &str| holds_moves || text.starts_with("[/DhtmlXQ") || text.starts_with("[DhtmlXQ");
    let mut end = from - 1;
    while end < from || !ends(&source.rest()[end..]) {
        end = source.find(end + 1, &['[']).map_err(|searched| {
            source.advance(searched);
            if source.rest().is_empty() {
                Fault::Unclosed("a DhtmlXQ field")
            } else {
                Limit::Bytes.into()
            }
        })?;
    }
    Ok(Some(((name, unescaped(&source.rest()[from..end])), end)))
}

/// The `P_N_K` of a text that starts with `[P_N_K]`, and the length of both.
fn segment(text: &str) -> Option<(&str, usize)> {
    let (place, _) = head(text.strip_prefix('[')?, 24).split_once(']')?;
    numbers::<3>(place).map(|_| (place, place.len() + 2))
}

pub(super) fn numbers<const N: usize>(text: &str) -> Option<[usize; N]> {
    let numbers: Option<Vec<_>> = text.split('_').map(|number| number.parse().ok()).collect();
    numbers?.try_into().ok()
}

/// The text without the line marks and entities of a web page.
fn unescaped(value: &str) -> String {
    let breaks = ["||", "<br>", "<br/>", "<br />", "<BR>"].map(|mark| (mark, "\n"));
    let marks = breaks.iter().chain(&[("&nbsp;", " "), ("&quot;", "\"")]).chain(&ENTITIES);
    let value = marks.fold(value.to_owned(), |value, (mark, plain)| {
        if value.contains(mark) { value.replace(mark, plain) } else { value }
    });
    value.trim().to_owned()
}
