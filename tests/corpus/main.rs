//! Real games, against answers from their own projects' code. The corpus is not part of this project: it is read from
//! `$SPOTFLOOD_CORPUS`, or else from `../shared/corpus`.

mod logic_graph;

use std::path::{Path, PathBuf};

use spotflood::{Analyzer, Game, LoadOptions, Options};

/// A file or folder of the corpus, which must be there.
fn corpus(path: &str) -> PathBuf {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus");
    let path = std::env::var_os("SPOTFLOOD_CORPUS").map_or_else(beside, PathBuf::from).join(path);
    assert!(path.exists(), "the corpus has no {}", path.display());
    path
}

fn expected(path: &str) -> serde_json::Value {
    serde_json::from_slice(&std::fs::read(corpus(path)).unwrap()).unwrap()
}

fn analyzer(graph: &str, load: &LoadOptions, options: &Options) -> Analyzer {
    Analyzer::new(Game::load(corpus(graph), load).unwrap(), options).unwrap()
}

/// The strings of a JSON list.
fn strings(list: &serde_json::Value) -> Vec<String> {
    serde_json::from_value(list.clone()).unwrap()
}
