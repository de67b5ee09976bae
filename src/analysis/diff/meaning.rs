//! Tells whether two sets of steps mean the same, by making a diagram of each rule.
//!
//! What a rule reads is taken to be free of all else, so two rules that come out the same are the same in every state.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::terms::{Cost, Op, Term, TermId, Terms};
use crate::flood::{Condition, Diagram, Diagrams, Variable};
use crate::model::{Arith, Compare};

/// The most steps that one comparison may take. Past it, the two are taken to differ everywhere.
const MAX_STEPS: u64 = 400_000;

/// One way to do something: when it may be done, and all else about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Way {
    pub req: TermId,
    pub rest: TermId,
}

/// When the new version has a way that the old one lacks, and the reverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gap {
    pub gained: Diagram,
    pub lost: Diagram,
}

impl Gap {
    pub const NONE: Self = Self { gained: Diagram::NEVER, lost: Diagram::NEVER };
}

type Costs = BTreeMap<Cost, Diagram>;

/// When each thing can be done, at each cost.
pub type Outcomes = BTreeMap<(TermId, Cost), Diagram>;

/// A variable of `diagrams` is an item's count under the item's name, or else stands for a term.
#[derive(Default)]
pub struct Meanings {
    pub terms: Terms,
    pub diagrams: Diagrams,
    known: HashMap<TermId, TermId>,
}

impl Meanings {
    pub fn gap(&mut self, old: &[Way], new: &[Way]) -> Gap {
        if old == new {
            return Gap::NONE;
        }
        let gap = self.within(|work| {
            let (old, new, diagrams) = (work.outcomes(old), work.outcomes(new), work.diagrams);
            let beyond = |own: &Outcomes, other: &Outcomes| {
                diagrams
                    .any(own.iter().map(|(key, own)| diagrams.and_not(own, other.get(key).unwrap_or(&Diagram::NEVER))))
            };
            Gap { gained: beyond(&new, &old), lost: beyond(&old, &new) }
        });
        gap.unwrap_or(Gap { gained: Diagram::ALWAYS, lost: Diagram::ALWAYS })
    }

    /// `None` if that is over budget.
    pub fn outcomes(&mut self, ways: &[Way]) -> Option<Outcomes> {
        self.within(|work| work.outcomes(ways))
    }

    /// When `rule` is known to hold at no cost.
    pub fn sufficient(&mut self, rule: TermId) -> Diagram {
        self.within(|work| work.costs(rule).remove(&Cost::default())).flatten().unwrap_or(Diagram::NEVER)
    }

    /// What must be held for `rule` to hold. Items are never lost, so that stays true for the rest of the play.
    pub fn necessary(&mut self, rule: TermId) -> Diagram {
        self.within(|work| work.necessary(rule)).unwrap_or(Diagram::ALWAYS)
    }

    /// The term that `variable` stands for, unless it is an item.
    pub fn term_of(&self, variable: Variable) -> Option<TermId> {
        self.diagrams.name(variable).strip_prefix('\0')?.parse().ok().map(TermId::new)
    }

    fn within<T>(&mut self, task: impl FnOnce(&mut Work<'_>) -> T) -> Option<T> {
        let mut work = Work { terms: &mut self.terms, diagrams: &self.diagrams, known: &mut self.known };
        self.diagrams.within(MAX_STEPS, || task(&mut work))
    }
}

struct Work<'a> {
    terms: &'a mut Terms,
    diagrams: &'a Diagrams,
    known: &'a mut HashMap<TermId, TermId>,
}

