//! Carries granted facts through the circuit and the counters, to the edges that they open.

use super::{Condition, Contributor, Flood, Observer};
use crate::compile::{CounterId, Gate, Leaf, Scope, Signal, Watcher};
use crate::model::ItemId;

impl<C: Condition, O: Observer> Flood<'_, C, O> {
    /// Brings the circuit and the counters up to date with the facts granted, and queues the edges that this opens.
    #[inline(always)]
    pub(super) fn count(&mut self) {
        let Scope { readers, watchers, .. } = self.scope;
        loop {
            let (signal, new) = if let Some(grown) = self.grown.pop() {
                grown
            } else if let Some(gate) = self.gates.pop() {
                self.observer.evaluated(gate);
                // In a single case, a gate is queued only once it holds.
                let value = if C::IS_SINGLE { self.cond.always() } else { self.evaluate(gate) };
                let Some(new) = self.grow(gate, &value, None) else { continue };
                (gate, new)
            } else if self.counters.is_empty() {
                return;
            } else {
                while let Some(counter) = self.counters.pop() {
                    self.read_off(counter);
                }
                continue;
            };
            for &gate in &readers[signal] {
                let missing = &mut self.missing[gate];
                *missing -= 1;
                self.gates.push_if(gate, if C::IS_SINGLE { *missing == 0 } else { *missing <= 0 });
            }
            for &watcher in &watchers[signal] {
                match watcher {
                    Watcher::WideAny(gate) => self.raise(gate, &new),
                    Watcher::Edge { from, .. } if !self.has_reached(from) => {}
                    Watcher::Edge { edge, .. } => self.edges.push(edge),
                    Watcher::Gain { item, repeats, only_if } => {
                        self.gain(item, repeats, &new, Contributor { signal, only_if })
                    }
                    Watcher::GainFrom { location, only_if } => {
                        if let Some(item) = self.compiled.graph.locations[location].item {
                            self.gain(item, false, &new, Contributor { signal, only_if });
                        }
                    }
                    Watcher::Add(counter, amount) => self.add(counter, amount, &new, Contributor::of(signal)),
                    Watcher::Ladder(ladder) => self.ladders.push(ladder),
                }
            }
        }
    }

    /// Returns the cases that are new, if any. The signal's watchers are yet to be told.
    #[inline(always)]
    pub(super) fn grow(&mut self, signal: Signal, when: &C::When, by: Option<O::Mark>) -> Option<C::When> {
        let new = self.cond.and_not(when, &self.signals[signal]);
        if self.cond.is_never(&new) {
            return None;
        }
        self.signals[signal] = self.cond.or(&self.signals[signal], &new);
        self.observer.raised(signal, by);
        Some(new)
    }

    #[inline(always)]
    pub(super) fn raise(&mut self, signal: Signal, when: &C::When) {
        if let Some(new) = self.grow(signal, when, None) {
            self.grown.push((signal, new));
        }
    }

    /// A gate's value, from those of its operands.
    #[inline(always)]
    pub(super) fn evaluate(&self, signal: Signal) -> C::When {
        let gate = &self.compiled.network.gates[signal];
        let [first, rest @ ..] = gate.operands() else { return self.signals[signal].clone() };
        let mut value = self.signals[*first].clone();
        if matches!(gate, Gate::All(_)) {
            for &operand in rest {
                value = self.cond.and(&value, &self.signals[operand]);
            }
        } else {
            for &operand in rest {
                value = self.cond.or(&value, &self.signals[operand]);
            }
        }
        value
    }

    #[inline(always)]
    pub(super) fn read_off(&mut self, counter: CounterId) {
        let (cond, network) = (self.cond, &self.compiled.network);
        let crossed =
            self.sorted_thresholds[counter].as_mut().map(|sorted| sorted.crossed(cond, &self.tallies[counter]));
        for &signal in crossed.as_deref().unwrap_or(&network.counters[counter].thresholds) {
            if C::IS_SINGLE && !cond.is_never(&self.signals[signal]) {
                continue;
            }
            let mut reached = self.tallies[counter].at_least(cond, network.least_for(signal, self.spent_first));
            if let Gate::Leaf(Leaf::Affords(purchase, _)) = network.gates[signal] {
                reached = cond.and_not(&reached, &self.unbought[purchase]);
            }
            self.raise(signal, &reached);
        }
    }

    /// Gains one copy, or as many as are allowed if the source can be used again.
    #[inline(always)]
    fn gain(&mut self, item: ItemId, repeats: bool, when: &C::When, source: Contributor) {
        let cond = self.cond;
        let mut gaining = cond.and(when, &self.signals[source.only_if]);
        if let Some((0, full)) = self.allowances[item].first() {
            gaining = cond.and_not(&gaining, full);
        }
        if repeats {
            for (allowed, cases) in std::mem::take(&mut self.allowances[item]) {
                let capped = cond.and(&cases, &gaining);
                self.allow_copies(item, 0, &capped);
                self.allow_copies(item, allowed, &cond.and_not(&cases, &capped));
                self.hold(item, allowed, &capped, source);
                gaining = cond.and_not(&gaining, &capped);
            }
        } else {
            self.use_allowance(item, &gaining);
        }
        self.hold(item, if repeats { u32::MAX } else { 1 }, &gaining, source);
    }

    /// Lets each case of `when` gain one copy fewer. It works in place, since an item may have a hundred copies and as many caps.
    #[inline(always)]
    fn use_allowance(&mut self, item: ItemId, when: &C::When) {
        let (cond, allowances) = (self.cond, &mut self.allowances[item]);
        // Lowest first, so that no case is moved twice.
        let mut index = 0;
        while let Some((allowed, cases)) = allowances.get_mut(index) {
            let (allowed, moved) = (*allowed, cond.and(cases, when));
            if !cond.is_never(&moved) {
                *cases = cond.and_not(cases, &moved);
                match allowances[..index].last_mut() {
                    Some((lower, cases)) if *lower == allowed - 1 => *cases = cond.or(cases, &moved),
                    _ => {
                        allowances.insert(index, (allowed - 1, moved));
                        index += 1;
                    }
                }
            }
            index += 1;
        }
        allowances.retain(|(_, cases)| !cond.is_never(cases));
    }

    /// Lets the cases of `when` gain `allowed` more copies.
    #[inline(always)]
    pub(super) fn allow_copies(&mut self, item: ItemId, allowed: u32, when: &C::When) {
        let allowances = &mut self.allowances[item];
        match allowances.binary_search_by_key(&allowed, |&(known, _)| known) {
            _ if self.cond.is_never(when) => {}
            Ok(index) => allowances[index].1 = self.cond.or(&allowances[index].1, when),
            Err(index) => allowances.insert(index, (allowed, when.clone())),
        }
    }

    #[inline(always)]
    pub(super) fn hold(&mut self, item: ItemId, copies: u32, when: &C::When, source: Contributor) {
        for &(counter, weight) in &self.compiled.network.feeds[item] {
            self.add(counter, copies.saturating_mul(weight), when, source);
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, counter: CounterId, amount: u32, when: &C::When, source: Contributor) {
        if amount == 0 || self.cond.is_never(when) {
            return;
        }
        self.observer.added(counter, amount, source);
        if let Some(unit_threshold) = self.compiled.network.counters[counter].unit_threshold() {
            return self.raise(unit_threshold, when);
        }
        self.tallies[counter].add(self.cond, amount, when);
        if let Some(sorted) = &mut self.sorted_thresholds[counter] {
            sorted.add(self.cond, when);
        }
        self.counters.push(counter);
    }
}
