//! Tells the formats apart by what is at a path, and hands over to the right reader.

use std::path::{Path, PathBuf};

use super::{Files, LoadOptions, Problem, Reading, graph_file, hints, logic_graph, ootr, placement, randovania};
use crate::model::{FileId, Graph};

/// A format that is a folder.
struct Format {
    name: &'static str,
    /// The file that only this kind of folder holds.
    marker: &'static str,
    /// The options it takes besides `--settings` and `--set`.
    options: &'static [&'static str],
    read: fn(&Path, &LoadOptions, &mut Reading) -> Option<Graph>,
}

const FOLDERS: &[Format] = &[
    Format {
        name: "a logic-graph game folder",
        marker: logic_graph::GAME_FILE,
        options: &["--tricks"],
        read: logic_graph::read,
    },
    Format {
        name: "a Randovania `logic_database` folder",
        marker: "header.json",
        options: &["--spoiler", "--tricks"],
        read: randovania::read,
    },
    Format {
        name: "an OoT Randomizer `data` folder",
        marker: ootr::HELPERS,
        options: &["--spoiler", "--tricks", "--tables"],
        read: ootr::read,
    },
];

/// A step that can be taken anywhere is compiled once for each spot.
const MAX_GLOBAL_MOVES: usize = 4_000_000;

/// Reads the game at `path`. `None` after an error, which is then among `reading`'s problems.
pub fn load(path: &Path, options: &LoadOptions, reading: &mut Reading) -> Option<Graph> {
    reading.files = options.files();
    let graph = read_path(path, options, reading);
    finish(graph, options, reading)
}

fn read_path(path: &Path, options: &LoadOptions, reading: &mut Reading) -> Option<Graph> {
    if reading.files.is_folder(path) {
        let Some(format) = format_of(path, &*reading.files) else {
            reading.report(unknown_folder(path, &*reading.files));
            return None;
        };
        check_options(format.name, format.options, options, reading)?;
        let mut graph = (format.read)(path, options, reading)?;
        let is_randomizer = format.options.contains(&"--spoiler");
        (graph.seed_fixes_settings, graph.placement.allows_softlocks) = (is_randomizer, is_randomizer);
        graph.lacks_seed = is_randomizer && options.spoiler.is_none();
        Some(graph)
    } else {
        let file = reading.open(path)?;
        let first_problem = reading.problems.len();
        let graph = graph_file(file, options, reading);
        let mistaken = || part_of_folder(path).or_else(|| other_kind(path, &reading.text(file)));
        if let Some(problem) = graph.is_none().then(mistaken).flatten() {
            reading.problems.truncate(first_problem);
            reading.report(problem);
        }
        graph
    }
}

/// Reads the text of a graph file, which messages call `name`.
pub fn load_text(name: &str, text: &str, options: &LoadOptions, reading: &mut Reading) -> Option<Graph> {
    reading.files = options.files();
    let file = reading.add(name.to_owned(), text);
    let graph = graph_file(file, options, reading);
    finish(graph, options, reading)
}

fn finish(mut graph: Option<Graph>, options: &LoadOptions, reading: &mut Reading) -> Option<Graph> {
    if let Some(crowded) = graph.take_if(|graph| graph.anywhere.len() * graph.spots.len() > MAX_GLOBAL_MOVES) {
        let message =
            format!("the steps that can be taken anywhere, times the spots, may be at most {MAX_GLOBAL_MOVES}");
        let help = "lead one such step to a spot of its own, and give that spot the rest as exits";
        reading.report(Problem::error("limit", crowded.steps[crowded.anywhere[0]].span, message).help(help));
    }
    if let Some(path) = &options.placement {
        graph = graph.and_then(|mut graph| placement::apply(path, &mut graph, reading).map(|()| graph));
    }
    let settings = options.settings.as_ref().map(|path| path.display().to_string());
    if let Some(file) =
        reading.sources.files.iter().find(|file| Some(&file.path) == settings.as_ref() && file.text.trim().is_empty())
    {
        let message = format!("`{}` is empty, so it sets nothing", file.path);
        reading.report(Problem::warning("empty-settings", None, message));
    }
    hints::explain_syntax_errors(reading);
    Some(Graph { sources: reading.sources.clone(), ..graph? })
}

