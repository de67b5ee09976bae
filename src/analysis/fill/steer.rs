//! Changes a placement so as to spoil the trap that was found in it.

use super::pool::{Cells, Pool};
use crate::analysis::dice::Dice;
use crate::analysis::softlock::Surroundings;
use crate::model::LocationId;

/// Swaps an item that the trapped player lacks into the trap. Where no slot there can take it, it goes where they found
/// something on the way in, so that the trap is harder to come to. Slots that `is_pinned` were filled by an earlier swap,
/// and are left alone. `None` if there is no such swap.
pub fn steer(
    pool: &Pool,
    cells: &mut Cells,
    is_pinned: &mut [bool],
    surroundings: &Surroundings,
    dice: &mut Dice,
) -> Option<()> {
    let mut slots = |locations: &[LocationId]| {
        let mut slots: Vec<usize> =
            locations.iter().filter_map(|location| pool.slots.binary_search(location).ok()).collect();
        slots.retain(|&slot| !is_pinned[slot]);
        dice.shuffle(&mut slots);
        slots
    };
    let (withheld, mut at_hand, on_the_way) =
        (slots(&surroundings.withheld), slots(&surroundings.at_hand), slots(&surroundings.on_the_way));
    // Filler is not missed.
    at_hand.sort_by_key(|&slot| cells[slot].is_some_and(|item| pool.opens[item]));
    let fits = |from: usize, to: usize| cells[from].is_none_or(|item| pool.zone(item).binary_search(&to).is_ok());
    let can_swap = |&(far, near): &(usize, usize)| {
        withheld.iter().all(|&slot| cells[slot] != cells[near]) && fits(far, near) && fits(near, far)
    };
    let mut swaps = at_hand.iter().chain(&on_the_way).flat_map(|&near| withheld.iter().map(move |&far| (far, near)));
    let (far, near) = swaps.find(can_swap)?;
    cells.swap(far, near);
    is_pinned[near] = true;
    Some(())
}
