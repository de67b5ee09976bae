//! Measures and proves single layouts.

use ordered_float::OrderedFloat;

use super::layout::Layout;
use super::{Aim, Design, DesignOptions};
use crate::analysis::dice::Dice;
use crate::analysis::fill::attempt::Flaw;
use crate::analysis::fill::pool::Cells;
use crate::analysis::fill::template::Template;
use crate::analysis::fill::{self, judge};
use crate::analysis::shape::Floods;
use crate::analysis::{Analyzer, Error, Measures, Orders, Placement, Safety};
use crate::solve::Share;

/// Higher is better: the aim, then the orders.
pub type Score = (OrderedFloat<f64>, OrderedFloat<f64>, u64);

/// Higher is better. The grades of layouts that fail lead a search towards ones that do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    NoRoomForFiller,
    /// The goal or a placed item is out of reach. So many locations are not.
    Blocked(usize),
    TooShallow(usize),
    /// It failed its proof.
    Flawed,
    Scored(Score),
}

pub struct Assessment {
    /// What the layout deserves if it passes its proof.
    pub grade: Grade,
    /// `None` unless everything is in reach.
    pub depth: Option<usize>,
    pub is_exact: bool,
    /// What it took.
    pub states: u64,
}

/// The game compiled with each of the last few arrangements of locks, the latest last. A lock changes the steps, so unlike
/// an item it cannot be put into a compiled game.
#[derive(Default)]
pub struct LockedGames(Vec<(Vec<Option<usize>>, Analyzer)>);

/// A search comes back to its own arrangement after each that it has tried and dropped.
const KEPT_GAMES: usize = 4;

pub struct Evaluator<'a> {
    pub analyzer: &'a Analyzer,
    pub options: &'a DesignOptions,
    pub seed: u64,
    pub checks_safety: bool,
    /// The game with no lock placed.
    pub template: Template,
    /// An entry for each copy of a lock.
    pub locks: Vec<usize>,
}

impl<'a> Evaluator<'a> {
    pub fn new(analyzer: &'a Analyzer, options: &'a DesignOptions, seed: u64) -> Result<Self, Error> {
        let template = Template::new(analyzer, analyzer.graph.clone(), options.shuffle);
        let kinds = template.blank().placement.locks.iter().enumerate();
        let locks: Vec<usize> =
            kinds.flat_map(|(kind, lock)| std::iter::repeat_n(kind, lock.copies as usize)).collect();
        if template.pool.copies.is_empty() && locks.is_empty() {
            return Err(fill::nothing_to_place());
        }
        let checks_safety = !options.allow_softlocks && !template.blank().placement.allows_softlocks;
        Ok(Self { analyzer, options, seed, checks_safety, template, locks })
    }

    pub fn assess(&self, games: &mut LockedGames, layout: &Layout) -> Assessment {
        let failed =
            |grade: Grade, depth: Option<usize>, states: u64| Assessment { grade, depth, is_exact: true, states };
        if self.with_filler(layout).is_none() {
            return failed(Grade::NoRoomForFiller, None, 0);
        }
        let placed = self.placed(games, layout);
        let floods = Floods::new(placed.compiled(), &placed.lanes, Share::ONE_PLACEMENT.of(placed.budget));
        // Every layout pays for a compile, so that no answer depends on which games a thread has kept.
        let compiling = placed.compiled().compile_cost() as u64;
        let spheres = floods.spheres(&floods.progression);
        let is_slot = |location| self.template.pool.slots.binary_search(location).is_ok();
        if spheres.goal_after.is_none() || spheres.unreached.iter().any(is_slot) {
            return failed(Grade::Blocked(spheres.layers.iter().map(Vec::len).sum()), None, compiling);
        }
        let depth = spheres.layers.len();
        if depth < self.options.min_depth {
            return failed(Grade::TooShallow(depth), Some(depth), compiling);
        }
        let (measures, states) = floods.measure_with_cost(&floods.progression, Floods::SEED);
        let is_exact = !measures.estimated && !measures.upper_bound;
        Assessment {
            grade: Grade::Scored(self.score(&measures)),
            depth: Some(depth),
            is_exact,
            states: compiling + states,
        }
    }

    pub fn score(&self, measures: &Measures) -> Score {
        let aimed = match self.options.aim {
            Aim::Orders => 0.0,
            Aim::Depth => measures.depth as f64,
            Aim::Width => measures.width as f64,
            Aim::MeanChoices => measures.mean_choices,
            Aim::LeastChoices => measures.least_choices as f64,
            Aim::Bottlenecks => -(measures.bottlenecks.len() as f64),
            Aim::Branches => measures.branches as f64,
        };
        let exactly = if let Orders::Exactly(orders) = measures.orders { orders } else { 0 };
        (aimed.into(), measures.log10_orders.into(), exactly)
    }

    /// A verdict of safe shows that the start can be won, so only a layout without one needs a route. It also
    /// returns the states that it took.
    pub fn prove(&self, games: &mut LockedGames, layout: &Layout) -> (Result<Safety, Flaw>, u64) {
        let placed = self.placed(games, layout);
        if !self.checks_safety {
            return (judge::route(placed).map(|_| Safety::Unchecked), 0);
        }
        Safety::prove(placed)
    }

    pub fn present(&self, layout: &Layout, safety: Safety) -> Option<Design> {
        let games = &mut LockedGames::default();
        let placed = self.placed(games, layout);
        let floods = Floods::new(placed.compiled(), &placed.lanes, placed.budget);
        let cells = self.with_filler(layout)?;
        Some(Design {
            placement: Placement::new(self.template.blank(), &self.template.pool.slots, &cells, &layout.locks),
            spheres: floods.named(&floods.spheres(&floods.progression).layers),
            measures: floods.measure(&floods.progression, Floods::SEED),
            safety,
        })
    }

    fn placed<'g>(&self, LockedGames(games): &'g mut LockedGames, layout: &Layout) -> &'g Analyzer {
        let known = games.iter().position(|(locks, _)| *locks == layout.locks).map(|index| games.remove(index));
        let (locks, mut game) = known.unwrap_or_else(|| {
            let mut graph = self.template.blank().clone();
            graph.place_locks(&layout.locks);
            graph.placement.locks.clear();
            (layout.locks.clone(), self.analyzer.with_open_locations(graph, self.template.pool.slots.clone()))
        });
        game.place(&layout.cells);
        if games.len() == KEPT_GAMES {
            games.remove(0);
        }
        &games.push_mut((locks, game)).1
    }

    fn with_filler(&self, layout: &Layout) -> Option<Cells> {
        let (pool, mut cells) = (&self.template.pool, layout.cells.clone());
        pool.scatter(&mut cells, |item| !pool.opens[item], &mut Dice::new(self.seed, 0)).ok().map(|()| cells)
    }
}
