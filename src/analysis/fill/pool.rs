//! What there is to place, and where each item may go.

use index_vec::{IndexVec, index_vec};

use crate::analysis::dice::Dice;
use crate::analysis::progression::{key_items, opening_items};
use crate::compile::Compiled;
use crate::model::{EffectId, Graph, ItemId, LocationId, LocationRole};

/// What lies in each of a pool's slots.
pub type Cells = Vec<Option<ItemId>>;

/// How often a pick is tried at random before the slots that would do are listed.
const GUESSES: usize = 16;

/// A key item with this many copies is plentiful.
const PLENTY: u32 = 8;

/// When an item is placed, among those that have as many slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    Key,
    /// Fifty ammunition packs, shuffled in with the rest, would take the few slots that the first weapon can go in.
    Plentiful,
    /// Floods are quick while every case is assumed to hold all the energy tanks, so those wait.
    PlentifulWithEffect,
    /// It need not be within reach.
    Filler,
}

pub struct Pool {
    /// The locations to be filled, sorted. A slot is an index into this.
    pub slots: Vec<LocationId>,
    /// An entry for each copy, in the order of [`Pool::rank`].
    pub copies: Vec<ItemId>,
    pub turns: IndexVec<ItemId, Turn>,
    /// Whether it matters to a play where each item lies.
    pub opens: IndexVec<ItemId, bool>,
    /// The slots that are never in reach, if the others are too few for the key items. Plentiful ones may go there.
    pub overflow: Vec<usize>,
    /// The distinct sets of slots that items are kept to.
    zones: Vec<Vec<usize>>,
    zone_of: IndexVec<ItemId, usize>,
    /// Whether the first zone lies wholly in the second.
    within: Vec<Vec<bool>>,
}

/// Items that have fewer slots between them than they have copies.
pub struct Crowd {
    pub items: Vec<ItemId>,
    pub slots: usize,
}

/// Moves the items that are shuffled into `graph`'s pool, and returns the locations that are then to be filled.
pub fn lift_items(graph: &mut Graph, shuffle_all: bool) -> Vec<LocationId> {
    let mut copies = index_vec![0_u32; graph.items.len()];
    graph.pool.iter().for_each(|&(item, count)| copies[item] += count);
    let mut slots = Vec::new();
    for id in graph.locations.indices() {
        let (location, limits) = (&graph.locations[id], &graph.placement);
        let is_movable = location.role == LocationRole::Check
            && limits.fixed.binary_search(&id).is_err()
            && !graph.start.flags.contains(&location.flag)
            && location.steps.iter().all(|&step| graph.item_of(&graph.steps[step]) == location.item);
        if is_movable && (location.item.is_none() || shuffle_all || limits.shuffled.binary_search(&id).is_ok()) {
            slots.push(id);
            graph.locations[id].item.take().into_iter().for_each(|item| copies[item] += 1);
        }
    }
    graph.pool = copies.into_iter_enumerated().filter(|&(_, count)| count > 0).collect();
    slots
}

impl Pool {
    /// `compiled` is of a graph that [`lift_items`] has returned `slots` for.
    pub fn new(compiled: &Compiled, slots: Vec<LocationId>) -> Self {
        let (graph, limits, is_key) = (&compiled.graph, &compiled.graph.placement, key_items(compiled));
        let (mut zones, mut zone_of) = (Vec::<Vec<usize>>::new(), index_vec![0; graph.items.len()]);
        let (mut copies, mut turns) = (Vec::new(), index_vec![Turn::Filler; graph.items.len()]);
        for &(item, count) in &graph.pool {
            let confined = limits.confined.iter().find(|(own, _)| *own == item);
            let allows = |location: &LocationId| {
                confined.is_none_or(|(_, only)| only.binary_search(location).is_ok())
                    && !(is_key[item] && limits.filler_only.binary_search(location).is_ok())
            };
            let zone: Vec<usize> = (0..slots.len()).filter(|&slot| allows(&slots[slot])).collect();
            zone_of[item] = zones.iter().position(|known| *known == zone).unwrap_or(zones.len());
            if zone_of[item] == zones.len() {
                zones.push(zone);
            }
            turns[item] = match (is_key[item], count >= PLENTY, graph.items[item].collect) {
                (false, ..) => Turn::Filler,
                (true, false, _) => Turn::Key,
                (true, true, EffectId::NOTHING) => Turn::Plentiful,
                (true, true, _) => Turn::PlentifulWithEffect,
            };
            // One more than fit is enough to show that they do not.
            copies.extend(std::iter::repeat_n(item, (count as usize).min(slots.len() + 1)));
        }
        let lies_in = |inner: &[usize], outer: &[usize]| inner.iter().all(|slot| outer.binary_search(slot).is_ok());
        let within = zones.iter().map(|inner| zones.iter().map(|outer| lies_in(inner, outer)).collect()).collect();
        let mut pool = Self {
            slots,
            copies: Vec::new(),
            overflow: Vec::new(),
            turns,
            opens: opening_items(compiled),
            zones,
            zone_of,
            within,
        };
        copies.sort_by_key(|&item| pool.rank(item));
        pool.copies = copies;
        pool
    }

