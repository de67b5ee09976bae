//! Lowers whole steps, in the order in which play takes them.

use smallvec::SmallVec;

use super::draft::{Buyer, DraftEdge, Place};
use super::effect::{Paths, Run};
use super::value::{Symbol, surely};
use super::{Hub, Lowering, Path};
use crate::compile::circuit::{Leaf, Occasion, Signal};
use crate::compile::classify::Store;
use crate::compile::network::{Change, Filter, FilterId, NodeId, Shift};
use crate::compile::{Mode, Move};
use crate::model::{
    AreaId, Arith, Effect, EffectId, Graph, ItemId, LocationId, LockId, Part, Price, Rule, RuleId, SpotId, Step,
    StepId, ValueId, VarId, Withholding,
};

/// A level that a step raises is followed point by point only over a range this small; otherwise it goes to its top.
const MAX_CLIMB: i64 = 1024;

impl Lowering<'_> {
    /// Builds the way from node 0 to the starting spot, with a stage for each item that has an effect to run.
    pub(super) fn prelude(&mut self) {
        let graph = self.graph;
        for (var, variable) in graph.variables.iter_enumerated() {
            self.places[var].insert(Some(variable.start));
            self.draft.circuit.leaf(Leaf::Holds(var, variable.start));
        }
        let start = self.context.modes.of(|var| graph.variables[var].start);
        let mut stage: Vec<(Mode, NodeId)> = start.map(|mode| (mode, NodeId::new(0))).into_iter().collect();
        for (id, item) in graph.items.iter_enumerated().filter(|(_, item)| item.has_effect()) {
            let [one, more] = [1, 2].map(|copies| self.draft.circuit.leaf(Leaf::StartsWith(id, copies)));
            let none = self.draft.circuit.leaf(Leaf::StartsWithout(id));
            let mut next = Vec::new();
            for (mode, node) in stage {
                self.stage(node, mode, [(none, EffectId::NOTHING), (one, item.collect)], Some(id), &mut next);
            }
            let mut index = 0;
            while let Some(&(mode, node)) = next.get(index) {
                self.stage(node, mode, [(more, item.collect)], None, &mut next);
                index += 1;
            }
            stage = next;
        }
        for (mode, node) in stage {
            self.run = Run::new(node, None, Withholding::GivesNothing);
            let to = self.draft.node(Place::Spot(graph.start.spot, mode));
            self.emit([(Path::new(None, mode), to)]);
        }
    }

    fn stage<const N: usize>(
        &mut self,
        from: NodeId,
        mode: Mode,
        choices: [(Signal, EffectId); N],
        once: Option<ItemId>,
        next: &mut Vec<(Mode, NodeId)>,
    ) {
        self.run = Run::new(from, None, Withholding::GivesNothing);
        self.run.once = once.map(Occasion::Start);
        let mut ends = Vec::new();
        for (gate, effect) in choices {
            for path in self.effect(effect, [Path { gate, ..Path::new(Some(self.graph.start.spot), mode) }].into()) {
                let known = next.iter().find(|(mode, _)| *mode == path.mode).map(|&(_, node)| node);
                let to = known.unwrap_or_else(|| self.draft.node(Place::Prelude));
                if known.is_none() {
                    next.push((path.mode, to));
                }
                ends.push((path, to));
            }
        }
        self.emit(ends);
    }

    pub(super) fn goal(&mut self, node: NodeId, spot: SpotId, mode: Mode) {
        self.run = Run::new(node, None, self.graph.withholding);
        for way in self.ways(self.graph.goal, true, &Path::new(Some(spot), mode)) {
            let won = self.draft.circuit.leaf(Leaf::Won);
            self.run.grants.push((way.gate, way.needs, won));
        }
        self.emit([]);
    }

    pub(super) fn step(&mut self, node: NodeId, spot: SpotId, mode: Mode, candidate: Move) {
        let graph = self.graph;
        let step = &graph.steps[candidate.step];
        self.run = Run::new(node, Some(candidate.step), graph.withholding);
        self.run.once = candidate.collects.then(|| occasion(graph, step, candidate.req)).flatten();
        let mut paths = self.begin(step, candidate, Path::new(Some(spot), mode));
        if paths.is_empty() {
            return self.emit([]);
        }
        if candidate.collects {
            paths.iter().for_each(|path| self.grant(path, Signal::TRUE, Leaf::Taken(candidate.step)));
        }
        paths = self.effect(step.before, paths);
        paths = self.each(paths, Self::pay);
        if let Some(location) = step.location() {
            paths = self.visit(location, graph.item_of(step), candidate, paths);
        }
        paths = self.effect(step.effect, paths);
        let mut ends: SmallVec<[(Path, NodeId); 1]> = SmallVec::new();
        let paths = self.each(paths, |this, path| match step.to {
            Some(to) => this.leave(to, path, &mut ends),
            None => [path].into(),
        });
        ends.extend(self.arrive(step, paths));
        self.emit(ends);
    }

    /// The ways in which the step may be legal, with what each owes.
    fn begin(&mut self, step: &Step, candidate: Move, mut start: Path) -> Paths {
        if candidate.collects {
            start.gate = self.unspent(candidate.step);
        }
        let mut paths = Paths::new();
        for way in self.ways(candidate.req, true, &start) {
            let Some(mut path) = self.narrowed(&start, way.gate) else { continue };
            path.filter.needs = way.needs;
            if way.harm > 0.0 {
                charge(&mut path, 0, way.harm.ceil() as i32, way.harm as i32);
            }
            paths.push(path);
        }
        for &price in &step.prices {
            paths = self.each(paths, |this, path| this.price(price, Buyer::Step(candidate.step), path));
        }
        match step.lock {
            Some(lock) => self.each(paths, |this, path| this.unlock(lock, path)),
            None => paths,
        }
    }

    /// When a collecting step is neither used up nor refused.
    pub(super) fn unspent(&mut self, id: StepId) -> Signal {
        let (graph, step) = (self.graph, &self.graph.steps[id]);
        let mut gate = self.draft.circuit.leaf(Leaf::Open(id));
        for effect in [step.before, step.effect, step.after] {
            let unrefused = self.unrefused(effect);
            gate = self.draft.circuit.and(gate, unrefused);
        }
        if let Some(location) = self.open_location_of(step) {
            let takeable = self.takeable(location);
            gate = self.draft.circuit.and(gate, takeable);
        } else if let Some((location, item)) = step.location().zip(graph.item_of(step)) {
            let gives = self.unrefused_copy(item, graph.items[item].collect);
            if gives != Signal::TRUE {
                let empty = self.draft.circuit.leaf(Leaf::Empty(location));
                let either = self.draft.circuit.or(gives, empty);
                gate = self.draft.circuit.and(gate, either);
            }
        }
        gate
    }

    /// When no copy that `effect` is sure to give would have the step refused.
    pub(super) fn unrefused(&mut self, effect: EffectId) -> Signal {
        let graph = self.graph;
        match &graph.exprs[effect] {
            _ if effect == EffectId::NOTHING => Signal::TRUE,
            Effect::Sequence(effects) => {
                let each: Vec<Signal> = effects.iter().map(|&effect| self.unrefused(effect)).collect();
                self.draft.circuit.all(each)
            }
            &Effect::Add(item) => self.unrefused_copy(item, EffectId::NOTHING),
            &Effect::Collect(item) => self.unrefused_copy(item, graph.items[item].collect),
            _ => Signal::TRUE,
        }
    }

    fn unrefused_copy(&mut self, item: ItemId, collect: EffectId) -> Signal {
        if self.run.withholding == Withholding::GivesNothing {
            return Signal::TRUE;
        }
        let (allowed, rest) = (self.draft.circuit.leaf(Leaf::Allowed(item)), self.unrefused(collect));
        self.draft.circuit.and(allowed, rest)
    }

    fn price(&mut self, price: Price, buyer: Buyer, path: Path) -> Paths {
        // An amount that cannot be named may be nothing.
        let mut amounts = |value: ValueId| -> Vec<(Signal, i32)> {
            let cases = self.value(value, &path);
            let cases = self.listed(cases);
            let exact = |(when, symbol)| match symbol {
                Symbol::Exact(amount) => (when, amount),
                _ => {
                    self.note_guess(Part::Value(value), when);
                    (when, 0)
                }
            };
            cases.into_iter().map(exact).collect()
        };
        let (whole, upfront) = (amounts(price.amount), price.upfront.map(amounts));
        let mut paths = Paths::new();
        for &(when, amount) in &whole {
            for &(also, needs) in upfront.as_deref().unwrap_or(&[(Signal::TRUE, amount)]) {
                let guard = self.draft.circuit.and(when, also);
                let Some(mut path) = self.narrowed(&path, guard) else { continue };
                match self.context.stores[price.currency] {
                    _ if needs > self.context.tops[price.currency] => continue,
                    Store::Level(slot) => charge(&mut path, slot, needs, amount),
                    Store::Funds(currency) if amount > 0 => self.buy(buyer, currency, amount as u32, &mut path),
                    _ => {}
                }
                paths.push(path);
            }
        }
        paths
    }

    fn buy(&mut self, buyer: Buyer, currency: usize, price: u32, path: &mut Path) {
        let purchase = self.draft.purchase(buyer, currency, price);
        let affords = self.draft.circuit.leaf(Leaf::Affords(purchase, price));
        path.gate = self.draft.circuit.and(path.gate, affords);
        self.grant(path, Signal::TRUE, Leaf::Bought(purchase));
    }

    fn unlock(&mut self, id: LockId, path: Path) -> Paths {
        let lock = &self.graph.locks[id];
        let [open, closed] = [Leaf::Set, Leaf::Unset].map(|leaf| self.draft.circuit.leaf(leaf(lock.flag)));
        let mut paths: Paths = self.narrowed(&path, closed).into_iter().collect();
        if let Some(currency) = lock.key.and_then(|key| self.context.currency_of_key(key)) {
            paths.iter_mut().for_each(|path| self.buy(Buyer::Lock(id), currency, lock.keys, path));
        }
        for &price in &lock.prices {
            paths = self.each(paths, |this, path| this.price(price, Buyer::Lock(id), path));
        }
        paths.iter().for_each(|path| self.grant(path, Signal::TRUE, Leaf::Set(lock.flag)));
        paths.extend(self.narrowed(&path, open));
        paths
    }

    fn pay(&mut self, path: Path) -> Paths {
        let owed = path.owed;
        let mut paths: Paths = [Path { owed: Default::default(), ..path }].into();
        for (slot, &var) in self.context.levels.iter().enumerate().filter(|&(slot, _)| owed[slot] > 0) {
            paths = self.each(paths, |this, path| {
                let level = this.variable(var, &path);
                let left = this.arith(Arith::Sub, level, surely(Symbol::Exact(owed[slot])));
                this.set_level(slot, left, &path)
            });
        }
        paths
    }

    fn visit(&mut self, location: LocationId, item: Option<ItemId>, candidate: Move, paths: Paths) -> Paths {
        let graph = self.graph;
        paths.iter().for_each(|path| self.grant(path, Signal::TRUE, Leaf::Set(graph.locations[location].flag)));
        self.place(location, candidate.step);
        if self.open_location_of(&graph.steps[candidate.step]).is_some() {
            return self.collect_from(location, paths);
        }
        let Some(item) = item else { return paths };
        let withheld = self.withheld(item);
        let circuit = &mut self.draft.circuit;
        let [gives, empty, allowed] =
            [Leaf::Gives(location), Leaf::Empty(location), Leaf::Allowed(item)].map(|leaf| circuit.leaf(leaf));
        let guards = [circuit.and(gives, allowed), circuit.or(empty, withheld)];
        self.branch(paths, [graph.items[item].collect, EffectId::NOTHING], |_, _| guards)
    }

    /// Records that `step` gives what lies at `location`, if anything does or may.
    pub(super) fn place(&mut self, location: LocationId, step: StepId) {
        let item = self.graph.item_of(&self.graph.steps[step]);
        if item.is_none() && self.open_location_of(&self.graph.steps[step]).is_none() {
            return;
        }
        let circuit = &mut self.draft.circuit;
        let [taken, gives] = [Leaf::Taken(step), Leaf::Gives(location)].map(|leaf| circuit.leaf(leaf));
        self.draft.placed.push((location, item, circuit.and(taken, gives)));
    }

    /// Moves to `to`. Returns the paths that arrive somewhere known, and adds those that enter a hub to `ends`.
    fn leave(&mut self, to: ValueId, path: Path, ends: &mut SmallVec<[(Path, NodeId); 1]>) -> Paths {
        let mut arrived = Paths::new();
        for (when, symbol) in self.value(to, &path) {
            let Some(path) = self.narrowed(&path, when) else { continue };
            let var: Option<VarId> = match symbol {
                Symbol::Exact(place) => {
                    match SpotId::from_value(place) {
                        Some(spot) => arrived.extend(self.enter(spot, path)),
                        None => arrived.push(path),
                    }
                    continue;
                }
                Symbol::Place(var, None) => Some(var),
                _ => None,
            };
            let nowhere = var.map_or(Signal::TRUE, |var| self.is_nowhere(var, &path));
            arrived.extend(self.narrowed(&path, nowhere));
            if let Some(step) = self.run.step {
                let hub = self.draft.node(Place::Hub { step, var, mode: path.mode });
                ends.push((path, hub));
            }
        }
        arrived
    }

    fn enter(&mut self, spot: SpotId, path: Path) -> Paths {
        let (graph, from) = (self.graph, path.position);
        let mut paths: Paths = [path].into();
        if from == Some(spot) {
            return paths;
        }
        let outside = |area: &AreaId| from.is_none_or(|from| !graph.is_within(from, *area));
        let mut hooks: SmallVec<[EffectId; 4]> = [graph.spots[spot].on_entry].into_iter().collect();
        hooks.extend(graph.areas_of(spot).take_while(outside).map(|area| graph.areas[area].on_entry));
        (self.run.entering, self.run.in_hook) = (Some(spot), true);
        for hook in hooks.into_iter().rev().filter(|&hook| hook != EffectId::NOTHING) {
            paths = match from {
                Some(_) => self.effect(hook, paths),
                None => self.branch(paths, [hook, EffectId::NOTHING], |_, _| [Signal::TRUE; 2]),
            };
        }
        (self.run.entering, self.run.in_hook) = (None, false);
        paths.iter_mut().for_each(|path| path.position = Some(spot));
        paths
    }

    fn arrive(&mut self, step: &Step, paths: Paths) -> SmallVec<[(Path, NodeId); 1]> {
        let paths = self.effect(step.after, paths);
        let end = |path: Path| {
            let node = self.draft.node(Place::Spot(path.position?, path.mode));
            Some((path, node))
        };
        paths.into_iter().filter_map(end).collect()
    }

    /// Adds the hub's edges to any spots that its variable has newly been pointed at, and says whether there were any.
    pub(super) fn extend(&mut self, hub: &mut Hub) -> bool {
        let graph = self.graph;
        let sources: &[VarId] = match hub.var.map(|var| &self.context.stores[var]) {
            Some(Store::Places(sources)) => sources,
            _ => &[],
        };
        let pointed = |place: Option<i32>| sources.iter().any(|&source| self.places[source].contains(&place));
        let anywhere = sources.is_empty() || pointed(None);
        let targets: Vec<SpotId> = (graph.spots.indices())
            .filter(|spot| !hub.done[spot.index()] && (anywhere || pointed(Some(spot.to_value()))))
            .collect();
        for &spot in &targets {
            hub.done[spot.index()] = true;
            self.run = Run::new(hub.node, None, graph.withholding);
            let holds = hub.var.map_or(Signal::TRUE, |var| self.holds_place(var, spot.to_value()));
            self.run.target = Some((spot, holds));
            let paths = self.enter(spot, Path::new(None, hub.mode));
            let ends = self.arrive(&graph.steps[hub.step], paths);
            self.emit(ends);
        }
        !targets.is_empty()
    }

    /// Records the edges of the current run. Each fact rides on an edge that has the same conditions, if there is one.
    fn emit(&mut self, ends: impl IntoIterator<Item = (Path, NodeId)>) {
        self.run.assigns.sort_unstable();
        self.run.assigns.dedup();
        let first = self.draft.edges.len();
        for (path, to) in ends {
            self.carry_nowhere(&path);
            let filter = self.filter(path.filter);
            self.draft.edges.push(DraftEdge { bookmark: path.bookmark, ..self.run.edge(Some(to), path.gate, filter) });
        }
        for (gate, needs, fact) in std::mem::take(&mut self.run.grants) {
            let same = |edge: &DraftEdge| edge.gate == gate && self.draft.filters.entries[edge.filter].needs == needs;
            let index = self.draft.edges[first..].iter().position(same).map_or(self.draft.edges.len(), |at| first + at);
            if index == self.draft.edges.len() {
                let filter = self.filter(Filter { needs, ..Filter::FREE });
                self.draft.edges.push(self.run.edge(None, gate, filter));
            }
            self.draft.edges[index].grants.push(fact);
        }
    }

    fn filter(&mut self, mut filter: Filter) -> FilterId {
        if filter == Filter::FREE {
            return FilterId::FREE;
        }
        for (change, &var) in filter.changes.iter_mut().zip(&self.context.levels) {
            if let Change::Shift(shift @ Shift { add: 1.., .. }) = change {
                *shift = shift.at_most(self.context.tops[var]);
                if i64::from(shift.most) - i64::from(shift.least) > MAX_CLIMB {
                    *shift = Shift::constant(shift.most);
                }
            }
        }
        self.draft.filters.id(filter)
    }
}