impl Work<'_> {
    fn outcomes(&mut self, ways: &[Way]) -> Outcomes {
        let mut outcomes = BTreeMap::new();
        for way in ways {
            let rest = self.normal(way.rest);
            for (cost, when) in self.costs(way.req) {
                self.join(&mut outcomes, (rest, cost), when);
            }
        }
        outcomes
    }

    fn necessary(&mut self, rule: TermId) -> Diagram {
        let diagrams = self.diagrams;
        match self.terms[rule].clone() {
            _ if !diagrams.spend(1) => Diagram::ALWAYS,
            Term::Node(Op::All, operands) => diagrams.all(operands.into_iter().map(|one| self.necessary(one))),
            Term::Node(Op::Any, operands) => diagrams.any(operands.into_iter().map(|one| self.necessary(one))),
            Term::Node(Op::Compare(Compare::Ge | Compare::Gt), sides)
                if matches!(self.terms[sides[1]], Term::Number(_)) && self.weights(sides[0]).is_some() =>
            {
                diagrams.any(self.costs(rule).into_values())
            }
            _ => Diagram::ALWAYS,
        }
    }

    fn opaque(&self, term: TermId) -> Variable {
        self.diagrams.variable(&format!("\0{}", term.index()))
    }

    fn join<K: Ord>(&self, table: &mut BTreeMap<K, Diagram>, key: K, when: Diagram) {
        if when != Diagram::NEVER {
            table.entry(key).and_modify(|known| *known = self.diagrams.or(known, &when)).or_insert(when);
        }
    }

    /// `term` with each of its rules as [`Term::Costs`], or as a constant.
    fn normal(&mut self, term: TermId) -> TermId {
        if let Some(&known) = self.known.get(&term) {
            return known;
        }
        if self.diagrams.is_spent() {
            return TermId::FALSE;
        }
        let normal = match self.terms[term].clone() {
            Term::Harm(cost) => self.rule(Costs::from([(cost, Diagram::ALWAYS)])),
            Term::Node(op @ (Op::All | Op::Any | Op::Not | Op::Survives), operands) => {
                let costs = self.combined(op, &operands);
                self.rule(costs)
            }
            Term::Node(op, operands) => {
                let operands: Vec<TermId> = operands.into_iter().map(|operand| self.normal(operand)).collect();
                let rebuilt = self.terms.node(op, operands);
                self.test(rebuilt).map_or(rebuilt, |when| self.rule(free(when)))
            }
            _ => term,
        };
        if !self.diagrams.is_spent() {
            self.known.insert(term, normal);
        }
        normal
    }

    fn rule(&mut self, costs: Costs) -> TermId {
        match &costs {
            none if none.is_empty() => TermId::FALSE,
            always if *always == free(Diagram::ALWAYS) => TermId::TRUE,
            _ => self.terms.add(Term::Costs(costs.into_iter().collect())),
        }
    }

    fn costs(&mut self, rule: TermId) -> Costs {
        let normal = self.normal(rule);
        match &self.terms[normal] {
            Term::Costs(costs) => costs.iter().copied().collect(),
            _ => free(if normal == TermId::TRUE { Diagram::ALWAYS } else { Diagram::NEVER }),
        }
    }

    fn combined(&mut self, op: Op, operands: &[TermId]) -> Costs {
        let diagrams = self.diagrams;
        let each: Vec<Costs> = operands.iter().map(|&operand| self.costs(operand)).collect();
        let mut any = Costs::new();
        match op {
            Op::All => each.iter().fold(free(Diagram::ALWAYS), |so_far, operand| {
                let mut sums = Costs::new();
                for (&cost, when) in so_far.iter().take_while(|_| diagrams.spend(operand.len())) {
                    for (&more, also) in operand {
                        let sum = self.terms.sum(cost, more);
                        self.join(&mut sums, sum, diagrams.and(when, also));
                    }
                }
                sums
            }),
            Op::Any => {
                each.into_iter().flatten().for_each(|(cost, when)| self.join(&mut any, cost, when));
                let mut least = Costs::new();
                for (&cost, when) in any.iter().take_while(|_| diagrams.spend(any.len())) {
                    let cheaper = any.range(..cost).filter(|(other, _)| other.is_at_most(cost));
                    self.join(&mut least, cost, diagrams.and_not(when, &diagrams.any(cheaper.map(|(_, &when)| when))));
                }
                least
            }
            Op::Not => free(diagrams.not(diagrams.any(each[0].values().copied()))),
            _ => free(diagrams.any(each[0].iter().map(|(&cost, when)| {
                if cost == Cost::default() {
                    return *when;
                }
                let harm = self.terms.add(Term::Harm(cost));
                let survives = self.terms.other("survives", [harm]);
                diagrams.and(when, &diagrams.at_least(self.opaque(survives), 1))
            }))),
        }
    }

    /// When `term` holds, if it is a rule without rules for operands.
    fn test(&mut self, term: TermId) -> Option<Diagram> {
        let diagrams = self.diagrams;
        let (compare, left, right) = match &self.terms[term] {
            Term::Node(Op::Compare(compare), sides) => (*compare, sides[0], sides[1]),
            Term::Node(Op::Test(_), _) => return Some(diagrams.at_least(self.opaque(term), 1)),
            _ => return None,
        };
        if compare == Compare::Ne && !matches!(self.terms[right], Term::Number(_)) {
            let equal = self.terms.node(Op::Compare(Compare::Eq), [left, right]);
            return Some(diagrams.not(diagrams.at_least(self.opaque(equal), 1)));
        }
        let [at_least, above] = match (&self.terms[right], self.weights(left)) {
            (&Term::Number(least), Some(weights)) => [0, 1].map(|more| {
                let least = (i64::from(least) + more).max(0) as u32;
                match weights[..] {
                    _ if least == 0 => Diagram::ALWAYS,
                    [(item, weight)] => diagrams.at_least(item, least.div_ceil(weight)),
                    _ => diagrams.sum_reaches(&weights, least),
                }
            }),
            (Term::Number(number), None) => {
                // Numbers are moved up to be counts.
                let at = number.abs_diff(i32::MIN);
                let from = |least: u32| diagrams.at_least(self.opaque(left), least);
                [from(at), at.checked_add(1).map_or(Diagram::NEVER, from)]
            }
            _ => return Some(diagrams.at_least(self.opaque(term), 1)),
        };
        let equal = diagrams.and_not(&at_least, &above);
        Some(match compare {
            Compare::Ge => at_least,
            Compare::Gt => above,
            Compare::Eq => equal,
            Compare::Lt => diagrams.not(at_least),
            Compare::Le => diagrams.not(above),
            Compare::Ne => diagrams.not(equal),
        })
    }

    /// The items that `value` adds up, if it is a sum of counts of different items.
    fn weights(&self, value: TermId) -> Option<Vec<(Variable, u32)>> {
        let Term::Node(op, operands) = &self.terms[value] else { return None };
        let mut weights = Vec::new();
        match (op, &operands[..]) {
            (Op::Count, &[item]) => match &self.terms[item] {
                Term::Label(name) => weights.push((self.diagrams.variable(name), 1)),
                _ => weights.push((self.opaque(value), 1)),
            },
            (Op::Arith(Arith::Add), _) => {
                for &operand in operands {
                    weights.extend(self.weights(operand)?);
                }
            }
            (Op::Arith(Arith::Mul), &[left, right]) => {
                let (factor, sum) = match (&self.terms[left], &self.terms[right]) {
                    (&Term::Number(factor @ 1..), _) => (factor as u32, right),
                    (_, &Term::Number(factor @ 1..)) => (factor as u32, left),
                    _ => return None,
                };
                for (item, weight) in self.weights(sum)? {
                    weights.push((item, weight.checked_mul(factor)?));
                }
            }
            _ => return None,
        }
        weights.sort_unstable();
        weights.windows(2).all(|pair| pair[0].0 != pair[1].0).then_some(weights)
    }
}

fn free(when: Diagram) -> Costs {
    (when != Diagram::NEVER).then_some((Cost::default(), when)).into_iter().collect()
}
