//! Proves a game lost by cases, where no one step is to blame: each order of the trips of no return fails in its own way.
//!
//! A *case* is a flood that collects only what is harmless and has a way back. Every other collecting step that it
//! comes to begins a new case, in which the player is only where that step leaves them. Each play then stays within
//! some case for ever, so if none wins, no play does. Which steps stay within a case decides only how sharp the
//! proof is. It leaves refillables out, and pools variables as any flood does.

use std::rc::Rc;

use fixedbitset::{Block, FixedBitSet};

use super::probe::spoiled_by;
use super::{Bit, Contributor, Flood, Observer, Scenario};
use crate::compile::{Compiled, CounterId, EdgeId, Gate, Leaf, NodeId, Signal};
use crate::model::StepId;

/// Whether no play under `scenario` wins. `harmful` has the steps that give what some rule wants absent. It asks
/// `may_flood` before each flood that it runs, and says no if that refuses.
pub fn is_lost_by_cases(
    compiled: &Compiled,
    scenario: &Scenario<'_, bool>,
    harmful: &FixedBitSet,
    may_flood: &dyn Fn() -> bool,
) -> bool {
    let _span = tracing::debug_span!("cases").entered();
    let network = &compiled.network;
    let leaves = network.gates.indices().filter(|&signal| matches!(network.gates[signal], Gate::Leaf(_)));
    let nodes = (0..network.node_count()).map(|node| network.reached(NodeId::new(node)));
    let scenario = Scenario { coarse: true, until_won: true, ..scenario.clone() };
    let mut cases = Cases {
        scenario: &scenario,
        harmful,
        cover_signals: leaves.chain(nodes).collect(),
        covers: Vec::new(),
        pending: Vec::new(),
        may_flood,
    };
    let mut held = FixedBitSet::with_capacity(network.edges.len());
    held.extend(compiled.graph.steps.indices().flat_map(|step| &network.collecting[step]).map(|edge| edge.index()));
    let barrier = Barrier { waiting: FixedBitSet::with_capacity(held.len()), held };
    cases.rule_out(Flood::begun(compiled, &Bit, &scenario, barrier)).is_some()
}

type Case<'a> = Flood<'a, Bit, Barrier>;

/// Holds back the edges of collecting steps, and notes those that the flood would have crossed.
#[derive(Clone)]
struct Barrier {
    held: FixedBitSet,
    waiting: FixedBitSet,
}

impl Observer for Barrier {
    type Mark = ();

    fn admits(&mut self, edge: EdgeId) -> bool {
        let is_held = self.held.contains(edge.index());
        self.waiting.set(edge.index(), is_held);
        !is_held
    }

    fn crossed(&mut self, _: EdgeId, _: ()) {}
    fn raised(&mut self, _: Signal, _: Option<()>) {}
    fn added(&mut self, _: CounterId, _: u32, _: Contributor) {}
}

struct Cases<'s, 'a> {
    scenario: &'s Scenario<'a, bool>,
    harmful: &'s FixedBitSet,
    /// The leaves, and the signal of each node.
    cover_signals: Vec<Signal>,
    /// The leaves and nodes of each case. One that has no more than another needs no looking at.
    covers: Vec<FixedBitSet>,
    /// A case, the index of its cover, and a step that leads out of it.
    pending: Vec<(Rc<Case<'a>>, usize, StepId)>,
    may_flood: &'s dyn Fn() -> bool,
}

impl<'a> Cases<'_, 'a> {
    /// `None`, here and below, if a case wins or the floods run out.
    fn rule_out(&mut self, first: Case<'a>) -> Option<()> {
        self.explore(first)?;
        while let Some((before, index, step)) = self.pending.pop() {
            if self.covers[index + 1..].iter().any(|later| self.covers[index].is_subset(later)) {
                continue;
            }
            let mut next = self.copy(&before)?;
            next.admit(step);
            let landings = next.take(&[(step, true)]);
            self.spoiled(&before, step).for_each(|leaf| next.withdraw(leaf, &true));
            next.observer.waiting.clear();
            next.move_to(landings);
            let cover = self.cover(&next);
            if !self.covers.iter().any(|known| cover.is_subset(known)) {
                self.explore(next)?;
            }
        }
        Some(())
    }

    /// Floods a case from where its player stands, and queues the steps that lead out of it.
    fn explore(&mut self, mut case: Case<'a>) -> Option<()> {
        let (network, home) = (&case.compiled.network, case.nodes_reached());
        let mut unbarred = self.copy(&case)?;
        unbarred.observer.held.clear();
        unbarred.settle();
        if !*unbarred.won() {
            self.covers.push(self.cover(&unbarred));
            return Some(());
        }
        case.settle();
        while self.gather(&mut case, &home)? {}
        if *case.signal(network.won) {
            return None;
        }
        // The last is tried first, and a harmless step may well lead to a case that covers this one.
        let mut steps = case.waiting();
        steps.sort_by_key(|&step| self.spoiled(&case, step).next().is_none());
        self.covers.push(self.cover(&case));
        let case = Rc::new(case);
        self.pending.extend(steps.into_iter().map(|step| (Rc::clone(&case), self.covers.len() - 1, step)));
        Some(())
    }

