//! Checks and takes single steps.

use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};
use smallvec::SmallVec;

use super::eval::Eval;
use super::{State, WhatIf};
use crate::model::{
    AreaId, Effect, EffectId, Graph, ItemId, Lock, LockId, RuleId, SpotId, Step, StepId, VarId, VarKind, Withholding,
};

/// A game under a what-if, ready to be played.
#[derive(Clone, Debug)]
pub struct Play<'g> {
    pub graph: &'g Graph,
    /// The count that each item may not pass.
    ceilings: IndexVec<ItemId, u32>,
    empty: FixedBitSet,
    have: Vec<(ItemId, u32)>,
    /// Each lock that takes keys, with its kind of key. Sorted.
    locks: Vec<(ItemId, LockId)>,
}

/// Why a step cannot be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illegal {
    Elsewhere,
    Visited,
    RuleFails,
    NoKey(ItemId),
    Short {
        currency: VarId,
        needs: i32,
        has: i32,
    },
    /// It would give a copy that the what-if rules out.
    Withheld(ItemId),
}

/// What a legal step takes from each variable.
pub type Bill = SmallVec<[(VarId, i32); 2]>;

impl<'g> Play<'g> {
    pub fn new(graph: &'g Graph, what_if: &WhatIf) -> Self {
        let mut ceilings = index_vec![u32::MAX; graph.items.len()];
        for (item, copies) in what_if.at_most.iter().copied().chain(graph.without.iter().map(|&item| (item, 0))) {
            ceilings[item] = copies.min(ceilings[item]);
        }
        for &(item, copies) in &graph.start.held {
            ceilings[item] = ceilings[item].saturating_add(copies);
        }
        let mut empty = FixedBitSet::with_capacity(graph.locations.len());
        empty.extend(what_if.empty.iter().map(|location| location.index()));
        let mut locks: Vec<_> = graph.locks.iter_enumerated().filter_map(|(id, lock)| Some((lock.key?, id))).collect();
        locks.sort_unstable();
        Self { graph, ceilings, empty, have: what_if.have.clone(), locks }
    }

    pub fn start(&self) -> State {
        let graph = self.graph;
        let mut state = State {
            position: graph.start.spot,
            values: graph.variables.iter().map(|variable| variable.start).collect(),
            counts: index_vec![0; graph.items.len()],
            flags: FixedBitSet::with_capacity(graph.flags.len()),
        };
        state.flags.extend(graph.start.flags.iter().map(|flag| flag.index()));
        for &(item, copies) in &graph.start.held {
            state.counts[item] += copies;
        }
        let held = state.counts.clone();
        for &(item, copies) in graph.start.have.iter().chain(&self.have) {
            state.counts[item] = state.counts[item].saturating_add(copies).min(self.ceilings[item]);
        }
        let have = state.counts.clone();
        // The start cannot be refused, so a withheld copy that a starting item would give is just not gained.
        let mut run = Run::new(self, &mut state, Withholding::GivesNothing);
        for (id, item) in graph.items.iter_enumerated().filter(|(_, item)| item.has_effect()) {
            for _ in held[id]..have[id] {
                run.effect(item.collect);
            }
        }
        state
    }

    pub fn wins(&self, state: &State) -> bool {
        self.holds(state, self.graph.goal)
    }

    pub fn holds(&self, state: &State, rule: RuleId) -> bool {
        Eval::new(self.graph, state).holds(rule)
    }

    /// The health that `rule` costs, which is infinite if it fails.
    pub fn cost(&self, state: &State, rule: RuleId) -> f32 {
        Eval::new(self.graph, state).cost(rule)
    }

    /// The count that `item` may not pass.
    pub fn ceiling(&self, item: ItemId) -> u32 {
        self.ceilings[item]
    }

    /// Whether a step that gives a copy of `item` would be refused.
    pub fn refuses(&self, state: &State, item: ItemId) -> bool {
        self.graph.withholding == Withholding::StepRefused && state.counts[item] >= self.ceilings[item]
    }

    /// Whether `step` is a pickup that cannot be taken, and that a route can go on without.
    pub fn passes_over(&self, state: &State, id: StepId) -> bool {
        let step = &self.graph.steps[id];
        let is_refused = || self.graph.item_of(step).is_some_and(|item| self.refuses(state, item));
        step.location().is_some() && step.to.is_none() && (is_refused() || self.check(state, id).is_err())
    }

