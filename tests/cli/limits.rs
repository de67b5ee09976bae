//! Input past the limits of `notes/limits.md`.

use crate::files::required;
use crate::scratch::with_files;
use crate::{Run, run};

fn game(rest: &str) -> String {
    format!("start: A\ngoal: {{at: A}}\n{rest}\n")
}

fn with_rule(rule: &str, rest: &str) -> String {
    game(&format!("spots: {{A: {{locations: {{Urn: {{item: Key, req: \"{rule}\"}}}}}}}}\n{rest}"))
}

/// A line for each number below `count`.
fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| format!("\n  {}", line(number))).collect()
}

#[test]
fn each_is_refused_with_its_position() {
    let doubling = lines(40, |n| format!("$h{}(x): $h{n}(^x) and not $h{n}(^x)", n + 1));
    let aliases = lines(30, |n| format!("h{}: &a{} [*a{n}, *a{n}, *a{n}]", n + 1, n + 1));
    let gifts = lines(40, |n| format!("I{n}: $collect(I{0}); $collect(I{0})", n + 1));
    let data =
        format!("data:{}\nspots:\n  A:{}", lines(8000, |n| format!("d{n}: 0")), lines(8000, |n| format!("S{n}:")));
    for (text, id) in [
        (game(&format!("spots: {}", "[".repeat(100_000))), "limit"),
        (with_rule("Key", &format!("helpers:\n  h0: &a0 Key{aliases}")), "limit"),
        (with_rule(&"(".repeat(100_000), ""), "limit"),
        (with_rule("$h40(Key)", &format!("helpers:\n  $h0(x): ^x{doubling}")), "limit"),
        (with_rule("Key", &format!("collect:{gifts}")), "limit"),
        (
            with_rule("Key", &format!("have: {{I28: 60000}}\ncollect:{}", &gifts[gifts.find("\n  I28").unwrap()..])),
            "limit",
        ),
        (game(&data), "limit"),
        (
            game(&format!(
                "spots:\n  A:{}\nanywhere:{}",
                lines(2001, |n| format!("S{n}:")),
                lines(2001, |n| format!("w{n}: {{to: A}}"))
            )),
            "limit",
        ),
        (
            game(&format!(
                "spots:\n  A: &a {{exits: [{}]}}{}",
                "A,".repeat(1001),
                lines(1000, |n| format!("S{n}: *a"))
            )),
            "limit",
        ),
        (game(&format!("spots: [{}]", ",".repeat(5_000_000))), "limit"),
        (with_rule(&"!".repeat(1_000_001), ""), "limit"),
        (with_rule("$a", "helpers: {$a: Key or $b, $b: $a}"), "recursive-helper"),
        (with_rule("Key", "collect: {Key: $collect(Key)}"), "collect-loop"),
        (with_rule("Key{1 / (2 - 2)}", ""), "division-by-zero"),
        (with_rule("Key{2000000000 + 2000000000}", ""), "out-of-range"),
        (with_rule("Key{99999999999}", ""), "out-of-range"),
        (with_rule("Key", "have: {Key: 65536}"), "out-of-range"),
        (with_rule("Key", "context: {coins: {max: 1e30}}"), "out-of-range"),
    ] {
        let Run { status, stderr, .. } = required(&text, &[]);
        assert!(
            status == 2 && stderr.contains(&format!("error[{id}]")) && stderr.contains("my game.yaml:"),
            "{stderr}"
        );
    }
}

#[test]
fn a_huge_file_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(129 << 20).unwrap();
    let Run { status, stderr, .. } = run(&["required", file.path().to_str().unwrap()]);
    assert!(status == 2 && stderr.contains("limit of 128 MiB"), "{stderr}");
}

#[test]
fn of_very_many_mistakes_the_first_are_shown() {
    let spots = lines(3000, |n| format!("Room {n}: {{exits: [Roam {n}]}}"));
    let Run { stderr, .. } = required(game(&format!("spots:\n  A:{spots}")), &[]);
    assert_eq!(stderr.matches("did you mean").count(), 100);
    assert!(stderr.ends_with("... and 2900 more\n"), "{stderr}");
}

#[test]
fn a_setting_that_makes_a_divisor_zero_is_warned_of() {
    let game = with_rule("Key{6 / (players - 1)}", "settings: {players: 2}\n");
    let warnings = |set: &str| with_files(&game, ("unused", ""), &["reach", "GRAPH", "--set", set]).stderr;
    assert_eq!(warnings("players=3"), "");
    let warned = warnings("players=1");
    assert!(warned.contains("warning[division-by-zero]") && warned.contains("game.yaml:"), "{warned}");
}
