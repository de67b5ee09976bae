//! What a value may be, case by case.

use std::rc::Rc;

use hashbrown::HashMap;
use index_vec::{IndexVec, index_vec};
use smallvec::{SmallVec, smallvec};

use super::draft::Term;
use super::{Lowering, Path};
use crate::compile::circuit::{Leaf, Signal};
use crate::compile::classify::Store;
use crate::compile::network::{Change, Shift};
use crate::model::{Arith, DatumId, Graph, ItemId, Part, SpotId, Value, ValueId, VarId};

/// Past this many cases a value is taken to be anything.
const MAX_CASES: usize = 2048;
/// Counts are listed one by one up to this.
const MAX_LISTED: u32 = 256;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Exact(i32),
    /// A constant plus a weighted sum, its terms sorted.
    Sum(i32, Rc<[(Term, i32)]>),
    AtMost(i32),
    /// At most the level that came into the step, shifted.
    Level(usize, Shift),
    /// At most what has been earned in this currency.
    Funds(usize),
    /// A place that the variable has held, or a datum at that place.
    Place(VarId, Option<DatumId>),
}

impl Symbol {
    pub const UNKNOWN: Self = Self::AtMost(i32::MAX);

    /// An upper bound that holds in every state.
    pub fn top(&self) -> i32 {
        match *self {
            Self::Exact(top) | Self::AtMost(top) | Self::Level(_, Shift { most: top, .. }) => top,
            _ => i32::MAX,
        }
    }

    pub fn as_sum(&self) -> Option<(i32, &[(Term, i32)])> {
        match self {
            Self::Exact(constant) => Some((*constant, &[])),
            Self::Sum(constant, terms) => Some((*constant, terms)),
            _ => None,
        }
    }
}

/// In any play, the value is one of the symbols whose signal is true.
pub type Cases = SmallVec<[(Signal, Symbol); 1]>;

pub fn surely(symbol: Symbol) -> Cases {
    smallvec![(Signal::TRUE, symbol)]
}

pub fn copies(graph: &Graph) -> IndexVec<ItemId, u32> {
    let mut copies = index_vec![0_u32; graph.items.len()];
    let placed = graph.locations.iter().filter_map(|location| Some((location.item?, 1)));
    for (item, count) in graph.start.have.iter().chain(&graph.start.held).chain(&graph.pool).copied().chain(placed) {
        copies[item] = copies[item].saturating_add(count).min(MAX_LISTED);
    }
    copies
}

