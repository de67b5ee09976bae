//! A game as the softlock search plays it: in logic or with tricks, and within one budget.

use std::cell::{Cell, OnceCell};

use serde::Serialize;

use super::chart;
use super::roles::{Roles, Trust};
use crate::compile::{CompileOptions, Compiled, compile};
use crate::flood::{Bit, Flood, Scenario};
use crate::model::{Graph, Part, Rule, RuleId, SpotId, StepId, Value, ValueId};
use crate::play::{Play, State, WhatIf};

/// What a player allows themselves. One who uses tricks may still take any step as logic has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Rules {
    Logic,
    Tricks,
}

/// A step, taken in logic or with every trick on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Way {
    pub step: StepId,
    pub rules: Rules,
}

/// The budget ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exhausted;

/// How often each shortcut of the search was taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Shortcuts {
    /// Harmless steps that were taken at once.
    pub harmless: u64,
    /// Pickups that were passed over for an identical one.
    pub interchangeable: u64,
    /// Doors that were opened at once, because their keys cannot run short.
    pub never_short: u64,
    /// Times that one kind of key or money was followed, and the others left for later.
    pub one_at_a_time: u64,
    /// States that were merged with one that differs only in what is over and done with.
    pub merged: u64,
    /// States that the flood proved lost.
    pub flooded: u64,
}

pub struct Arena<'g> {
    pub graph: &'g Graph,
    /// The same graph with every trick at its highest level, if that changes anything.
    pub tricky: Option<&'g Graph>,
    pub trust: Trust,
    pub roles: Roles,
    /// With all that does not matter forgotten.
    pub start: State,
    plays: [Play<'g>; 2],
    left: Cell<u64>,
    pub shortcuts: Cell<Shortcuts>,
    compiled: OnceCell<Option<Compiled>>,
    waived: [OnceCell<Graph>; 2],
}

/// `graph` with every trick on, unless they all are already.
pub fn with_tricks(graph: &Graph) -> Option<Graph> {
    graph.settings.iter().any(|setting| setting.trick.is_some_and(|top| top > setting.value)).then(|| {
        let mut tricky = graph.clone();
        tricky.settings.iter_mut().for_each(|setting| setting.value = setting.trick.unwrap_or(setting.value));
        tricky
    })
}

impl<'g> Arena<'g> {
    pub fn new(graph: &'g Graph, tricky: Option<&'g Graph>, trust: Trust, budget: u64) -> Self {
        let plays = [graph, tricky.unwrap_or(graph)].map(|graph| Play::new(graph, &WhatIf::default()));
        let mut start = plays[0].start();
        let roles = Roles::new(graph, &start, trust);
        roles.forget(&mut start);
        let tricky = tricky.filter(|_| roles.prints.iter().chain([&roles.goal]).any(|print| print.reads_tricks));
        let (shortcuts, compiled, waived) = Default::default();
        Self { graph, tricky, trust, roles, start, plays, left: Cell::new(budget), shortcuts, compiled, waived }
    }

    pub fn play(&self, rules: Rules) -> &Play<'g> {
        &self.plays[rules as usize]
    }

    /// See [`chart::waive`].
    pub fn waived(&self, rules: Rules) -> &Graph {
        self.waived[rules as usize].get_or_init(|| chart::waive(self.play(rules).graph, &self.roles))
    }

    /// The ways that matter at `spot`, legal or not, for a player who keeps to `rules`.
    pub fn ways(&self, spot: SpotId, rules: Rules) -> impl Iterator<Item = Way> + '_ {
        self.plays[0].candidates(spot).filter(|&step| self.roles.matters[step]).flat_map(move |step| {
            let differs = rules == Rules::Tricks && self.roles.prints[step].reads_tricks;
            [Rules::Logic, Rules::Tricks]
                .into_iter()
                .take(1 + usize::from(differs))
                .map(move |rules| Way { step, rules })
        })
    }

    /// Takes `way` and forgets what does not matter. If it is illegal, `next` is left equal to `state`, as it must be
    /// on the way in.
    pub fn take(&self, state: &State, next: &mut State, way: Way) -> bool {
        match self.play(way.rules).take(next, way.step) {
            Ok(_) => {
                self.roles.prints[way.step].writes.iter().for_each(|&slot| self.roles.forget_slot(next, slot));
                true
            }
            Err(_) if self.graph.without.is_empty() => false,
            Err(_) => {
                next.restore(state);
                false
            }
        }
    }

    pub fn after(&self, state: &State, way: Way) -> Option<State> {
        let mut next = state.clone();
        self.take(state, &mut next, way).then_some(next)
    }

    /// Where `ways` lead from the start, unless one is illegal or comes after a win.
    pub fn end_of(&self, ways: &[Way]) -> Option<State> {
        let mut state = self.start.clone();
        ways.iter().all(|way| !self.has_ended(&state) && self.play(way.rules).take(&mut state, way.step).is_ok()).then(
            || {
                self.roles.forget(&mut state);
                state
            },
        )
    }

    /// Whether play is over. A goal that only a trick meets does not end it, since no one is made to use a trick.
    pub fn has_ended(&self, state: &State) -> bool {
        self.plays[0].wins(state)
    }

    pub fn wins(&self, state: &State, rules: Rules) -> bool {
        self.has_ended(state) || (self.roles.goal.reads_tricks && self.play(rules).wins(state))
    }

    pub fn spend(&self, states: usize) -> Result<(), Exhausted> {
        let left = self.left.get().checked_sub(states as u64);
        self.left.set(left.unwrap_or(0));
        left.map(drop).ok_or(Exhausted)
    }

    pub fn left(&self) -> u64 {
        self.left.get()
    }

    pub fn set_budget(&self, budget: u64) {
        self.left.set(budget);
    }

    pub fn tally(&self, count: impl FnOnce(&mut Shortcuts)) {
        let mut shortcuts = self.shortcuts.get();
        count(&mut shortcuts);
        self.shortcuts.set(shortcuts);
    }

    /// The game with every trick on, compiled, if its flood bounds every play that mixes tricks and logic.
    pub fn compiled(&self) -> Option<&Compiled> {
        let options = CompileOptions { merge: true, keep_places: false };
        let build = || self.tricks_only_help().then(|| compile(self.tricky.unwrap_or(self.graph), options));
        self.compiled.get_or_init(build).as_ref()
    }

    /// Whether the flood proves that `state` cannot win, even with tricks.
    pub fn is_doomed(&self, state: &State) -> Result<bool, Exhausted> {
        let Some(compiled) = self.compiled().filter(|compiled| can_flood(compiled, state)) else { return Ok(false) };
        self.spend(compiled.network.node_count())?;
        Ok(!*Flood::run(compiled, &Bit, &Scenario::from_state(state, true)).won())
    }

    /// Whether whatever can be done in logic can be done with every trick on, at no more harm.
    fn tricks_only_help(&self) -> bool {
        let (graph, roles) = (self.graph, &self.roles);
        let steps = graph.steps.iter().zip(&roles.prints).filter(|(_, print)| print.reads_tricks);
        self.tricky.is_none()
            || (!roles.prints.iter().any(|print| print.outcome_reads_tricks)
                && steps.map(|(step, _)| step.req).chain([graph.goal]).all(|rule| is_eased_by_tricks(graph, rule)))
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
