use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const GAME: &str = "start: Hall\ngoal: {at: Vault}\nspots:\n  Hall:\n    exits: [{to: Vault, req: RULE}]
    locations: {Chest: Hook}\n  Vault:\n";

/// All that the command prints at first, and then after each save of `game.yaml` with one of `rules`.
fn watched(args: &[&str], rules: &[&str]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, rule: &str| {
        // As many editors do.
        std::fs::write(folder.path().join("saving"), GAME.replace("RULE", rule)).unwrap();
        std::fs::rename(folder.path().join("saving"), folder.path().join(name)).unwrap();
    };
    ["old.yaml", "game.yaml"].into_iter().for_each(|name| save(name, "Hook"));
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
    for rule in rules {
        save("game.yaml", rule);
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
fn a_diff_follows_the_side_that_is_saved() {
    let runs = watched(&["diff", "--json", "old.yaml"], &["Hook and", "false", "Hook"]);
    assert_says(&runs, &["\"differs\": false", "error", "\"differs\": true", "\"differs\": false"]);
}
