//! Follows `notes/tutorial.md` in an empty folder. With `INSTA_UPDATE=always` it rewrites the output and the pictures there.

use std::fs;
use std::path::Path;

use crate::run_in;

const GAME: &str = "dungeon.yaml";

/// Runs the commands of a `console` block, and returns the block as it should be.
fn console(folder: &Path, block: &str) -> String {
    let (mut shown, mut status) = (String::new(), 0);
    for command in block.lines().filter_map(|line| line.strip_prefix("$ ")) {
        shown += &format!("$ {command}\n");
        if command == "echo $?" {
            shown += &format!("{status}\n");
            continue;
        }
        let words = shlex::split(command.strip_prefix("spotflood ").expect(command)).unwrap();
        let run = run_in(folder, &words.iter().map(String::as_str).collect::<Vec<&str>>());
        assert!(run.status < 2, "{command}: {}", run.stderr);
        shown += &(run.stderr + &run.stdout);
        status = run.status;
    }
    shown
}

/// Makes the edit of a `diff` block.
fn edit(folder: &Path, block: &str) {
    let side = |other: char| -> String {
        block.lines().filter(|line| !line.starts_with(other)).map(|line| format!("{}\n", &line[1..])).collect()
    };
    let game = fs::read_to_string(folder.join(GAME)).unwrap();
    assert_eq!(game.matches(&side('+')).count(), 1, "this edit does not fit in one place:\n{block}");
    fs::write(folder.join(GAME), game.replace(&side('+'), &side('-'))).unwrap();
}

#[test]
fn the_tutorial_shows_what_its_commands_do() {
    let (notes, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("notes"), tempfile::tempdir().unwrap());
    let page = fs::read_to_string(notes.join("tutorial.md")).unwrap();
    let followed = page.split("```").map(|part| match part.split_once('\n') {
        Some(("console", block)) => format!("console\n{}", console(folder.path(), block)),
        Some(("diff", block)) => {
            edit(folder.path(), block);
            part.to_owned()
        }
        _ => part.to_owned(),
    });
    let mut files = vec![(notes.join("tutorial.md"), followed.collect::<Vec<String>>().join("```"))];
    for picture in page.split("](tutorial/").skip(1).map(|rest| rest.split(')').next().unwrap()) {
        files.push((notes.join("tutorial").join(picture), fs::read_to_string(folder.path().join(picture)).unwrap()));
    }
    assert!(files.len() > 2 && page.matches("\n$ spotflood").count() > 8, "the tutorial has lost its steps");
    for (path, fresh) in files {
        if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
            fs::write(&path, &fresh).unwrap();
        }
        let stored = fs::read_to_string(&path).unwrap();
        let difference = stored.lines().zip(fresh.lines()).find(|(stored, fresh)| stored != fresh);
        assert!(stored == fresh, "{} is out of date: {difference:#?}", path.display());
    }
}
