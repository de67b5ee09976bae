//! When a rule may be true, when it may be false, and what it asks of the levels.

use smallvec::{SmallVec, smallvec};

use super::draft::Term;
use super::value::{Cases, Symbol, linear, surely};
use super::{Lowering, Path, Traits};
use crate::compile::circuit::{CounterId, Leaf, Signal};
use crate::compile::classify::Store;
use crate::compile::network::{Filter, Levels};
use crate::model::{Arith, Compare, NONE, Part, Rule, RuleId, SpotId, ValueId, VarId, VarKind};

/// Past this many, the dearest ways of meeting a rule are taken to cost no more than the cheapest of them.
const MAX_WAYS: usize = 64;
/// A test is lowered place by place if at most this many places pass it, or at most half of them.
const FEW_PLACES: usize = 32;

/// One way to meet a rule.
#[derive(Clone, Copy, Debug)]
pub struct Way {
    pub gate: Signal,
    pub needs: Levels,
    pub harm: f32,
}

pub type Ways = SmallVec<[Way; 1]>;

impl Way {
    const FREE: Self = Self { gate: Signal::TRUE, needs: Filter::FREE.needs, harm: 0.0 };

    fn asks_no_more_than(&self, other: &Self) -> bool {
        self.harm <= other.harm && self.needs.iter().zip(other.needs).all(|(&own, other)| own <= other)
    }
}

fn gated(gate: Signal) -> Ways {
    (gate != Signal::FALSE).then_some(Way { gate, ..Way::FREE }).into_iter().collect()
}

