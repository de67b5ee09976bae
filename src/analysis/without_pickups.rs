//! The game as a tracker sees it, compiled so that one flood from an inventory has as little as possible to set up.
//!
//! The pickups go back into the pool, so no flood has to empty their locations. A location that then does nothing is no
//! more than a rule at a spot: those with the same rule share one step, and one without a rule is read off its spot.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use indexmap::IndexSet;

use super::Analyzer;
use super::reach::tracker_spent_first;
use crate::compile::{CompileOptions, Compiled, Leaf, Signal, compile};
use crate::flood::{Condition, Flood, Scenario};
use crate::model::{
    Effect, EffectId, FlagId, Graph, ItemId, LocationId, LocationRole, Part, Rule, RuleId, SpotId, StepId, StepKind,
};

pub struct WithoutPickups {
    compiled: Compiled,
    spent_first: Vec<u32>,
    facts: Vec<Fact>,
    /// For each location of the catalog, then each spot, then the goal: which of the facts says that it is in reach.
    pub fact_of: Arc<[u32]>,
}

#[derive(PartialEq, Eq, Hash)]
enum Fact {
    Spot(SpotId),
    Signal(Signal),
    Any(Vec<Signal>),
}

/// What stands for a location that has been taken out.
#[derive(Clone, Copy)]
enum StandIn {
    Spot(SpotId),
    Step(StepId),
}

impl WithoutPickups {
    pub fn new(analyzer: &Analyzer) -> Self {
        let mut graph = analyzer.graph.clone();
        empty_checks(&mut graph);
        let stand_ins = merge_idle_locations(&mut graph);
        let options = CompileOptions { merge: analyzer.merge, keep_places: false, keep_steps: false };
        let compiled = tracing::info_span!("compile").in_scope(|| compile(&graph, options));
        let taken = |step: StepId| compiled.network.signal(Leaf::Taken(step));
        let locations = analyzer.catalog().locations.values().map(|id| {
            let location = &graph.locations[*id];
            match (stand_ins.get(id), &location.steps[..]) {
                _ if graph.start.flags.contains(&location.flag) => Fact::Signal(Signal::TRUE),
                (Some(&StandIn::Spot(spot)), _) => Fact::Spot(spot),
                (Some(&StandIn::Step(step)), _) | (None, &[step]) => Fact::Signal(taken(step)),
                (None, ways) => Fact::Any(ways.iter().map(|&way| taken(way)).collect()),
            }
        });
        let spots = analyzer.catalog().spots.values().map(|&spot| Fact::Spot(spot));
        let mut facts = IndexSet::new();
        let things = locations.chain(spots).chain([Fact::Signal(compiled.network.won)]);
        let fact_of = things.map(|fact| facts.insert_full(fact).0 as u32).collect();
        let spent_first = tracker_spent_first(&compiled, &analyzer.lanes);
        Self { compiled, spent_first, facts: facts.into_iter().collect(), fact_of }
    }

    /// When each fact holds, with these further starting items.
    pub fn facts<C: Condition>(&self, cond: &C, cases: C::When, have: Vec<(ItemId, u32, C::When)>) -> Vec<C::When> {
        let scenario = Scenario { have, spent_first: &self.spent_first, ..Scenario::fresh(cases) };
        let flood = Flood::run(&self.compiled, cond, &scenario);
        let when = |fact: &Fact| match fact {
            &Fact::Spot(spot) => flood.reached(spot),
            &Fact::Signal(signal) => flood.signal(signal).clone(),
            Fact::Any(signals) => signals.iter().fold(cond.never(), |any, &one| cond.or(&any, flood.signal(one))),
        };
        self.facts.iter().map(when).collect()
    }
}

fn empty_checks(graph: &mut Graph) {
    for location in graph.locations.iter_mut().filter(|location| location.role == LocationRole::Check) {
        graph.pool.extend(location.item.take().map(|item| (item, 1)));
        for &step in &location.steps {
            if let StepKind::Location { instead, .. } = &mut graph.steps[step].kind {
                *instead = None;
            }
        }
    }
}

/// Closes the step of each location whose visit changes nothing that a rule can see, unless it is to stand for others.
fn merge_idle_locations(graph: &mut Graph) -> HashMap<LocationId, StandIn> {
    let used = |part: Part| match part {
        Part::Rule(rule) if let Rule::Flag(flag) = graph.exprs[rule] => Some(flag),
        Part::Effect(effect) if let Effect::Visit(flag) = graph.exprs[effect] => Some(flag),
        _ => None,
    };
    let parts = graph.exprs.parts(graph.roots()).into_iter();
    let used: HashSet<FlagId> = parts.filter_map(used).chain(graph.start.flags.iter().copied()).collect();
    let (mut first_with, mut stand_ins) = (HashMap::new(), HashMap::new());
    for (id, location) in graph.locations.iter_enumerated() {
        let &[way] = &location.steps[..] else { continue };
        let step = &mut graph.steps[way];
        let is_free = step.prices.is_empty() && step.lock.is_none() && graph.health.is_none();
        let is_idle = [step.before, step.effect, step.after] == [EffectId::NOTHING; 3] && step.to.is_none();
        let is_unseen = location.role == LocationRole::Check && !used.contains(&location.flag);
        let Some(spot) = step.from.filter(|_| is_free && is_idle && is_unseen) else { continue };
        let stand_in = match step.req {
            RuleId::TRUE => StandIn::Spot(spot),
            req => StandIn::Step(*first_with.entry((spot, req)).or_insert(way)),
        };
        if !matches!(stand_in, StandIn::Step(first) if first == way) {
            step.req = RuleId::FALSE;
            stand_ins.insert(id, stand_in);
        }
    }
    stand_ins
}