impl Lowering<'_> {
    pub(super) fn value(&mut self, value: ValueId, path: &Path) -> Cases {
        let place = |spot: Option<SpotId>| surely(spot.map_or(Symbol::UNKNOWN, |spot| Symbol::Exact(spot.to_value())));
        match self.graph.exprs[value] {
            Value::Const(constant) => surely(Symbol::Exact(constant)),
            Value::Setting(setting) => surely(Symbol::Exact(self.graph.settings[setting].value)),
            Value::Position => place(path.position),
            Value::Destination => place(self.run.entering.or(path.position)),
            Value::Count(item) => surely(Symbol::Sum(0, Rc::new([(Term::Count(item), 1)]))),
            Value::Var(var) => self.variable(var, path),
            Value::Datum(datum, spot) => {
                let table = &self.graph.data[datum];
                let at = |(signal, spot): (Signal, Symbol)| match spot {
                    Symbol::Exact(spot) => (signal, Symbol::Exact(table.at(spot))),
                    Symbol::Place(var, None) => (signal, Symbol::Place(var, Some(datum))),
                    _ => (signal, Symbol::UNKNOWN),
                };
                self.value(spot, path).into_iter().map(at).collect()
            }
            Value::Arith(arith, left, right) => self.memoised(value, path, |this| {
                let (left, right) = (this.value(left, path), this.value(right, path));
                this.arith(arith, left, right)
            }),
            Value::If(rule, then, otherwise) => self.memoised(value, path, |this| {
                let mut cases = Cases::new();
                for (holds, branch) in [(true, then), (false, otherwise)] {
                    let guard = this.may(rule, holds, path);
                    if guard != Signal::FALSE {
                        let inner = this.value(branch, path).into_iter();
                        cases.extend(inner.map(|(signal, symbol)| (this.draft.circuit.and(guard, signal), symbol)));
                    }
                }
                this.gather(cases)
            }),
        }
    }

    fn memoised(&mut self, value: ValueId, path: &Path, work: impl FnOnce(&mut Self) -> Cases) -> Cases {
        let key = self.memo_mode(Part::Value(value), path, false).map(|mode| (value, mode));
        if let Some(known) = key.and_then(|key| self.cases.get(&key)) {
            return known.clone();
        }
        let cases = work(self);
        self.cases.extend(key.map(|key| (key, cases.clone())));
        cases
    }

    pub(super) fn variable(&mut self, var: VarId, path: &Path) -> Cases {
        let context = self.context;
        match &context.stores[var] {
            &Store::Mode(digit) => surely(Symbol::Exact(context.modes.get(path.mode, digit))),
            &Store::Level(slot) => match path.filter.changes[slot] {
                Change::Shift(shift) => surely(Symbol::Level(slot, shift)),
                Change::Refill(ladder) => {
                    self.draft.ladders.entries[ladder].iter().map(|&(top, when)| (when, Symbol::AtMost(top))).collect()
                }
            },
            &Store::Funds(currency) => surely(Symbol::Funds(currency)),
            Store::Pool(values) => (values.iter())
                .map(|&value| match self.is_given(var, Some(value)) {
                    true => (Signal::TRUE, Symbol::Exact(value)),
                    false => (self.draft.circuit.leaf(Leaf::Holds(var, value)), Symbol::Exact(value)),
                })
                .collect(),
            Store::Places(_) => surely(Symbol::Place(var, None)),
            Store::Loose => surely(Symbol::AtMost(context.tops[var])),
        }
    }

    pub(super) fn arith(&mut self, arith: Arith, left: Cases, right: Cases) -> Cases {
        if left.len() * right.len() > MAX_CASES {
            return surely(Symbol::UNKNOWN);
        }
        let mut cases = Cases::new();
        for (left_signal, left) in &left {
            for (right_signal, right) in &right {
                let both = self.draft.circuit.and(*left_signal, *right_signal);
                let inner = match linear(arith, left, right) {
                    Some(symbol) => surely(symbol),
                    None if matches!(left, Symbol::Sum(..)) || matches!(right, Symbol::Sum(..)) => {
                        let (left, right) = (self.listed(surely(left.clone())), self.listed(surely(right.clone())));
                        self.arith(arith, left, right)
                    }
                    None => surely(bounded(arith, left, right)),
                };
                cases.extend(inner.into_iter().map(|(signal, symbol)| (self.draft.circuit.and(both, signal), symbol)));
            }
        }
        self.gather(cases)
    }

    /// The same cases with each sum spelled out as the numbers it may come to.
    pub(super) fn listed(&mut self, cases: Cases) -> Cases {
        if !cases.iter().any(|(_, symbol)| matches!(symbol, Symbol::Sum(..))) {
            return cases;
        }
        let mut listed = Cases::new();
        for (signal, symbol) in cases {
            let Symbol::Sum(constant, terms) = symbol else {
                listed.push((signal, symbol));
                continue;
            };
            let mut total = smallvec![(signal, Symbol::Exact(constant))];
            if let Some(totals) = self.totals(&terms) {
                listed.extend(self.arith(Arith::Add, total, totals));
                continue;
            }
            for &(term, weight) in terms.iter() {
                let term = self.term(term);
                let scaled = self.arith(Arith::Mul, term, surely(Symbol::Exact(weight)));
                total = self.arith(Arith::Add, total, scaled);
            }
            listed.extend(total);
        }
        self.gather(listed)
    }

    /// What several counts may add up to, read off one counter. Listing each count apart would take a gate for every
    /// combination, and hide from formulas that only the total matters.
    fn totals(&mut self, terms: &[(Term, i32)]) -> Option<Cases> {
        let counted = |&(term, weight): &(Term, i32)| match term {
            Term::Count(item) if weight > 0 => Some((item, weight as u32)),
            _ => None,
        };
        let items: Vec<(ItemId, u32)> = terms.iter().map(counted).collect::<Option<_>>().filter(|_| terms.len() > 1)?;
        let unit = items.iter().fold(0, |unit, &(_, weight)| num_integer::gcd(unit, weight));
        let most =
            items.iter().try_fold(0_u32, |most, &(item, weight)| most.checked_add(self.copies[item] * weight))?;
        if (most / unit) as usize >= MAX_CASES || most > 1 << 20 {
            return None;
        }
        self.draft.vague = true;
        let units: Vec<(Term, u32)> = items.iter().map(|&(item, weight)| (Term::Count(item), weight / unit)).collect();
        let mut cases = Cases::new();
        for total in (0..=most).step_by(unit as usize) {
            let fewer =
                items.iter().map(|&(item, weight)| self.draft.circuit.leaf(Leaf::Fewer(item, total / weight + 1)));
            let mut signals: Vec<Signal> = fewer.collect();
            signals.push(self.draft.at_least(units.clone(), total / unit));
            cases.push((self.draft.circuit.all(signals), Symbol::Exact(total as i32)));
        }
        cases.push((self.draft.at_least(units, most / unit + 1), Symbol::UNKNOWN));
        Some(cases)
    }

    fn term(&mut self, term: Term) -> Cases {
        let draft = &mut self.draft;
        match term {
            Term::Has(item, copies) => smallvec![
                (draft.circuit.leaf(Leaf::Fewer(item, copies)), Symbol::Exact(0)),
                (draft.has(item, copies), Symbol::Exact(1)),
            ],
            Term::When(signal) => smallvec![(Signal::TRUE, Symbol::Exact(0)), (signal, Symbol::Exact(1))],
            Term::Count(item) => {
                let most = self.copies[item];
                let mut cases: Cases = (0..=most)
                    .map(|count| {
                        let (least, fewer) = (draft.has(item, count), draft.circuit.leaf(Leaf::Fewer(item, count + 1)));
                        (draft.circuit.and(least, fewer), Symbol::Exact(count as i32))
                    })
                    .collect();
                cases.push((draft.has(item, most + 1), Symbol::UNKNOWN));
                cases
            }
        }
    }

    /// Joins the cases that have the same symbol, and drops those that cannot arise.
    fn gather(&mut self, mut cases: Cases) -> Cases {
        cases.retain(|(signal, _)| *signal != Signal::FALSE);
        if cases.len() < 2 {
            return cases;
        }
        let mut index: HashMap<Symbol, usize> = HashMap::new();
        let mut groups: Vec<(Vec<Signal>, Symbol)> = Vec::new();
        for (signal, symbol) in cases {
            let group = *index.entry(symbol.clone()).or_insert(groups.len());
            if group == groups.len() {
                groups.push((Vec::new(), symbol));
            }
            groups[group].0.push(signal);
        }
        if groups.len() > MAX_CASES {
            return surely(Symbol::UNKNOWN);
        }
        groups.into_iter().map(|(signals, symbol)| (self.draft.circuit.any(signals), symbol)).collect()
    }
}

