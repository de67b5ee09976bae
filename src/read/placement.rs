//! Reads a placement file into a game.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use index_vec::{IndexVec, index_vec};

use super::yaml::{self, Map, Node};
use super::{Problem, Reading};
use crate::model::{Graph, ItemId, LocationId, LocationRole, Span};

/// The newest version of the format.
pub const VERSION: u32 = 1;

const WHAT: &str = "a placement file";
const REMAKE: &str = "a placement fits only the game that it was made for; make a new one with `spotflood fill`";

/// Puts the file's items and locks in their places. Together with those that it leaves where they are, they must be
/// just what the game has, so that a file which was made for another game is not taken by mistake.
pub fn apply(path: &Path, graph: &mut Graph, reading: &mut Reading) -> Option<()> {
    let first_problem = reading.problems.len();
    let root = yaml::document(reading.open(path)?, reading)?;
    // A location that is written twice would lose an item.
    reading.problems[first_problem..].iter_mut().for_each(|problem| problem.level = super::Level::Error);
    // Other keys pass, so that `fill --json` writes a placement file too.
    let Some(top) = root.as_map().filter(|top| top.entry("placement").is_some()) else {
        let message = format!("`{}` has no `placement`, so it is not {WHAT}", path.display());
        reading
            .report(Problem::error("wrong-format", None, message).usage("write one with `spotflood fill --out FILE`"));
        return None;
    };
    let version = top.require("version", WHAT, root.head(), reading)?;
    match version.integer("`version`", reading)?.try_into() {
        Ok(VERSION) => {}
        Ok(newer @ 2..) => {
            let message =
                format!("this placement is in version {newer} of the format, and this spotflood reads {VERSION}");
            reading.report(Problem::error("newer-version", version.span, message).help("upgrade spotflood"));
            return None;
        }
        _ => reading.report(version.wrong_type("`version`, which is that of the file format,", "1")),
    }
    let head = top.entry("placement")?.key.span;
    place_items(top, head, graph, reading);
    place_locks(top, head, graph, reading);
    (!reading.has_errors()).then_some(())
}

fn place_items(top: Map, head: Span, graph: &mut Graph, reading: &mut Reading) {
    let checks = graph.locations.iter_enumerated().filter(|(_, location)| location.role == LocationRole::Check);
    let locations: HashMap<&str, LocationId> = checks.map(|(id, location)| (&*location.name, id)).collect();
    let items: HashMap<&str, ItemId> = graph.items.iter_enumerated().map(|(id, item)| (&*item.name, id)).collect();
    let filled = top.get("placement").map(|node| node.map("`placement`", reading)).unwrap_or_default();
    let empty = top.get("empty").map(|node| node.list("`empty`", reading)).unwrap_or_default();
    let entries = filled.iter().map(|entry| (&entry.key, Some(&entry.value).filter(|item| !item.is_null())));
    let (mut placed, mut seen) = (Vec::new(), HashSet::new());
    for (name, item) in entries.chain(empty.iter().map(|name| (name, None))) {
        let location = find(name, ("unknown-location", "location that can hold an item"), &locations, reading);
        if location.is_some_and(|location| !seen.insert(location)) {
            reading.report(Problem::error("duplicate-name", name.span, "this location is listed twice"));
        }
        let item = item.and_then(|item| find(item, ("unknown-item", "item"), &items, reading));
        placed.extend(location.map(|location| (location, item)));
    }
    if reading.has_errors() {
        return;
    }
    let mut left: IndexVec<ItemId, i64> = index_vec![0; graph.items.len()];
    graph.pool.drain(..).for_each(|(item, copies)| left[item] += i64::from(copies));
    for (location, item) in placed {
        std::mem::replace(&mut graph.locations[location].item, item).into_iter().for_each(|old| left[old] += 1);
        item.into_iter().for_each(|new| left[new] -= 1);
        graph.placement.shuffled.push(location);
    }
    graph.placement.shuffled.sort_unstable();
    graph.placement.shuffled.dedup();
    check_balance(graph.items.iter().map(|item| &item.name).zip(left), head, reading);
}

fn place_locks(top: Map, head: Span, graph: &mut Graph, reading: &mut Reading) {
    let limits = &graph.placement;
    let names: Vec<String> = limits.lockable.iter().map(|&ends| graph.passage_name(ends)).collect();
    let passages: HashMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
    let kinds: HashMap<&str, usize> = limits.locks.iter().map(|lock| &*lock.name).zip(0..).collect();
    let mut chosen = vec![None; limits.lockable.len()];
    for entry in top.get("locks").map(|node| node.map("`locks`", reading)).unwrap_or_default() {
        let passage = find(&entry.key, ("unknown-name", "lockable exit"), &passages, reading);
        let kind = find(&entry.value, ("unknown-lock", "lock to place"), &kinds, reading);
        passage.into_iter().for_each(|passage| chosen[passage] = kind);
    }
    if !reading.has_errors() {
        let used = |kind: usize| chosen.iter().filter(|&&lock| lock == Some(kind)).count() as i64;
        let left =
            limits.locks.iter().enumerate().map(|(kind, lock)| (&lock.name, i64::from(lock.copies) - used(kind)));
        check_balance(left, head, reading);
    }
    graph.place_locks(&chosen);
    graph.placement.locks.clear();
    graph.placement.lockable.clear();
}

/// `id` and `what` are for the message if `node` names nothing that is `known`.
fn find<T: Copy>(
    node: &Node,
    (id, what): (&'static str, &str),
    known: &HashMap<&str, T>,
    reading: &mut Reading,
) -> Option<T> {
    let name = node.text("a name", reading)?;
    let found = known.get(name).or_else(|| known.get(name.trim())).copied();
    if found.is_none() {
        let problem = Problem::error(id, node.span, format!("the game has no {what} called `{name}`"));
        reading.report(problem.suggesting(name, reading.worth_suggesting(|| known.keys().copied())));
    }
    found
}

/// Reports the things of which some copies are left, or of which too many were placed.
fn check_balance<'a>(left: impl Iterator<Item = (&'a String, i64)>, head: Span, reading: &mut Reading) {
    const NAMED: usize = 5;
    let wrong = left.filter(|&(_, left)| left != 0);
    let mut wrong: Vec<String> = wrong
        .map(|(name, left)| format!("{} too {} of `{name}`", left.abs(), if left > 0 { "few" } else { "many" }))
        .collect();
    if wrong.len() > NAMED {
        let more = format!("and {} more differences", wrong.len() - NAMED);
        wrong.splice(NAMED.., [more]);
    }
    if !wrong.is_empty() {
        let message = format!("this placement has {}", wrong.join(", "));
        reading.report(Problem::error("wrong-placement", head, message).help(REMAKE));
    }
}
