//! Runs a peer's own code, in the user's own copy of it.

use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Stdio};

use serde::Deserialize;

/// What a peer took for one seed, in seconds, and what it found.
#[derive(Deserialize)]
pub struct Peer {
    pub load: f64,
    /// Finding `required`.
    pub search: f64,
    pub fill: f64,
    pub flood: Option<f64>,
    pub required: Vec<String>,
}

impl Peer {
    pub fn ootr(python: &Path, checkout: &Path, log: &Path) -> Self {
        Self::run(python, include_str!("ootr.py"), &[checkout.as_os_str(), log.as_os_str()])
    }

    pub fn randovania(python: &Path, seed: &Path) -> Self {
        Self::run(python, include_str!("randovania.py"), &[seed.as_os_str()])
    }

    fn run(python: &Path, script: &str, arguments: &[&OsStr]) -> Self {
        let mut command = Command::new(python);
        let output = command.args(["-B", "-c", script]).args(arguments).stderr(Stdio::inherit()).output();
        let output = output.unwrap_or_else(|error| panic!("cannot run {}: {error}", python.display()));
        assert!(output.status.success(), "the peer failed on {arguments:?}");
        let printed = String::from_utf8_lossy(&output.stdout);
        serde_json::from_str(printed.lines().last().unwrap_or_default()).unwrap()
    }
}
