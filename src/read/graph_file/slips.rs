//! The slips of a first graph file, each recognised as a whole so that one message says what to write.

use super::{Reader, keys};
use crate::read::Problem;
use crate::read::yaml::{Entry, Map};

/// How to write a section that is often taken for a list.
pub fn example(section: &str) -> Option<&'static str> {
    Some(match section {
        "spots" => "write each spot's name and a colon, with no `-` before it",
        "locations" => "name each location, and say what it holds: `locations: {Chest: Bow, Pot: Key}`",
        "actions" => "name each action: `actions: {Pull: {do: ^lever = true}}`",
        _ => return None,
    })
}

impl Reader<'_> {
    /// Reports an exit written as `Hall: Key`, with the spot as a key.
    pub(super) fn is_keyed_by_spot(&mut self, exit: Map) -> bool {
        let names_spot = |entry: &&Entry| self.scope.spot(entry.name()).is_some();
        let Some(entry) = exit.iter().find(names_spot).filter(|_| exit.entry("to").is_none()) else { return false };
        let rule = entry.value.as_str().filter(|_| !entry.value.is_null()).unwrap_or("RULE");
        let problem = Problem::error("missing-key", entry.key.span, "an exit names its spot under `to`");
        self.reading.report(problem.help(format!("write each exit as in: - {{to: {}, req: {rule}}}", entry.name())));
        true
    }

    /// Reports a spot's key that stands where a spot's name should, for want of indentation.
    pub(super) fn is_outdented(&mut self, spot: &Entry) -> bool {
        let is_of_spot = |entry: &Entry| keys::SPOT.contains(&entry.name());
        let reads_as_spot = spot.value.is_null() || spot.value.as_map().is_some_and(|map| map.iter().all(is_of_spot));
        let is_outdented = is_of_spot(spot) && !reads_as_spot;
        if is_outdented {
            let problem =
                Problem::error("wrong-type", spot.key.span, format!("`{}` stands among the spots", spot.name()));
            self.reading.report(problem.help("indent it further than the name of the spot that it belongs to"));
        }
        is_outdented
    }

    /// Reports `{Chest:Key}`, which YAML reads as an empty location of that name.
    pub(super) fn check_colon(&mut self, location: &Entry) {
        let is_bare = location.value.is_null() && location.value.span == location.key.span;
        let source = self.reading.text(location.key.span.file);
        let has_own_colon = source[location.key.span.end as usize..].trim_start_matches(' ').starts_with(':');
        if is_bare && !has_own_colon && location.name().contains(':') {
            let message = format!("this would be an empty location called `{}`", location.name());
            let problem = Problem::error("missing-space", location.key.span, message);
            self.reading.report(problem.help("put a space after the colon"));
        }
    }
}
