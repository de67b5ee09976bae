//! From a diagram to a formula: merges sums and groups into single variables, peels off what is always needed or
//! always enough, and separates the rest.

use hashbrown::HashMap;
use petgraph::unionfind::UnionFind;

use super::Counts;
use super::Formula;
use super::separate::separate;
use super::sums::merge_sums;
use super::symmetry::merge_groups;
use crate::flood::{Condition, Diagram, Diagrams, Family, Listing, Primes, Range, Variable, Window};

/// The most times that a formula may name an item.
const MAX_TERMS: usize = 20_000;
/// The most steps that one formula may take.
const MAX_STEPS: u64 = 20_000_000;
/// Minimal sets and clauses are compared pair by pair only while there are no more pairs than this.
const MAX_PAIRS: u64 = 1 << 20;
/// The most minimal sets, or clauses, that are listed in order to split a formula.
const MAX_LISTED: u64 = 1 << 17;
/// The most terms, or clauses, of a formula that a known sum is taken out of.
const MAX_BESIDE_SUM: usize = 200;

/// Turns diagrams into formulas and lists of sets. Keep it for all the diagrams of a game, which share many parts.
pub struct Factoring<'a> {
    diagrams: &'a Diagrams,
    primes: Primes<'a>,
    parts: HashMap<Diagram, Formula>,
    finished: HashMap<Diagram, Option<Formula>>,
}

/// Some sets, and whether there are no others.
pub type Sets = (Vec<Counts>, bool);

impl<'a> Factoring<'a> {
    pub fn new(diagrams: &'a Diagrams) -> Self {
        Self { diagrams, primes: Primes::new(diagrams), parts: HashMap::new(), finished: HashMap::new() }
    }

    /// A formula that means just what `diagram` does, or `None` if that is over budget.
    pub fn formula(&mut self, diagram: Diagram) -> Option<Formula> {
        if let Some(known) = self.finished.get(&diagram) {
            return known.clone();
        }
        let diagrams = self.diagrams;
        let found = diagrams.within(MAX_STEPS, || {
            let (merged, sums) = merge_sums(diagrams, diagram);
            let meaning = |item: &str, least: u32| {
                let (_, terms) = sums.iter().find(|(unit, _)| **unit == *item)?;
                let each = terms.iter().map(|(item, _)| Formula::Has(item.clone(), 1));
                let is_any = terms.iter().all(|&(_, weight)| weight >= least);
                Some(if is_any { Formula::Any(each.collect()) } else { Formula::Sum(terms.clone(), least) })
            };
            let formula = self.factor(merged)?.substituted(&meaning).tidied().gathered();
            (formula.size() <= MAX_TERMS && formula.diagram(diagrams) == diagram).then_some(formula)
        });
        self.finished.entry(diagram).or_insert(found.flatten()).clone()
    }

    /// A shorter form of `plain`, the formula of `diagram`: the least that the items are `worth`, and the clauses that
    /// this leaves to be said. It helps where the terms of a sum also matter one by one, as the first few flasks do.
    pub fn beside_sum(&mut self, diagram: Diagram, worth: &HashMap<Variable, u32>, plain: &Formula) -> Option<Formula> {
        let (diagrams, listing) = (self.diagrams, self.diagrams.list(diagram));
        let term = |variable: Variable| Some((diagrams.name(variable), *worth.get(&variable)?));
        let mut terms: Vec<_> = listing.thresholds().into_keys().filter_map(term).collect();
        (terms.len() > 1 && plain.size() <= MAX_BESIDE_SUM).then_some(())?;
        terms.sort_by(|left, right| left.1.cmp(&right.1).then(left.0.cmp(&right.0)));
        let least = listing.cheapest(|variable| worth.get(&variable).copied().unwrap_or(0))?;
        let sum = Formula::Sum(terms, u32::try_from(least).ok().filter(|&least| least > 0)?);
        let (clauses, _) = self.clauses(diagram, MAX_BESIDE_SUM);
        let rest = diagrams.within(MAX_STEPS, || {
            let enough = sum.diagram(diagrams);
            let has = |(item, &count): (&String, &u32)| diagrams.at_least(diagrams.variable(item), count);
            let clauses = clauses.iter().map(|clause| diagrams.any(clause.iter().map(has)));
            let rest = diagrams.all(clauses.filter(|clause| diagrams.and_not(&enough, clause) != Diagram::NEVER));
            (diagrams.and(&enough, &rest) == diagram).then_some(rest)
        });
        let formula = Formula::All(vec![sum, self.formula(rest??)?]).tidied();
        (formula.size() < plain.size()).then_some(formula)
    }

    /// The first `limit` of the inventories in `diagram` from which no copy can be spared, those with the fewest kinds
    /// of item first.
    pub fn minimal_sets(&mut self, diagram: Diagram, limit: usize) -> Sets {
        self.smallest(limit, |diagrams| diagrams.list(diagram).upward(), |range| range.least)
    }

    /// The first `limit` of the choices that every inventory in `diagram` makes: sets of which it holds at least one.
    pub fn clauses(&mut self, diagram: Diagram, limit: usize) -> Sets {
        self.smallest(limit, |diagrams| diagrams.not(diagrams.list(diagram).upward()), |range| range.most + 1)
    }

