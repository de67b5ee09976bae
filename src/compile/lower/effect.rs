//! Runs effects along the paths of a step.
//!
//! A path forks only where its branches leave different modes or levels. Anything else that an effect does is a fact,
//! granted under the conditions met so far: never under later ones, which may read it.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::nowhere::Pointing;
use super::value::{Cases, Symbol, surely};
use super::{DraftEdge, Lowering, Traits};
use crate::compile::Mode;
use crate::compile::circuit::{Leaf, Occasion, Signal};
use crate::compile::classify::Store;
use crate::compile::network::{Change, Filter, FilterId, Levels, NodeId, Shift};
use crate::model::{Arith, Effect, EffectId, ItemId, NONE, Part, SpotId, StepId, VarId, Withholding};

/// Past this many paths through one step, levels are taken to be full.
const MAX_PATHS: usize = 256;

/// One way that a step may have gone so far.
#[derive(Clone, Debug)]
pub struct Path {
    pub gate: Signal,
    /// `None` coming out of a hub, where the spot left behind could be any.
    pub position: Option<SpotId>,
    pub mode: Mode,
    /// The mode in which the step began.
    pub first_mode: Mode,
    pub pointing: Pointing,
    pub filter: Filter,
    /// What is yet to be taken from each level.
    pub owed: Levels,
    pub bookmark: Option<VarId>,
}

pub type Paths = SmallVec<[Path; 1]>;

impl Path {
    pub fn new(position: Option<SpotId>, mode: Mode) -> Self {
        let (owed, pointing, bookmark) = Default::default();
        Self { gate: Signal::TRUE, position, mode, first_mode: mode, pointing, filter: Filter::FREE, owed, bookmark }
    }
}

/// The step being lowered.
pub struct Run {
    pub from: NodeId,
    pub step: Option<StepId>,
    pub withholding: Withholding,
    /// Why the gains of this step can happen only once.
    pub once: Option<Occasion>,
    pub entering: Option<SpotId>,
    pub in_hook: bool,
    pub target: Option<(SpotId, Signal)>,
    /// Each fact, with the gate and the levels under which it is granted.
    pub grants: Vec<(Signal, Levels, Signal)>,
    pub assigns: SmallVec<[VarId; 4]>,
    gains: HashMap<ItemId, u32>,
}

impl Run {
    pub fn edge(&self, to: Option<NodeId>, gate: Signal, filter: FilterId) -> DraftEdge {
        let (target, assigns) = (self.target, SmallVec::from_slice(&self.assigns));
        DraftEdge { target, assigns, ..DraftEdge::new(self.from, to, gate, filter, self.step) }
    }

    pub fn new(from: NodeId, step: Option<StepId>, withholding: Withholding) -> Self {
        let (grants, assigns, gains) = Default::default();
        Self {
            from,
            step,
            withholding,
            once: None,
            entering: None,
            in_hook: false,
            target: None,
            grants,
            assigns,
            gains,
        }
    }
}

