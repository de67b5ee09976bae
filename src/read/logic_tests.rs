//! Files of logic tests, in logic-graph's format. Names are kept as written, for whoever knows the game to look up.

use std::path::{Path, PathBuf};

use super::route::{RouteLine, route_lines};
use super::yaml::{self, Entry, Map, Node};
use super::{Problem, Reading};
use crate::model::Span;

const SETUP: &[&str] = &["with", "context", "settings", "visited", "start"];

/// Each key that names a goal, in the order of [`Aspect::ALL`] and then the other spellings of `Obtain`.
const CAN: &[&str] = &["can_reach", "can_access", "can_activate", "can_obtain", "can_get"];
const CANNOT: &[&str] = &["cannot_reach", "cannot_access", "cannot_activate", "cannot_obtain", "cannot_get"];
const TO: &[&str] = &["to_reach", "to_access", "to_activate", "to_obtain", "to_get"];
const EVENTUALLY: &[&str] =
    &["eventually_reaches", "eventually_accesses", "eventually_activates", "eventually_obtains", "eventually_gets"];
const NEVER: &[&str] = &["never_reaches", "never_accesses", "never_activates", "never_obtains", "never_gets"];
const OTHER_CHECKS: &[&str] =
    &["requires", "eventually_requires", "route", "path", "no_softlock", "required", "can_win_without"];

#[derive(Clone, Debug)]
pub struct Text {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub with: Vec<(Text, u32)>,
    /// Variables and settings, each with its value.
    pub values: Vec<(Text, Text)>,
    pub visited: Vec<Text>,
    pub start: Option<Text>,
}

/// What a goal is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    Spot,
    Location,
    Action,
    Item,
}

impl Aspect {
    const ALL: [Self; 4] = [Self::Spot, Self::Location, Self::Action, Self::Item];
}

#[derive(Clone, Debug)]
pub enum Assertion {
    /// By moving alone.
    Can(bool, Aspect, Text),
    /// By any steps.
    Eventually(bool, Aspect, Text),
    Requires(Setup, Aspect, Text),
    EventuallyRequires(Vec<(Text, Text)>, Aspect, Text),
    Route(Vec<RouteLine>, Vec<(Text, Text)>),
    NoSoftlock,
    /// Whether the game can be won without this item. If not, it can be with.
    WinsWithout(bool, Text),
}

#[derive(Clone, Debug)]
pub struct WrittenTest {
    pub name: Option<String>,
    /// The key of its check, and where that is.
    pub check: Text,
    pub setup: Setup,
    pub assertion: Assertion,
}

#[derive(Debug, Default)]
pub struct TestFile {
    /// The setup that comes before each test's own.
    pub all: Setup,
    pub tests: Vec<WrittenTest>,
}

/// Reads a test file, a route (`.txt`) or every test file in a folder.
pub fn read_tests(path: &Path, reading: &mut Reading) -> Vec<TestFile> {
    if !path.is_dir() {
        return read_file(path, reading);
    }
    let listing = std::fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listing.unwrap_or_else(|error| {
        reading.report(Problem::error("unreadable-file", None, format!("cannot list `{}`: {error}", path.display())));
        Vec::new()
    });
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "yaml" || ending == "yml") && !is_hidden(path));
    paths.sort();
    paths.iter().flat_map(|path| read_file(path, reading)).collect()
}

fn read_file(path: &Path, reading: &mut Reading) -> Vec<TestFile> {
    let Some(file) = reading.open(path) else { return Vec::new() };
    let text = reading.text(file);
    if path.extension().is_some_and(|ending| ending == "txt") {
        let span = Span { file, start: 0, end: text.len() as u32 };
        let assertion = Assertion::Route(route_lines(&text, span, reading), Vec::new());
        let check = Text { text: "route".to_owned(), span };
        let test = WrittenTest { name: None, check, setup: Setup::default(), assertion };
        return vec![TestFile { all: Setup::default(), tests: vec![test] }];
    }
    let documents = yaml::documents(file, &text, &mut reading.problems).unwrap_or_default();
    documents.iter().filter(|document| !document.is_null()).map(|document| read_document(document, reading)).collect()
}

