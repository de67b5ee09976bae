//! Copies a graph out of a Git revision, leaving the repository as it is.

use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::output::unwritable;
use crate::analysis::{Error, Version};
use crate::read::{LoadOptions, Problem};

/// The endings of the files that any reader opens in a folder.
const LOGIC_FILES: [&str; 3] = ["json", "yaml", "yml"];

/// What Randovania's seeds need from beside `logic_database`.
const PICKUPS: &str = "../pickup_database";

pub struct Revision {
    /// Holds the copy for as long as this lives.
    folder: TempDir,
    name: PathBuf,
    shown: String,
    /// OoT Randomizer's tables are exported rather than committed, so the working tree's serve both versions.
    tables: Option<PathBuf>,
}

impl Revision {
    pub fn export(revision: &str, graph: &Path) -> Result<Self, Error> {
        let unreadable =
            |error| Problem::error("unreadable-file", None, format!("cannot read `{}`: {error}", graph.display()));
        let real = graph.canonicalize().map_err(unreadable)?;
        let name = PathBuf::from(real.file_name().unwrap_or(OsStr::new("graph")));
        let parent = real.parent().unwrap_or(&real);
        let (inside, wanted) = if real.is_dir() { (real.as_path(), Path::new(".")) } else { (parent, name.as_path()) };
        let mut args = ["ls-tree", "-r", "-z", "--end-of-options", revision].map(OsStr::new).to_vec();
        args.push(wanted.as_os_str());
        args.extend(real.join(PICKUPS).is_dir().then_some(OsStr::new(PICKUPS)));
        let listing = git(inside, &args, Stdio::null())?;
        let listing = String::from_utf8_lossy(&listing);
        let files: Vec<(&str, &Path)> = (listing.split('\0').filter_map(file_of))
            .filter(|(_, path)| {
                !real.is_dir() || path.extension().is_some_and(|end| LOGIC_FILES.iter().any(|own| end == *own))
            })
            .collect();
        if files.is_empty() {
            let message = format!("`{}` is not in revision `{revision}`", graph.display());
            return Err(Problem::error("git", None, message).into());
        }
        let scratch = |error| unwritable(&std::env::temp_dir(), &error);
        let mut ids = tempfile::tempfile().map_err(scratch)?;
        files.iter().try_for_each(|(id, _)| writeln!(ids, "{id}")).and_then(|()| ids.rewind()).map_err(scratch)?;
        let blobs = git(inside, &["cat-file", "--batch=%(objectsize)"].map(OsStr::new), ids.into())?;
        let (folder, mut rest) = (TempDir::new().map_err(scratch)?, &blobs[..]);
        super::interrupt::remove_on_interrupt(folder.path().to_owned());
        for (_, path) in files {
            let missing = || Problem::error("git", None, format!("Git has no copy of `{}`", path.display()));
            let content = next_blob(&mut rest).ok_or_else(missing)?;
            let copy = if real.is_dir() { folder.path().join(&name).join(path) } else { folder.path().join(path) };
            let parent = copy.parent().unwrap_or(folder.path());
            std::fs::create_dir_all(parent).and_then(|()| std::fs::write(&copy, content)).map_err(scratch)?;
        }
        let tables =
            Some(parent.join("tables")).filter(|tables| tables.is_dir() && real.join("LogicHelpers.json").is_file());
        let shown = format!("{revision}:{}", graph.components().as_path().display());
        Ok(Self { folder, name, shown, tables })
    }

    pub fn load(&self, options: &LoadOptions) -> Result<Version, Error> {
        let options = LoadOptions { tables: options.tables.clone().or_else(|| self.tables.clone()), ..options.clone() };
        Version::load_as(&self.folder.path().join(&self.name), self.shown.clone(), &options)
    }
}

/// The id and path in a line of `ls-tree`, if it is of a plain file that lies below a folder that was listed.
fn file_of(line: &str) -> Option<(&str, &Path)> {
    let (head, path) = line.split_once('\t')?;
    let is_below = Path::new(path)
        .strip_prefix(PICKUPS)
        .unwrap_or(Path::new(path))
        .components()
        .all(|part| matches!(part, Component::Normal(_)));
    (head.starts_with("100") && is_below).then_some((head.rsplit(' ').next()?, Path::new(path)))
}

/// Takes a size on a line, that many bytes and a line break off `rest`.
fn next_blob<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (size, after) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')? + 1);
    let (content, after) = after.split_at_checked(str::from_utf8(size).ok()?.trim().parse().ok()?)?;
    *rest = after.get(1..)?;
    Some(content)
}

fn git(folder: &Path, args: &[&OsStr], input: Stdio) -> Result<Vec<u8>, Problem> {
    let mut command = Command::new("git");
    // A hook is run with these set for the top of the working tree, and they would misplace any other folder.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").arg("--literal-pathspecs");
    let output = command.current_dir(folder).args(args).stdin(input).output();
    let output = output.map_err(|error| Problem::error("git", None, format!("cannot run `git`: {error}")))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let message = String::from_utf8_lossy(&output.stderr);
    Err(Problem::error("git", None, format!("Git says: {}", message.trim().trim_start_matches("fatal: "))))
}
