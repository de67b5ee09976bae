//! Sets a flood's inputs from its scenario, and puts the player at the start.

use index_vec::IndexVec;
use smallvec::{SmallVec, smallvec};

use super::{Condition, Contributor, Flood, Observer, Scenario};
use crate::compile::{Gate, Leaf, Levels, Signal, Store, Watcher};
use crate::model::{FlagId, ItemId, LocationId, NONE, SpotId, VarId};
use crate::play::State;

/// The cases that start with the same number of an item, and may end with the same.
#[derive(Clone)]
struct Stock<W> {
    when: W,
    /// Copies whose effects are over.
    held: u32,
    have: u32,
    ceiling: u32,
}

impl<W> Stock<W> {
    fn count(&self) -> u32 {
        self.held.saturating_add(self.have).min(self.ceiling).max(self.held)
    }
}

type Stocks<W> = IndexVec<ItemId, SmallVec<[Stock<W>; 2]>>;

impl<C: Condition, O: Observer> Flood<'_, C, O> {
    pub(super) fn begin(&mut self, scenario: &Scenario<'_, C::When>) {
        let (cond, compiled) = (self.cond, self.compiled);
        let (graph, network) = (&compiled.graph, &compiled.network);
        let stocks = self.stocks(scenario);
        self.signals[Signal::TRUE] = cond.always();
        self.scope.given.iter().for_each(|&signal| self.signals[signal] = cond.always());
        for &(signal, flag) in &self.scope.unflagged {
            self.signals[signal] = cond.and_not(&cond.always(), &self.flagged(flag, scenario));
        }
        for &(signal, leaf) in &self.scope.inputs {
            self.signals[signal] = self.input(leaf, scenario, &stocks);
        }
        for (location, when) in &scenario.empty {
            self.withdraw(Leaf::Gives(*location), when);
            self.preset(Leaf::Empty(*location), when);
        }
        scenario.lying.iter().for_each(|((location, item), when)| self.preset(Leaf::Lies(*location, *item), when));
        scenario.closed.iter().for_each(|(step, when)| self.withdraw(Leaf::Open(*step), when));
        for (purchase, when) in &scenario.unbought {
            self.unbought[*purchase] = cond.or(&self.unbought[*purchase], when);
        }
        if scenario.states.is_empty() {
            let spent = graph.keys_spent(|flag| graph.start.flags.contains(&flag));
            let unused = |key: ItemId| stocks[key].first().map_or(0, |stock| stock.held).saturating_sub(spent[key]);
            let levels = self.context(&|var| graph.variables[var].start, &unused, &scenario.cases);
            self.arrive(network.prelude, levels, scenario.cases.clone(), O::Mark::default());
        }
        scenario.states.iter().for_each(|(state, when)| self.enter(state, when));
        for (item, stocks) in stocks.iter_enumerated() {
            stocks.iter().for_each(|stock| self.stock(item, stock));
        }
        scenario.uncounted.iter().for_each(|&item| self.allowances[item] = smallvec![(0, cond.always())]);
        // With the starting items counted first, one pass over the gates does for them all.
        while let Some(counter) = self.counters.pop() {
            self.read_off(counter);
        }
        self.grown.clear();
        self.evaluate_gates();
        // That pass tells no watcher, and a counter has to hear of each summand that holds already.
        let summands = self.scope.summands.iter().map(|&signal| (signal, self.signals[signal].clone()));
        for (signal, when) in summands.collect::<Vec<_>>() {
            for &watcher in &self.scope.watchers[signal] {
                if let Watcher::Add(counter, amount) = watcher {
                    self.add(counter, amount, &when, Contributor::of(signal));
                }
            }
        }
    }

    /// The cases that start with `flag` set.
    #[inline(always)]
    fn flagged(&self, flag: FlagId, scenario: &Scenario<'_, C::When>) -> C::When {
        match scenario.states[..] {
            [] if self.compiled.graph.start.flags.contains(&flag) => self.cond.always(),
            _ => self.union(scenario.states.iter().filter(|(state, _)| state.flag(flag)).map(|(_, when)| when)),
        }
    }

    #[inline]
    fn input(&self, leaf: Leaf, scenario: &Scenario<'_, C::When>, stocks: &Stocks<C::When>) -> C::When {
        let (cond, graph, lack) = (self.cond, &self.compiled.graph, scenario.may_lack_all);
        let lying = |location: LocationId| graph.locations[location].item;
        let stocked = |item: ItemId, test: &dyn Fn(&Stock<C::When>) -> bool| {
            self.union(stocks[item].iter().filter(|stock| test(stock)).map(|stock| &stock.when))
        };
        match leaf {
            Leaf::Fewer(item, copies) => stocked(item, &|stock| lack || stock.count() < copies),
            Leaf::StartsWith(item, copies) => stocked(item, &|stock| stock.count() - stock.held >= copies),
            Leaf::StartsWithout(item) => stocked(item, &|stock| lack || stock.count() == stock.held),
            Leaf::Allowed(item) => stocked(item, &|stock| stock.count() < stock.ceiling),
            Leaf::Capped(item) => stocked(item, &|stock| lack || stock.ceiling < u32::MAX),
            Leaf::Empty(_) if lack => cond.always(),
            Leaf::Lies(location, item) if lying(location) == Some(item) => cond.always(),
            Leaf::Inert(location) if lying(location).is_none_or(|item| !graph.items[item].has_effect()) => {
                cond.always()
            }
            Leaf::Takeable(location) => match lying(location) {
                Some(item) => self.input(Leaf::Allowed(item), scenario, stocks),
                None => cond.always(),
            },
            Leaf::Set(flag) => self.flagged(flag, scenario),
            _ => cond.never(),
        }
    }

    fn stocks(&self, scenario: &Scenario<'_, C::When>) -> Stocks<C::When> {
        let (cond, graph) = (self.cond, &self.compiled.graph);
        let none = Stock { when: scenario.cases.clone(), held: 0, have: 0, ceiling: u32::MAX };
        let mut stocks: Stocks<C::When> = graph.items.iter().map(|_| smallvec![none.clone()]).collect();
        let mut change = |item: ItemId, when: &C::When, change: &dyn Fn(&mut Stock<C::When>)| {
            for index in 0..stocks[item].len() {
                let stock = &mut stocks[item][index];
                let (inside, outside) = (cond.and(&stock.when, when), cond.and_not(&stock.when, when));
                if !cond.is_never(&inside) {
                    let rest = (!cond.is_never(&outside)).then(|| Stock { when: outside, ..stock.clone() });
                    stock.when = inside;
                    change(stock);
                    stocks[item].extend(rest);
                }
            }
        };
        let all = &scenario.cases;
        let without = graph.without.iter().map(|&item| (item, 0, all));
        for (item, copies, when) in
            scenario.at_most.iter().map(|(item, copies, when)| (*item, *copies, when)).chain(without)
        {
            change(item, when, &|stock| stock.ceiling = stock.ceiling.min(copies));
        }
        for &(item, copies) in &graph.start.held {
            change(item, all, &|stock| {
                (stock.held, stock.ceiling) = (stock.held + copies, stock.ceiling.saturating_add(copies))
            });
        }
        if scenario.states.is_empty() {
            let own = graph.start.have.iter().map(|&(item, copies)| (item, copies, all));
            for (item, copies, when) in
                own.chain(scenario.have.iter().map(|(item, copies, when)| (*item, *copies, when)))
            {
                change(item, when, &|stock| stock.have = stock.have.saturating_add(copies));
            }
        }
        for (state, when) in &scenario.states {
            for (item, &count) in state.counts.iter_enumerated().filter(|&(_, &count)| count > 0) {
                change(item, when, &|stock| stock.held = count);
            }
        }
        stocks
    }

    fn stock(&mut self, item: ItemId, stock: &Stock<C::When>) {
        let (network, count) = (&self.compiled.network, stock.count());
        for &(counter, weight) in network.feeds[item].iter().filter(|_| count > 0) {
            let copies = if network.counters[counter].is_funds { count - stock.held } else { count };
            self.add(counter, copies.saturating_mul(weight), &stock.when, Contributor::GIVEN);
        }
        if stock.ceiling < u32::MAX {
            self.allow_copies(item, stock.ceiling.saturating_sub(count), &stock.when);
        }
    }

    /// Takes in the variables' values and the keys in hand, and returns the levels.
    fn context(&mut self, value_of: &dyn Fn(VarId) -> i32, keys: &dyn Fn(ItemId) -> u32, when: &C::When) -> Levels {
        let compiled = self.compiled;
        compiled.context.facts(value_of).for_each(|fact| self.preset(fact, when));
        for (currency, &counter) in compiled.context.currencies.iter().zip(&compiled.network.funds) {
            let funds = currency.var.map_or_else(|| keys(currency.worth[0].0), |var| value_of(var).max(0) as u32);
            self.add(counter, funds, when, Contributor::GIVEN);
        }
        std::array::from_fn(|slot| compiled.context.levels.get(slot).map_or(0, |&var| value_of(var)))
    }

    fn enter(&mut self, state: &State, when: &C::When) {
        let compiled = self.compiled;
        let spent = compiled.graph.keys_spent(|flag| state.flag(flag));
        let levels = self.context(&|var| state.values[var], &|key| state.counts[key].saturating_sub(spent[key]), when);
        for (var, store) in compiled.context.stores.iter_enumerated() {
            if let Store::Places(sources) = store {
                self.point(sources, state.values[var], when);
            }
        }
        let mode = compiled.context.modes.of(|var| state.values[var]);
        let node_at = |spot: SpotId| compiled.network.node(spot, mode?);
        let here = node_at(state.position).expect("the network has a node for every state that can be reached");
        let ways_back = compiled.network.away.iter().filter(|&&(node, _)| node == here);
        for node in ways_back.filter_map(|&(_, var)| node_at(SpotId::from_value(state.values[var])?)).chain([here]) {
            self.arrive(node, levels, when.clone(), O::Mark::default());
        }
    }

    /// Has a variable that reads `sources` hold `place`. A place that came to it by a copy, or that the network knows
    /// only as "any", has no fact under the variable's own name.
    fn point(&mut self, sources: &[VarId], place: i32, when: &C::When) {
        let network = &self.compiled.network;
        let live = |fact: &dyn Fn(VarId) -> Leaf| {
            sources.iter().map(|&var| fact(var)).find(|leaf| network.leaves.contains_key(leaf))
        };
        let named = live(&|var| Leaf::Holds(var, place)).or_else(|| live(&Leaf::HoldsAny));
        let some = live(&Leaf::HoldsSome).or_else(|| live(&Leaf::HoldsAny)).filter(|_| place != NONE);
        named.into_iter().chain(some).for_each(|fact| self.preset(fact, when));
    }

    fn union<'w>(&self, parts: impl Iterator<Item = &'w C::When>) -> C::When
    where
        C::When: 'w,
    {
        parts.fold(self.cond.never(), |union, when| self.cond.or(&union, when))
    }

    /// Makes a leaf true without telling its watchers, so [`Flood::evaluate_gates`] must follow.
    fn preset(&mut self, leaf: Leaf, when: &C::When) {
        if let Some(&signal) = self.compiled.network.leaves.get(&leaf) {
            self.signals[signal] = self.cond.or(&self.signals[signal], when);
        }
    }

    /// Makes a leaf false. [`Flood::evaluate_gates`] must follow.
    pub(super) fn withdraw(&mut self, leaf: Leaf, when: &C::When) {
        let signal = self.compiled.network.signal(leaf);
        self.signals[signal] = self.cond.and_not(&self.signals[signal], when);
    }

    /// Works out every gate afresh. No signal may be waiting to tell its watchers.
    pub(super) fn evaluate_gates(&mut self) {
        self.cond.accelerate(
            #[inline(always)]
            || {
                for &signal in &self.scope.junctions {
                    let gate = &self.compiled.network.gates[signal];
                    let mut missing = if matches!(gate, Gate::All(_)) { gate.operands().len() as i32 } else { 1 };
                    for &operand in gate.operands() {
                        missing -= i32::from(!self.cond.is_never(&self.signals[operand]));
                    }
                    self.missing[signal] = missing;
                    self.signals[signal] = match missing {
                        1.. => self.cond.never(),
                        _ if C::IS_SINGLE => self.cond.always(),
                        _ => self.evaluate(signal),
                    };
                }
            },
        );
    }
}
