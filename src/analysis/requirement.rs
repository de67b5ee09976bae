//! The answer that `needs` and `implies` share: a set of inventories, told in several ways.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use serde::Serialize;

use super::formula::{Counts, Factoring, Formula};
use crate::compile::Compiled;
use crate::flood::{Diagram, Diagrams, Variable};

/// The inventories that will do. It is never too strict: an inventory that it rules out will not do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Requirement {
    /// The rule that they meet.
    pub formula: Formula,
    /// What every one of them holds.
    pub always: Counts,
    /// The least that they are worth in each kind of points, where that is more than nothing.
    pub points: BTreeMap<String, u64>,
    /// Those from which no copy can be spared, the ones with the fewest kinds of item first. Empty if none will do.
    pub any_of: Vec<Counts>,
    /// Whether `any_of` has them all, rather than being cut at the limit.
    pub complete: bool,
    /// Whether each of them was proved to be enough in play.
    pub exact: bool,
    /// Whether `formula` was too large to work out, and so lets more through. As a rule it is then just `always`.
    pub over_budget: bool,
    /// Whether its text may leave out the long parts of a long formula.
    #[serde(skip)]
    pub(crate) abridged: bool,
}

/// Makes requirements out of one game's diagrams.
pub struct Describer<'a> {
    diagrams: &'a Diagrams,
    factoring: Factoring<'a>,
    /// Each kind of points, and what a copy of each item is worth.
    currencies: Vec<(&'a str, HashMap<Variable, u32>)>,
    limit: usize,
    known: HashMap<[Diagram; 2], Requirement>,
}

impl<'a> Describer<'a> {
    /// `limit` is the most minimal sets to list.
    pub fn new(compiled: &'a Compiled, diagrams: &'a Diagrams, limit: usize) -> Self {
        let graph = &compiled.graph;
        let currencies = compiled.context.currencies.iter().filter_map(|currency| {
            let worth = currency.worth.iter().map(|&(item, worth)| (diagrams.variable(&graph.items[item].name), worth));
            Some((graph.variables[currency.var?].name.as_str(), worth.collect()))
        });
        let (factoring, currencies) = (Factoring::new(diagrams), currencies.collect());
        Self { diagrams, factoring, currencies, limit, known: HashMap::new() }
    }

    /// `exact` and `over_budget` say how the diagram came about.
    pub fn describe(&mut self, diagram: Diagram, exact: bool, over_budget: bool) -> Requirement {
        self.describe_apart(diagram, diagram, exact, over_budget)
    }

    /// As [`Describer::describe`], but the formula is that of `brief`, which may say anything of inventories that
    /// cannot arise.
    pub fn describe_apart(&mut self, brief: Diagram, diagram: Diagram, exact: bool, over_budget: bool) -> Requirement {
        if !self.known.contains_key(&[brief, diagram]) {
            let requirement = self.work_out(if diagram == Diagram::NEVER { diagram } else { brief }, diagram);
            self.known.insert([brief, diagram], requirement);
        }
        let known = &self.known[&[brief, diagram]];
        let over_budget = over_budget || known.over_budget;
        Requirement { exact: diagram == Diagram::NEVER || (exact && !over_budget), over_budget, ..known.clone() }
    }

    fn work_out(&mut self, brief: Diagram, diagram: Diagram) -> Requirement {
        let (diagrams, listing) = (self.diagrams, self.diagrams.list(diagram));
        let bounds = listing.bounds(true);
        let needed = bounds.iter().filter(|range| range.least > 0);
        let (mut points, mut formula) = (BTreeMap::new(), self.factoring.formula(brief));
        for (name, worth) in &self.currencies {
            let least = listing.cheapest(|variable| worth.get(&variable).copied().unwrap_or(0)).unwrap_or(0);
            if least > 0 {
                points.insert(name.to_string(), least);
                formula = formula.map(|plain| self.factoring.beside_sum(brief, worth, &plain).unwrap_or(plain));
            }
        }
        let (sets, complete) = self.factoring.minimal_sets(diagram, self.limit);
        Requirement {
            over_budget: formula.is_none(),
            formula: formula.unwrap_or_else(|| Formula::in_ranges(diagrams, &bounds).tidied()),
            always: needed.map(|range| (diagrams.name(range.variable).to_string(), range.least)).collect(),
            points,
            any_of: sets,
            complete,
            exact: false,
            abridged: false,
        }
    }
}
