//! `spotflood diff --git`, on repositories that a test makes for itself.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::Run;
use crate::diff::{KEEP, changes};

/// `keep RULE` prints a game whose last chest has that rule, and `folder DIR` writes a logic-graph game.
const FUNCTIONS: &str = r#"
set -e
unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
keep() { printf '%s' "$KEEP" | sed "s/req: Bomb/req: $1/"; }
commit() { git add --all; git commit --quiet --allow-empty --message "$1"; }
folder() {
    mkdir -p "$1"
    printf 'name: Hut\nstart: {position: Hut > In > Door}\nrules:\n  $victory: {default: "[Key]", rich: "[Key, Coin]"}\nbase_movements: [{x: 1}]\ntime: {default: 1}\n' > "$1/Game.yaml"
    printf 'name: Hut\nareas:\n- name: In\n  spots:\n  - name: Door\n    locations: [{name: Mat, item: Key}, {name: Jar, item: Coin}]\n' > "$1/Hut.yaml"
}
"#;

pub struct Repository(TempDir);

impl Repository {
    pub fn new(script: &str) -> Self {
        let repository = Self(TempDir::new().unwrap());
        repository.change(&format!("git init --quiet\n{script}"));
        repository
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn change(&self, script: &str) {
        let run = self.shell(script);
        assert_eq!(run.status, 0, "{script}\n{}{}", run.stdout, run.stderr);
    }

    /// Runs `script` at the top, with `spotflood` on the path and none of the user's own Git configuration.
    pub fn shell(&self, script: &str) -> Run {
        let binaries = Path::new(env!("CARGO_BIN_EXE_spotflood")).parent().unwrap();
        let mut command = Command::new("sh");
        command.env("PATH", format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()));
        command.env("KEEP", KEEP).env("GIT_CONFIG_GLOBAL", "/dev/null").env_remove("CLICOLOR_FORCE");
        for who in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{who}_NAME"), "test").env(format!("GIT_{who}_EMAIL"), "test@example.invalid");
        }
        let output = command.current_dir(self.path()).args(["-c", &format!("{FUNCTIONS}{script}")]).output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Runs `script`, which must exit with `status` and print `text`.
    #[track_caller]
    pub fn expect(&self, script: &str, status: i32, text: &str) {
        let run = self.shell(script);
        let printed = run.stdout + &run.stderr;
        assert!(run.status == status && printed.contains(text), "{script}: status {}\n{printed}", run.status);
    }
}

const SAME: &str = "No change in meaning";
const BOTH: &str = "1 location both looser and stricter";

#[test]
fn a_graph_is_compared_with_a_revision() {
    let repository = Repository::new("mkdir 'the logic'; keep Bomb > 'the logic/keep.yaml'; commit first");
    repository.expect("cd 'the logic'; spotflood diff --git HEAD keep.yaml", 0, SAME);
    repository.change("keep Bomb | sed /Rack/d > 'the logic/keep.yaml'");
    let run = repository.shell("spotflood diff --git HEAD 'the logic/keep.yaml' --json");
    let diff: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(changes(&diff), ["Hall > Rack removed [15]"]);
    assert_eq!(diff["edits"][0]["file"], "HEAD:the logic/keep.yaml");
    repository.expect("spotflood diff --git nowhere 'the logic/keep.yaml'", 2, "there is no revision `nowhere`");
    repository.expect("spotflood diff --git HEAD missing.yaml", 2, "cannot read `missing.yaml`");
}

#[test]
fn a_submodule_is_read_at_the_commit_that_the_revision_pinned() {
    let repository = Repository::new(
        "git init --quiet sub; (cd sub; keep Bomb > keep.yaml; commit first)
         git init --quiet top; cd top; git -c protocol.file.allow=always submodule --quiet add ../sub logic; commit first
         (cd logic; keep Lamp > keep.yaml; commit edit; commit nothing); commit bump",
    );
    repository.expect("cd top; spotflood diff --git HEAD^ logic/keep.yaml", 1, BOTH);
    repository.expect("cd top; spotflood diff --git HEAD^", 1, BOTH);
    repository.expect("cd top; spotflood diff --git HEAD logic/keep.yaml", 0, SAME);
    repository.expect("cd top/logic; spotflood diff --git HEAD^ keep.yaml", 0, SAME);
}

