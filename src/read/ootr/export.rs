//! Runs `export.py` on a checkout, for the tables that only its Python can give.

use std::path::Path;
use std::process::{Command, Stdio};

use super::tables::FILES;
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
    // `-I` keeps the working folder's modules out of the way, and `-B` leaves no bytecode in the checkout.
    let run = Command::new(python).args(["-I", "-B", "-c", SCRIPT]).arg(checkout).stdin(Stdio::null()).output();
    let run = run.map_err(|error| {
        failure(format!("cannot run `{}`: {error}", python.display())).help("name a Python 3 with `--python`")
    })?;
    let printed = serde_json::from_slice::<serde_json::Value>(&run.stdout).ok().filter(|_| run.status.success());
    let tables = FILES.into_iter().map(|name| Some((name, printed.as_ref()?.get(name)?.as_str()?.to_owned())));
    tables.collect::<Option<_>>().ok_or_else(|| {
        let complaint = String::from_utf8_lossy(&run.stderr);
        let lines: Vec<&str> = complaint.lines().collect();
        let message = format!("`{}` could not export the tables of `{}`", python.display(), checkout.display());
        let advice = "use the Python that runs the randomizer, and version 8.2 of it or one that keeps the same tables";
        failure(message).help([&[advice], &lines[lines.len().saturating_sub(4)..]].concat().join("\n"))
    })
}
