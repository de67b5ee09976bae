//! OoT Randomizer's tables are exported from its Python rather than committed, so a revision needs an export of its own.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::super::interrupt::remove_on_interrupt;
use super::super::output::unwritable;
use super::super::tables::PYTHON;
use super::tree::Found;
use super::{Revision, git, output};
use crate::analysis::Error;
use crate::read::{DiskFiles, Files, LoadOptions, Problem, export_tables};

const UPSTREAM: &str = "refs/remotes/origin/HEAD";

/// Where the reader looks for the tables of the folder `data`.
pub fn usual_folder(data: &Path) -> PathBuf {
    checkout_of(data).join("tables")
}

fn checkout_of(data: &Path) -> PathBuf {
    match data.file_name().and(data.parent()) {
        Some(parent) if parent.as_os_str().is_empty() => ".".into(),
        Some(parent) => parent.into(),
        None => data.join(".."),
    }
}

impl Revision {
    /// `None` if the game is another, if its tables are committed, or if the Python is as it is in the working tree.
    pub(super) fn export_tables(&self, data: &Path, options: &LoadOptions) -> Result<Option<TempDir>, Error> {
        let (checkout, past) = (checkout_of(data), self.files());
        let is_committed = self.has(options.tables.as_ref().unwrap_or(&usual_folder(data))).unwrap_or(false);
        let (true, Ok(Found::File(tree, _))) =
            (past.is_file(&data.join("LogicHelpers.json")), self.tree.find(&checkout.join("ItemList.py")))
        else {
            return Ok(None);
        };
        let text = |files: &dyn Files, module: &Path| {
            files.open(module).and_then(std::io::read_to_string).ok().map(|text| text.replace('\r', ""))
        };
        let mut modules =
            past.list(&checkout).into_iter().flatten().filter(|file| file.extension().is_some_and(|end| end == "py"));
        if is_committed || modules.all(|module| text(&past, &module) == text(&DiskFiles, &module)) {
            return Ok(None);
        }
        // The export runs the revision's code. A branch that is checked out for review may be a stranger's, so the revision
        // must also have been merged upstream.
        let passes = |args: &[&str]| output(git(&self.tree.root).args(args)).is_ok();
        let leads_to = |tip: &str| passes(&["merge-base", "--is-ancestor", &self.tree.commit, tip]);
        let is_merged = leads_to(UPSTREAM) || !passes(&["rev-parse", "--verify", UPSTREAM]);
        if !(leads_to("HEAD") && is_merged) && self.python.is_none() {
            let message = format!(
                "`{}` has other Python than the working tree, so its tables must be exported from it",
                self.name
            );
            let help = format!(
                "that runs its code, and it is not in the history of both HEAD and origin/HEAD; if you trust it, pass `--python {PYTHON}`"
            );
            return Err(Problem::error("missing-tables", None, message).help(help).into());
        }
        let scratch = |error| unwritable(&std::env::temp_dir(), &error);
        let folder = TempDir::new().map_err(scratch)?;
        remove_on_interrupt(folder.path().to_owned());
        let (index, copy) = (folder.path().join("index"), folder.path().join("copy/"));
        let with_index = |args: &[&str]| output(git(&tree.root).env("GIT_INDEX_FILE", &index).args(args));
        with_index(&["read-tree", "--no-sparse-checkout", &tree.commit])?;
        // Only what the modules import is of use, and a partial clone may lack much else.
        _ = with_index(&["checkout-index", "--all", &format!("--prefix={}", copy.display())]);
        let inside = checkout.canonicalize().ok().and_then(|real| Some(real.strip_prefix(&tree.root).ok()?.to_owned()));
        let python = self.python.as_deref().unwrap_or(Path::new(PYTHON));
        for (name, text) in export_tables(&copy.join(inside.unwrap_or_default()), python)? {
            std::fs::write(folder.path().join(name), text).map_err(scratch)?;
        }
        Ok(Some(folder))
    }
}