#[test]
fn links_are_followed_as_they_were() {
    let repository = Repository::new(
        "mkdir one two; keep Bomb > one/keep.yaml; keep Lamp > two/keep.yaml; ln -s one/keep.yaml file.yaml; ln -s one linked
         folder hut; mv hut/Hut.yaml region; ln -s ../region hut/Hut.yaml; commit first",
    );
    for graph in ["file.yaml", "linked/keep.yaml", "hut"] {
        repository.expect(&format!("spotflood diff --git HEAD {graph}"), 0, SAME);
    }
    repository.change("ln -sfn two/keep.yaml file.yaml; ln -sfn two linked; sed 's/item: Coin/&, req: Key/' region > new; mv new region");
    repository.expect("spotflood diff --git HEAD file.yaml", 1, BOTH);
    repository.expect("spotflood diff --git HEAD linked/keep.yaml", 1, BOTH);
    repository.expect("spotflood diff --git HEAD hut", 1, "1 location stricter");
}

#[test]
fn a_game_may_be_renamed_added_or_deleted() {
    let repository = Repository::new(
        "commit nothing; keep Bomb > a.yaml; folder hut; commit first; git mv a.yaml b.yaml; git mv hut shed",
    );
    repository.expect("spotflood diff --git HEAD b.yaml", 0, "moved here from a.yaml");
    repository.expect("spotflood diff --git HEAD shed", 0, "moved here from hut");
    repository.expect("spotflood diff --git HEAD", 0, "No change in meaning in 2 games.");
    repository.expect("spotflood diff --git HEAD^ b.yaml", 1, "The game was added.");
    repository.expect("rm -r shed; spotflood diff --git HEAD hut", 1, "The game was removed.");
}

#[test]
fn a_settings_file_comes_from_the_revision_if_that_has_it() {
    let repository = Repository::new(
        "keep 'Bomb or hard' > keep.yaml; echo 'hard: false' > own.yaml; commit first; echo 'hard: true' | tee own.yaml > other.yaml",
    );
    repository.expect("spotflood diff --git HEAD keep.yaml --settings own.yaml", 1, "1 location looser");
    repository.expect("spotflood diff --git HEAD keep.yaml --settings other.yaml", 0, SAME);
}

#[test]
fn a_rule_variant_that_is_not_in_use_is_compared() {
    let repository = Repository::new(
        "folder hut; spotflood snapshot hut hut.snapshot; commit first; sed 's/Key, Coin/Coin/' hut/Game.yaml > new; mv new hut/Game.yaml",
    );
    repository.expect("spotflood diff --git HEAD hut", 1, "With victory=rich");
    repository.expect("spotflood snapshot hut hut.snapshot --check", 1, "the rule variant victory=rich");
}

#[test]
fn a_shallow_clone_gets_a_hint() {
    let repository = Repository::new(
        "keep Bomb > keep.yaml; commit first; commit second; git clone --quiet --depth 1 \"file://$PWD\" copy",
    );
    repository.expect("cd copy; spotflood diff --git HEAD^ keep.yaml", 2, "fetch-depth: 2");
}

#[test]
fn a_folder_of_games_gets_one_comment_on_those_that_changed() {
    let repository = Repository::new(
        "mkdir games; for name in edited same gone broken; do keep Bomb > games/$name.yaml; echo \"name: $name\" >> games/$name.yaml; done
         folder games/hut; echo 'start: now' > games/other.yaml; commit first
         keep Lamp > games/edited.yaml; rm games/gone.yaml; folder games/shed",
    );
    let run = repository.shell("spotflood diff --git HEAD games --format markdown");
    let headings: Vec<&str> = run.stdout.lines().filter(|line| line.starts_with("## ")).collect();
    assert_eq!(headings, ["## `games/edited.yaml`", "## `games/gone.yaml`", "## `games/shed`"], "{}", run.stderr);
    assert!(run.status == 1 && run.stdout.starts_with("**The logic changed in 3 of 6 games.**"), "{}", run.stdout);
    repository.change("echo 'oops: [' >> games/broken.yaml");
    repository.expect(
        "spotflood diff --git HEAD",
        2,
        "The logic changed in 3 of 6 games, and 1 could not be compared.",
    );
}
