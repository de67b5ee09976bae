//! Runs `export.py` on a checkout, for the tables that only its Python can give.

use std::path::Path;
use std::process::{Command, Stdio};

use super::tables::{FILES, RANDOMIZER};
use super::version::Version;
use crate::read::Problem;

const SCRIPT: &str = include_str!("export.py");
/// A module that only a checkout holds.
const MARKER: &str = "ItemList.py";

/// The file name and the text of each table.
pub fn export_tables(checkout: &Path, python: &Path) -> Result<Vec<(&'static str, String)>, Problem> {
    let failure = |message: String| Problem::error("export-failed", None, message);
    if !checkout.join(MARKER).is_file() {
        let help = match checkout.ancestors().find(|outer| outer.join(MARKER).is_file()) {
            Some(outer) => format!("did you mean `{}`?", Path::new(".").join(outer).display()),
            None => "give the top folder of OoT Randomizer's source code".to_owned(),
        };
        return Err(failure(format!("`{}` has no `{MARKER}`", checkout.display())).help(help));
    }
    if let Some(version) = version_of(checkout).filter(|&version| version < Version::OLDEST) {
        let (shown, oldest) = (checkout.display(), Version::OLDEST);
        let message = format!("`{shown}` is OoT Randomizer {version}, and only {oldest} and later can be read");
        return Err(Problem::error("unsupported", None, message).help("check out a later version"));
    }
    // `-I` keeps the working folder's modules out of the way, and `-B` leaves no bytecode in the checkout.
    let run = Command::new(python).args(["-I", "-B", "-c", SCRIPT]).arg(checkout).stdin(Stdio::null()).output();
    let run = run.map_err(|error| {
        failure(format!("cannot run `{}`: {error}", python.display())).help("name a Python 3 with `--python`")
    })?;
    let printed = serde_json::from_slice::<serde_json::Value>(&run.stdout).ok().filter(|_| run.status.success());
    let tables = FILES
        .into_iter()
        .chain([RANDOMIZER])
        .map(|name| Some((name, printed.as_ref()?.get(name)?.as_str()?.to_owned())));
    tables.collect::<Option<_>>().ok_or_else(|| {
        let complaint = String::from_utf8_lossy(&run.stderr);
        let lines: Vec<&str> = complaint.lines().collect();
        let message = format!("`{}` could not export the tables of `{}`", python.display(), checkout.display());
        let advice = format!(
            "use the Python that runs the randomizer, and a version of it from {} to {} or one that keeps the same tables",
            Version::OLDEST,
            Version::NEWEST
        );
        failure(message).help([&[advice.as_str()], &lines[lines.len().saturating_sub(4)..]].concat().join("\n"))
    })
}

/// The version on the first line of `version.py`, which is where the randomizer's own update check looks for it.
fn version_of(checkout: &Path) -> Option<Version> {
    let text = std::fs::read_to_string(checkout.join("version.py")).ok()?;
    text.lines().next()?.split(['\'', '"']).nth(1)?.to_owned().try_into().ok()
}