fn graph_file(file: FileId, options: &LoadOptions, reading: &mut Reading) -> Option<Graph> {
    check_options("a graph file", &["--tricks"], options, reading)?;
    graph_file::read(file, options, reading)
}

/// The files that mark a folder as a game.
#[cfg(feature = "cli")]
pub fn folder_markers() -> impl Iterator<Item = &'static str> {
    FOLDERS.iter().map(|format| format.marker)
}

fn format_of(folder: &Path, files: &dyn Files) -> Option<&'static Format> {
    FOLDERS.iter().find(|format| files.is_file(&folder.join(format.marker)))
}

fn check_options(format: &str, taken: &[&str], options: &LoadOptions, reading: &mut Reading) -> Option<()> {
    let given = [
        ("--spoiler", options.spoiler.is_some()),
        ("--tricks", options.tricks.is_some()),
        ("--tables", options.tables.is_some()),
    ];
    let before = reading.problems.len();
    for (option, _) in given.into_iter().filter(|(option, is_given)| *is_given && !taken.contains(option)) {
        let message = format!("the option `{}` does not apply to {format}", option.trim_start_matches('-'));
        let problem = Problem::error("inapplicable-option", None, message);
        reading.report(problem.help("leave it out").usage(format!("leave `{option}` out")));
    }
    (reading.problems.len() == before).then_some(())
}

/// For a file that failed as a graph file: it may be the main file of a folder that was meant instead.
fn part_of_folder(file: &Path) -> Option<Problem> {
    let format = FOLDERS.iter().find(|format| file.ends_with(format.marker))?;
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let message = format!("`{}` is not a graph file, but looks like part of {}", file.display(), format.name);
    Some(Problem::error("unknown-format", None, message).help(format!("give the folder, `{}`", folder.display())))
}

fn other_kind(file: &Path, text: &str) -> Option<Problem> {
    let (kind, help) = hints::other_kind(text)?;
    let message = format!("`{}` is not a graph file, but looks like {kind}", file.display());
    Some(Problem::error("unknown-format", None, message).usage(help))
}

fn unknown_folder(folder: &Path, files: &dyn Files) -> Problem {
    let mut inside: Vec<PathBuf> = files.list(folder).unwrap_or_default();
    inside.sort();
    let game = inside.iter().map(PathBuf::as_path).chain(folder.parent()).find(|near| format_of(near, files).is_some());
    let is_yaml = |path: &&PathBuf| path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml");
    let kinds: Vec<String> =
        FOLDERS.iter().map(|format| format!("{} holds `{}`", format.name, format.marker)).collect();
    let help = match (game, inside.iter().find(is_yaml)) {
        (Some(game), _) => format!("did you mean `{}`?", game.display()),
        (None, Some(file)) => format!("for a graph file, give the file itself, as in `{}`", file.display()),
        (None, None) => kinds.join("\n"),
    };
    Problem::error("unknown-format", None, format!("the folder `{}` is not a game", folder.display())).help(help)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(path: &Path, options: &LoadOptions) -> (&'static str, String) {
        let mut reading = Reading::default();
        assert!(load(path, options, &mut reading).is_none());
        let [problem] = &reading.problems[..] else { panic!("{:?}", reading.problems) };
        (problem.id, problem.help.clone().unwrap_or_default())
    }

    #[test]
    fn a_path_that_is_nearly_right_gets_the_right_one() {
        let checkout = tempfile::tempdir().unwrap();
        let (data, options) = (checkout.path().join("data"), LoadOptions::default());
        assert!(refusal(checkout.path(), &options).1.contains("holds `LogicHelpers.json`"));
        std::fs::create_dir_all(data.join("World")).unwrap();
        std::fs::write(data.join(ootr::HELPERS), "{}").unwrap();
        for near in [checkout.path(), &data.join("World"), &data.join(ootr::HELPERS)] {
            let (id, help) = refusal(near, &options);
            assert!(id == "unknown-format" && help.contains(&format!("`{}`", data.display())), "{help}");
        }
    }

    #[test]
    fn an_option_of_another_format_is_refused() {
        let options = LoadOptions { spoiler: Some("seed.json".into()), ..LoadOptions::default() };
        let puzzle = Path::new(env!("CARGO_MANIFEST_DIR")).join("graphs/puzzles/pit.yaml");
        assert_eq!(refusal(&puzzle, &options).0, "inapplicable-option");
    }
}