impl Lowering<'_> {
    /// When `rule` may come out as `wanted`, whatever the levels.
    pub(super) fn may(&mut self, rule: RuleId, wanted: bool, path: &Path) -> Signal {
        if let Rule::Const(holds) = self.graph.exprs[rule] {
            return Signal::from_bool(holds == wanted);
        }
        let key = self.memo_mode(Part::Rule(rule), path, false).map(|mode| (rule, wanted, mode));
        if let Some(&known) = key.and_then(|key| self.signals.get(&key)) {
            return known;
        }
        let graph = self.graph;
        let signal = match (&graph.exprs[rule], wanted) {
            (&Rule::Const(holds), _) => Signal::from_bool(holds == wanted),
            (&Rule::Has(item, copies), true) => self.draft.has(item, copies),
            (&Rule::Has(item, copies), false) => self.draft.circuit.leaf(Leaf::Fewer(item, copies)),
            (&Rule::Flag(flag), true) => self.draft.circuit.leaf(Leaf::Set(flag)),
            (&Rule::Flag(flag), false) => self.draft.circuit.leaf(Leaf::Unset(flag)),
            (&Rule::Compare(compare, left, right), _) => {
                let outer = std::mem::replace(&mut self.guessed, Signal::FALSE);
                let ways = self.comparison(if wanted { compare } else { compare.negated() }, left, right, path);
                let guessed = std::mem::replace(&mut self.guessed, outer);
                self.note_guess(Part::Rule(rule), guessed);
                self.draft.circuit.any(ways.iter().map(|way| way.gate))
            }
            (&Rule::Within(spot, area), _) => {
                let test =
                    |spot: i32| SpotId::from_value(spot).is_some_and(|spot| graph.is_within(spot, area)) == wanted;
                let mut signals: SmallVec<[Signal; 2]> = SmallVec::new();
                for (when, spot) in self.value(spot, path) {
                    let passes = self.passes(&spot, test);
                    signals.push(self.draft.circuit.and(when, passes));
                }
                self.draft.circuit.any(signals)
            }
            (&Rule::Not(operand), _) => self.may(operand, !wanted, path),
            (Rule::All(operands) | Rule::Any(operands), _) => {
                let all = matches!(graph.exprs[rule], Rule::All(_)) == wanted;
                let mut signals: SmallVec<[Signal; 8]> = SmallVec::new();
                for &operand in operands {
                    signals.push(self.may(operand, wanted, path));
                    if signals.last() == Some(&Signal::from_bool(!all)) {
                        break;
                    }
                }
                if all { self.draft.circuit.all(signals) } else { self.draft.circuit.any(signals) }
            }
            (Rule::Harm(_), _) => Signal::from_bool(wanted),
            (&Rule::Survives(operand), true) => self.may(operand, true, path),
            (Rule::Survives(_), false) => Signal::TRUE,
        };
        self.signals.extend(key.map(|key| (key, signal)));
        signal
    }

    /// The ways in which `rule` may come out as `wanted` at the start of a step.
    pub(super) fn ways(&mut self, rule: RuleId, wanted: bool, path: &Path) -> Ways {
        if rule == RuleId::TRUE || !self.traits(Part::Rule(rule)).contains(Traits::LEVEL) {
            return gated(self.may(rule, wanted, path));
        }
        let key = self.memo_mode(Part::Rule(rule), path, true).map(|mode| (rule, wanted, mode));
        if let Some(known) = key.and_then(|key| self.ways.get(&key)) {
            return known.clone();
        }
        let graph = self.graph;
        let ways = match (&graph.exprs[rule], wanted) {
            (&Rule::Compare(compare, left, right), _) => {
                self.comparison(if wanted { compare } else { compare.negated() }, left, right, path)
            }
            (&Rule::Not(operand), _) => self.ways(operand, !wanted, path),
            (Rule::All(operands), true) | (Rule::Any(operands), false) => {
                operands.iter().fold(gated(Signal::TRUE), |so_far, &operand| {
                    let more = self.ways(operand, wanted, path);
                    self.both(&so_far, &more)
                })
            }
            (Rule::Any(operands), true) | (Rule::All(operands), false) => {
                operands.iter().flat_map(|&operand| self.ways(operand, wanted, path)).collect()
            }
            (Rule::Harm(harm), true) => smallvec![Way { harm: harm.0, ..Way::FREE }],
            (&Rule::Survives(operand), true) => {
                let mut ways = self.ways(operand, true, path);
                for way in ways.iter_mut().filter(|way| way.harm > 0.0) {
                    way.needs[0] = way.needs[0].max((way.harm as i32).saturating_add(1));
                    way.harm = 0.0;
                }
                ways
            }
            _ => gated(self.may(rule, wanted, path)),
        };
        let ways = self.fewest(ways);
        self.ways.extend(key.map(|key| (key, ways.clone())));
        ways
    }

    fn both(&mut self, left: &[Way], right: &[Way]) -> Ways {
        let pairs = left.iter().flat_map(|left| right.iter().map(move |right| (left, right)));
        let ways = pairs.map(|(left, right)| Way {
            gate: self.draft.circuit.and(left.gate, right.gate),
            needs: std::array::from_fn(|slot| left.needs[slot].max(right.needs[slot])),
            harm: left.harm + right.harm,
        });
        let ways = ways.collect();
        self.fewest(ways)
    }

    /// Drops the ways that a cheaper one covers, and joins those that ask the same.
    fn fewest(&mut self, mut ways: Ways) -> Ways {
        let circuit = &mut self.draft.circuit;
        ways.sort_by(|left, right| left.harm.total_cmp(&right.harm).then(left.needs.cmp(&right.needs)));
        let mut kept = Ways::new();
        for way in ways {
            if kept.iter().any(|cheaper| cheaper.asks_no_more_than(&way) && circuit.implies(way.gate, cheaper.gate)) {
                continue;
            }
            let full = kept.len() == MAX_WAYS;
            match kept.last_mut() {
                Some(last) if full || (last.harm, last.needs) == (way.harm, way.needs) => {
                    last.gate = circuit.or(last.gate, way.gate);
                    last.needs = std::array::from_fn(|slot| last.needs[slot].min(way.needs[slot]));
                }
                _ => kept.push(way),
            }
        }
        kept
    }

    fn comparison(&mut self, compare: Compare, left: ValueId, right: ValueId, path: &Path) -> Ways {
        if let Some(signal) = self.compare_choices(compare, left, right, path) {
            return gated(signal);
        }
        let (left, right) = (self.value(left, path), self.value(right, path));
        self.compare_cases(compare, &left, &right)
    }

    fn compare_cases(&mut self, compare: Compare, left: &Cases, right: &Cases) -> Ways {
        let mut ways = Ways::new();
        for (left_signal, left) in left {
            for (right_signal, right) in right {
                if matches!(left, Symbol::AtMost(_)) || matches!(right, Symbol::AtMost(_)) {
                    let both = self.draft.circuit.and(*left_signal, *right_signal);
                    self.guessed = self.draft.circuit.or(self.guessed, both);
                }
                for way in self.compare_symbols(compare, left, right) {
                    ways.push(Way { gate: self.draft.circuit.all([*left_signal, *right_signal, way.gate]), ..way });
                }
            }
        }
        ways
    }

    fn compare_symbols(&mut self, compare: Compare, left: &Symbol, right: &Symbol) -> Ways {
        if let (&Symbol::Exact(left), &Symbol::Exact(right)) = (left, right) {
            return gated(Signal::from_bool(compare.holds(left, right)));
        }
        match linear(Arith::Sub, left, right) {
            Some(Symbol::Exact(difference)) => return gated(Signal::from_bool(compare.holds(difference, 0))),
            Some(Symbol::Sum(constant, terms)) => return gated(self.compare_sum(&terms, compare, -constant)),
            _ => {}
        }
        let constant = match (left, right) {
            (Symbol::Sum(..), _) | (_, Symbol::Sum(..)) => {
                let (left, right) = (self.listed(surely(left.clone())), self.listed(surely(right.clone())));
                return self.compare_cases(compare, &left, &right);
            }
            (Symbol::Exact(_), _) => return self.compare_symbols(compare.mirrored(), right, left),
            (_, &Symbol::Exact(constant)) => constant,
            _ => return gated(self.vague()),
        };
        if let Symbol::Place(var, datum) = *left {
            return gated(match (compare, datum) {
                (Compare::Eq, None) if !self.run.in_hook => self.holds_place(var, constant),
                _ if self.run.in_hook => self.vague(),
                // Every value but one passes, `NONE` included, so `passes` would say the same. It looks at each, which is
                // quadratic for a test such as `^portal != ^position`.
                (Compare::Ne, None) if constant != NONE && self.place_count(var) > 2 * FEW_PLACES => self.vague(),
                _ => self.place_tests.get(&(var, datum, compare, constant)).copied().unwrap_or_else(|| {
                    let passes = self.passes(left, |value| compare.holds(value, constant));
                    self.place_tests.insert((var, datum, compare, constant), passes);
                    passes
                }),
            });
        }
        // All else is known by an upper bound, which says nothing against a test that wants less.
        let gate = self.vague();
        let least = match compare {
            Compare::Eq | Compare::Ge => constant,
            Compare::Gt => constant.saturating_add(1),
            Compare::Ne | Compare::Lt | Compare::Le => return gated(gate),
        };
        match *left {
            Symbol::Level(slot, shift) => (shift.needed_for(least).into_iter())
                .map(|needed| {
                    let mut way = Way::FREE;
                    way.needs[slot] = needed;
                    way
                })
                .collect(),
            Symbol::Funds(currency) if least > 0 => {
                gated(self.draft.circuit.leaf(Leaf::AtLeast(CounterId::new(currency), least as u32)))
            }
            _ => gated(Signal::from_bool(left.top() >= least)),
        }
    }

    fn vague(&mut self) -> Signal {
        self.draft.vague = true;
        Signal::TRUE
    }

    fn compare_sum(&mut self, terms: &[(Term, i32)], compare: Compare, constant: i32) -> Signal {
        let negated: Vec<(Term, i32)> = terms.iter().map(|&(term, weight)| (term, -weight)).collect();
        let [low, high] = match compare {
            Compare::Ge => return self.sum_reaches(terms, constant),
            Compare::Gt => return self.sum_reaches(terms, constant + 1),
            Compare::Le => return self.sum_reaches(&negated, -constant),
            Compare::Lt => return self.sum_reaches(&negated, 1 - constant),
            Compare::Eq => [Compare::Le, Compare::Ge],
            Compare::Ne => [Compare::Lt, Compare::Gt],
        }
        .map(|half| self.compare_sum(terms, half, constant));
        if compare == Compare::Eq { self.draft.circuit.and(low, high) } else { self.draft.circuit.or(low, high) }
    }

    fn sum_reaches(&mut self, terms: &[(Term, i32)], least: i32) -> Signal {
        let rising: Vec<(Term, u32)> =
            terms.iter().filter(|(_, weight)| *weight > 0).map(|&(term, weight)| (term, weight as u32)).collect();
        if !rising.is_empty() {
            self.draft.vague |= rising.len() < terms.len();
            return self.draft.at_least(rising, least.max(0) as u32);
        }
        if least > 0 {
            return Signal::FALSE;
        }
        // Every term counts against, so none may be more than the whole allowance.
        self.draft.vague |= terms.len() > 1;
        let bounds: Vec<Signal> = (terms.iter())
            .map(|&(term, weight)| match (term, least.unsigned_abs() / weight.unsigned_abs()) {
                (Term::Count(item), most) => self.draft.circuit.leaf(Leaf::Fewer(item, most + 1)),
                (Term::Has(item, copies), 0) => self.draft.circuit.leaf(Leaf::Fewer(item, copies)),
                (Term::Has(..) | Term::When(_), _) => Signal::TRUE,
            })
            .collect();
        self.draft.circuit.all(bounds)
    }

    /// When a place, or a datum at a place, may pass `test`.
    fn passes(&mut self, symbol: &Symbol, test: impl Fn(i32) -> bool) -> Signal {
        let (var, datum) = match *symbol {
            Symbol::Exact(value) => return Signal::from_bool(test(value)),
            // Hooks run on thousands of edges, and what they ask of places guards little but more places.
            Symbol::Place(var, datum) if !self.run.in_hook => (var, datum),
            _ => return self.vague(),
        };
        let graph = self.graph;
        let count = self.place_count(var);
        let most = (count / 2).max(FEW_PLACES);
        let passes = |&place: &i32| test(datum.map_or(place, |datum| graph.data[datum].at(place)));
        let passing: Vec<i32> = (NONE..=count as i32).filter(passes).take(most + 1).collect();
        if passing.len() <= most {
            let signals: Vec<Signal> = passing.iter().map(|&place| self.holds_place(var, place)).collect();
            self.draft.circuit.any(signals)
        } else if passing[0] == NONE {
            self.vague()
        } else {
            self.pooled(var, Leaf::HoldsSome)
        }
    }

    fn place_count(&self, var: VarId) -> usize {
        if self.graph.variables[var].kind == VarKind::Area { self.graph.areas.len() } else { self.graph.spots.len() }
    }

    pub(super) fn holds_place(&mut self, var: VarId, place: i32) -> Signal {
        self.pooled(var, |source| Leaf::Holds(source, place))
    }

    fn pooled(&mut self, var: VarId, fact: impl Fn(VarId) -> Leaf) -> Signal {
        let Store::Places(sources) = &self.context.stores[var] else { return self.vague() };
        let leaves = sources.iter().flat_map(|&source| [fact(source), Leaf::HoldsAny(source)]);
        let signals: SmallVec<[Signal; 4]> = leaves.map(|leaf| self.draft.circuit.leaf(leaf)).collect();
        self.draft.circuit.any(signals)
    }
}
