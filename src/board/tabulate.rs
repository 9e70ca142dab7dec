//! Lookup tables that the compiler computes.

/// Fills an array at compile time, where closures and `for` are not to be had.
macro_rules! table {
    (|$index:ident| $entry:expr; $len:expr) => {{
        let mut entries = [{
            let $index: usize = 0;
            $entry
        }; $len];
        let mut $index = 1;
        while $index < $len {
            entries[$index] = $entry;
            $index += 1;
        }
        entries
    }};
}
pub(crate) use table;
