//! Real games, against answers from their own projects' code. The corpus is not part of this project: it is read from
//! `$SPOTFLOOD_CORPUS`, or else from `../shared/corpus`.

mod check;
mod convert;
#[path = "../../src/corpus_folder.rs"]
mod corpus_folder;
mod diff;
mod fill;
mod logic_graph;
mod logic_tests;
mod ootr;
mod pictures;
mod randovania;
mod replay;
mod shape;
mod softlock;
mod vglc;

use std::path::PathBuf;

use spotflood::{Analyzer, Game, LoadOptions, Options};

/// A file or folder of the corpus, which must be there.
fn corpus(path: &str) -> PathBuf {
    let path = corpus_folder::path().join(path);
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

/// The name and content of each of a peer's expected files that is of this `kind`. There must be some.
fn expected_of_kind(peer: &str, kind: &str) -> Vec<(String, serde_json::Value)> {
    let files = corpus(&format!("{peer}/expected")).read_dir().unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let all = names.map(|name| (name.clone(), expected(&format!("{peer}/expected/{name}"))));
    let wanted: Vec<_> = all.filter(|(_, content)| content["kind"] == kind).collect();
    assert!(!wanted.is_empty(), "the corpus has no {kind} of {peer}");
    wanted
}

/// Options that start with a JSON mapping of items to counts.
fn starting_with(inventory: &serde_json::Value) -> Options {
    let counts: std::collections::BTreeMap<String, u32> = serde_json::from_value(inventory.clone()).unwrap();
    let mut options = Options::default();
    options.have = counts.into_iter().collect();
    options
}
