//! Runs the command on files that a test writes for itself.

use crate::{Run, run};

/// Runs `spotflood` with `GRAPH` and `FILE` among `args` standing for files that hold these texts.
pub fn with_files(graph: &str, (name, text): (&str, &str), args: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let paths = [("game.yaml", graph), (name, text)].map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    });
    let place = |&arg: &&str| {
        ["GRAPH", "FILE"].iter().position(|&name| name == arg).map_or(arg.to_owned(), |at| paths[at].clone())
    };
    let args: Vec<String> = args.iter().map(place).collect();
    let mut outcome = run(&args.iter().map(String::as_str).collect::<Vec<&str>>());
    for text in [&mut outcome.stdout, &mut outcome.stderr] {
        *text = text.replace(&format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR), "");
    }
    outcome
}

impl Run {
    /// Compares all that the run printed, and its status, with `snapshots/NAME.snap`.
    pub fn assert_snapshot(&self, name: &str) {
        insta::with_settings!({snapshot_path => "../../snapshots", prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(name, format!("{}{}--- exit status {}", self.stdout, self.stderr, self.status));
        });
    }
}
