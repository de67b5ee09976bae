//! The scripts of `action.yml` and the hooks of `.pre-commit-hooks.yaml`. A shell function stands in for `gh`.

use serde_json::Value;

use crate::revision::Repository;

/// Keeps the comments of pull request 7 in `comments.json`.
const GH: &str = r#"
gh() {
    local store="$RUNNER_TEMP/comments.json" last="${*: -1}"
    case "$*" in
        "api --paginate repos/o/r/issues/7/comments --jq "*) jq -r "$last" "$store"; return ;;
        "api --silent --method POST repos/o/r/issues/7/comments --field body=@"*) edit='. + [{id: (length + 1), user: {login: env.AUTHOR}, body: $body}]' ;;
        "api --silent --method PATCH repos/o/r/issues/comments/"*) edit="map(if .id == ${5##*/} then .body = \$body else . end)" ;;
        *) echo "unexpected: gh $*" >&2; return 1 ;;
    esac
    jq --rawfile body "${last#body=@}" "$edit" "$store" > "$store.new"
    mv "$store.new" "$store"
}
"#;

fn yaml(file: &str) -> Value {
    serde_saphyr::from_str(&std::fs::read_to_string(format!("{}/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap()).unwrap()
}

/// A clone of depth 1 in `job`, of a commit that makes `edit`. It has the action's steps as scripts in `temp`.
fn pull_request(edit: &str) -> Repository {
    let repository = Repository::new(&format!(
        "git init --quiet origin; cd origin; keep Bomb > 'my keep.yaml'; commit base; {edit}; commit merge; cd ..
         git clone --quiet --depth 1 \"file://$PWD/origin\" job; mkdir temp"
    ));
    for step in yaml("action.yml")["runs"]["steps"].as_array().unwrap() {
        if let (Some(id), Some(script)) = (step["id"].as_str(), step["run"].as_str()) {
            std::fs::write(repository.path().join("temp").join(id), format!("{GH}{script}")).unwrap();
        }
    }
    let others = r#"[{"id": 1, "user": {"login": "bot"}, "body": "Coverage rose."}]"#;
    std::fs::write(repository.path().join("temp/comments.json"), others).unwrap();
    repository
}

/// The steps after the installation, as a runner would start them, with `inputs` in place of the defaults.
fn job(inputs: &str) -> String {
    format!(
        r#"export RUNNER_TEMP="$PWD/temp" GITHUB_OUTPUT="$PWD/temp/output" GITHUB_STEP_SUMMARY="$PWD/temp/summary"; cd job
        export GITHUB_EVENT_NAME=pull_request GITHUB_REPOSITORY=o/r GITHUB_SHA=$(git rev-parse HEAD) NUMBER=7
        export GAME=. OPTIONS= BASE= OOTR_CHECKOUT= FAIL_ON_DIFFERENCE=false AUTHOR=bot KEY=logic {inputs}
        step() {{ bash -e -o pipefail "$RUNNER_TEMP/$1"; }}
        step compare; . "$GITHUB_OUTPUT"; export STATUS="$status" REPORT="$report"; step comment; step judge"#
    )
}

/// The first line of each, after any marker.
fn comments(repository: &Repository) -> Vec<String> {
    let stored = std::fs::read_to_string(repository.path().join("temp/comments.json")).unwrap();
    let first = |comment: &Value| {
        comment["body"].as_str().unwrap().lines().find(|line| !line.starts_with("<!--")).unwrap().to_owned()
    };
    serde_json::from_str::<Vec<Value>>(&stored).unwrap().iter().map(first).collect()
}

#[test]
#[ignore = "needs jq"]
fn the_action_keeps_one_comment_of_its_own_up_to_date() {
    let repository = pull_request("keep Lamp > 'my keep.yaml'");
    repository.change(&job(""));
    assert_eq!(comments(&repository), ["Coverage rose.", "**The logic changed in 1 of 1 game.**"]);
    repository.expect(&job(r#"KEY=other GAME='my keep.yaml' OPTIONS="--have 'Lamp'" FAIL_ON_DIFFERENCE=true"#), 1, "");
    repository.change("keep Bomb > 'job/my keep.yaml'");
    repository.change(&job(""));
    let posted = comments(&repository);
    assert_eq!(posted[..2], ["Coverage rose.", "**No change in meaning in 1 game.**"]);
    assert!(posted.len() == 3 && posted[2].contains("1 location looser"), "{posted:?}");

    // A comment that only quotes the marker is another's, and an error replaces what is out of date.
    repository.change(
        r#"jq '[.[1] | .id = 9 | .user.login = "guest"] + .' temp/comments.json > new; mv new temp/comments.json"#,
    );
    repository.expect(&job("OPTIONS=--nonsense"), 2, "--nonsense");
    let posted = comments(&repository);
    assert!(posted[0].contains("No change") && posted[2].contains("could not be compared"), "{posted:?}");
}

#[test]
#[ignore = "needs jq"]
fn the_action_is_silent_on_a_refactoring_and_never_guesses_the_base() {
    let repository = pull_request("keep 'Bomb or Bomb and Lamp' > 'my keep.yaml'");
    repository.change(&job("FAIL_ON_DIFFERENCE=true"));
    assert_eq!(comments(&repository), ["Coverage rose."]);
    repository.expect(&job("GITHUB_SHA=other"), 1, "'base' must name a revision");
}

#[test]
fn the_pre_commit_hooks_run_as_they_are_written() {
    let repository = Repository::new("keep Bomb > keep.yaml; spotflood snapshot keep.yaml keep.snapshot");
    let hooks = yaml(".pre-commit-hooks.yaml");
    let [snapshot, check] = [0, 1].map(|hook| hooks[hook]["entry"].as_str().unwrap());
    repository.change(&format!("{snapshot} keep.yaml keep.snapshot; {check} keep.yaml"));
    repository.expect(&format!("keep Lamp > keep.yaml; {snapshot} keep.yaml keep.snapshot"), 1, "The meaning changed");
}
