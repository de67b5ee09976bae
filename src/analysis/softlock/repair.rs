//! The edits that might spoil a trap.

use super::Edit;
use super::remains::Remains;
use super::verdict::Loss;
use crate::model::{Graph, ItemId, ItemKind, LocationId, LocationRole, Rule, SpotId, Step, StepId, StepKind};
use crate::solve::space::{System, trail};

/// No budget would try more of one kind.
const MOST_OF_A_KIND: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repair {
    Move { from: LocationId, to: LocationId },
    AddKey { key: ItemId, spot: SpotId },
    Guard { step: StepId, item: ItemId, copies: u32 },
    WayBack { from: SpotId, to: SpotId },
    Warp,
}

/// Within each kind, those nearest to the trap come first. The kinds take turns, so that each gets some of the budget.
pub fn candidates(system: &System<'_>, loss: &Loss, budget: u64) -> Vec<Repair> {
    let (graph, slice) = (system.graph, &system.slice);
    let Some(end) = system.end_of(&loss.ways) else { return Vec::new() };
    let remains = Remains::after(system, loss.wins_by, &end, budget);
    let lacking = remains.lacking(system);
    // Back along the route, and then wherever else the player can still go.
    let mut spots: indexmap::IndexSet<SpotId> =
        [end.position].into_iter().chain(trail(system, &loss.ways).into_iter().rev()).collect();
    let passed = spots.len();
    spots.extend(remains.spots.ones().map(SpotId::new));
    let is_key = |item: ItemId| !slice.locks_by_key[item].is_empty();
    let is_useful = |item: ItemId| slice.caps[slice.slots.item(item)] > 0 && graph.items[item].kind != ItemKind::Hidden;
    let is_movable = |&location: &LocationId| graph.locations[location].role == LocationRole::Check;

    let at = |&spot: &SpotId| graph.spots[spot].steps.iter().filter_map(|&step| graph.steps[step].location());
    let mut targets: Vec<LocationId> = spots.iter().flat_map(at).filter(is_movable).collect();
    let holds = |location: LocationId| graph.locations[location].item;
    // An exchange with a location that holds nothing of use changes least.
    targets.sort_by_key(|&location| holds(location).is_some_and(is_useful));
    let is_lost = |&location: &LocationId| !remains.visits.contains(graph.locations[location].flag.index());
    let has_worth = |&location: &LocationId| {
        graph.locations[location].steps.iter().any(|&step| slice.is_relevant[step]) && holds(location).is_some()
    };
    let mut sources: Vec<LocationId> =
        graph.locations.indices().filter(is_movable).filter(is_lost).filter(has_worth).collect();
    sources.sort_by_key(|&location| !holds(location).is_some_and(is_key));
    let (likely, others): (Vec<_>, Vec<_>) =
        sources.iter().partition(|&&from| holds(from).is_some_and(|item| lacking.contains(&item)));
    let pairs = [&likely, &others]
        .into_iter()
        .flat_map(|sources| targets.iter().flat_map(move |&to| sources.iter().map(move |&from| (from, to))));
    let moves = pairs.filter(|&(from, to)| holds(from) != holds(to)).map(|(from, to)| Repair::Move { from, to });

    let spent: Vec<ItemId> = lacking.iter().copied().filter(|&key| is_key(key)).collect();
    let keys = spots.iter().flat_map(|&spot| spent.iter().map(move |&key| Repair::AddKey { key, spot }));

    let is_risky = |&(index, step): &(usize, StepId)| index == 0 || !slice.prints[step].spends.is_empty();
    let risks = loss.ways.iter().rev().map(|way| way.step).enumerate().filter(is_risky).map(|(_, step)| step);
    let risks: indexmap::IndexSet<StepId> = risks.collect();
    let mut supply = system.start.counts.clone();
    graph
        .locations
        .iter()
        .filter_map(|location| location.item)
        .flat_map(|item| graph.unpacked(item))
        .for_each(|item| supply[item] += 1);
    let useful = graph.items.indices().filter(|&item| is_useful(item));
    let mut wanted: Vec<(ItemId, u32)> = useful
        .flat_map(|item| (system.start.counts[item] + 1..=supply[item]).map(move |copies| (item, copies)))
        .collect();
    wanted.sort_by_key(|&(item, _)| {
        (!lacking.contains(&item), !is_key(item), graph.items[item].kind != ItemKind::Pickup)
    });
    let guards =
        risks.iter().flat_map(|&step| wanted.iter().map(move |&(item, copies)| Repair::Guard { step, item, copies }));

    let behind = spots.iter().take(passed).filter(|spot| !remains.spots.contains(spot.index()));
    let ways_back = behind.map(|&to| Repair::WayBack { from: end.position, to });
    let warp = (!remains.spots.contains(graph.start.spot.index())).then_some(Repair::Warp);

    let kinds = [listed(moves), listed(keys), listed(guards), listed(ways_back), listed(warp.into_iter())];
    let longest = kinds.iter().map(Vec::len).max().unwrap_or(0);
    (0..longest).flat_map(|turn| kinds.iter().filter_map(move |kind| kind.get(turn).copied())).collect()
}