impl Lowering<'_> {
    pub(super) fn effect(&mut self, effect: EffectId, paths: Paths) -> Paths {
        if effect == EffectId::NOTHING
            || paths.is_empty()
            || !self.traits(Part::Effect(effect)).contains(Traits::MATTERS)
        {
            return paths;
        }
        let graph = self.graph;
        match &graph.exprs[effect] {
            Effect::Sequence(effects) => effects.iter().fold(paths, |paths, &effect| self.effect(effect, paths)),
            &Effect::Assign(var, value) => self.each(paths, |this, path| {
                let cases = this.value(value, &path);
                this.assign(var, cases, path)
            }),
            &Effect::Swap(left, right) => self.each(paths, |this, path| {
                let (old_left, old_right) = (this.variable(left, &path), this.variable(right, &path));
                let halfway = this.assign(left, old_right, path);
                this.each(halfway, |this, path| this.assign(right, old_left.clone(), path))
            }),
            &Effect::If(rule, then, otherwise) => self
                .branch(paths, [then, otherwise], |this, path| [true, false].map(|holds| this.may(rule, holds, path))),
            &Effect::Add(item) => self.gain(item, EffectId::NOTHING, paths),
            &Effect::Collect(item) => self.gain(item, graph.items[item].collect, paths),
            &Effect::Visit(flag) => {
                paths.iter().for_each(|path| self.grant(path, Signal::TRUE, Leaf::Set(flag)));
                paths
            }
        }
    }

    /// Runs each of several effects along the paths on which its guard may hold.
    pub(super) fn branch<G: AsRef<[Signal]>>(
        &mut self,
        mut paths: Paths,
        effects: impl AsRef<[EffectId]>,
        guards: impl Fn(&mut Self, &Path) -> G,
    ) -> Paths {
        let effects = effects.as_ref();
        let traits: Traits = effects.iter().map(|&effect| self.traits(Part::Effect(effect))).collect();
        if !traits.contains(Traits::MATTERS) {
            return paths;
        }
        let guards: SmallVec<[G; 1]> = paths.iter().map(|path| guards(self, path)).collect();
        let assigned = self.run.assigns.len();
        let mut outcomes = Paths::new();
        for (side, &effect) in effects.iter().enumerate() {
            let taken = paths
                .iter()
                .zip(&guards)
                .filter_map(|(path, guards)| self.narrowed(path, guards.as_ref()[side]))
                .collect();
            outcomes.extend(self.effect(effect, taken));
        }
        if traits.contains(Traits::FORKS) {
            return self.rejoin(outcomes);
        }
        for path in &mut paths {
            path.pointing = outcomes.iter().fold(path.pointing, |either, outcome| either.or(outcome.pointing));
            path.bookmark = path.bookmark.filter(|var| !self.run.assigns[assigned..].contains(var));
        }
        paths
    }

    pub(super) fn narrowed(&mut self, path: &Path, guard: Signal) -> Option<Path> {
        let gate = self.draft.circuit.and(path.gate, guard);
        (gate != Signal::FALSE).then(|| Path { gate, ..path.clone() })
    }

    pub(super) fn each(&mut self, paths: Paths, mut work: impl FnMut(&mut Self, Path) -> Paths) -> Paths {
        let outcomes = match &paths[..] {
            [only] => work(self, only.clone()),
            _ => paths.into_iter().flat_map(|path| work(self, path)).collect(),
        };
        self.rejoin(outcomes)
    }

    /// Joins the paths that have come to the same thing.
    fn rejoin(&mut self, mut paths: Paths) -> Paths {
        if paths.len() < 2 {
            return paths;
        }
        if paths.len() > MAX_PATHS {
            for path in &mut paths {
                (path.filter.needs, path.owed) = (Filter::FREE.needs, Levels::default());
                for (slot, &var) in self.context.levels.iter().enumerate() {
                    path.filter.changes[slot] = Change::Shift(Shift::constant(self.context.tops[var]));
                }
            }
        }
        let outcome = |path: &Path| (path.position, path.mode, path.filter, path.owed, path.bookmark);
        let mut joined = Paths::new();
        for path in paths {
            match joined.iter_mut().find(|known| outcome(known) == outcome(&path)) {
                Some(known) => {
                    known.gate = self.draft.circuit.or(known.gate, path.gate);
                    known.pointing = known.pointing.or(path.pointing);
                }
                None => joined.push(path),
            }
        }
        joined
    }

    pub(super) fn grant(&mut self, path: &Path, guard: Signal, fact: Leaf) {
        let (gate, fact) = (self.draft.circuit.and(path.gate, guard), self.draft.circuit.leaf(fact));
        self.run.grants.push((gate, path.filter.needs, fact));
    }

    /// Gains a copy by an effect, and runs `collect` if the copy is not withheld.
    fn gain(&mut self, item: ItemId, collect: EffectId, paths: Paths) -> Paths {
        let nth = *self.run.gains.entry(item).and_modify(|nth| *nth += 1).or_insert(0);
        let once = self.run.once.map(|occasion| (occasion, nth));
        paths.iter().for_each(|path| self.grant(path, Signal::TRUE, Leaf::Gained { item, once }));
        let withheld = self.withheld(item);
        let allowed = self.draft.circuit.leaf(Leaf::Allowed(item));
        self.branch(paths, [collect, EffectId::NOTHING], |_, _| [allowed, withheld])
    }

    /// When a step may go ahead without giving its copy of `item`.
    pub(super) fn withheld(&mut self, item: ItemId) -> Signal {
        match self.run.withholding {
            Withholding::StepRefused => Signal::FALSE,
            Withholding::GivesNothing => self.draft.circuit.leaf(Leaf::Capped(item)),
        }
    }

    fn assign(&mut self, var: VarId, mut cases: Cases, mut path: Path) -> Paths {
        let context = self.context;
        if let Some(max) = self.graph.variables[var].kind.max() {
            let max = self.value(max, &path);
            let below = self.arith(Arith::Min, cases, max);
            cases = self.arith(Arith::Max, below, surely(Symbol::Exact(0)));
        }
        let cases = self.listed(cases);
        let possible = |values: &'_ [i32], symbol: &Symbol| -> SmallVec<[i32; 2]> {
            match *symbol {
                Symbol::Exact(value) => [value].into_iter().collect(),
                _ => values.iter().copied().filter(|&value| value <= symbol.top()).collect(),
            }
        };
        match &context.stores[var] {
            &Store::Mode(digit) => {
                let mut paths = Paths::new();
                for (when, symbol) in &cases {
                    self.draft.vague |= !matches!(symbol, Symbol::Exact(_));
                    let values = possible(context.modes.values(digit), symbol);
                    for mode in values.into_iter().filter_map(|value| context.modes.set(path.mode, digit, value)) {
                        paths.extend(self.narrowed(&path, *when).map(|path| Path { mode, ..path }));
                    }
                }
                return paths;
            }
            &Store::Level(slot) => return self.set_level(slot, cases, &path),
            Store::Pool(values) => {
                for (when, symbol) in &cases {
                    possible(values, symbol)
                        .into_iter()
                        .for_each(|value| self.grant(&path, *when, Leaf::Holds(var, value)));
                }
            }
            Store::Places(sources) => {
                let origin = match self.draft.places[self.run.from] {
                    super::Place::Spot(spot, _) => Some(surely(Symbol::Exact(spot.to_value()))),
                    _ => None,
                };
                let marks_origin = origin.as_ref() == Some(&cases);
                path.bookmark = if marks_origin { Some(var) } else { path.bookmark.filter(|&marked| marked != var) };
                if cases != surely(Symbol::Exact(NONE)) {
                    self.run.assigns.push(var);
                }
                let is_a_spot =
                    cases.iter().all(|(_, symbol)| matches!(*symbol, Symbol::Exact(place) if place != NONE));
                self.note_assignment(var, is_a_spot, &mut path);
                for (when, symbol) in cases {
                    match symbol {
                        Symbol::Place(source, None) if sources.contains(&source) => {}
                        Symbol::Exact(place) => self.point(var, Some(place), &path, when),
                        _ => self.point(var, None, &path, when),
                    }
                }
            }
            Store::Funds(_) | Store::Loose => {}
        }
        [path].into()
    }

    /// Grants that `var` holds `place`, or with `None` that it may hold any.
    fn point(&mut self, var: VarId, place: Option<i32>, path: &Path, when: Signal) {
        let fact = place.map_or(Leaf::HoldsAny(var), |place| Leaf::Holds(var, place));
        self.places[var].insert(place);
        self.grant(path, when, fact);
        if place.is_some_and(|place| place != NONE) {
            self.grant(path, when, Leaf::HoldsSome(var));
        }
    }

    pub(super) fn set_level(&mut self, slot: usize, cases: Cases, path: &Path) -> Paths {
        let top = self.context.tops[self.context.levels[slot]];
        let mut changes: SmallVec<[(Signal, Change); 1]> = SmallVec::new();
        let mut rungs: Vec<(i32, Signal)> = Vec::new();
        for (when, symbol) in cases {
            match symbol {
                Symbol::Level(read, shift) if read == slot => changes.push((when, Change::Shift(shift))),
                _ => rungs.push((symbol.top().min(top), when)),
            }
        }
        rungs.sort_unstable_by(|left, right| right.cmp(left));
        match rungs[..] {
            [] => {}
            [(level, when)] => changes.push((when, Change::Shift(Shift::constant(level)))),
            _ => changes.push((Signal::TRUE, Change::Refill(self.draft.ladders.id(rungs)))),
        }
        let with = |(when, change): (Signal, Change)| {
            let mut path = self.narrowed(path, when)?;
            path.filter.changes[slot] = change;
            Some(path)
        };
        changes.into_iter().filter_map(with).collect()
    }
}