fn read_document(document: &Node, reading: &mut Reading) -> TestFile {
    let top = document.map("a test file", reading);
    top.check_keys(&["name", "all", "tests"], "a test file", reading);
    let all = top.get("all").map(|all| all.map("`all`", reading)).unwrap_or_default();
    all.check_keys(SETUP, "`all`", reading);
    let all = setup(all, reading);
    let tests = top.get("tests").map(|tests| tests.list("`tests`", reading)).unwrap_or_default();
    TestFile { all, tests: tests.iter().filter_map(|node| test(node, reading)).collect() }
}

fn test(node: &Node, reading: &mut Reading) -> Option<WrittenTest> {
    let before = reading.problems.len();
    let fields = node.map("a test", reading);
    let checks = [CAN, CANNOT, EVENTUALLY, NEVER, OTHER_CHECKS].concat();
    fields.check_keys(&[&["name", "expect"], SETUP, &checks].concat(), "a test", reading);
    let own_setup = setup(fields, reading);
    let check = only_one(fields, &checks, node, reading.problems.len() > before, reading)?;
    let key = check.name();
    if let Some(expect) = fields.entry("expect").filter(|_| !["route", "path"].contains(&key)) {
        reading.report(Problem::error(
            "conflicting-keys",
            expect.key.span,
            format!("`{key}` takes no `expect` beside it"),
        ));
    }
    let assertion = match key {
        "route" | "path" => {
            let parts = check.value.as_list().unwrap_or(std::slice::from_ref(&check.value));
            let texts: Vec<Text> = parts.iter().filter_map(|part| text(part, "a route", reading)).collect();
            let lines = texts.iter().flat_map(|part| route_lines(&part.text, part.span, reading)).collect();
            Assertion::Route(lines, pairs(fields, "expect", reading))
        }
        "no_softlock" => {
            if !check.value.boolean("`no_softlock`", reading)? {
                reading.report(check.value.wrong_type("`no_softlock`", "`true`"));
            }
            Assertion::NoSoftlock
        }
        "required" | "can_win_without" => {
            Assertion::WinsWithout(key != "required", text(&check.value, &format!("`{key}`"), reading)?)
        }
        "requires" | "eventually_requires" => requirement(check, reading)?,
        _ => {
            let keys = [CAN, CANNOT, EVENTUALLY, NEVER].into_iter().find(|keys| keys.contains(&key))?;
            let (aspect, target) = goal(check, keys, reading)?;
            if keys == CAN || keys == CANNOT {
                Assertion::Can(keys == CAN, aspect, target)
            } else {
                Assertion::Eventually(keys == EVENTUALLY, aspect, target)
            }
        }
    };
    let name = fields.get("name").and_then(|name| text(name, "`name`", reading)).map(|name| name.text);
    Some(WrittenTest { name, check: Text { text: key.to_owned(), span: check.key.span }, setup: own_setup, assertion })
}

fn requirement(check: &Entry, reading: &mut Reading) -> Option<Assertion> {
    let (before, what) = (reading.problems.len(), format!("`{}`", check.name()));
    let fields = check.value.map(&what, reading);
    let is_eventual = check.name() != "requires";
    // `iteration_limit` bounds logic-graph's sample. A proof has no use for it.
    let others = if is_eventual { &["expect", "iteration_limit"][..] } else { SETUP };
    fields.check_keys(&[TO, others].concat(), &what, reading);
    let to = only_one(fields, TO, &check.key, reading.problems.len() > before, reading)?;
    let (aspect, target) = goal(to, TO, reading)?;
    if is_eventual {
        fields.require("expect", &what, check.key.span, reading)?;
        return Some(Assertion::EventuallyRequires(pairs(fields, "expect", reading), aspect, target));
    }
    Some(Assertion::Requires(setup(fields, reading), aspect, target))
}

