//! The options that a GUI sets by name. They become the engine's settings, or steer the protocol.

mod spec;
mod table;
mod values;

pub use spec::{EMPTY, Kind, OptionError, Spec};
pub use table::OPTIONS;
pub use values::Options;

/// The option of this name in any protocol.
pub fn find(name: &str) -> Option<&'static Spec> {
    OPTIONS.iter().find(|spec| spec.answers_to(name))
}
