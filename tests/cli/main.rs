//! Runs the real command on the graphs in `graphs/`.

#[cfg(unix)]
mod action;
mod convert;
mod diff;
mod draw;
mod files;
mod generated;
mod limits;
mod slips;

mod check;
mod claims;
mod explain;
mod fill;
mod logic_tests;
mod options;
mod playthrough;
mod profile;
mod reach;
mod replay;
mod report;
mod required;
#[cfg(unix)]
mod revision;
mod scratch;
mod setup;
mod shape;
mod snapshot;
mod softlock;
mod tutorial;
mod watch;
mod why;

use std::path::Path;
use std::process::Command;

/// What one run of the command did.
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

/// Runs `spotflood` in the project's folder.
fn run(args: &[&str]) -> Run {
    run_in(Path::new(env!("CARGO_MANIFEST_DIR")), args)
}

fn run_in(folder: &Path, args: &[&str]) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_spotflood"));
    let output = command.args(args).current_dir(folder).env_remove("CLICOLOR_FORCE").output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Runs `spotflood` with `--json`.
fn json(args: &[&str]) -> serde_json::Value {
    let run = run(&[args, &["--json"]].concat());
    serde_json::from_str(&run.stdout).unwrap_or_else(|error| panic!("{args:?}: {error}\n{}", run.stderr))
}

/// Compares all that a run does with `snapshots/NAME.snap`.
fn snapshot(name: &str, args: &[&str]) {
    let Run { status, stdout, stderr } = run(args);
    let shown = format!("$ spotflood {}\n{stdout}--- stderr\n{stderr}--- exit status {status}", args.join(" "));
    insta::with_settings!({snapshot_path => "../../snapshots", prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, shown);
    });
}
