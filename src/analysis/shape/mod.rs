//! Spheres, and how nonlinear a game is.

mod areas;
mod floods;
mod orders;
mod plays;

use std::collections::BTreeMap;

use serde::Serialize;
use tracing::info_span;

pub use self::areas::AreaShape;
pub(crate) use self::floods::Floods;
pub use self::orders::Orders;
use super::progression::key_items;
use super::{Analyzer, Error};
use crate::model::{Graph, LocationId};
use crate::solve::Share;

/// The order in which a game opens up, and how much of that order is the player's choice.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Shape {
    /// The progression locations within reach at the start, then those that their items open, and so on. Each is sorted.
    pub spheres: Vec<Vec<String>>,
    /// After how many spheres the goal is within reach. `None` if it never is.
    pub goal_after: Option<usize>,
    /// Progression locations that are in no sphere.
    pub unreached: Vec<String>,
    /// What each progression location holds.
    pub items: BTreeMap<String, String>,
    /// Of the whole game.
    #[serde(flatten)]
    pub measures: Measures,
    /// Outer areas come before the areas in them.
    pub areas: Vec<AreaShape>,
    /// Groups of areas that can be finished one after another, in any order.
    pub any_order: Vec<Vec<String>>,
    /// What the reader had to assume.
    pub assumptions: Vec<String>,
}

/// How nonlinear a game or an area is. Only locations whose item opens something count.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measures {
    /// How many such locations are within reach.
    pub locations: usize,
    /// How many spheres they make.
    pub depth: usize,
    /// The size of the largest sphere.
    pub width: usize,
    /// The forced steps: locations that are alone in their sphere.
    pub bottlenecks: Vec<String>,
    /// The most locations of which none needs the item of another.
    pub branches: usize,
    /// How many locations could come next, averaged over every step of every order.
    pub mean_choices: f64,
    /// The fewest at any step of any order, the last step aside.
    pub least_choices: usize,
    /// In how many orders a play can collect as many of them as any play can.
    pub orders: Orders,
    /// The logarithm of `orders`, to base 10.
    pub log10_orders: f64,
    /// Whether the orders and choices come from a sample.
    pub estimated: bool,
    /// Whether they come from a flood that is not exact, and so may include orders that no play can follow.
    pub upper_bound: bool,
}

impl Analyzer {
    /// [`Shape::spheres`] alone, which takes far less work than the measures.
    pub fn spheres(&self) -> Result<Vec<Vec<String>>, Error> {
        self.check_placed()?;
        let compiled = self.compiled();
        let floods = self.on_threads(|| Floods::new(compiled, &self.lanes, self.budget));
        let layers = floods.spheres(&floods::holding(compiled, &key_items(compiled))).layers;
        Ok(floods.named(&layers))
    }

    /// `seed` picks the sample, where there are too many orders to count.
    pub fn shape(&self, seed: u64) -> Result<Shape, Error> {
        self.check_placed()?;
        let (graph, compiled) = (&self.graph, self.compiled());
        let _span = info_span!("shape").entered();
        Ok(self.on_threads(|| {
            let floods = Floods::new(compiled, &self.lanes, self.budget);
            let listed = floods::holding(compiled, &key_items(compiled));
            let spheres = floods.spheres(&listed);
            let (measures, (areas, any_order)) = rayon::join(
                || floods.measure(&floods.progression, seed),
                || areas::shapes(&floods, &spheres.layers, seed),
            );
            let held = |&location: &LocationId| {
                let ways = spheres.ways.get(&location).unwrap_or(&graph.locations[location].steps);
                let items = graph.items_by(ways);
                (!items.is_empty()).then(|| (graph.locations[location].name.clone(), items))
            };
            Shape {
                spheres: floods.named(&spheres.layers),
                goal_after: spheres.goal_after,
                unreached: sorted_names(graph, &spheres.unreached),
                items: listed.iter().filter_map(held).collect(),
                measures,
                areas,
                any_order,
                assumptions: graph.assumptions.clone(),
            }
        }))
    }
}

impl Floods<'_> {
    /// What picks the sample of orders, unless the user does.
    pub const SEED: u64 = 1;

    pub fn named(&self, layers: &[Vec<LocationId>]) -> Vec<Vec<String>> {
        layers.iter().map(|layer| sorted_names(&self.compiled.graph, layer)).collect()
    }

    /// The measures of `locations`. Any others are collected as soon as they can be, and take no step.
    pub fn measure(&self, locations: &[LocationId], seed: u64) -> Measures {
        self.measure_with_cost(locations, seed).0
    }

    /// The same, with the states that it counts as.
    pub fn measure_with_cost(&self, locations: &[LocationId], seed: u64) -> (Measures, u64) {
        let layers = self.spheres(locations).layers;
        let reached = layers.concat();
        let played = self.plays().and_then(|plays| orders::count(plays.through(&reached), seed, self.budget));
        let upper_bound = played.is_none() && !self.compiled.exact;
        let count = played
            .or_else(|| orders::count(self.through(&reached), seed, self.budget))
            .expect("a flood always answers");
        let alone = layers.iter().filter(|layer| layer.len() == 1);
        let measures = Measures {
            locations: reached.len(),
            depth: layers.len(),
            width: layers.iter().map(Vec::len).max().unwrap_or(0),
            bottlenecks: alone.map(|layer| self.compiled.graph.locations[layer[0]].name.clone()).collect(),
            branches: self.branches(&reached),
            mean_choices: rounded(count.mean_choices),
            least_choices: count.least_choices,
            orders: count.orders,
            log10_orders: rounded(count.log10),
            estimated: count.estimated,
            upper_bound,
        };
        let listed = if self.compiled.exact { 0 } else { Share::LISTING.of(self.budget) };
        (measures, if upper_bound { listed + count.steps } else { count.steps })
    }
}

fn sorted_names(graph: &Graph, locations: &[LocationId]) -> Vec<String> {
    let mut names: Vec<String> = locations.iter().map(|&location| graph.locations[location].name.clone()).collect();
    names.sort_unstable();
    names
}

/// To three places, which also hides the last bits in which one machine's logarithm differs from another's.
fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}
