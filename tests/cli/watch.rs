use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const GAME: &str = "start: Hall\ngoal: {at: Vault}\nspots:\n  Hall:\n    exits: [{to: Vault, req: RULE}]
    locations: {Chest: Hook}\n  Vault:\n";

/// All that the command prints at first, and then after each save of `game.yaml` with one of `rules`.
fn watched(args: &[&str], rules: &[&str]) -> Vec<String> {
    watched_saving(args, rules.iter().map(|rule| ("game.yaml", GAME.replace("RULE", rule))))
}

/// The same, after each file is saved with its text.
fn watched_saving<'a>(args: &[&str], saves: impl IntoIterator<Item = (&'a str, String)>) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, text: &str| {
        // As many editors do.
        std::fs::write(folder.path().join("saving"), text).unwrap();
        std::fs::rename(folder.path().join("saving"), folder.path().join(name)).unwrap();
    };
    ["old.yaml", "game.yaml"].into_iter().for_each(|name| save(name, &GAME.replace("RULE", "Hook")));
    save("route.txt", "");
    let (reader, writer) = std::io::pipe().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_spotflood"));
    command.args(args).args(["game.yaml", "--watch"]).current_dir(folder.path()).env_remove("CLICOLOR_FORCE");
    let mut child = command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    drop(command);
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let next_run = || -> String {
        let said = std::iter::from_fn(|| lines.recv_timeout(Duration::from_secs(60)).ok());
        said.take_while(|line| !line.starts_with("Watching")).collect()
    };
    let mut runs = vec![next_run()];
    for (name, text) in saves {
        save(name, &text);
        runs.push(next_run());
    }
    child.kill().unwrap();
    child.wait().unwrap();
    runs
}

fn assert_says(runs: &[String], expected: &[&str]) {
    assert!(
        runs.len() == expected.len() && runs.iter().zip(expected).all(|(run, part)| run.contains(part)),
        "{runs:#?}"
    );
}

#[test]
fn each_save_is_answered_and_a_mistake_is_waited_out() {
    assert_says(&watched(&["required"], &["Hook and", "true"]), &["1 required", "error", "0 required"]);
    assert_says(&watched(&["check", "--json"], &["false"]), &["findings", "\"level\": \"error\""]);
    assert_says(&watched(&["softlock"], &["false"]), &["Safe", "Unwinnable"]);
}

#[test]
fn the_game_is_read_again_only_if_it_changed() {
    // Each reading warns of the item that nothing gives.
    let saves = [("game.yaml", GAME.replace("RULE", "Hook or Wings")), ("route.txt", "Visit Chest".to_owned())];
    let runs = watched_saving(&["required", "--after", "route.txt"], saves);
    assert_says(&runs, &["1 required", "1 required", "0 required"]);
    assert!(runs[1].contains("nothing gives") && !runs[2].contains("nothing gives"), "{runs:#?}");
}

#[test]
#[cfg(unix)]
fn watching_a_revision_makes_no_copy_of_it() {
    let [folder, scratch] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("game.yaml"), GAME.replace("RULE", "Hook")).unwrap();
    let shell = |line: &str| Command::new("sh").args(["-c", line]).current_dir(folder.path()).output().unwrap().status;
    assert!(shell("git init && git add . && git -c user.name=a -c user.email=a@b commit -m a").success());
    let mut command = Command::new(env!("CARGO_BIN_EXE_spotflood"));
    command.args(["diff", "--git", "HEAD", "game.yaml", "--watch"]).current_dir(folder.path());
    let mut child = command.env("TMPDIR", scratch.path()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    assert!(BufReader::new(child.stderr.take().unwrap()).lines().any(|line| line.unwrap().starts_with("Watching")));
    assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
    // A test run in the background ignores SIGINT, and so would its child.
    assert!(shell(&format!("kill -TERM {}", child.id())).success());
    assert!(!child.wait().unwrap().success());
}

#[test]
fn a_diff_follows_the_side_that_is_saved() {
    let runs = watched(&["diff", "--json", "old.yaml"], &["Hook and", "false", "Hook"]);
    assert_says(&runs, &["\"differs\": false", "error", "\"differs\": true", "\"differs\": false"]);
}
