//! The files of one commit. Its links and submodules are followed as they were then.

use std::collections::HashMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{fields, git, output};
use crate::read::Problem;

/// The most links that one path may pass through, as on Linux.
const MAX_LINKS: usize = 40;

#[derive(Debug)]
pub struct Tree {
    /// The top of its working tree.
    pub root: PathBuf,
    pub commit: String,
    /// By their paths from `root`.
    entries: HashMap<PathBuf, Entry>,
    blobs: Mutex<HashMap<String, Arc<[u8]>>>,
}

#[derive(Debug)]
enum Entry {
    File(String),
    Link(String),
    Folder(Vec<PathBuf>),
    /// Its commit, whose tree is read when it is first needed.
    Submodule(String, OnceLock<Result<Tree, String>>),
}

pub enum Found<'a> {
    /// Not in the repository, and so the same for every revision.
    Outside(PathBuf),
    /// The id of its content, in the tree that has it.
    File(&'a Tree, &'a str),
    /// The names in it.
    Folder(&'a [PathBuf]),
}

impl Tree {
    pub fn read(root: PathBuf, commit: &str) -> Result<Self, Problem> {
        let mut entries = HashMap::from([(PathBuf::new(), Entry::Folder(Vec::new()))]);
        for line in fields(git(&root).args(["ls-tree", "-r", "-t", "-z", "--end-of-options", commit]))? {
            let Some((head, path)) = line.split_once('\t') else { continue };
            let (path, id) = (Path::new(path), head.rsplit(' ').next().unwrap_or_default().to_owned());
            if let Some(Entry::Folder(names)) = path.parent().and_then(|parent| entries.get_mut(parent)) {
                names.extend(path.file_name().map(PathBuf::from));
            }
            let entry = match head.split(' ').next() {
                Some("040000") => Entry::Folder(Vec::new()),
                Some("120000") => Entry::Link(id),
                Some("160000") => Entry::Submodule(id, OnceLock::new()),
                _ => Entry::File(id),
            };
            entries.insert(path.to_owned(), entry);
        }
        Ok(Self { root, commit: commit.to_owned(), entries, blobs: Mutex::default() })
    }

    /// What `path`, as the user would type it, led to.
    pub fn find(&self, path: &Path) -> io::Result<Found<'_>> {
        let parts =
            |path: &Path| -> Vec<PathBuf> { path.components().rev().map(|part| part.as_os_str().into()).collect() };
        let (mut rest, mut at, mut links) = (parts(&std::path::absolute(path)?), PathBuf::new(), 0);
        while let Some(part) = rest.pop() {
            match part.components().next() {
                Some(Component::ParentDir) => _ = at.pop(),
                Some(Component::CurDir) => {}
                _ => at.push(part),
            }
            let target = match at.strip_prefix(&self.root) {
                Ok(inside) => match self.entry(inside)? {
                    (tree, Entry::Link(id)) => Some(PathBuf::from(&*String::from_utf8_lossy(&tree.blob(id)?))),
                    _ => None,
                },
                Err(_) => at.read_link().ok(),
            };
            if let Some(target) = target {
                links += 1;
                if links > MAX_LINKS {
                    return Err(io::Error::other("its links go round in a circle"));
                }
                at.pop();
                rest.extend(parts(&target));
            }
        }
        let Ok(inside) = at.strip_prefix(&self.root) else { return Ok(Found::Outside(at)) };
        match self.entry(inside)? {
            (_, Entry::Folder(names)) => Ok(Found::Folder(names)),
            (tree, Entry::File(id) | Entry::Link(id) | Entry::Submodule(id, _)) => Ok(Found::File(tree, id)),
        }
    }

    /// No link may lie on the way to `path`. The top of a submodule is found as a folder of that submodule.
    fn entry(&self, path: &Path) -> io::Result<(&Self, &Entry)> {
        let nearest = path.ancestors().find_map(|outer| self.entries.get_key_value(outer));
        match nearest {
            Some((outer, Entry::Submodule(commit, tree))) => {
                let read = || {
                    Self::read(self.root.join(outer), commit).map_err(|_| {
                        format!("the submodule `{}` lacks commit {commit}; run `git submodule update --init` and fetch in it", outer.display())
                    })
                };
                let tree = tree.get_or_init(read).as_ref().map_err(|message| io::Error::other(message.clone()))?;
                tree.entry(path.strip_prefix(outer).unwrap_or(path))
            }
            Some((outer, entry)) if outer == path => Ok((self, entry)),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    pub fn blob(&self, id: &str) -> io::Result<Arc<[u8]>> {
        let blobs = || self.blobs.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = blobs().get(id) {
            return Ok(known.clone());
        }
        let content = output(git(&self.root).args(["cat-file", "blob", id]))
            .map_err(|problem| io::Error::other(problem.message))?;
        Ok(blobs().entry(id.to_owned()).or_insert(content.into()).clone())
    }
}
