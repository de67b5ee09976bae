//! Reads games as they were at a Git revision, leaving the repository as it is.

mod games;
mod tables;
mod tree;

use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use tempfile::TempDir;

pub use self::games::{is_folder_of_games, is_gone};
use self::tree::{Found, Tree};
use crate::analysis::{Error, Version};
use crate::read::{DiskFiles, Files, LoadOptions, Problem};

pub struct Revision {
    /// As it was typed.
    name: String,
    tree: Arc<Tree>,
    /// The Python that the user allowed to export OoT Randomizer's tables from any revision.
    python: Option<PathBuf>,
}

/// A game as it was.
pub struct Past {
    pub version: Version,
    /// Where it lay, if it has since been renamed.
    pub moved_from: Option<PathBuf>,
    /// Holds its tables for as long as it lives.
    _tables: Option<TempDir>,
}

impl Revision {
    /// `name` is a revision of the repository that holds `path`. If that is a submodule, and the command is run in a
    /// superproject of it, it is that one's.
    pub fn open(name: &str, path: &Path, python: Option<PathBuf>) -> Result<Self, Error> {
        let root = repository_of(path)?;
        let commit = line(git(&root).args(["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{tree}}")]));
        if let Err(problem) = commit {
            let is_shallow = line(git(&root).args(["rev-parse", "--is-shallow-repository"]))? == "true";
            let problem = Problem { message: format!("there is no revision `{name}`. {}", problem.message), ..problem };
            let hint =
                "this clone is shallow: run `git fetch --deepen 1`, or set `fetch-depth: 2` in `actions/checkout`";
            return Err(if is_shallow { problem.help(hint) } else { problem }.into());
        }
        let commit = line(git(&root).args(["rev-parse", "--verify", "--end-of-options", name]))?;
        Ok(Self { name: name.to_owned(), tree: Arc::new(Tree::read(root, &commit)?), python })
    }

    /// The game that is now at `graph`. `None` if it has been added since.
    pub fn load(&self, graph: &Path, options: &LoadOptions) -> Result<Option<Past>, Error> {
        let moved_from = if self.has(graph)? { None } else { self.former_path(graph)? };
        let path = moved_from.as_deref().unwrap_or(graph);
        if !self.has(path)? {
            return Ok(None);
        }
        let exported = self.export_tables(path, options)?;
        let beside = tables::usual_folder(path);
        let tables = exported.as_ref().map(|folder| folder.path().to_owned()).or_else(|| options.tables.clone());
        let given = [&options.spoiler, &options.settings, &options.placement, &tables].into_iter().flatten();
        let untracked = given.chain([&beside]).filter(|path| !self.has(path).unwrap_or(true)).cloned().collect();
        let files = Some(Arc::new(PastFiles { tree: self.tree.clone(), untracked }) as Arc<dyn Files>);
        let version =
            Version::load_as(format!("{}:", self.name), path, &LoadOptions { files, tables, ..options.clone() })?;
        Ok(Some(Past { version, moved_from, _tables: exported }))
    }

    /// Whether it has a file or a folder at `path`.
    fn has(&self, path: &Path) -> Result<bool, Problem> {
        match self.tree.find(path) {
            Ok(Found::Outside(_)) => {
                let message =
                    format!("`{}` is not in revision `{}`: it leads out of the repository", path.display(), self.name);
                Err(Problem::error("git", None, message))
            }
            Ok(_) => Ok(true),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            Err(error) => {
                Err(Problem::error("git", None, format!("cannot read `{}:{}`: {error}", self.name, path.display())))
            }
        }
    }

    fn files(&self) -> PastFiles {
        PastFiles { tree: self.tree.clone(), untracked: Vec::new() }
    }

    /// Where Git thinks that a graph file, or the main file of a folder, was moved from.
    fn former_path(&self, graph: &Path) -> Result<Option<PathBuf>, Problem> {
        let marker = games::marker_of(graph, &DiskFiles);
        let Ok(now) = marker.map_or_else(|| graph.to_owned(), |marker| graph.join(marker)).canonicalize() else {
            return Ok(None);
        };
        let renames = self.changed(&["--find-renames", "--diff-filter=R", "--name-status"])?;
        let from = renames
            .as_chunks()
            .0
            .iter()
            .find(|[_, _, to]| self.tree.root.join(to).canonicalize().is_ok_and(|to| to == now));
        let from = from.map(|[_, from, _]| self.tree.root.join(from));
        Ok(from.map(|from| shown(if marker.is_some() { from.parent().unwrap_or(&from) } else { &from })))
    }

    /// The fields of `git diff` between the revision and the working tree.
    fn changed(&self, options: &[&str]) -> Result<Vec<String>, Problem> {
        fields(git(&self.tree.root).args(["diff", "-z", "--no-relative"]).args(options).args([&self.tree.commit, "--"]))
    }
}

