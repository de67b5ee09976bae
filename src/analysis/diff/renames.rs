//! Pairs the spots, locations and items that only one version has with what they were renamed to.
//!
//! The pairing is a guess, and a wrong one hides nothing: the old version takes the new names, and all of it is then
//! compared as usual.

use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::rule_text::RuleText;
use crate::model::{Graph, ItemKind, LocationRole, Scope, SpotId, Step};

/// How many times pairs are looked for. Each pair found makes its neighbours easier to tell.
const ROUNDS: usize = 8;
/// With more pairs of spots to weigh than this, the versions are too far apart.
const MAX_PAIRS: usize = 250_000;

type Table = BTreeMap<String, String>;

/// The new name for each old one.
#[derive(Default)]
pub struct Renames {
    spots: Table,
    /// The steps whose names hold a renamed spot's.
    steps: Table,
    locations: Table,
    items: Table,
}

impl Renames {
    pub fn find(graphs: [&Graph; 2]) -> Self {
        let mut renames = Self::default();
        renames.find_spots(graphs);
        renames.find_steps(graphs);
        // A randomizer's definitions name items in ways of their own.
        if graphs.iter().all(|graph| graph.sources.definitions.is_empty()) {
            renames.find_items(graphs);
        }
        renames
    }

    pub fn is_empty(&self) -> bool {
        self.listed().is_empty()
    }

    /// Those that do not follow from another.
    pub fn listed(&self) -> Table {
        [&self.spots, &self.locations, &self.items]
            .into_iter()
            .flatten()
            .map(|(old, new)| (old.clone(), new.clone()))
            .collect()
    }

    pub fn apply(&self, graph: &mut Graph) {
        let rename = |name: &mut String, tables: &[&Table]| {
            if let Some(new) = tables.iter().find_map(|table| table.get(name)) {
                name.clone_from(new);
            }
        };
        graph.spots.iter_mut().for_each(|spot| rename(&mut spot.name, &[&self.spots]));
        graph.items.iter_mut().for_each(|item| rename(&mut item.name, &[&self.items]));
        let steps = graph.steps.iter_mut().map(|step| &mut step.name);
        let locations = graph.locations.iter_mut().map(|location| &mut location.name);
        steps.chain(locations).for_each(|name| rename(name, &[&self.locations, &self.steps]));
        graph.flags.iter_mut().for_each(|flag| rename(flag, &[&self.locations, &self.steps, &self.spots]));
        for definition in &mut graph.sources.definitions {
            let Scope::Spot(spot, to) = &mut definition.scope else { continue };
            let old = (spot.clone(), to.clone());
            [Some(&mut *spot), to.as_mut()].into_iter().flatten().for_each(|name| rename(name, &[&self.spots]));
            definition.subject = match (old.1, to) {
                (Some(old_to), Some(to)) => {
                    definition.subject.replacen(&format!("{} ==> {old_to}", old.0), &format!("{spot} ==> {to}"), 1)
                }
                _ => definition.subject.replacen(&old.0, spot, 1),
            };
        }
    }

    /// Pairs two spots if each is the other's best match, and they have most of their traits in common.
    fn find_spots(&mut self, graphs: [&Graph; 2]) {
        let names = graphs.map(|graph| graph.spots.iter().map(|spot| &spot.name).collect::<BTreeSet<_>>());
        for _ in 0..ROUNDS {
            let taken: BTreeSet<&String> = self.spots.values().collect();
            let known = |side: usize, spot: SpotId| {
                let name = &graphs[side].spots[spot].name;
                let is_shared = names[1 - side].contains(name) || side == 1 && taken.contains(name);
                if is_shared { Some(name) } else { self.spots.get(name).filter(|_| side == 0) }
            };
            let [old, new] = [0, 1].map(|side| traits(graphs[side], |spot| known(side, spot)));
            if old.len() * new.len() > MAX_PAIRS {
                return;
            }
            let pairs = old.iter().filter_map(|(&spot, own)| {
                let other = best_match(own, &new).filter(|other| best_match(&new[other], &old) == Some(spot))?;
                Some((graphs[0].spots[spot].name.clone(), graphs[1].spots[other].name.clone()))
            });
            let pairs: Vec<(String, String)> = pairs.collect();
            if pairs.is_empty() {
                return;
            }
            self.spots.extend(pairs);
        }
    }

