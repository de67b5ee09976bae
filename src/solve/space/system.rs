//! A game as a transition system: sliced, under a what-if, and played in logic or with tricks.

use std::cell::{Cell, OnceCell};

use super::slice::Slice;
use crate::compile::{CompileOptions, Compiled, compile};
use crate::flood::{Bit, Flood, Scenario};
use crate::model::{
    Effect, EffectId, Graph, ItemId, Part, Rule, RuleId, SettingId, SpotId, Step, StepId, StepKind, Value, ValueId,
    VarId, VarKind, Variable,
};
use crate::play::{Illegal, Play, State, WhatIf};
use crate::solve::{Budget, Exhausted};

/// What a player allows themselves. They may still take any step as narrower rules have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Rules {
    Logic,
    /// Every trick that the user has not ruled out, at its highest level.
    Allowed,
    /// Those that are ruled out too.
    AnyTrick,
}

/// Which plays lead into a trap, and which lead out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stance {
    pub errs_by: Rules,
    pub wins_by: Rules,
}

/// A step, and the rules by which it is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Way {
    pub step: StepId,
    pub rules: Rules,
}

/// How often each reduction was taken, so that a test can show that it was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Reductions {
    pub safe_actions: u64,
    pub abundant_purchases: u64,
    pub useless_purchases: u64,
    pub symmetric_pickups: u64,
    pub dominated_states: u64,
    pub flooded_states: u64,
    pub safety_proofs: u64,
    pub refunded_purchases: u64,
    pub dilemmas: u64,
    pub case_splits: u64,
    pub accelerated_loops: u64,
    pub realised_traps: u64,
}

/// A game with its tricks raised, for each of the rules past logic under which it differs from the rules before.
#[derive(Default)]
pub struct TrickGraphs([Option<Graph>; 2]);

impl TrickGraphs {
    pub fn new(graph: &Graph) -> Self {
        let can_rise = |&id: &SettingId| graph.settings[id].trick.is_some_and(|top| top > graph.settings[id].value);
        let all: Vec<SettingId> = graph.settings.indices().filter(can_rise).collect();
        let allowed: Vec<SettingId> = all.iter().copied().filter(|id| !graph.ruled_out_tricks.contains(id)).collect();
        let raise = |tricks: &[SettingId]| {
            let mut raised = graph.clone();
            for &id in tricks {
                raised.settings[id].value = graph.settings[id].trick.unwrap_or_default();
            }
            raised
        };
        Self([(!allowed.is_empty()).then(|| raise(&allowed)), (all.len() > allowed.len()).then(|| raise(&all))])
    }
}

/// Has a game in compiled form, or compiles it on demand.
pub trait Compiles {
    fn compiled(&self) -> &Compiled;
}

impl Compiles for Compiled {
    fn compiled(&self) -> &Compiled {
        self
    }
}

/// What a [`System`] is made of.
pub struct Setup<'g> {
    pub graph: &'g Graph,
    pub tricks: Option<&'g TrickGraphs>,
    /// `graph` compiled. It is asked for only once a flood is worth its cost.
    pub compiled: &'g dyn Compiles,
    pub what_if: &'g WhatIf,
    pub closed: &'g [StepId],
    /// `None` for a fresh game.
    pub from: Option<&'g State>,
    /// Without this every state is told from every other, as a cross-check.
    pub reduces: bool,
}

pub struct System<'g> {
    pub graph: &'g Graph,
    pub what_if: &'g WhatIf,
    pub slice: Slice,
    /// With all that does not matter forgotten.
    pub start: State,
    /// The items of which no more than some number may be had.
    pub capped: Vec<ItemId>,
    pub reduces: bool,
    pub reductions: Cell<Reductions>,
    /// For each of the rules that differ, narrowest first.
    plays: Vec<(Rules, Play<'g>)>,
    closed: &'g [StepId],
    compiled: &'g dyn Compiles,
    compiled_with_tricks: [OnceCell<Option<Compiled>>; 2],
}

