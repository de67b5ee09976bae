//! Where readers take their files from: the disk, memory, or whatever else implements [`Files`].

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// A tree of files. Every path that a game is read from goes through it, those of the seed and the settings too.
pub trait Files: fmt::Debug + Send + Sync {
    /// The content of a file.
    fn open(&self, file: &Path) -> io::Result<Box<dyn Read + '_>>;

    /// The files and folders directly inside `folder`, each joined to it, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    /// Whether there is a file at `path`.
    fn is_file(&self, path: &Path) -> bool;

    /// Whether there is a folder at `path`.
    fn is_folder(&self, path: &Path) -> bool;
}

/// The file system.
#[derive(Clone, Copy, Debug)]
pub struct DiskFiles;

impl Files for DiskFiles {
    fn open(&self, file: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(std::fs::File::open(file)?))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        std::fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }
}

/// Files held in memory. A folder is there if a file lies in it.
///
/// ```
/// use std::sync::Arc;
/// use spotflood::{Game, LoadOptions, MemoryFiles};
///
/// let mut files = MemoryFiles::default();
/// files.insert("games/hut.yaml", "{name: Hut, start: Door, goal: {at: Door}, spots: {Door: {}}}");
/// let mut options = LoadOptions::default();
/// options.files = Some(Arc::new(files));
/// assert_eq!(Game::load("games/hut.yaml", &options)?.name(), "Hut");
/// # Ok::<(), spotflood::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Vec<u8>>);

impl MemoryFiles {
    /// Adds a file, or replaces the one at `path`.
    pub fn insert(&mut self, path: impl AsRef<Path>, content: impl Into<Vec<u8>>) {
        self.0.insert(normalized(path.as_ref()), content.into());
    }

    /// The name of each file or folder in `folder`, once for each file that it is or holds.
    fn names_in(&self, folder: &Path) -> impl Iterator<Item = Component<'_>> {
        let folder = normalized(folder);
        self.0.keys().filter_map(move |file| file.strip_prefix(&folder).ok()?.components().next())
    }
}

impl Files for MemoryFiles {
    fn open(&self, file: &Path) -> io::Result<Box<dyn Read + '_>> {
        let content = self.0.get(&normalized(file)).ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(content.as_slice()))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let names: BTreeSet<Component> = self.names_in(folder).collect();
        if names.is_empty() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(names.into_iter().map(|name| folder.join(name)).collect())
    }

    fn is_file(&self, path: &Path) -> bool {
        self.0.contains_key(&normalized(path))
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.names_in(path).next().is_some()
    }
}

/// One file in memory, in front of other files.
#[derive(Debug)]
pub struct Overlay {
    pub path: PathBuf,
    pub content: Vec<u8>,
    pub behind: Arc<dyn Files>,
}

impl Files for Overlay {
    fn open(&self, file: &Path) -> io::Result<Box<dyn Read + '_>> {
        if file == self.path { Ok(Box::new(self.content.as_slice())) } else { self.behind.open(file) }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.behind.list(folder)
    }

    fn is_file(&self, path: &Path) -> bool {
        path == self.path || self.behind.is_file(path)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.behind.is_folder(path)
    }
}

/// The folder above `folder`, even when that is spelled `.` or `data`.
pub fn parent(folder: &Path) -> PathBuf {
    match folder.file_name().and(folder.parent()) {
        Some(parent) if parent.as_os_str().is_empty() => ".".into(),
        Some(parent) => parent.into(),
        None => folder.join(".."),
    }
}

/// `path` without its `.` and `..`, which readers use to look beside a game's folder.
fn normalized(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_answers_as_the_disk_does() {
        let (top, mut memory) = (tempfile::tempdir().unwrap(), MemoryFiles::default());
        for file in ["data/a.json", "data/World/b.json", "data/World/c.json", "database.json"] {
            let path = top.path().join(file);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(&path, file).unwrap();
            memory.insert(path, file);
        }
        for path in ["", "data", "dat", "data/./World", "data/World/../a.json", "data/../database.json", "data/b.json"]
        {
            let path = top.path().join(path);
            let answers = |files: &dyn Files| {
                let text = files.open(&path).and_then(io::read_to_string).ok();
                let listed = files.list(&path).ok().map(BTreeSet::from_iter);
                (files.is_file(&path), files.is_folder(&path), text, listed)
            };
            assert_eq!(answers(&memory), answers(&DiskFiles), "{}", path.display());
        }
    }
}
