//! Files as people really save them, and output that is cut short.

use std::fs;
use std::process::{Command, Stdio};

use crate::{Run, run};

const GAME: &str = "\
start: No
goal: {at: '101', req: Clé}
settings: {open_gate: false}
spots:
  No:
    exits:
      - {to: Étang, both: true}
      - {to: 101, req: 鍵 or open_gate}
  Étang:
    locations:
      Old urn: Clé
      Сундук: 鍵
  101:
";

/// Runs `required` on a graph file with these bytes, at a path with spaces and accents.
pub fn required(graph: impl AsRef<[u8]>, more: &[&str]) -> Run {
    let folder = tempfile::Builder::new().prefix("mes jeux é ").tempdir().unwrap();
    let path = folder.path().join("my game.yaml");
    fs::write(&path, graph).unwrap();
    run(&[&["required", path.to_str().unwrap(), "--locations", "--json"], more].concat())
}

#[test]
fn a_file_saved_another_way_gives_the_same_answer() {
    let clean = required(GAME, &[]);
    assert!(clean.status == 0 && clean.stdout.contains("Étang > Old urn"), "{}", clean.stderr);
    for variant in [
        format!("\u{feff}{}", GAME.replace('\n', "\r\n")),
        GAME.replace('\n', " \t# a comment\n\n"),
        GAME.replace(": ", ":\t"),
        GAME.replace(' ', "\u{a0}"),
        GAME.replacen("Clé", "Cle\u{301}", 1).replacen("Étang", "E\u{301}tang", 1),
        GAME.replace("to: Étang", "to: ' Étang '").replace("urn: Clé", "urn : \"Clé \""),
        GAME.replace("start: No", "start: &first No")
            .replace("  No:", "  *first :")
            .replace("both: true", "<<: {both: yes}"),
        format!("---\n{}\n...", GAME.trim_end()),
    ] {
        let Run { stdout, stderr, .. } = required(&variant, &[]);
        assert_eq!((&*stdout, &*stderr), (&*clean.stdout, ""), "{variant}");
    }
    assert_eq!(required(GAME, &["--without", "cle\u{301}"]).status, 1);
}

#[test]
fn a_file_that_cannot_be_read_is_told_why() {
    let utf_16: Vec<u8> = format!("\u{feff}{GAME}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let conflict = GAME.replace("  101:", "<<<<<<< ours\n  101:\n=======\n  102:\n>>>>>>> theirs");
    for (variant, cause) in [
        (utf_16, "save it as UTF-8"),
        (GAME.replace("\n      ", "\n\t").into(), "indent with spaces"),
        (format!("```yaml\n{GAME}```\n").into(), "Markdown"),
        (format!("// by me\n// for you\n{GAME}").into(), "`//`"),
        (conflict.into(), "merge conflict"),
        (Vec::new(), "this is empty"),
    ] {
        let Run { status, stderr, .. } = required(variant, &[]);
        assert!(status == 2 && stderr.contains(cause), "{cause}: {stderr}");
    }
}

#[test]
fn a_settings_file_saved_another_way_gives_the_same_answer() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.yaml");
    let wanted = required(GAME, &["--set", "open_gate=true"]).stdout;
    assert_ne!(wanted, required(GAME, &[]).stdout);
    for text in ["\u{feff}open_gate: Yes\r\n", "open_gate:\u{a0}on # why not", "{\n\t\"open_gate\": \"true\"\n}"] {
        fs::write(&path, text).unwrap();
        assert_eq!(required(GAME, &["--settings", path.to_str().unwrap()]).stdout, wanted, "{text}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let graph = "graphs/starter.yaml";
    for args in [&["required", graph][..], &["reach", graph, "--json"], &["convert", graph], &["completions", "bash"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_spotflood"));
        let output = command.args(args).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""), "{args:?}");
    }
}

#[test]
#[cfg(unix)]
fn a_link_is_written_through_and_nothing_else_is_left() {
    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["file.yaml", "link.yaml"].map(|name| folder.path().join(name));
    fs::write(&file, "old").unwrap();
    std::os::unix::fs::symlink(&file, &link).unwrap();
    assert_eq!(run(&["convert", "Cargo.toml", "-o", link.to_str().unwrap()]).status, 2);
    assert_eq!(fs::read_to_string(&file).unwrap(), "old");
    assert_eq!(run(&["convert", "graphs/starter.yaml", "-o", link.to_str().unwrap()]).status, 0);
    assert!(link.is_symlink() && fs::read_to_string(&file).unwrap().contains("Cracked wall"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}