impl<'g> System<'g> {
    pub fn new(Setup { graph, tricks, compiled, what_if, closed, from, reduces }: Setup<'g>) -> Self {
        let mut plays = vec![(Rules::Logic, Play::new(graph, what_if))];
        let mut start = from.cloned().unwrap_or_else(|| plays[0].1.start());
        let capped: Vec<ItemId> = what_if.at_most.iter().map(|&(item, _)| item).chain(graph.without.clone()).collect();
        let slice = Slice::new(graph, &start, &capped, closed, reduces);
        slice.forget(&mut start);
        if let Some(tricks) = tricks
            && (slice.goal.reads_tricks || slice.relevant().any(|(_, print)| print.reads_tricks))
        {
            for (rules, raised) in [Rules::Allowed, Rules::AnyTrick].into_iter().zip(&tricks.0) {
                plays.extend(raised.iter().map(|raised| (rules, Play::new(raised, what_if))));
            }
        }
        let (reductions, compiled_with_tricks) = Default::default();
        Self {
            graph,
            what_if,
            slice,
            start,
            capped,
            reduces,
            reductions,
            plays,
            closed,
            compiled,
            compiled_with_tricks,
        }
    }

    /// The distinct rules that `rules` include, narrowest first.
    pub fn within(&self, rules: Rules) -> impl Iterator<Item = Rules> + '_ {
        self.plays.iter().map(|&(own, _)| own).filter(move |&own| own <= rules)
    }

    /// The narrowest rules that allow all that `rules` do.
    pub fn narrowed(&self, rules: Rules) -> Rules {
        self.within(rules).last().unwrap_or(Rules::Logic)
    }

    pub fn play(&self, rules: Rules) -> &Play<'g> {
        &self.plays[self.within(rules).count() - 1].1
    }

    /// The relevant ways at `spot`, legal or not.
    pub fn ways(&self, spot: SpotId, rules: Rules) -> impl Iterator<Item = Way> + '_ {
        let steps = self.plays[0].1.candidates(spot).filter(|&step| self.slice.is_relevant[step]);
        steps.flat_map(move |step| {
            let widest = if self.slice.prints[step].reads_tricks { rules } else { Rules::Logic };
            self.within(widest).map(move |rules| Way { step, rules })
        })
    }

    /// Takes `way` in `next`, which must equal `state`, and forgets what does not matter. If it is illegal, they stay equal.
    pub fn take(&self, state: &State, next: &mut State, way: Way) -> bool {
        match self.play(way.rules).take(next, way.step) {
            Ok(_) => {
                self.slice.prints[way.step].writes.iter().for_each(|&slot| self.slice.forget_slot(next, slot));
                true
            }
            Err(Illegal::Withheld(_)) => {
                self.undo(state, next, way);
                false
            }
            Err(_) => false,
        }
    }

    /// Makes `next` equal to `state` again, in a time that does not grow with the game.
    pub fn undo(&self, state: &State, next: &mut State, way: Way) {
        let print = &self.slice.prints[way.step];
        next.position = state.position;
        print.writes.iter().chain(&print.spends).for_each(|&slot| self.slice.copy(state, next, slot));
    }

    pub fn after(&self, state: &State, way: Way) -> Option<State> {
        let mut next = state.clone();
        self.take(state, &mut next, way).then_some(next)
    }

    /// Where `ways` lead from the start, unless one is illegal or comes after a win.
    pub fn end_of(&self, ways: &[Way]) -> Option<State> {
        let mut state = self.start.clone();
        for way in ways {
            if self.has_ended(&state) || self.play(way.rules).take(&mut state, way.step).is_err() {
                return None;
            }
        }
        self.slice.forget(&mut state);
        Some(state)
    }

    /// Whether play is over. A goal that only a trick meets does not end it, since no one is made to use a trick.
    pub fn has_ended(&self, state: &State) -> bool {
        self.plays[0].1.wins(state)
    }

    pub fn wins(&self, state: &State, rules: Rules) -> bool {
        let widest = if self.slice.goal.reads_tricks { rules } else { Rules::Logic };
        self.within(widest).any(|rules| self.play(rules).wins(state))
    }

    /// What it costs to copy a state, in states.
    pub fn copy_cost(&self) -> usize {
        1 + self.slice.caps.len() / 256
    }

    pub fn tally(&self, count: impl FnOnce(&mut Reductions)) {
        let mut reductions = self.reductions.get();
        count(&mut reductions);
        self.reductions.set(reductions);
    }

    /// One game that allows every play by `rules`. Where a trick can hinder, the tricks become variables, and an action
    /// for each of the narrower rules sets them.
    pub fn mixed(&self, rules: Rules) -> Graph {
        let widest = self.play(rules).graph;
        if self.narrowed(rules) == Rules::Logic || self.tricks_only_help() {
            return widest.clone();
        }
        let mut graph = self.graph.clone();
        let mut tricks: Vec<(SettingId, VarId)> = Vec::new();
        for (id, trick) in
            self.graph.settings.iter_enumerated().filter(|&(id, own)| own.value != widest.settings[id].value)
        {
            let levels = VarKind::Word((0..=widest.settings[id].value).map(|level| level.to_string()).collect());
            let var = graph.variables.push(Variable {
                name: trick.name.clone(),
                kind: levels,
                start: trick.value,
                span: None,
            });
            graph.exprs.redefine(Value::Setting(id), Value::Var(var));
            tricks.push((id, var));
        }
        for rules in self.within(rules) {
            let mut set = |&(id, var): &(SettingId, VarId)| {
                let level = graph.exprs.constant(self.play(rules).graph.settings[id].value);
                graph.exprs.effect(Effect::Assign(var, level))
            };
            let effects: Vec<EffectId> = tricks.iter().map(&mut set).collect();
            let effect = graph.exprs.sequence(effects);
            graph.add_step(Step { effect, ..Step::new(StepKind::Action, format!("{rules:?}"), None) });
        }
        graph
    }

    /// The game compiled under `rules`, if its flood bounds every play that mixes them with narrower ones.
    pub fn compiled(&self, rules: Rules) -> Option<&Compiled> {
        let rules = self.narrowed(rules);
        if rules == Rules::Logic {
            return Some(self.compiled.compiled());
        }
        let options = CompileOptions { merge: true, keep_places: false, keep_steps: false };
        let build = || self.tricks_only_help().then(|| compile(self.play(rules).graph, options));
        self.compiled_with_tricks[rules as usize - 1].get_or_init(build).as_ref()
    }

    /// Whether the flood proves that `state` cannot win.
    pub fn flood_loses(&self, state: &State, rules: Rules, budget: &Budget) -> Result<bool, Exhausted> {
        let Some(compiled) = self.compiled(rules).filter(|compiled| can_flood(compiled, state)) else {
            return Ok(false);
        };
        budget.spend(compiled.network.node_count().max(compiled.network.edges.len() / 8))?;
        let closed = self.closed.iter().map(|&step| (step, true)).collect();
        let mut scenario =
            Scenario { closed, until_won: true, relevant_only: true, ..Scenario::from_state(state, true) };
        scenario.suppose(self.what_if, &true);
        Ok(!*Flood::run(compiled, &Bit, &scenario).won())
    }

    /// Whether whatever can be done in logic can be done with more tricks on, at no more harm.
    fn tricks_only_help(&self) -> bool {
        let graph = self.graph;
        let steps = graph.steps.iter().zip(&self.slice.prints).filter(|(_, print)| print.reads_tricks);
        !self.slice.prints.iter().any(|print| print.outcome_reads_tricks)
            && steps.map(|(step, _)| step.req).chain([graph.goal]).all(|rule| is_eased_by_tricks(graph, rule))
    }
}