    fn smallest(&mut self, limit: usize, of: impl Fn(&Diagrams) -> Diagram, count_of: fn(Range) -> u32) -> Sets {
        if limit == 0 {
            return Sets::default();
        }
        let found = self.diagrams.within(MAX_STEPS, || {
            let family = self.primes.of(of(self.diagrams))?;
            let named = self.primes.smallest(family, limit, count_of)?.into_iter();
            let sets = named.map(|set| set.into_iter().map(|(item, count)| (item.to_string(), count)).collect());
            Some((sets.collect(), self.primes.count(family) <= limit as u64))
        });
        found.flatten().unwrap_or_default()
    }

    fn factor(&mut self, diagram: Diagram) -> Option<Formula> {
        if self.diagrams.is_spent() {
            return None;
        }
        if diagram.is_constant() {
            return Some(Formula::junction(diagram == Diagram::ALWAYS, Vec::new()));
        }
        if let Some(known) = self.parts.get(&diagram) {
            return Some(known.clone());
        }
        let listing = self.diagrams.list(diagram);
        let formula = if let Some((all, bounds, rest)) = peel(&listing) {
            let limits = Formula::in_ranges(self.diagrams, &bounds);
            Formula::junction(all, vec![if all { limits } else { limits.negated() }, self.factor(rest)?])
        } else if let Some((merged, groups)) = merge_groups(self.diagrams, &listing) {
            let meaning = |item: &str, least: u32| groups.iter().find_map(|group| group.meaning(item, least));
            self.factor(merged)?.substituted(&meaning)
        } else {
            self.core(diagram, &listing)?
        };
        let size = formula.size();
        (size <= MAX_TERMS && self.diagrams.spend(size)).then(|| self.parts.entry(diagram).or_insert(formula).clone())
    }

    fn core(&mut self, diagram: Diagram, listing: &Listing<'_>) -> Option<Formula> {
        let diagrams = self.diagrams;
        let families = [self.primes.of(diagram)?, self.primes.of(diagrams.not(diagram))?];
        let [winning, losing] = families.map(|family| self.primes.count(family));
        let thresholds = listing.thresholds();
        if winning.saturating_mul(losing) <= MAX_PAIRS {
            let [winning, losing] = families.map(|family| self.listed(family));
            if let Some(formula) = separate(diagrams, &thresholds, &winning, &losing) {
                return Some(formula);
            }
        }
        if winning.min(losing) > MAX_LISTED {
            return None;
        }
        let all = losing < winning;
        let mut operands = Vec::new();
        for part in self.split(self.listed(families[usize::from(all)])) {
            let sets = part.iter().map(|set| diagrams.all(set.iter().rev().map(|&range| diagrams.in_range(range))));
            let part = diagrams.any(sets);
            operands.push(self.factor(if all { diagrams.not(part) } else { part })?);
        }
        Some(Formula::junction(all, operands))
    }

    fn listed(&self, family: Family) -> Vec<Vec<Range>> {
        let mut sets = Vec::new();
        self.primes.each(family, &mut Vec::new(), &mut |set| sets.push(set.to_vec()));
        self.diagrams.spend(sets.len());
        sets
    }

    /// Parts that share no variable or, failing that, the sets with and without the commonest range.
    fn split(&self, sets: Vec<Vec<Range>>) -> Vec<Vec<Vec<Range>>> {
        let mut uses: HashMap<Range, usize> = HashMap::new();
        sets.iter().flatten().for_each(|&range| *uses.entry(range).or_default() += 1);
        let mut joined = UnionFind::new(uses.keys().map(|range| range.variable.index() + 1).max().unwrap_or(0));
        for pair in sets.iter().flat_map(|set| set.windows(2)) {
            joined.union(pair[0].variable.index(), pair[1].variable.index());
        }
        let component = |set: &[Range]| joined.find(set[0].variable.index());
        let connected = sets.iter().all(|set| component(set) == component(&sets[0]));
        let commonest = (uses.into_iter().filter(|&(_, count)| connected && count < sets.len()))
            .max_by_key(|&(range, count)| (count, self.diagrams.name(range.variable), range.least, range.most));
        let mut parts: std::collections::BTreeMap<usize, Vec<Vec<Range>>> = Default::default();
        for set in sets {
            let part = commonest.map_or_else(|| component(&set), |(range, _)| usize::from(set.contains(&range)));
            parts.entry(part).or_default().push(set);
        }
        parts.into_values().collect()
    }
}

/// Limits that must be kept (`true`) or that it is enough to break (`false`), and what is left within them.
fn peel(listing: &Listing<'_>) -> Option<(bool, Vec<Range>, Diagram)> {
    [true, false].into_iter().find_map(|outcome| {
        let bounds = Some(listing.bounds(outcome)).filter(|bounds| !bounds.is_empty())?;
        let window = |range: &Range| (range.variable, Window { add: 0, least: range.least, most: range.most });
        let rest = listing.with(&bounds.iter().map(window).collect::<Vec<_>>());
        Some((outcome, bounds, rest))
    })
}