/// The result, if it is exactly a constant or a weighted sum of counts.
pub fn linear(arith: Arith, left: &Symbol, right: &Symbol) -> Option<Symbol> {
    let (left, right) = (left.as_sum()?, right.as_sum()?);
    match (arith, left, right) {
        (_, (left, []), (right, [])) => Some(Symbol::Exact(arith.apply(left, right))),
        (Arith::Add, ..) => weighted([(left, 1), (right, 1)]),
        (Arith::Sub, ..) => weighted([(left, 1), (right, -1)]),
        (Arith::Mul, sum, (factor, [])) | (Arith::Mul, (factor, []), sum) => weighted([(sum, factor)]),
        (Arith::Min, (0, &[(Term::Count(item), 1)]), (most @ 1..=16, [])) => {
            Some(Symbol::Sum(0, (1..=most as u32).map(|copies| (Term::Has(item, copies), 1)).collect()))
        }
        _ => None,
    }
}

type Sum<'a> = (i32, &'a [(Term, i32)]);

/// `None` if a number grows large enough that play, which saturates, could come to something else.
fn weighted<const N: usize>(parts: [(Sum<'_>, i32); N]) -> Option<Symbol> {
    let modest = |number: Option<i32>| number.filter(|number| number.unsigned_abs() <= 1 << 20);
    let mut constant = 0;
    let mut terms: Vec<(Term, i32)> = Vec::new();
    for ((more, summands), factor) in parts {
        constant += modest(more.checked_mul(factor))?;
        for &(term, weight) in summands {
            let weight = modest(weight.checked_mul(factor))?;
            match terms.binary_search_by_key(&term, |&(known, _)| known) {
                Ok(index) => terms[index].1 += weight,
                Err(index) => terms.insert(index, (term, weight)),
            }
        }
    }
    terms.retain(|&(_, weight)| weight != 0);
    Some(if terms.is_empty() { Symbol::Exact(constant) } else { Symbol::Sum(constant, terms.into()) })
}

/// An upper bound on the result, where an operand is known only by its own.
fn bounded(arith: Arith, left: &Symbol, right: &Symbol) -> Symbol {
    match (arith, left, right) {
        (Arith::Sub, &Symbol::Level(slot, shift), &Symbol::Exact(less)) if less > i32::MIN => {
            Symbol::Level(slot, shift.plus(-less))
        }
        (Arith::Sub, _, &Symbol::Exact(less)) if left.top() < i32::MAX => {
            Symbol::AtMost(left.top().saturating_sub(less))
        }
        (Arith::Add | Arith::Min | Arith::Max, &Symbol::Level(slot, shift), other)
        | (Arith::Add | Arith::Min | Arith::Max, other, &Symbol::Level(slot, shift)) => {
            let change = match arith {
                Arith::Add => Shift::plus,
                Arith::Min => Shift::at_most,
                _ => Shift::at_least,
            };
            Symbol::Level(slot, change(shift, other.top()))
        }
        (Arith::Add, ..) if left.top().max(right.top()) == i32::MAX => Symbol::UNKNOWN,
        (Arith::Add | Arith::Min | Arith::Max, ..) => Symbol::AtMost(arith.apply(left.top(), right.top())),
        _ => Symbol::UNKNOWN,
    }
}