    /// Where `step` would lead if its effects left its destination alone.
    pub fn aim(&self, state: &State, step: StepId) -> Option<SpotId> {
        Eval::new(self.graph, state).spot(self.graph.steps[step].to?)
    }

    /// How long `step` takes from `state`.
    pub fn millis(&self, state: &State, step: StepId) -> i64 {
        Eval::new(self.graph, state).millis(&self.graph.steps[step].timing)
    }

    /// The steps that start at `spot` or anywhere, legal or not.
    pub fn candidates(&self, spot: SpotId) -> impl Iterator<Item = StepId> + 'g {
        self.graph.spots[spot].steps.iter().chain(&self.graph.anywhere).copied()
    }

    /// Whether `step` can be started, and what it costs. Only [`Play::take`] can find that it gives a withheld copy.
    pub fn check(&self, state: &State, id: StepId) -> Result<Bill, Illegal> {
        let (graph, step) = (self.graph, &self.graph.steps[id]);
        if step.from.is_some_and(|from| from != state.position) {
            return Err(Illegal::Elsewhere);
        }
        if step.location().is_some_and(|location| state.flag(graph.locations[location].flag)) {
            return Err(Illegal::Visited);
        }
        self.check_terms(state, id)
    }

    /// As [`Play::check`], but only for the step's rule, prices and lock.
    #[inline]
    pub fn check_terms(&self, state: &State, step: StepId) -> Result<Bill, Illegal> {
        self.bill(state, step, self.cost(state, self.graph.steps[step].req))
    }

    #[inline]
    fn bill(&self, state: &State, step: StepId, harm: f32) -> Result<Bill, Illegal> {
        let (graph, step) = (self.graph, &self.graph.steps[step]);
        let eval = Eval::new(graph, state);
        if harm == f32::INFINITY {
            return Err(Illegal::RuleFails);
        }
        let mut bill = Bill::new();
        if let Some(health) = graph.health.filter(|_| harm > 0.0) {
            charge(&mut bill, state, health, harm.ceil() as i32, harm as i32)?;
        }
        let closed = self.closed_lock(state, step);
        if let Some(&Lock { key: Some(key), keys, .. }) = closed
            && self.keys_in_hand(state, key) < keys
        {
            return Err(Illegal::NoKey(key));
        }
        for price in step.prices.iter().chain(closed.into_iter().flat_map(|lock| &lock.prices)) {
            let amount = eval.value(price.amount);
            let needs = price.upfront.filter(|_| graph.overdraft).map_or(amount, |upfront| eval.value(upfront));
            charge(&mut bill, state, price.currency, needs, amount)?;
        }
        Ok(bill)
    }

    /// Takes `step`, and says whether it changed an item or a flag. After [`Illegal::Withheld`] the state is half
    /// changed and must be dropped; after any other refusal it is untouched.
    pub fn take(&self, state: &mut State, step: StepId) -> Result<bool, Illegal> {
        let bill = self.check(state, step)?;
        self.run(state, step, bill)
    }

    /// Takes `steps` from the start for as long as they are legal. Returns where that ends, and how many were.
    pub fn follow(&self, steps: &[StepId]) -> (State, usize) {
        let mut state = self.start();
        match steps.iter().position(|&step| self.take(&mut state, step).is_err()) {
            // The step that was refused may have left the state half changed.
            Some(legal) => self.follow(&steps[..legal]),
            None => (state, steps.len()),
        }
    }

    /// Hands the player a copy of `item`, and runs its effect.
    pub fn give(&self, state: &mut State, item: ItemId) {
        Run::new(self, state, Withholding::GivesNothing).collect(item);
    }

    /// As [`Play::take`], for a step that is at hand and whose rule is known to have this [`Play::cost`].
    pub fn take_at_cost(&self, state: &mut State, step: StepId, cost: f32) -> Result<bool, Illegal> {
        let bill = self.bill(state, step, cost)?;
        self.run(state, step, bill)
    }

    fn run(&self, state: &mut State, step: StepId, bill: Bill) -> Result<bool, Illegal> {
        let (graph, step) = (self.graph, &self.graph.steps[step]);
        let closed = self.closed_lock(state, step);
        let mut run = Run::new(self, state, graph.withholding);
        run.effect(step.before);
        for (currency, amount) in bill {
            run.state.values[currency] = run.state.values[currency].saturating_sub(amount);
        }
        if let Some(lock) = closed {
            run.collected |= !run.state.flags.put(lock.flag.index());
        }
        if let Some(location) = step.location() {
            run.collected |= !run.state.flags.put(graph.locations[location].flag.index());
            if let Some(item) = graph.item_of(step).filter(|_| !self.empty.contains(location.index())) {
                run.collect(item);
            }
        }
        run.effect(step.effect);
        if let Some(to) = step.to.and_then(|to| run.eval().spot(to)) {
            run.move_to(to);
        }
        run.effect(step.after);
        run.refused.map_or(Ok(run.collected), |item| Err(Illegal::Withheld(item)))
    }

    pub fn keys_in_hand(&self, state: &State, key: ItemId) -> u32 {
        let own = self.locks[self.locks.partition_point(|lock| lock.0 < key)..].iter().take_while(|lock| lock.0 == key);
        let open = own.map(|&(_, lock)| &self.graph.locks[lock]).filter(|lock| state.flag(lock.flag));
        open.fold(state.counts[key], |left, lock| left.saturating_sub(lock.keys))
    }

    fn closed_lock(&self, state: &State, step: &Step) -> Option<&'g Lock> {
        step.lock.map(|lock| &self.graph.locks[lock]).filter(|lock| !state.flag(lock.flag))
    }
}