/// The one entry whose key is among `keys`. Its lack goes unsaid if an earlier mistake `is_explained`.
fn only_one<'a>(
    fields: Map<'a>,
    keys: &[&str],
    owner: &Node,
    is_explained: bool,
    reading: &mut Reading,
) -> Option<&'a Entry> {
    let mut found = fields.iter().filter(|entry| keys.contains(&entry.name()));
    let first = found.next();
    if let (Some(first), Some(second)) = (first, found.next()) {
        let message = format!("a test has one check, and this one already has `{}`", first.name());
        reading.report(Problem::error("conflicting-keys", second.key.span, message).help("start a new test with `- `"));
    } else if first.is_none() && !is_explained {
        reading.report(Problem::error(
            "missing-key",
            owner.head(),
            format!("this needs a check, such as `{}`", keys[0]),
        ));
    }
    first
}

fn goal(entry: &Entry, keys: &[&str], reading: &mut Reading) -> Option<(Aspect, Text)> {
    let index = keys.iter().position(|&key| key == entry.name())?;
    let aspect = Aspect::ALL.get(index).copied().unwrap_or(Aspect::Item);
    Some((aspect, text(&entry.value, &format!("`{}`", entry.name()), reading)?))
}

fn setup(fields: Map, reading: &mut Reading) -> Setup {
    let list = |key: &str| fields.get(key).map(Node::one_or_many).unwrap_or_default();
    Setup {
        with: list("with").iter().flat_map(|node| items(node, reading)).collect(),
        values: [pairs(fields, "settings", reading), pairs(fields, "context", reading)].concat(),
        visited: list("visited").iter().filter_map(|node| text(node, "a location", reading)).collect(),
        start: fields.get("start").and_then(|node| text(node, "`start`", reading)),
    }
}

/// `Item`, `Item{3}`, or a mapping to counts.
fn items(node: &Node, reading: &mut Reading) -> Vec<(Text, u32)> {
    let written: Vec<(Text, Text)> = match node.as_map() {
        Some(counts) => counts.iter().filter_map(|entry| pair(entry, reading)).collect(),
        None => Vec::from_iter(text(node, "an item", reading).map(|Text { text, span }| {
            let (item, count) = text.strip_suffix('}').and_then(|text| text.rsplit_once('{')).unwrap_or((&text, "1"));
            (Text { text: item.to_owned(), span }, Text { text: count.to_owned(), span })
        })),
    };
    let counted = |(item, count): (Text, Text)| match count.text.trim().parse::<u16>() {
        Ok(count) => Some((item, count.into())),
        Err(_) => {
            let message = format!("a count must be a whole number from 0 to {}, not `{}`", u16::MAX, count.text);
            reading.report(Problem::error("wrong-type", count.span, message));
            None
        }
    };
    written.into_iter().filter_map(counted).collect()
}

fn pairs(fields: Map, key: &str, reading: &mut Reading) -> Vec<(Text, Text)> {
    let entries = fields.get(key).map(|node| node.map(&format!("`{key}`"), reading)).unwrap_or_default();
    entries.iter().filter_map(|entry| pair(entry, reading)).collect()
}

fn pair(entry: &Entry, reading: &mut Reading) -> Option<(Text, Text)> {
    let key = Text { text: entry.name().to_owned(), span: entry.key.span };
    if entry.value.is_null() {
        return Some((key, Text { text: "none".to_owned(), span: entry.value.span }));
    }
    Some((key, text(&entry.value, "a value", reading)?))
}

fn text(node: &Node, what: &str, reading: &mut Reading) -> Option<Text> {
    node.text(what, reading).map(|text| Text { text: text.to_owned(), span: node.span })
}