    fn find_steps(&mut self, [old, new]: [&Graph; 2]) {
        let [before, after] =
            [old, new].map(|graph| graph.steps.iter().map(|step| &step.name).collect::<BTreeSet<_>>());
        // The locations that only one version has, by the new name of their spot.
        let mut unmatched: BTreeMap<&String, [Vec<&Step>; 2]> = BTreeMap::new();
        let is_listed = |graph: &Graph, step: &Step| {
            step.location().is_some_and(|one| graph.locations[one].role != LocationRole::Automatic)
        };
        for step in old.steps.iter().filter(|step| !after.contains(&step.name)) {
            let Some(from) = step.from.map(|from| &old.spots[from].name) else { continue };
            let spot = self.spots.get(from).unwrap_or(from);
            let name = step.name.replacen(from, spot, 1);
            if after.contains(&name) && !before.contains(&name) {
                self.steps.insert(step.name.clone(), name);
            } else if is_listed(old, step) {
                unmatched.entry(spot).or_default()[0].push(step);
            }
        }
        let taken: BTreeSet<&String> = self.steps.values().collect();
        for step in new
            .steps
            .iter()
            .filter(|step| is_listed(new, step) && !before.contains(&step.name) && !taken.contains(&step.name))
        {
            step.from.iter().for_each(|&from| unmatched.entry(&new.spots[from].name).or_default()[1].push(step));
        }
        let content = |graph: &Graph, step: &Step| {
            (graph.item_of(step).map(|item| graph.items[item].name.clone()), RuleText::new(graph).at_length(step.req))
        };
        for [gone, come] in unmatched.into_values() {
            let sides = [(old, gone), (new, come)].map(|(graph, steps)| {
                steps.into_iter().map(|step| (content(graph, step), step.name.clone())).collect()
            });
            self.locations.extend(paired(sides));
        }
    }

    /// Pairs two items if the same locations give them.
    fn find_items(&mut self, graphs: [&Graph; 2]) {
        let sides = [0, 1].map(|side| {
            let (graph, mut givers) = (graphs[side], BTreeMap::<&String, BTreeSet<&String>>::new());
            let others: BTreeSet<&String> = graphs[1 - side].items.iter().map(|item| &item.name).collect();
            for step in &graph.steps {
                let Some(item) = graph.item_of(step).map(|item| &graph.items[item]) else { continue };
                if item.kind != ItemKind::Hidden && !others.contains(&item.name) {
                    let name = self.locations.get(&step.name).or(self.steps.get(&step.name)).unwrap_or(&step.name);
                    givers.entry(&item.name).or_default().insert(name);
                }
            }
            givers.into_iter().map(|(item, givers)| (givers, item.clone())).collect()
        });
        self.items = paired(sides);
    }
}

/// Pairs the names whose key no other name on their side has.
fn paired<K: Ord>(sides: [Vec<(K, String)>; 2]) -> Table {
    let mut by_key: BTreeMap<K, [Vec<String>; 2]> = BTreeMap::new();
    for (side, named) in sides.into_iter().enumerate() {
        named.into_iter().for_each(|(key, name)| by_key.entry(key).or_default()[side].push(name));
    }
    let pair = |[old, new]: [Vec<String>; 2]| {
        if let ([old], [new]) = (&old[..], &new[..]) { Some((old.clone(), new.clone())) } else { None }
    };
    by_key.into_values().filter_map(pair).collect()
}

type Traits = BTreeSet<(&'static str, String)>;

/// For each spot that has no `known` name in the new version: its neighbours, its steps and the end of its name.
fn traits<'a>(graph: &Graph, known: impl Fn(SpotId) -> Option<&'a String>) -> BTreeMap<SpotId, Traits> {
    let last_part = |name: &str| name.rsplit(['/', '>']).next().unwrap_or(name).trim().to_owned();
    let mut all: BTreeMap<SpotId, Traits> = BTreeMap::new();
    for (id, spot) in graph.spots.iter_enumerated().filter(|&(id, _)| known(id).is_none()) {
        let traits = all.entry(id).or_default();
        if last_part(&spot.name) != spot.name {
            traits.insert(("name", last_part(&spot.name)));
        }
        if id == graph.start.spot {
            traits.insert(("start", String::new()));
        }
    }
    for step in &graph.steps {
        let (Some(from), to) = (step.from, graph.destination_of(step)) else { continue };
        let name = |spot: SpotId| known(spot).cloned().unwrap_or_default();
        if let Some(traits) = all.get_mut(&from) {
            traits.insert(to.map_or_else(
                || ("step", last_part(&step.name.replacen(&graph.spots[from].name, "", 1))),
                |to| ("to", name(to)),
            ));
            traits.extend(graph.item_of(step).map(|item| ("item", graph.items[item].name.clone())));
        }
        if let Some(traits) = to.and_then(|to| all.get_mut(&to)) {
            traits.insert(("from", name(from)));
        }
    }
    all
}

/// The one spot that is most like it, if they share at least half of their traits, and some trait that has a name.
fn best_match(own: &Traits, others: &BTreeMap<SpotId, Traits>) -> Option<SpotId> {
    let likeness = |other: &Traits| {
        let is_telling = own.intersection(other).any(|(kind, name)| !name.is_empty() || *kind == "start");
        if is_telling { 1000 * own.intersection(other).count() / own.union(other).count() } else { 0 }
    };
    let mut ranked: Vec<(usize, SpotId)> =
        others.iter().map(|(&spot, other)| (likeness(other), spot)).filter(|&(likeness, _)| likeness >= 500).collect();
    ranked.sort_unstable();
    match ranked[..] {
        [.., (second, _), (best, _)] if second == best => None,
        _ => ranked.last().map(|&(_, spot)| spot),
    }
}
