//! Runs every step symbolically, from every (spot, mode) that the start might lead to, and records each way it can
//! turn out as an edge.
//!
//! The position and the mode are known; items, pooled variables and levels are not. Whatever cannot be decided is
//! taken both ways, so the draft allows all that any play can do, with any starting items and any what-if.

mod draft;
mod effect;
mod nowhere;
mod open;
mod plain;
mod rule;
mod step;
mod sum;
mod value;

pub use draft::{Draft, DraftEdge, Place, Term};

use bitflags::bitflags;
use hashbrown::{HashMap, HashSet};
use index_vec::{IndexVec, index_vec};

use super::circuit::{Circuit, Leaf, Signal};
use super::classify::{Context, Store};
use super::network::{Guess, NodeId};
use super::{CompileOptions, Mode, Move};
use crate::model::{
    Compare, DatumId, Effect, Graph, ItemId, LocationId, Part, PartTable, Rule, RuleId, SpotId, StepId, Value, ValueId,
    VarId, Withholding,
};
use effect::{Path, Run};
use plain::Shape;
use rule::Ways;
use value::Cases;

pub fn lower(
    graph: &Graph,
    moves: &IndexVec<SpotId, Vec<Move>>,
    context: &Context,
    open_locations: &[LocationId],
    options: CompileOptions,
) -> Draft {
    let has_effect = |&item: &ItemId| graph.items[item].has_effect();
    let mut lowering = Lowering {
        graph,
        context,
        open_locations,
        pool_with_effects: graph.pool.iter().map(|&(item, _)| item).filter(has_effect).collect(),
        draft: Draft::new(graph, context, Circuit::new(options.merge, 4 * graph.locations.len())),
        run: Run::new(NodeId::new(0), None, Withholding::GivesNothing),
        traits: PartTable::new(&graph.exprs, None),
        shapes: index_vec![None; graph.steps.len()],
        place_tests: HashMap::new(),
        signals: HashMap::new(),
        ways: HashMap::new(),
        cases: HashMap::new(),
        copies: value::copies(graph),
        places: graph.variables.iter().map(|_| HashSet::new()).collect(),
        followed: Vec::new(),
        step: None,
        guessed: Signal::FALSE,
    };
    lowering.followed = lowering.jump_variables();
    lowering.prelude();
    let goal_is_global = !lowering.traits(Part::Rule(graph.goal)).intersects(Traits::LOCAL);
    let mut hubs: Vec<Hub> = Vec::new();
    let mut next = 0;
    while next < lowering.draft.places.len() {
        while let Some(&place) = lowering.draft.places.get(next) {
            let node = NodeId::new(next);
            next += 1;
            match place {
                Place::Spot(spot, mode) => {
                    for &candidate in &moves[spot] {
                        lowering.step = Some(candidate.step);
                        if !lowering.plain_step(node, spot, mode, candidate) {
                            lowering.step(node, spot, mode, candidate);
                        }
                    }
                    lowering.step = None;
                    if !goal_is_global {
                        lowering.goal(node, spot, mode);
                    }
                }
                Place::Hub { step, var, mode } => {
                    hubs.push(Hub { node, step, var, mode, done: vec![false; graph.spots.len()] })
                }
                Place::Prelude => {}
            }
        }
        // A hub leads wherever its variable has been pointed, which the spots just lowered may have added to.
        while hubs.iter_mut().fold(false, |grew, hub| lowering.extend(hub) | grew) {}
    }
    lowering.draft.won = if goal_is_global {
        lowering.may(graph.goal, true, &Path::new(None, Mode::default()))
    } else {
        lowering.draft.circuit.leaf(Leaf::Won)
    };
    lowering.draft
}

/// The middle of a jump to the spot in a variable. Taken literally such a jump joins every spot to every other, so all
/// who make it in one mode pass through one node instead.
struct Hub {
    node: NodeId,
    step: StepId,
    /// `None` if the destination could be any spot.
    var: Option<VarId>,
    mode: Mode,
    done: Vec<bool>,
}

bitflags! {
    /// What an expression does, as far as that decides how its lowering can be shared.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    struct Traits: u8 {
        const POSITION = 1;
        const MODE = 1 << 1;
        /// Reads a level, or costs health.
        const LEVEL = 1 << 2;
        const PLACES = 1 << 3;
        /// An effect that assigns a mode or a level, so that its branches need edges of their own.
        const FORKS = 1 << 4;
        /// An effect that can tell the flood something new.
        const MATTERS = 1 << 5;
        const LOCAL = Self::POSITION.bits() | Self::MODE.bits() | Self::LEVEL.bits();
    }
}

