//! A tuned model as the Rust source that the engine is built with.

use chuhe::eval::tuning::{DEFENCES, TERMS};

use super::model::Model;

const PREAMBLE: &str = "\
//! Eval's weights, as `lab tune` fitted them to our own games. Not for editing by hand.

use super::drawn::{DEFENCES, FORCES};
use super::terms::WEIGHT_COUNT;

/// The worth in the opening and in the ending of each of [`super::terms`], row by row.
#[rustfmt::skip]
pub static WEIGHTS: [[i16; 2]; WEIGHT_COUNT] = [";

const INTERLUDE: &str = "\
];

/// In 64ths, placed by [`super::drawn::scale`].
#[rustfmt::skip]
pub static SCALES: [[u8; DEFENCES]; FORCES] = [";

pub fn render(model: &Model) -> String {
    let (mut lines, weights) = (vec![PREAMBLE.to_owned()], model.weights());
    for term in TERMS {
        lines.push(format!("    // {}", term.name));
        for row in weights[term.start..].chunks(term.columns).take(term.rows) {
            let pairs: Vec<String> =
                row.iter().map(|[opening, ending]| format!("[{opening:4},{ending:4}],")).collect();
            lines.push(format!("    {}", pairs.join(" ")));
        }
    }
    lines.push(INTERLUDE.to_owned());
    lines.extend(model.scales().chunks(DEFENCES).map(|row| format!("    {row:3?},")));
    lines.join("\n") + "\n];\n"
}