/// The files of a revision.
#[derive(Debug)]
struct PastFiles {
    tree: Arc<Tree>,
    /// The seed, settings and tables that the revision lacks. They are read from the working tree.
    untracked: Vec<PathBuf>,
}

impl PastFiles {
    fn find(&self, path: &Path) -> io::Result<Found<'_>> {
        let is_untracked = self.untracked.iter().any(|untracked| path.starts_with(untracked));
        if is_untracked { Ok(Found::Outside(path.to_owned())) } else { self.tree.find(path) }
    }
}

impl Files for PastFiles {
    fn open(&self, file: &Path) -> io::Result<Box<dyn Read + '_>> {
        match self.find(file)? {
            Found::Outside(path) => DiskFiles.open(&path),
            Found::File(tree, id) => Ok(Box::new(io::Cursor::new(tree.blob(id)?))),
            Found::Folder(_) => Err(io::ErrorKind::IsADirectory.into()),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        match self.find(folder)? {
            Found::Outside(_) => DiskFiles.list(folder),
            Found::File(..) => Err(io::ErrorKind::NotADirectory.into()),
            Found::Folder(names) => Ok(names.iter().map(|name| folder.join(name)).collect()),
        }
    }

    fn is_file(&self, path: &Path) -> bool {
        self.find(path).is_ok_and(|found| {
            matches!(found, Found::File(..)) || matches!(found, Found::Outside(path) if path.is_file())
        })
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.find(path).is_ok_and(|found| {
            matches!(found, Found::Folder(_)) || matches!(found, Found::Outside(path) if path.is_dir())
        })
    }
}

fn repository_of(path: &Path) -> Result<PathBuf, Problem> {
    let top = |folder: &Path| line(git(folder).args(["rev-parse", "--show-toplevel"])).map(PathBuf::from);
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    // A link is itself under version control, and a deleted game has no folder.
    let folder =
        whole.ancestors().find(|&outer| outer.is_dir() && !(outer == whole && outer.is_symlink())).unwrap_or(&whole);
    let own = top(folder).or_else(|problem| match whole.canonicalize() {
        Ok(real) if real != whole => repository_of(&real),
        _ => Err(problem),
    })?;
    let (Ok(current), mut root) = (top(Path::new(".")), own.clone()) else { return Ok(own) };
    while root != current {
        match &*line(git(&root).args(["rev-parse", "--show-superproject-working-tree"]))? {
            "" => return Ok(own),
            outer => root = outer.into(),
        }
    }
    Ok(root)
}

/// As the user would type it.
fn shown(path: &Path) -> PathBuf {
    let relative = std::env::current_dir().ok().and_then(|current| pathdiff::diff_paths(path, current));
    relative
        .map_or_else(|| path.to_owned(), |relative| if relative.as_os_str().is_empty() { ".".into() } else { relative })
}

fn git(folder: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("git");
    // A hook is run with these set for the top of the working tree, and they would misplace any other folder.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    command.arg("--literal-pathspecs").arg("-C").arg(folder).stdin(Stdio::null());
    command
}

fn output(command: &mut Command) -> Result<Vec<u8>, Problem> {
    let output = command.output().map_err(|error| Problem::error("git", None, format!("cannot run `git`: {error}")))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let message = String::from_utf8_lossy(&output.stderr);
    Err(Problem::error("git", None, format!("Git says: {}", message.trim().trim_start_matches("fatal: "))))
}

fn line(command: &mut Command) -> Result<String, Problem> {
    Ok(String::from_utf8_lossy(&output(command)?).trim_end_matches(['\r', '\n']).to_owned())
}

/// For a command with `-z`.
fn fields(command: &mut Command) -> Result<Vec<String>, Problem> {
    Ok(String::from_utf8_lossy(&output(command)?).split_terminator('\0').map(str::to_owned).collect())
}
