//! A whole `diff` of one edited rule, reading included, and a `snapshot`.

use std::cell::LazyCell;
use std::path::Path;

use criterion::Criterion;
use spotflood::{Diff, Options, SnapshotOptions, Version};
use tempfile::TempDir;

use crate::games::{self, Subject};

/// For each format, the file to edit if it is a folder, and what to replace once in it.
const EDITS: [(&str, &str, &str); 4] = [
    ("World/Overworld.json", "Zeldas_Letter and 'Kakariko Village Gate Open'", "'Kakariko Village Gate Open'"),
    ("Uhrum.yaml", "req: $hook\n", "req: $hook and $grab\n"),
    ("header.json", "\"type\": \"or\"", "\"type\": \"and\""),
    ("", " and ", " or "),
];

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        std::fs::create_dir_all(to).unwrap();
        from.read_dir().unwrap().flatten().for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())));
    } else {
        std::fs::write(to, std::fs::read(from).unwrap()).unwrap();
    }
}

/// Holds the edited copy, as `game`.
fn edited(game: &Subject) -> TempDir {
    let folder = TempDir::new().unwrap();
    let root = folder.path().join("game");
    copy(&game.path, &root);
    for beside in ["tables", "pickup_database"].into_iter().filter(|name| game.path.with_file_name(name).is_dir()) {
        copy(&game.path.with_file_name(beside), &folder.path().join(beside));
    }
    let files = EDITS.map(|(file, from, to)| (if file.is_empty() { root.clone() } else { root.join(file) }, from, to));
    let (file, from, to) = files.into_iter().find(|(file, ..)| file.is_file()).unwrap();
    let text = std::fs::read_to_string(&file).unwrap();
    let at = text.rfind(from).unwrap();
    std::fs::write(file, [&text[..at], to, &text[at + from.len()..]].concat()).unwrap();
    folder
}

pub fn bench(criterion: &mut Criterion) {
    for game in games::all() {
        let mut group = criterion.benchmark_group(&game.name);
        let folder = LazyCell::new(|| edited(&game));
        let diff = |new: &Path| {
            let [old, new] = [&game.path, new].map(|path| Version::load(path, &game.load).unwrap());
            Diff::between(&old, &new, &Options::default()).unwrap()
        };
        group.bench_function("diff", |b| b.iter(|| diff(&folder.path().join("game"))));
        group.bench_function("diff_unchanged", |b| b.iter(|| diff(&game.path)));
        let loaded = LazyCell::new(|| game.loaded(&Options::default()));
        group.bench_function("snapshot", |b| b.iter(|| loaded.snapshot(&SnapshotOptions::default()).to_string()));
    }
}
