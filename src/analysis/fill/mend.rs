//! Plays a drawn placement, and wherever the player is stuck, moves what they lack to a slot that they have visited.
//!
//! The flood takes no notice of a drop with no way back, nor of an event that shuts a door. In a game full of those, few
//! of the placements that it allows can be won, and most are a few swaps from one that can.

use super::attempt::Flaw;
use super::pool::{Cells, Pool, Turn};
use super::template::Template;
use crate::analysis::dice::Dice;
use crate::model::{Graph, ItemId, LocationId, StepId};
use crate::play::{Play, WhatIf};
use crate::solve::Budget;
use crate::solve::find::{Halt, Tour, Trail};

/// How often one attempt may move an item out again that it had moved in. Two that want the same slot would never end.
const EVICTIONS: usize = 8;
/// How many slots are tried for one item, in search of one whose own item the route has not needed.
const SWAPS: usize = 8;

pub struct Mender<'a> {
    template: &'a Template,
    /// The folded game, which holds the placement that is being mended.
    graph: Graph,
}

/// The mending of one placement.
struct Mending<'a> {
    pool: &'a Pool,
    graph: &'a mut Graph,
    cells: &'a mut Cells,
    /// The slots whose item was moved there because it was needed.
    is_pinned: Vec<bool>,
    evictions: usize,
    dice: &'a mut Dice,
}

impl<'a> Mender<'a> {
    pub fn new(template: &'a Template) -> Self {
        Self { template, graph: template.compiled().graph.clone() }
    }

    /// A route that wins `cells` as they are afterwards. It has been played only on the folded graph.
    pub fn mend(&mut self, cells: &mut Cells, dice: &mut Dice) -> Result<Vec<StepId>, Flaw> {
        let (template, is_pinned) = (self.template, vec![false; cells.len()]);
        self.graph.lay_out(&template.pool.slots, cells);
        let mut mending =
            Mending { pool: &template.pool, graph: &mut self.graph, cells, is_pinned, evictions: 0, dice };
        let (mut trail, budget) = (Trail::default(), Budget::new(template.route_budget()));
        // Each round pins a slot or evicts an item.
        while mending.evictions <= EVICTIONS {
            let (movable, play) = (mending.movable(), Play::new(mending.graph, &WhatIf::default()));
            let lacking =
                match Tour::new(template.compiled(), template.step_facts(), &play, &movable, &budget).run(&mut trail) {
                    Halt::Won => {
                        template.meter().add("mend", budget.spent());
                        return Ok(trail.steps);
                    }
                    Halt::Lacks(lacking) => lacking,
                    Halt::GaveUp => break,
                };
            if lacking.iter().filter_map(|&item| mending.bring_forward(item, &lacking, &trail.steps)).count() == 0 {
                break;
            }
        }
        template.meter().add("mend", budget.spent());
        Err(Flaw::Undecided { states: budget.spent() })
    }
}

impl Mending<'_> {
    /// Each opening item and where it lies. The kinds come in random order, so that none is always the one to be moved.
    fn movable(&mut self) -> Vec<(ItemId, LocationId)> {
        let pool = self.pool;
        let mut kinds: Vec<ItemId> = pool.copies.chunk_by(ItemId::eq).map(|copies| copies[0]).collect();
        kinds.retain(|&item| pool.opens[item]);
        self.dice.shuffle(&mut kinds);
        let placed = || self.cells.iter().zip(&pool.slots).filter_map(|(&cell, &location)| Some((cell?, location)));
        kinds.into_iter().flat_map(|kind| placed().filter(move |&(item, _)| item == kind)).collect()
    }

    /// Swaps a copy of `item` into a slot on `route`, where that leaves as much of the route legal as can be.
    fn bring_forward(&mut self, item: ItemId, lacking: &[ItemId], route: &[StepId]) -> Option<()> {
        let pool = self.pool;
        let mut is_visited = vec![false; pool.slots.len()];
        let visits =
            route.iter().filter_map(|&step| pool.slots.binary_search(&self.graph.steps[step].location()?).ok());
        visits.for_each(|slot| is_visited[slot] = true);
        let copies: Vec<usize> =
            (0..pool.slots.len()).filter(|&slot| self.cells[slot] == Some(item) && !is_visited[slot]).collect();
        let far = self.dice.pick(&copies)?;
        let may_yield = |other: ItemId| !lacking.contains(&other) && pool.zone(other).binary_search(&far).is_ok();
        let mut near: Vec<usize> = pool.zone(item).to_vec();
        near.retain(|&slot| is_visited[slot] && self.cells[slot].is_none_or(may_yield));
        self.dice.shuffle(&mut near);
        let holds_key = |slot: usize| self.cells[slot].is_some_and(|other| pool.turns[other] == Turn::Key);
        near.sort_by_key(|&slot| (self.is_pinned[slot], holds_key(slot)));
        let mut best: Option<(usize, usize)> = None;
        for &slot in near.iter().take(SWAPS) {
            self.swap(slot, far);
            let (_, legal) = Play::new(self.graph, &WhatIf::default()).follow(route);
            self.swap(slot, far);
            if best.is_none_or(|(most, _)| legal > most) {
                best = Some((legal, slot));
            }
            if legal == route.len() {
                break;
            }
        }
        let (_, slot) = best?;
        self.swap(slot, far);
        self.evictions += usize::from(std::mem::replace(&mut self.is_pinned[slot], true));
        Some(())
    }

    fn swap(&mut self, one: usize, other: usize) {
        self.cells.swap(one, other);
        for slot in [one, other] {
            self.graph.locations[self.pool.slots[slot]].item = self.cells[slot];
        }
    }
}
