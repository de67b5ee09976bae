//! Looks for a real play that ends in a dead end which could not be refuted.
//!
//! The player takes only what the dead end needs them to have, and nothing that it needs them to lack. That is a
//! heuristic: a play counts only if its end is then proved lost.

use super::cases::Entry;
use super::hypothesis::{Doubt, Hypothesis};
use super::interpret::Bounds;
use super::invariants::Invariants;
use super::map::Edge;
use crate::compile::Slot;
use crate::play::State;
use crate::solve::space::store::Store;
use crate::solve::space::system::{Rules, Way};
use crate::solve::space::walk::Walk;
use crate::solve::{Budget, Exhausted};

/// Says whether a state is proved lost.
pub type LossTest<'j> = dyn FnMut(&State, &Budget) -> bool + 'j;

pub fn realise(
    invariants: &Invariants<'_>,
    errs_by: Rules,
    (dead_end, entry): (&Hypothesis<'_>, Entry),
    is_lost: &mut LossTest<'_>,
    budget: &Budget,
) -> Result<Option<Vec<Way>>, Exhausted> {
    let (map, system) = (invariants.map, invariants.map.system);
    let store = Store::new(system, |var| map.store.levels.contains(&var));
    let limits = &dead_end.bounds;
    let mut player =
        Player { invariants, errs_by, limits, store, budget, state: system.start.clone(), ways: Vec::new() };
    player.gather(&essentials(invariants, dead_end, entry))?;
    if let Some(edge) = entry.by.map(|edge| &map.edges[edge]) {
        let mut soonest = player.arrivals(edge, false)?;
        while soonest.is_none() && player.take_next(&invariants.reach.bounds)? {
            soonest = player.arrivals(edge, false)?;
        }
        if let Some((state, ways)) = soonest {
            if is_lost(&state, budget) {
                return Ok(Some([player.ways, ways].concat()));
            }
            let drained = if map.store.levels.is_empty() { None } else { player.arrivals(edge, true)? };
            let (state, ways) = drained.unwrap_or((state, ways));
            player.state = state;
            player.ways.extend(ways);
        }
    }
    if !is_lost(&player.state, budget) {
        player.gather(limits)?;
        if !is_lost(&player.state, budget) {
            return Ok(None);
        }
    }
    Ok(Some(player.ways))
}

/// What it takes to come to the entry, to run short where the dead end does, and to hold what harms there.
fn essentials(invariants: &Invariants<'_>, dead_end: &Hypothesis<'_>, entry: Entry) -> Bounds {
    let (map, slice) = (invariants.map, &invariants.map.system.slice);
    let starved = dead_end.doubts().filter_map(Doubt::currency);
    let purchases = starved.flat_map(|currency| &map.ledger.purchases[currency]).map(|&(mark, _)| mark);
    let is_harmful =
        |&slot: &Slot| !slice.is_monotone[slot] && (slice.slots.is_item(slot) || slice.slots.is_mark(slot));
    let mut essentials = Hypothesis::new(invariants, None);
    // All this holds in the dead end, so none of it is refuted.
    for slot in purchases.chain(slice.caps.indices().filter(is_harmful)) {
        _ = essentials.raise(slot, dead_end.bounds[slot].low);
    }
    if let Some(known) = entry.by.and_then(|edge| invariants.landmarks.before(map, &invariants.reach, &map.edges[edge]))
    {
        _ = essentials.assume(&known);
    }
    essentials.bounds
}

struct Player<'a> {
    invariants: &'a Invariants<'a>,
    errs_by: Rules,
    limits: &'a Bounds,
    store: Store,
    budget: &'a Budget,
    state: State,
    ways: Vec<Way>,
}

impl Player<'_> {
    /// Goes on until the lower ends of `wanted` are held, or nothing more can be.
    fn gather(&mut self, wanted: &Bounds) -> Result<(), Exhausted> {
        while wanted.indices().any(|slot| self.lacks(wanted, slot)) && self.take_next(wanted)? {}
        Ok(())
    }

    fn lacks(&self, wanted: &Bounds, slot: Slot) -> bool {
        let slice = &self.invariants.map.system.slice;
        (slice.slots.is_item(slot) || slice.slots.is_mark(slot))
            && slice.amount(&self.state, slot) < wanted[slot].low
            && (slice.amount(&self.state, slot) as u32) < slice.caps[slot]
    }

    /// Takes the nearest step that gives something wanted or, failing that, any other: a free one if it can.
    fn take_next(&mut self, wanted: &Bounds) -> Result<bool, Exhausted> {
        let system = self.invariants.map.system;
        let mut walk = Walk::new(system, self.errs_by, self.state.clone(), &mut self.store, self.budget)?;
        // The rank of the best step so far, where it is taken, and where it leads.
        let mut best: Option<(u8, usize, Way, State)> = None;
        while best.as_ref().is_none_or(|&(rank, ..)| rank > 0)
            && let Some(node) = walk.advance(&mut self.store, self.budget)?
        {
            for &way in &walk.exits {
                let print = &system.slice.prints[way.step];
                let is_wanted = print.writes.iter().any(|&slot| self.lacks(wanted, slot));
                let rank = if is_wanted { 0 } else { 1 + u8::from(!print.spends.is_empty()) };
                if best.as_ref().is_none_or(|&(known, ..)| rank < known)
                    && let Some(next) = self.after(&walk.state, way)
                {
                    best = Some((rank, node, way, next));
                }
            }
        }
        let Some((_, node, way, next)) = best else { return Ok(false) };
        self.ways.extend(walk.ways_to(node).into_iter().chain([way]));
        self.state = next;
        Ok(true)
    }

    /// A way to take `edge` without taking anything else: the shortest, or the one that leaves the levels lowest.
    fn arrivals(&self, edge: &Edge, drains: bool) -> Result<Option<(State, Vec<Way>)>, Exhausted> {
        let map = self.invariants.map;
        let mut store = Store::new(map.system, |var| !drains && map.store.levels.contains(&var));
        let mut walk = Walk::new(map.system, self.errs_by, self.state.clone(), &mut store, self.budget)?;
        let from = map.places[edge.from.index()];
        let height = |state: &State| map.store.levels_of(state).into_iter().map(i64::from).sum::<i64>();
        let mut best: Option<(State, usize)> = None;
        while (drains || best.is_none())
            && let Some(node) = walk.advance(&mut store, self.budget)?
        {
            let mut context = map.store.context.iter().zip(map.store.context_at(from));
            if walk.state.position == from.spot
                && context.all(|(&var, &value)| walk.state.values[var] == value)
                && !map.system.has_ended(&walk.state)
                && let Some(next) = self.after(&walk.state, edge.way)
                && best.as_ref().is_none_or(|(known, _)| height(&next) < height(known))
            {
                best = Some((next, node));
            }
        }
        Ok(best.map(|(state, node)| (state, [walk.ways_to(node), vec![edge.way]].concat())))
    }

    /// Where `way` leads, if it is legal, keeps within the limits and does not win.
    fn after(&self, state: &State, way: Way) -> Option<State> {
        let (system, slice) = (self.invariants.map.system, &self.invariants.map.system.slice);
        let next = system.after(state, way)?;
        let mut written = slice.prints[way.step]
            .writes
            .iter()
            .filter(|&&slot| slice.slots.is_item(slot) || slice.slots.is_mark(slot));
        (written.all(|&slot| slice.amount(&next, slot) <= self.limits[slot].high) && !system.has_ended(&next))
            .then_some(next)
    }
}