/// Adds to `bill`, if what is left of `currency` after the charges already on it covers `needs`.
fn charge(bill: &mut Bill, state: &State, currency: VarId, needs: i32, amount: i32) -> Result<(), Illegal> {
    let owed = bill.iter().filter(|(var, _)| *var == currency).fold(0, |sum: i32, (_, part)| sum.saturating_add(*part));
    let has = state.values[currency];
    if needs > 0 && has < needs.saturating_add(owed) {
        return Err(Illegal::Short { currency, needs: needs.saturating_add(owed), has });
    }
    if amount > 0 {
        bill.push((currency, amount));
    }
    Ok(())
}

/// A step in progress.
struct Run<'a> {
    play: &'a Play<'a>,
    state: &'a mut State,
    withholding: Withholding,
    destination: SpotId,
    collected: bool,
    refused: Option<ItemId>,
}

impl<'a> Run<'a> {
    fn new(play: &'a Play<'a>, state: &'a mut State, withholding: Withholding) -> Self {
        Self { play, destination: state.position, state, withholding, collected: false, refused: None }
    }

    fn eval(&self) -> Eval<'_> {
        Eval { graph: self.play.graph, state: self.state, destination: self.destination, known: None }
    }

    fn effect(&mut self, effect: EffectId) {
        if effect == EffectId::NOTHING {
            return;
        }
        match &self.play.graph.exprs[effect] {
            Effect::Sequence(effects) => effects.iter().for_each(|&effect| self.effect(effect)),
            &Effect::Assign(var, value) => self.assign(var, self.eval().value(value)),
            &Effect::Swap(left, right) => {
                let (old_left, old_right) = (self.state.values[left], self.state.values[right]);
                self.assign(left, old_right);
                self.assign(right, old_left);
            }
            &Effect::If(rule, then, otherwise) => self.effect(if self.eval().holds(rule) { then } else { otherwise }),
            &Effect::Add(item) => _ = self.add(item),
            &Effect::Collect(item) => self.collect(item),
            &Effect::Visit(flag) => self.collected |= !self.state.flags.put(flag.index()),
        }
    }

    fn assign(&mut self, var: VarId, value: i32) {
        self.state.values[var] = match self.play.graph.variables[var].kind {
            VarKind::Integer { max: Some(max) } => value.min(self.eval().value(max)).max(0),
            _ => value,
        };
    }

    fn collect(&mut self, item: ItemId) {
        if self.add(item) {
            self.effect(self.play.graph.items[item].collect);
        }
    }

    fn add(&mut self, item: ItemId) -> bool {
        let allowed = self.state.counts[item] < self.play.ceilings[item];
        if allowed {
            self.state.counts[item] += 1;
            self.collected = true;
        } else if self.withholding == Withholding::StepRefused {
            self.refused.get_or_insert(item);
        }
        allowed
    }

    fn move_to(&mut self, to: SpotId) {
        let (graph, from) = (self.play.graph, self.state.position);
        if to == from {
            return;
        }
        self.destination = to;
        if graph.spots[to].area != graph.spots[from].area {
            let entered: SmallVec<[AreaId; 2]> =
                graph.areas_of(to).take_while(|&area| !graph.is_within(from, area)).collect();
            entered.iter().rev().for_each(|&area| self.effect(graph.areas[area].on_entry));
        }
        self.effect(graph.spots[to].on_entry);
        self.state.position = to;
    }
}
