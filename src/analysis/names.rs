//! Finds what a user means by a name, which may differ in case or be a unique part of the full name.

use crate::model::{Graph, ItemId, ItemKind, LocationId, LocationRole, SpotId};
use crate::read::{Problem, as_seen, has_part};

/// The most names that a message lists when several match.
const LISTED: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Item(ItemId),
    Location(LocationId),
    Spot(SpotId),
}

/// The closest match wins: the very name, then the name in another case or with spaces for `_`, then a part of one. Of things that have the
/// very same name, the first is meant. `what` says what is looked for, as in "location or spot".
pub fn find<'a, T: Copy + PartialEq>(
    typed: &str,
    what: &str,
    known: impl IntoIterator<Item = (T, &'a str)>,
) -> Result<T, Problem> {
    let (typed, known): (&str, Vec<(T, &str)>) = (typed.trim(), known.into_iter().collect());
    if let Some(&(found, _)) = known.iter().find(|(_, name)| *name == typed) {
        return Ok(found);
    }
    let lower = as_seen(typed).to_lowercase();
    let spaced = lower.replace('_', " ");
    let tests: [&dyn Fn(&str) -> bool; 4] = [
        &|name| name.to_lowercase() == lower,
        &|name| name.to_lowercase().replace('_', " ") == spaced,
        &|name| has_part(name, &lower),
        &|name| has_part(&name.replace('_', " "), &spaced),
    ];
    let matching = |test: &dyn Fn(&str) -> bool| -> Vec<(T, &str)> {
        known.iter().copied().filter(|(_, name)| test(name)).collect()
    };
    let mut matches = tests.into_iter().map(matching).find(|matches| !matches.is_empty()).unwrap_or_default();
    match matches[..] {
        [] => Err(Problem::error("unknown-name", None, format!("no {what} `{typed}`"))
            .suggesting(typed, known.iter().map(|&(_, name)| name))),
        [(first, name), ..] if matches.iter().all(|&(found, other)| found == first || other == name) => Ok(first),
        _ => {
            matches.sort_by_key(|&(_, name)| (name.len(), name));
            matches.dedup_by_key(|&mut (_, name)| name);
            let lines = abridged(matches.iter().map(|(_, name)| format!("`{name}`")), LISTED);
            let message = format!("`{typed}` could mean more than one {what}");
            Err(Problem::error("ambiguous-name", None, message).help(lines.join("\n")))
        }
    }
}

pub fn item(graph: &Graph, typed: &str) -> Result<ItemId, Problem> {
    find(typed, "item", items(graph))
}

pub fn spot(graph: &Graph, typed: &str) -> Result<SpotId, Problem> {
    find(typed, "spot", spots(graph))
}

pub fn target(graph: &Graph, typed: &str) -> Result<Target, Problem> {
    let known = (items(graph).map(|(item, name)| (Target::Item(item), name)))
        .chain(locations(graph).map(|(location, name)| (Target::Location(location), name)))
        .chain(spots(graph).map(|(spot, name)| (Target::Spot(spot), name)));
    find(typed, "item, location or spot", known)
}

pub fn items(graph: &Graph) -> impl Iterator<Item = (ItemId, &str)> {
    let named = graph.items.iter_enumerated().filter(|(_, item)| item.kind != ItemKind::Hidden);
    named.map(|(id, item)| (id, item.name.as_str()))
}

pub fn spots(graph: &Graph) -> impl Iterator<Item = (SpotId, &str)> {
    graph.spots.iter_enumerated().map(|(id, spot)| (id, spot.name.as_str()))
}

/// A location goes by its own name, and by that of each step that visits it.
pub fn locations(graph: &Graph) -> impl Iterator<Item = (LocationId, &str)> {
    let listed = graph.locations.iter_enumerated().filter(|(_, location)| location.role != LocationRole::Automatic);
    listed.flat_map(|(id, location)| {
        let others = location.steps.iter().map(|&step| &graph.steps[step].name).filter(|&name| *name != location.name);
        std::iter::once(&location.name).chain(others).map(move |name| (id, name.as_str()))
    })
}

/// The first `most` of `names`, and then a line such as `and 7 more` if that leaves any out.
pub fn abridged(names: impl IntoIterator<Item = impl Into<String>>, most: usize) -> Vec<String> {
    let mut names = names.into_iter();
    let mut shown: Vec<String> = names.by_ref().take(most).map(Into::into).collect();
    if let more @ 1.. = names.count() {
        shown.push(format!("and {more} more"));
    }
    shown
}

/// As a sentence lists them: `A, B and C`, or `A, B and 7 more`.
pub fn listed(names: impl IntoIterator<Item = impl Into<String>>, most: usize) -> String {
    match &abridged(names, most)[..] {
        [first @ .., more] if first.len() == most => format!("{} {more}", first.join(", ")),
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        few => few.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(typed: &str) -> Result<usize, &'static str> {
        let known = ["Hook", "Long Hook", "hookshot", "Bow", "BOW", "Étang"];
        find(typed, "item", known.into_iter().enumerate()).map_err(|problem| problem.id)
    }

    #[test]
    fn the_closest_kind_of_match_wins() {
        assert_eq!(["Hook", "hook", "long", " HOOKS ", "BOW", "étang"].map(found), [0, 0, 1, 2, 4, 5].map(Ok));
        assert_eq!(find("drone hover", "item", [(0, "Map > Drone Hover"), (1, "Drone_Hover")]), Ok(1));
    }

    #[test]
    fn a_name_that_fits_several_or_none_is_refused() {
        assert_eq!(["bow", "hoo"].map(found), [Err("ambiguous-name"); 2]);
        assert_eq!(["Hoko", "", "shot"].map(found), [Err("unknown-name"); 3]);
    }
}
