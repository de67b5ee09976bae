//! Finds the games in a folder, as it is now and as it was.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Revision, fields, git, shown};
use crate::analysis::Error;
use crate::cli::common::is_logic_file;
use crate::read::{DiskFiles, Files, LoadOptions, folder_markers, top_keys};

/// How far into a submodule or a linked folder games are looked for.
const MAX_DEPTH: usize = 8;

/// What the randomizers' readers open beside a game's folder.
const BESIDE: [&str; 2] = ["pickup_database", "tables"];

/// Whether `path` is a folder but no game, and was none at the revision.
pub fn is_folder_of_games(path: &Path, revision: &Revision) -> bool {
    let sides: [&dyn Files; 2] = [&DiskFiles, &revision.files()];
    sides.iter().any(|files| files.is_folder(path)) && sides.iter().all(|&files| marker_of(path, files).is_none())
}

/// Whether nothing is left of the game at `path` but, at most, files that are no game.
pub fn is_gone(path: &Path) -> bool {
    path.symlink_metadata().is_err()
        || DiskFiles.list(path).is_ok_and(|files| !files.iter().any(|file| is_logic_file(file)))
}

/// The file that makes `folder` a game.
pub fn marker_of(folder: &Path, files: &dyn Files) -> Option<&'static str> {
    folder_markers().find(|marker| files.is_file(&folder.join(marker)))
}

impl Revision {
    /// Every game under `folder` on either side, but for those that Git ignores. A renamed one goes by its new path.
    pub fn games(&self, folder: &Path) -> Result<Vec<PathBuf>, Error> {
        let (root, past) = (&self.tree.root, self.files());
        let folder =
            folder.canonicalize().or_else(|_| std::path::absolute(folder)).unwrap_or_else(|_| folder.to_owned());
        let listed = fields(git(root).args(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]))?;
        let changed = self.changed(&["--name-only", "--no-renames"])?;
        let mut games = BTreeSet::new();
        for (files, paths) in [(&DiskFiles as &dyn Files, listed), (&past, changed)] {
            let paths =
                paths.into_iter().map(|path| root.join(path)).filter_map(|path| match folder.starts_with(&path) {
                    true => Some(folder.clone()),
                    false => path.starts_with(&folder).then_some(path),
                });
            let mut open: Vec<(PathBuf, usize)> = paths.map(|path| (path, 0)).collect();
            while let Some((path, depth)) = open.pop() {
                if files.is_folder(&path) {
                    let inside = files.list(&path).into_iter().flatten().filter(|inner| !inner.ends_with(".git"));
                    open.extend(inside.map(|inner| (inner, depth + 1)).filter(|_| depth < MAX_DEPTH));
                } else {
                    games.extend(game_of(&path, files));
                }
            }
        }
        let mut games: Vec<PathBuf> = games.iter().map(|game| shown(game)).collect();
        for game in games.clone() {
            if game.exists() && !self.has(&game).unwrap_or(true) {
                let former = self.former_path(&game)?;
                games.retain(|other| Some(other) != former.as_ref() || other.exists());
            }
        }
        Ok(games)
    }

    /// Whether anything differs that the game at `graph` could be read from: its own files, those given, and for a
    /// randomizer all beside them that is JSON or Python.
    pub fn may_differ(&self, graph: &Path, options: &LoadOptions) -> bool {
        let past = self.files();
        let has_siblings = marker_of(graph, &DiskFiles).is_some_and(|marker| marker.ends_with(".json"));
        let given = [&options.spoiler, &options.settings, &options.placement, &options.tables].into_iter().flatten();
        let given = given.filter(|path| self.has(path).unwrap_or(false)).cloned();
        let mut open: Vec<(PathBuf, usize)> = given.chain([graph.to_owned()]).map(|path| (path, 0)).collect();
        if has_siblings {
            let is_read = |path: &PathBuf| {
                BESIDE.iter().any(|name| path.ends_with(name)) || path.extension().is_some_and(|end| end == "py")
            };
            open.extend(past.list(&graph.join("..")).into_iter().flatten().filter(is_read).map(|path| (path, 0)));
        }
        while let Some((path, depth)) = open.pop() {
            let sides: [&dyn Files; 2] = [&DiskFiles, &past];
            if sides.iter().all(|files| files.is_folder(&path)) {
                let inside: BTreeSet<PathBuf> =
                    sides.iter().flat_map(|files| files.list(&path).unwrap_or_default()).collect();
                open.extend(inside.into_iter().map(|inner| (inner, depth + 1)).filter(|_| depth < MAX_DEPTH));
            } else if depth == 0 || path.extension().is_none() || is_logic_file(&path) {
                let [now, then] = sides.map(|files| files.open(&path).and_then(std::io::read_to_string).ok());
                if now != then || sides[0].is_folder(&path) != sides[1].is_folder(&path) {
                    return true;
                }
            }
        }
        false
    }
}

/// The game that `file` is, or is the main file of.
fn game_of(file: &Path, files: &dyn Files) -> Option<PathBuf> {
    if !is_logic_file(file) {
        return None;
    }
    let text = files.open(file).and_then(std::io::read_to_string).ok()?;
    if folder_markers().any(|marker| file.ends_with(marker)) {
        // Many things are called `header.json`.
        let is_game = !file.ends_with("header.json") || text.contains("\"resource_database\"");
        return file.parent().filter(|_| is_game).map(Path::to_owned);
    }
    let is_graph = |has: &dyn Fn(&str) -> bool| has("start") && has("goal") && (has("spots") || has("areas"));
    if !is_graph(&|key| text.contains(key)) {
        return None;
    }
    // A file with a mistake in it must still be found, so that the mistake is reported.
    let is_top_key =
        |key: &str| text.lines().any(|line| line.strip_prefix(key).is_some_and(|rest| rest.starts_with(':')));
    match top_keys(&text) {
        Some(keys) => is_graph(&|key| keys.iter().any(|own| own == key)),
        None => is_graph(&is_top_key) || text.trim_start().starts_with('{'),
    }
    .then(|| file.to_owned())
}