fn listed(repairs: impl Iterator<Item = Repair>) -> Vec<Repair> {
    repairs.take(MOST_OF_A_KIND).collect()
}

impl Repair {
    pub fn apply(self, graph: &mut Graph) {
        match self {
            Self::Move { from, to } => {
                let moved = graph.locations[from].item;
                graph.locations[from].item = std::mem::replace(&mut graph.locations[to].item, moved);
            }
            Self::AddKey { key, spot } => {
                let name = format!("{} > New {}", graph.spots[spot].name, graph.items[key].name);
                let location = graph.add_location(name.clone(), LocationRole::Check, Some(key));
                graph.add_step(Step {
                    req: graph.alive,
                    ..Step::new(StepKind::Location { location, instead: None }, name, Some(spot))
                });
            }
            Self::Guard { step, item, copies } => {
                let has = graph.exprs.rule(Rule::Has(item, copies));
                for step in written_with(graph, step) {
                    graph.steps[step].req = graph.exprs.all([graph.steps[step].req, has]);
                }
            }
            Self::WayBack { from, to } => {
                let name = format!("{} ==> {}", graph.spots[from].name, graph.spots[to].name);
                let to = Some(graph.exprs.constant(to.to_value()));
                graph.add_step(Step { to, req: graph.alive, ..Step::new(StepKind::Exit, name, Some(from)) });
            }
            Self::Warp => {
                let to = Some(graph.exprs.constant(graph.start.spot.to_value()));
                graph.add_step(Step {
                    to,
                    req: graph.alive,
                    ..Step::new(StepKind::Action, "Give up".to_owned(), None)
                });
            }
        }
    }

    /// Whether all that it changes is in `graph`, as against having been added by an earlier repair.
    pub fn fits(self, graph: &Graph) -> bool {
        match self {
            Self::Move { from, to } => from.max(to) < graph.locations.len(),
            Self::Guard { step, .. } => step < graph.steps.len(),
            Self::AddKey { .. } | Self::WayBack { .. } | Self::Warp => true,
        }
    }

    /// Whether this makes `other` needless: a guard that asks for fewer of the same, or a shorter way back.
    pub fn is_milder(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Guard { step, item, .. }, Self::Guard { step: same_step, item: same, .. }) => {
                (step, item) == (same_step, same)
            }
            (Self::WayBack { .. }, Self::WayBack { .. }) => true,
            _ => false,
        }
    }

    /// `graph` is as it was before the repair.
    pub fn describe(self, graph: &Graph) -> Edit {
        let (item, spot) =
            (|item: ItemId| graph.items[item].name.clone(), |spot: SpotId| graph.spots[spot].name.clone());
        match self {
            Self::Move { from, to } => {
                let (from, to) = (&graph.locations[from], &graph.locations[to]);
                let (moved, in_exchange) = (from.item.map(item).unwrap_or_default(), to.item.map(item));
                Edit::Move { item: moved, from: from.name.clone(), to: to.name.clone(), in_exchange }
            }
            Self::AddKey { key, spot: at } => Edit::AddKey { item: item(key), spot: spot(at) },
            Self::Guard { step, item: wanted, copies } => {
                let span = graph.steps[step].span;
                let (file, line) = graph.sources.file_and_line(span);
                Edit::Guard { step: graph.step_name(step), item: item(wanted), copies, file, line }
            }
            Self::WayBack { from, to } => Edit::WayBack { from: spot(from), to: spot(to) },
            Self::Warp => Edit::Warp { to: spot(graph.start.spot) },
        }
    }
}

/// `step`, and its way back if one piece of text gives both their rule.
fn written_with(graph: &Graph, step: StepId) -> Vec<StepId> {
    let (one, ends) = (&graph.steps[step], |step: &Step| (step.from, graph.destination_of(step)));
    let is_back =
        |other: &Step| one.span.is_some() && other.span == one.span && ends(other) == (ends(one).1, ends(one).0);
    graph.steps.indices().filter(|&other| other == step || is_back(&graph.steps[other])).collect()
}