struct Lowering<'g> {
    graph: &'g Graph,
    context: &'g Context,
    open_locations: &'g [LocationId],
    pool_with_effects: Vec<ItemId>,
    draft: Draft,
    run: Run,
    traits: PartTable<Option<Traits>>,
    shapes: IndexVec<StepId, Option<Shape>>,
    /// When a variable's place, or a datum there, may compare so with a constant. Each takes a look at every spot.
    place_tests: HashMap<(VarId, Option<DatumId>, Compare, i32), Signal>,
    signals: HashMap<(RuleId, bool, Mode), Signal>,
    ways: HashMap<(RuleId, bool, Mode), Ways>,
    cases: HashMap<(ValueId, Mode), Cases>,
    /// How many copies of each item there are, as far as it is worth listing them.
    copies: IndexVec<ItemId, u32>,
    /// The places that each variable is ever assigned. `None` stands for any.
    places: IndexVec<VarId, HashSet<Option<i32>>>,
    /// The variables whose holding no spot is followed mode by mode.
    followed: Vec<VarId>,
    /// The step that is being lowered.
    step: Option<StepId>,
    /// When the comparison that is being lowered has a side that is known only by an upper bound.
    guessed: Signal,
}

impl Lowering<'_> {
    /// Records that `part` is let through unseen `when` that holds, if it reads only items. Of a variable, the flood never
    /// claims to know more than a bound.
    fn note_guess(&mut self, part: Part, when: Signal) {
        if when != Signal::FALSE && self.traits(part).is_empty() && self.graph.exprs.variables([part]).is_empty() {
            let rule = if let Part::Rule(rule) = part { Some(rule) } else { None };
            self.draft.guesses.push(Guess { step: self.step, rule, when });
        }
    }

    #[inline]
    fn traits(&mut self, part: Part) -> Traits {
        self.traits[part].unwrap_or_else(|| self.work_out_traits(part))
    }

    fn work_out_traits(&mut self, part: Part) -> Traits {
        let (graph, context) = (self.graph, self.context);
        let written = |var: VarId| match context.stores[var] {
            Store::Mode(_) | Store::Level(_) => Traits::FORKS | Traits::MATTERS,
            Store::Pool(_) | Store::Places(_) => Traits::MATTERS,
            Store::Funds(_) | Store::Loose => Traits::empty(),
        };
        let mut traits = match part {
            Part::Rule(rule) if matches!(graph.exprs[rule], Rule::Harm(_)) => Traits::LEVEL,
            Part::Rule(_) => Traits::empty(),
            Part::Value(value) => match graph.exprs[value] {
                Value::Position | Value::Destination => Traits::POSITION,
                Value::Var(var) => match context.stores[var] {
                    Store::Mode(_) => Traits::MODE,
                    Store::Level(_) => Traits::LEVEL,
                    Store::Places(_) => Traits::PLACES,
                    _ => Traits::empty(),
                },
                _ => Traits::empty(),
            },
            Part::Effect(effect) => match graph.exprs[effect] {
                Effect::Assign(var, value) if self.is_given(var, graph.exprs.as_constant(value)) => Traits::empty(),
                Effect::Assign(var, _) => written(var),
                Effect::Swap(left, right) => written(left) | written(right),
                Effect::Collect(item) => Traits::MATTERS | self.traits(Part::Effect(graph.items[item].collect)),
                Effect::Add(_) | Effect::Visit(_) => Traits::MATTERS,
                Effect::Sequence(_) | Effect::If(..) => Traits::empty(),
            },
        };
        graph.exprs.operands(part, |operand| traits |= self.traits(operand));
        self.traits[part] = Some(traits);
        traits
    }

    /// Whether a pooled variable is taken always to have held `value`, which saves following every reset of every room.
    fn is_given(&self, var: VarId, value: Option<i32>) -> bool {
        matches!(self.context.stores[var], Store::Pool(_))
            && self.context.resets[var]
            && value == Some(self.graph.variables[var].start)
    }

    /// The mode that a memo is kept under, or `None` if the result depends on more than the mode.
    fn memo_mode(&mut self, part: Part, path: &Path, levels_are_fresh: bool) -> Option<Mode> {
        let traits = self.traits(part);
        let varies = traits.contains(Traits::POSITION)
            || (traits.contains(Traits::LEVEL) && !levels_are_fresh)
            || (traits.contains(Traits::PLACES) && self.run.in_hook);
        (!varies).then(|| if traits.contains(Traits::MODE) { path.mode } else { Mode::default() })
    }
}
