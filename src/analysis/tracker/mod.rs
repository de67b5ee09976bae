//! What a page needs to answer `reach` for any inventory, and to show each location's needs.

mod wiring;

use std::collections::{BTreeMap, BTreeSet};

use sha2::{Digest, Sha256};
use tracing::info_span;

use self::wiring::Wiring;
use super::reach::tracker_spent_first;
use super::requirement::Describer;
use super::{Analyzer, Counts, Requirement};
use crate::compile::{Leaf, Signal};
use crate::flood::{Diagram, Diagrams, Inventory};
use crate::model::{Graph, ItemId, ItemKind, LocationRole, Step};
use crate::play::{MAX_COPIES, Play, WhatIf};

/// The most inventories that are listed for one location.
const SMALLEST_SETS: usize = 8;

#[derive(Clone, Debug)]
pub struct Tracker {
    /// Tells this game from others, so that a browser keeps their ticks apart.
    pub identity: String,
    /// What the player has before any tick.
    pub starting: Counts,
    /// The pickups that can make a difference, each with the count past which more make none.
    pub items: Vec<(String, u32)>,
    pub wiring: Wiring,
    /// By region, and then by name.
    pub locations: Vec<Tracked>,
    pub goal: Tracked,
}

#[derive(Clone, Debug)]
pub struct Tracked {
    pub name: String,
    /// The outermost area.
    pub region: Option<String>,
    pub item: Option<String>,
    /// It is within reach if any of these holds.
    pub signals: Vec<u32>,
    pub needs: Requirement,
}

impl Analyzer {
    pub(crate) fn tracker(&self) -> Tracker {
        let (graph, compiled, diagrams) = (&self.graph, self.compiled(), Diagrams::default());
        let flat = self.flatten(&diagrams, &[]);
        let _span = info_span!("tracker").entered();
        let mut visits: BTreeMap<&str, (&Step, Vec<u32>)> = BTreeMap::new();
        for location in graph.locations.iter().filter(|location| location.role != LocationRole::Automatic) {
            for &id in &location.steps {
                let (step, is_visited) = (&graph.steps[id], graph.start.flags.contains(&location.flag));
                let signal = if is_visited { Signal::TRUE } else { compiled.network.signal(Leaf::Taken(id)) };
                visits.entry(&step.name).or_insert((step, Vec::new())).1.push(signal.raw());
            }
        }
        let mut describer = Describer::new(compiled, &diagrams, SMALLEST_SETS);
        let mut track = |name: &str, step: Option<&Step>, signals: Vec<u32>, diagram: Diagram| Tracked {
            name: name.to_owned(),
            region: step.and_then(|step| graph.areas_of(step.from?).last()).map(|area| graph.areas[area].name.clone()),
            item: step.and_then(|step| shown_item(graph, step)),
            signals,
            needs: describer.describe(diagram, false, flat.over_budget),
        };
        let each =
            visits.into_iter().map(|(name, (step, signals))| track(name, Some(step), signals, flat.locations[name]));
        let mut locations: Vec<Tracked> = each.collect();
        locations.sort_by(|first, second| first.region.cmp(&second.region));
        let goal = track("The goal", None, vec![compiled.network.won.raw()], flat.goal);

        let spent_first = self.on_threads(|| tracker_spent_first(compiled, &self.lanes));
        let thresholds = Inventory::new(compiled, &spent_first).thresholds;
        let is_offered = |&item: &ItemId| graph.items[item].kind == ItemKind::Pickup && !graph.without.contains(&item);
        let offered =
            graph.items.indices().filter(is_offered).filter_map(|item| Some((item, *thresholds[item].last()?)));
        let (ids, items): (Vec<ItemId>, _) =
            offered.map(|(item, most)| (item, (graph.items[item].name.clone(), most.min(MAX_COPIES)))).unzip();
        let start = Play::new(graph, &WhatIf::default()).start();
        let held = self.listed_items().filter(|&item| start.counts[item] > 0);
        let starting: Counts = held.map(|item| (graph.items[item].name.clone(), start.counts[item])).collect();
        let (identity, wiring) = (identity(graph, &starting), Wiring::new(compiled, &ids, &spent_first));
        Tracker { identity, starting, items, wiring, locations, goal }
    }
}

/// A digest of what makes one seed differ from the next: the start, the entrances and where items lie. It leaves out
/// file names and rules, so that ticks outlast a move of the page and a fix to the logic.
fn identity(graph: &Graph, starting: &Counts) -> String {
    let step = |step: &Step| {
        let leads_to = graph.destination_of(step).map(|to| &graph.spots[to].name);
        (step.name.clone(), leads_to, graph.item_of(step).map(|item| &graph.items[item].name))
    };
    let steps: BTreeSet<_> = graph.steps.iter().map(step).collect();
    let facts = serde_json::json!([graph.spots[graph.start.spot].name, starting, steps]);
    format!("{:.24x}", Sha256::digest(facts.to_string()))
}

impl Tracker {
    /// The item at each location that has one.
    pub fn contents(&self) -> BTreeMap<&str, &str> {
        self.locations.iter().filter_map(|location| Some((location.name.as_str(), location.item.as_deref()?))).collect()
    }
}

fn shown_item(graph: &Graph, step: &Step) -> Option<String> {
    let item = &graph.items[graph.item_of(step)?];
    (item.kind != ItemKind::Hidden).then(|| item.name.clone())
}
