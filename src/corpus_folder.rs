//! Where tests and benchmarks find other projects' games. It is no part of the library: `tests/corpus` and the benchmarks
//! take this file in by its path.

use std::path::{Path, PathBuf};

/// `notes/testing.md` says what it holds.
pub fn path() -> PathBuf {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus");
    std::env::var_os("SPOTFLOOD_CORPUS").map_or_else(beside, PathBuf::from)
}