    /// Takes all the waiting steps that are harmless and lead back `home`, and says whether there were any.
    fn gather(&mut self, case: &mut Case<'a>, home: &[NodeId]) -> Option<bool> {
        let network = &case.compiled.network;
        let mut steps = case.waiting();
        steps.retain(|&step| self.spoiled(case, step).next().is_none());
        while !steps.is_empty() && !*case.won() {
            let mut fuller = self.copy(case)?;
            steps.iter().for_each(|&step| fuller.admit(step));
            fuller.until_won = false;
            fuller.settle();
            let is_crossed =
                |id: EdgeId| !fuller.observer.held.contains(id.index()) && fuller.has_reached(network.edges[id].from);
            let leads_home = fuller.leading_to(home, is_crossed);
            let is_round_trip = |&id: &EdgeId| {
                let edge = &network.edges[id];
                !case.has_reached(edge.from) || edge.to.is_none_or(|to| leads_home[to])
            };
            let tried = steps.len();
            steps.retain(|&step| network.collecting[step].iter().all(is_round_trip));
            if steps.len() == tried {
                *case = fuller;
                return Some(true);
            }
        }
        Some(false)
    }

    /// The leaves that hold in `case` and would not after a harmful `step`.
    fn spoiled<'c>(&self, case: &'c Case<'a>, step: StepId) -> impl Iterator<Item = Leaf> + use<'c, 'a> {
        let leaves = self.harmful.contains(step.index()).then(|| spoiled_by(&case.compiled.graph, self.scenario, step));
        leaves.into_iter().flatten().filter(|&leaf| *case.signal(case.compiled.network.signal(leaf)))
    }

    fn cover(&self, case: &Case<'_>) -> FixedBitSet {
        let mut cover = FixedBitSet::with_capacity(self.cover_signals.len());
        for (word, signals) in cover.as_mut_slice().iter_mut().zip(self.cover_signals.chunks(Block::BITS as usize)) {
            *word = signals.iter().rev().fold(0, |word, &signal| word << 1 | Block::from(case.signals[signal]));
        }
        cover
    }

    fn copy(&mut self, case: &Case<'a>) -> Option<Case<'a>> {
        (self.may_flood)().then(|| case.clone())
    }
}

impl Case<'_> {
    fn waiting(&self) -> Vec<StepId> {
        let edges = &self.compiled.network.edges;
        let mut steps: Vec<StepId> = self.observer.waiting.ones().filter_map(|edge| edges[edge].step).collect();
        steps.sort_unstable();
        steps.dedup();
        steps
    }

    fn admit(&mut self, step: StepId) {
        for &edge in &self.compiled.network.collecting[step] {
            self.observer.held.remove(edge.index());
            self.observer.waiting.remove(edge.index());
            if self.is_in_scope(edge) {
                self.edges.push(edge);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::{CompileOptions, compile};
    use crate::read::{LoadOptions, Reading, load_text};

    /// Two pits with half the goal in each, and a way out of the left one under `rule`.
    fn is_lost(rule: &str, floods: u64) -> bool {
        let text = format!(
            "start: Top
goal: Sun and Moon
spots:
  Top: {{exits: [Left, Right]}}
  Left: {{locations: {{Urn: Sun}}, exits: [{{to: Top, req: {rule}}}]}}
  Right: {{locations: {{Urn: Moon, Shelf: Rope}}}}"
        );
        let graph = load_text("pits.yaml", &text, &LoadOptions::default(), &mut Reading::default()).unwrap();
        let (compiled, scenario) = (
            compile(&graph, CompileOptions { merge: true, keep_places: false, keep_steps: false }),
            Scenario::fresh(true),
        );
        assert!(*Flood::run(&compiled, &Bit, &scenario).won());
        let left = std::cell::Cell::new(floods);
        is_lost_by_cases(&compiled, &scenario, &FixedBitSet::new(), &|| left.replace(left.get().saturating_sub(1)) > 0)
    }

    #[test]
    fn a_game_is_lost_if_either_pit_first_fails() {
        assert!(is_lost("Rope", 100));
    }

    #[test]
    fn nothing_is_claimed_if_one_order_wins_or_the_floods_run_out() {
        assert!(!is_lost("Sun", 100));
        assert!(!is_lost("Rope", 2));
    }
}