/// What keeps `step` from being taken twice, where its rule is `req`.
fn occasion(graph: &Graph, step: &Step, req: RuleId) -> Option<Occasion> {
    if let Some(location) = step.location() {
        return Some(Occasion::Sets(graph.locations[location].flag));
    }
    let conjuncts = match &graph.exprs[req] {
        Rule::All(operands) => &operands[..],
        _ => std::slice::from_ref(&req),
    };
    let surely = |wanted: &dyn Fn(&Effect) -> bool| {
        [step.before, step.effect, step.after].into_iter().any(|effect| surely_runs(graph, effect, wanted))
    };
    conjuncts.iter().find_map(|&conjunct| {
        let Rule::Not(negated) = graph.exprs[conjunct] else { return None };
        match graph.exprs[negated] {
            Rule::Flag(flag) => surely(&|effect| *effect == Effect::Visit(flag)).then_some(Occasion::Sets(flag)),
            // A step that goes ahead without its withheld copy can be taken again.
            Rule::Has(item, 1) if graph.withholding == Withholding::StepRefused => {
                let gives = |effect: &Effect| [Effect::Add(item), Effect::Collect(item)].contains(effect);
                surely(&gives).then_some(Occasion::FirstCopy(item))
            }
            _ => None,
        }
    })
}

fn surely_runs(graph: &Graph, effect: EffectId, wanted: &dyn Fn(&Effect) -> bool) -> bool {
    match &graph.exprs[effect] {
        Effect::Sequence(effects) => effects.iter().any(|&effect| surely_runs(graph, effect, wanted)),
        other => wanted(other),
    }
}

/// Asks for `needs` beyond what is already owed from the level, and owes `amount` more.
fn charge(path: &mut Path, slot: usize, needs: i32, amount: i32) {
    if needs > 0 {
        path.filter.needs[slot] = path.filter.needs[slot].max(needs.saturating_add(path.owed[slot]));
    }
    path.owed[slot] = path.owed[slot].saturating_add(amount.max(0));
}