/// Whether the flood has a node for `state`. A forgotten variable can put it in a mode that play never has there.
pub fn can_flood(compiled: &Compiled, state: &State) -> bool {
    let mode = compiled.context.modes.of(|var| state.values[var]);
    mode.and_then(|mode| compiled.network.node(state.position, mode)).is_some()
}

fn is_eased_by_tricks(graph: &Graph, rule: RuleId) -> bool {
    let trick = |value: ValueId| match graph.exprs[value] {
        Value::Setting(setting) => graph.settings[setting].trick.map(|top| (graph.settings[setting].value, top)),
        _ => None,
    };
    match graph.exprs[rule] {
        _ if graph.exprs.is_huge(rule) => false,
        Rule::All(ref operands) | Rule::Any(ref operands) => {
            operands.iter().all(|&operand| is_eased_by_tricks(graph, operand))
        }
        Rule::Survives(operand) => is_eased_by_tricks(graph, operand),
        Rule::Compare(compare, left, right) if trick(left).is_some() => (trick(left)
            .zip(graph.exprs.as_constant(right)))
        .is_some_and(|((now, top), level)| compare.holds(now, level) <= compare.holds(top, level)),
        _ => (graph.exprs.parts([Part::Rule(rule)]).into_iter())
            .all(|part| !matches!(part, Part::Value(value) if trick(value).is_some())),
    }
}
