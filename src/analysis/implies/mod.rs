//! What is held before an item is first gained, items lying where they do.
//!
//! Each variable is the most copies that may be held, and an item implies the cases in which the flood gives it. A
//! least fixed point needs no care about circles: a way that needs the item adds nothing to how it is first gained.

mod bounds;
mod sharpen;

use std::collections::BTreeMap;

use serde::Serialize;
use tracing::info_span;

pub use self::bounds::Holdings;
use super::formula::Counts;
use super::needs::NeedsOptions;
use super::requirement::{Describer, Requirement};
use super::{Analyzer, Error, names};
use crate::flood::{Condition, Diagram, Diagrams, Window};
use crate::model::ItemId;
use crate::solve::{Budget, Share};

/// How much to list.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImpliesOptions {
    /// The most minimal sets to list.
    pub limit: usize,
}

impl Default for ImpliesOptions {
    fn default() -> Self {
        Self { limit: NeedsOptions::LIMIT }
    }
}

/// The pickups that a play holds before the step that first gives one item.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Implies {
    /// The item's full name.
    pub item: String,
    /// Counts include the starting items, which the formula takes for granted.
    #[serde(flatten)]
    pub requirement: Requirement,
    /// What every play starts with. If the item is among it, it implies nothing.
    pub starting: Counts,
    /// What the reader had to assume.
    pub assumptions: Vec<String>,
}

/// [`Implies`] for every item and event that play does not start with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AllImplies {
    /// What each implies.
    pub items: BTreeMap<String, Requirement>,
    /// What every play starts with.
    pub starting: Counts,
    /// What the reader had to assume.
    pub assumptions: Vec<String>,
}

/// What an item implies, as a diagram over the copies held.
#[derive(Clone, Copy, Debug)]
pub struct Implied {
    pub diagram: Diagram,
    pub exact: bool,
    pub over_budget: bool,
}

impl Analyzer {
    /// What is held before `item` is first gained, with items lying where they do.
    pub fn implies(&self, item: &str, options: &ImpliesOptions) -> Result<Implies, Error> {
        let item = names::item(&self.graph, item).map_err(|problem| {
            let is_place = problem.help.is_none() && names::target(&self.graph, item).is_ok();
            if is_place { problem.help("that is a place: `spotflood needs` says what reaches it") } else { problem }
        })?;
        let AllImplies { mut items, starting, assumptions } = self.implications(&[item], options)?;
        let (item, requirement) = items.pop_first().expect("one item was asked about");
        Ok(Implies { item, requirement, starting, assumptions })
    }

    /// [`Analyzer::implies`] for every item at once.
    pub fn all_implies(&self, options: &ImpliesOptions) -> Result<AllImplies, Error> {
        let mut all = self.implications(&self.listed_items().collect::<Vec<ItemId>>(), options)?;
        all.items.retain(|item, _| !all.starting.contains_key(item));
        Ok(all)
    }

    fn implications(&self, items: &[ItemId], options: &ImpliesOptions) -> Result<AllImplies, Error> {
        self.check_placed()?;
        let _span = info_span!("implies").entered();
        let (graph, diagrams) = (&self.graph, Diagrams::default());
        let holdings = Holdings::new(self, &diagrams);
        let implied = holdings.implied(items);
        let mut describer = Describer::new(self.compiled(), &diagrams, options.limit);
        let describe = |(&item, implied): (&ItemId, Implied)| {
            let real = if holdings.start[item] > 0 { implied.diagram } else { holdings.real(implied.diagram) };
            let requirement = describer.describe_apart(implied.diagram, real, implied.exact, implied.over_budget);
            (graph.items[item].name.clone(), requirement)
        };
        let started = names::items(graph).filter(|&(item, _)| holdings.start[item] > 0);
        Ok(AllImplies {
            items: items.iter().zip(implied).map(describe).collect(),
            starting: started.map(|(item, name)| (name.to_owned(), holdings.start[item])).collect(),
            assumptions: graph.assumptions.clone(),
        })
    }
}

impl Holdings<'_> {
    /// What each of `items` implies, taking the starting items for granted.
    pub fn implied(&self, items: &[ItemId]) -> Vec<Implied> {
        let (diagrams, compiled) = (self.diagrams, self.analyzer.compiled());
        let flooded =
            self.flood(&self.start, bounds::MAX_STEPS, |flood| items.iter().map(|&item| *flood.gained(item)).collect());
        let precise = flooded.as_ref().is_some_and(|(_, precise)| *precise);
        let explored = (!precise || !compiled.exact).then(|| self.explore()).flatten();
        let always = (!precise && explored.is_none()).then(|| self.always_held(items));
        let (companions, states) =
            (self.companions(), self.analyzer.solver().states(Share::ALL_TRIALS) / items.len().max(1) as u64);
        let implied = |(index, &item): (usize, &ItemId)| {
            let proved = |diagram: Diagram| Implied { diagram, exact: true, over_budget: false };
            if self.start[item] > 0 {
                return proved(Diagram::ALWAYS);
            }
            let bound = || {
                let always = always.as_ref().map_or(Diagram::ALWAYS, |always| always[index]);
                let gained =
                    flooded.as_ref().map_or(Diagram::ALWAYS, |(gained, _): &(Vec<Diagram>, bool)| gained[index]);
                // A cap on what comes in the same step would have the step refused.
                let lifted: Vec<_> =
                    companions[item].iter().map(|&other| (self.variable(other), Window::fixed(u32::MAX))).collect();
                let diagram = diagrams.list(diagrams.list(diagrams.and(&gained, &always)).upward()).with(&lifted);
                match precise && compiled.exact {
                    true => proved(diagram),
                    false => self.confirm(item, &companions[item], diagram, flooded.is_none(), &Budget::new(states)),
                }
            };
            let known = || explored.as_ref().map_or_else(bound, |held| proved(self.any_of(&held[item])));
            let unknown = Implied { diagram: Diagram::ALWAYS, exact: false, over_budget: true };
            diagrams.within(bounds::MAX_STEPS, known).unwrap_or(unknown)
        };
        items.iter().enumerate().map(implied).collect()
    }
}
