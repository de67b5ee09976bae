//! Makes a losing play shorter, so that its last step is the one that loses.

use super::system::{System, Way};
use crate::model::SpotId;
use crate::play::State;
use crate::solve::{Budget, Exhausted};

/// Says whether a state is proved lost.
pub type FallibleLossTest<'j> = dyn FnMut(&State, &Budget) -> Result<bool, Exhausted> + 'j;

/// Ends `ways`, which lose, at a step before which they are not proved lost.
pub fn cut(
    system: &System<'_>,
    ways: &mut Vec<Way>,
    is_lost: &mut FallibleLossTest<'_>,
    budget: &Budget,
) -> Result<(), Exhausted> {
    let mut fine = 0;
    // The last step is the likeliest, so it is looked at before any halving.
    let mut length = ways.len().saturating_sub(1);
    while fine < length {
        if loses(system, &ways[..length], is_lost, budget)? {
            ways.truncate(length)
        } else {
            fine = length
        }
        length = (fine + ways.len()) / 2;
    }
    Ok(())
}

/// Leaves out each detour of `ways` without which they still lose. They lose at every stage, so that running out of
/// budget only leaves them longer.
pub fn drop_detours(
    system: &System<'_>,
    ways: &mut Vec<Way>,
    is_lost: &mut FallibleLossTest<'_>,
    budget: &Budget,
) -> Result<(), Exhausted> {
    loop {
        let before = ways.len();
        let (mut from, mut spots) = (0, trail(system, ways));
        while from < ways.len() {
            let mut shorter = None;
            // The longest first, since one check then saves many.
            for to in (from + 1..ways.len()).rev().filter(|&to| spots[to] == spots[from]) {
                let rest = [&ways[..from], &ways[to..]].concat();
                if loses(system, &rest, is_lost, budget)? {
                    shorter = Some(rest);
                    break;
                }
            }
            match shorter {
                Some(shorter) => (spots, *ways) = (trail(system, &shorter), shorter),
                None => from += 1,
            }
        }
        if ways.len() == before {
            return Ok(());
        }
    }
}

fn loses(
    system: &System<'_>,
    ways: &[Way],
    is_lost: &mut FallibleLossTest<'_>,
    budget: &Budget,
) -> Result<bool, Exhausted> {
    budget.spend(system.copy_cost() + ways.len() / 16)?;
    system.end_of(ways).map_or(Ok(false), |end| is_lost(&end, budget))
}

/// Where the player stands before each way.
pub fn trail(system: &System<'_>, ways: &[Way]) -> Vec<SpotId> {
    let mut state = system.start.clone();
    let stand = |way: &Way| {
        let spot = state.position;
        _ = system.play(way.rules).take(&mut state, way.step);
        spot
    };
    ways.iter().map(stand).collect()
}