    /// Items with few slots go first, or others would take those.
    pub fn rank(&self, item: ItemId) -> (usize, Turn) {
        (self.zone(item).len(), self.turns[item])
    }

    /// The slots that `item` may go in, sorted.
    pub fn zone(&self, item: ItemId) -> &[usize] {
        &self.zones[self.zone_of[item]]
    }

    /// Whether `inner` may go nowhere that `outer` may not.
    pub fn is_nested(&self, inner: ItemId, outer: ItemId) -> bool {
        self.within[self.zone_of[inner]][self.zone_of[outer]]
    }

    /// One of `item`'s slots that `suits`, each as likely as the next.
    pub fn pick(&self, item: ItemId, dice: &mut Dice, suits: impl Fn(usize) -> bool) -> Option<usize> {
        let zone = self.zone(item);
        (0..GUESSES).filter_map(|_| dice.pick(zone)).find(|&slot| suits(slot)).or_else(|| {
            let suitable: Vec<usize> = zone.iter().copied().filter(|&slot| suits(slot)).collect();
            dice.pick(&suitable)
        })
    }

    /// `cells` with only the items whose place matters.
    pub fn opening_part(&self, cells: &[Option<ItemId>]) -> Cells {
        cells.iter().map(|cell| cell.filter(|&item| self.opens[item])).collect()
    }

    /// Adds every copy of the `wanted` items to `cells`. It fails only if no way of doing so keeps to the limits.
    pub fn scatter(&self, cells: &mut Cells, wanted: impl Fn(ItemId) -> bool, dice: &mut Dice) -> Result<(), Crowd> {
        for &item in self.copies.iter().filter(|&&item| wanted(item)) {
            let mut full = vec![false; self.zones.len()];
            if !self.seat(item, cells, &wanted, &mut full, dice) {
                let mut items: Vec<ItemId> =
                    self.copies.iter().copied().filter(|&own| full[self.zone_of[own]]).collect();
                items.dedup();
                let mut slots: Vec<usize> = items.iter().flat_map(|&own| self.zone(own)).copied().collect();
                slots.sort_unstable();
                slots.dedup();
                return Err(Crowd { items, slots: slots.len() });
            }
        }
        Ok(())
    }

    /// Finds `item` a slot, moving others along if it has to. `full` gains each zone that was found to have none free.
    fn seat(
        &self,
        item: ItemId,
        cells: &mut Cells,
        movable: &dyn Fn(ItemId) -> bool,
        full: &mut [bool],
        dice: &mut Dice,
    ) -> bool {
        let slot = self.pick(item, dice, |slot| cells[slot].is_none()).or_else(|| {
            full[self.zone_of[item]] = true;
            self.zone(item).iter().copied().find(|&slot| {
                let other = cells[slot].filter(|&other| movable(other) && !full[self.zone_of[other]]);
                other.is_some_and(|other| self.seat(other, cells, movable, full, dice))
            })
        });
        slot.inspect(|&slot| cells[slot] = Some(item)).is_some()
    }

    /// Every way to place the opening items, if there are no more than `limit`.
    pub fn arrangements(&self, limit: usize) -> Option<Vec<Cells>> {
        let opening: Vec<ItemId> = self.copies.iter().copied().filter(|&item| self.opens[item]).collect();
        arrangements(&opening, |item| self.zone(item), self.slots.len(), limit)
    }
}

/// Every way to put `copies` in `slots` slots, each in its sorted `zone`, unless there are about `limit` or more. Equal
/// copies must be adjacent, and are not told apart.
pub fn arrangements<'z, T: Copy + PartialEq>(
    copies: &[T],
    zone: impl Fn(T) -> &'z [usize],
    slots: usize,
    limit: usize,
) -> Option<Vec<Vec<Option<T>>>> {
    // Each is kept as the slots chosen so far, which is far smaller than the cells of a large game.
    let mut partial: Vec<Vec<usize>> = vec![Vec::new()];
    for (index, &copy) in copies.iter().enumerate() {
        let equal_to_come = copies[index + 1..].iter().take_while(|&&later| later == copy).count();
        let mut longer = Vec::new();
        for chosen in &partial {
            let previous = chosen.last().filter(|_| copies[index - 1] == copy);
            let free: Vec<&usize> =
                zone(copy).iter().filter(|&slot| Some(slot) > previous && !chosen.contains(slot)).collect();
            let leaving_room = &free[..free.len().saturating_sub(equal_to_come)];
            longer.extend(leaving_room.iter().map(|&&slot| [chosen, &[slot][..]].concat()));
            if longer.len() > limit {
                return None;
            }
        }
        partial = longer;
    }
    let cells = |chosen: Vec<usize>| {
        let mut cells = vec![None; slots];
        chosen.into_iter().zip(copies).for_each(|(slot, &copy)| cells[slot] = Some(copy));
        cells
    };
    Some(partial.into_iter().map(cells).collect())
}
