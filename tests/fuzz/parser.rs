//! Fuzzes the parser that `CHUHE_FUZZ` names.

#![no_main]

use std::sync::LazyLock;

use chuhe::fuzzing::{CHECKS, Check};

static CHECK: LazyLock<Check> = LazyLock::new(|| {
    let wanted = std::env::var("CHUHE_FUZZ").unwrap_or_default();
    let found = CHECKS.into_iter().find(|(name, _)| *name == wanted);
    found.unwrap_or_else(|| panic!("set CHUHE_FUZZ to one of {:?}", CHECKS.map(|it| it.0))).1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| CHECK(bytes));
