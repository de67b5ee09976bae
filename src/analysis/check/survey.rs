//! One flood over the whole game, read out for every spot, step and item. What it leaves out, no play can do.

use fixedbitset::FixedBitSet;
use hashbrown::HashMap;
use index_vec::IndexVec;

use crate::analysis::Analyzer;
use crate::compile::{CompileOptions, Compiled, Store, compile};
use crate::flood::{self, Access, Bit, Flood, LaneSet, Record, Scenario};
use crate::model::{Exprs, Graph, ItemId, Part, Rule, RuleId, SpotId, Step, StepId, Value, VarId};
use crate::play::{Play, WhatIf};

pub struct Survey {
    pub compiled: Compiled,
    pub may_win: bool,
    pub reached: IndexVec<SpotId, bool>,
    pub taken: IndexVec<StepId, bool>,
    /// Started with, or given by a step.
    pub held: IndexVec<ItemId, bool>,
    /// The most that each variable ever holds, as far as the flood or its `max` says.
    pub highest: IndexVec<VarId, i32>,
    /// The spots that positional variables may hold.
    pub places: Vec<(VarId, Vec<i32>)>,
}

impl Survey {
    pub fn as_set(analyzer: &Analyzer) -> Self {
        Self::of(analyzer, &analyzer.graph, true)
    }

    /// With every test of a setting in a step's rule going the player's way, and with the other starts.
    /// `None` if there are neither.
    pub fn under_any_settings(analyzer: &Analyzer) -> Option<Self> {
        let mut graph = analyzer.graph.clone();
        let mut known = HashMap::new();
        graph.steps.iter_mut().for_each(|step| step.req = loosened(&mut graph.exprs, step.req, true, &mut known));
        let differs = graph.steps.iter().zip(&analyzer.graph.steps).any(|(new, old)| new.req != old.req);
        let has_entries = super::entries::admit(&mut graph);
        (differs || has_entries).then(|| Self::of(analyzer, &graph, false))
    }

    fn of(analyzer: &Analyzer, graph: &Graph, keep_places: bool) -> Self {
        let compiled = compile(graph, CompileOptions { merge: analyzer.merge, keep_places, keep_steps: true });
        let spent_first = flood::spent_first(&compiled, &analyzer.lanes, &[]);
        let scenario = Scenario { spent_first: &spent_first, ..Scenario::fresh(true) };
        let flood =
            Flood::observed(&compiled, &Bit, &scenario, Record::of_every_crossing(&compiled, FixedBitSet::new()));
        let reached: IndexVec<SpotId, bool> = graph.spots.indices().map(|spot| flood.reached(spot)).collect();
        let is_free = |step: &Step| {
            !step.is_conditional() && step.location().is_none() && step.from.is_none_or(|from| reached[from])
        };
        let mut taken: IndexVec<StepId, bool> = compiled.graph.steps.iter().map(is_free).collect();
        flood
            .observer
            .crossed()
            .filter_map(|edge| compiled.network.edges[edge].step)
            .for_each(|step| taken[step] = true);
        let start = Play::new(graph, &WhatIf::default()).start();
        let highest = compiled.context.stores.iter_enumerated().map(|(var, store)| match *store {
            Store::Level(slot) => flood.highest(slot).min(compiled.context.tops[var]),
            _ => compiled.context.tops[var],
        });
        let everywhere = Scenario::fresh(LaneSet::ALL);
        let places = keep_places.then(|| Access::of(&compiled, &analyzer.lanes, &everywhere, graph.start.spot).places);
        let highest = highest.collect();
        let held = graph.items.indices().map(|item| start.counts[item] > 0 || *flood.gained(item)).collect();
        let may_win = *flood.won();
        drop(flood);
        Self { compiled, may_win, reached, taken, held, highest, places: places.unwrap_or_default() }
    }
}

/// `rule` with each test of a setting made `wanted`.
fn loosened(exprs: &mut Exprs, rule: RuleId, wanted: bool, known: &mut HashMap<(RuleId, bool), RuleId>) -> RuleId {
    if let Some(&done) = known.get(&(rule, wanted)) {
        return done;
    }
    let mut inner = |exprs: &mut Exprs, rule: RuleId, wanted: bool| loosened(exprs, rule, wanted, known);
    let done = match exprs[rule].clone() {
        Rule::Not(operand) => {
            let operand = inner(exprs, operand, !wanted);
            exprs.rule(Rule::Not(operand))
        }
        Rule::Survives(operand) => {
            let operand = inner(exprs, operand, wanted);
            exprs.rule(Rule::Survives(operand))
        }
        ref junction @ (Rule::All(ref operands) | Rule::Any(ref operands)) => {
            let operands: Vec<RuleId> = operands.iter().map(|&operand| inner(exprs, operand, wanted)).collect();
            if matches!(junction, Rule::All(_)) { exprs.all(operands) } else { exprs.any(operands) }
        }
        _ => {
            let is_setting =
                |part: &Part| matches!(*part, Part::Value(value) if matches!(exprs[value], Value::Setting(_)));
            if exprs.parts([Part::Rule(rule)]).iter().any(is_setting) { RuleId::from_bool(wanted) } else { rule }
        }
    };
    known.insert((rule, wanted), done);
    done
}
