//! Makes a losing play as short as the budget allows, so that its last step is the one that loses.

use hashbrown::HashSet;
use indexmap::IndexSet;

use super::proof::{Arena, Exhausted, Rules, Way};
use crate::model::{SpotId, StepId};
use crate::play::State;

/// Says whether a state is proved lost.
pub type Judge<'a> = dyn FnMut(&State) -> Result<bool, Exhausted> + 'a;

/// The number of a state, and the way on from it.
type Parent = (usize, Way);

/// Ends `ways`, which lose, at a step before which they are not proved lost.
pub fn cut(arena: &Arena<'_>, ways: &mut Vec<Way>, is_lost: &mut Judge<'_>) -> Result<(), Exhausted> {
    let mut fine = 0;
    // The last step is the likeliest, so it is looked at before any halving.
    let mut length = ways.len().saturating_sub(1);
    while fine < length {
        if loses(arena, &ways[..length], is_lost)? {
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
pub fn drop_detours(arena: &Arena<'_>, ways: &mut Vec<Way>, is_lost: &mut Judge<'_>) -> Result<(), Exhausted> {
    loop {
        let before = ways.len();
        let (mut from, mut spots) = (0, trail(arena, ways));
        while from < ways.len() {
            let mut shorter = None;
            // The longest first, since one check then saves many.
            for to in (from + 1..ways.len()).rev().filter(|&to| spots[to] == spots[from]) {
                let rest = [&ways[..from], &ways[to..]].concat();
                if loses(arena, &rest, is_lost)? {
                    shorter = Some(rest);
                    break;
                }
            }
            match shorter {
                Some(shorter) => (spots, *ways) = (trail(arena, &shorter), shorter),
                None => from += 1,
            }
        }
        if ways.len() == before {
            return Ok(());
        }
    }
}

fn loses(arena: &Arena<'_>, ways: &[Way], is_lost: &mut Judge<'_>) -> Result<bool, Exhausted> {
    arena.spend(1 + ways.len() / 16)?;
    arena.end_of(ways).map_or(Ok(false), |end| is_lost(&end))
}

/// Where the player stands before each way.
pub fn trail(arena: &Arena<'_>, ways: &[Way]) -> Vec<SpotId> {
    let mut state = arena.start.clone();
    let stand = |way: &Way| {
        let spot = state.position;
        _ = arena.play(way.rules).take(&mut state, way.step);
        spot
    };
    ways.iter().map(stand).collect()
}

/// Adds to `found`, shortest first, a shortest play for each step that can turn a game that is not lost into one that
/// is. It stops at `most` of them, or at plays of `longest` steps.
pub fn shortest(
    arena: &Arena<'_>,
    rules: Rules,
    (most, longest): (usize, usize),
    is_lost: &mut Judge<'_>,
    found: &mut Vec<Vec<Way>>,
) -> Result<(), Exhausted> {
    let mut states: IndexSet<State, hashbrown::DefaultHashBuilder> = [arena.start.clone()].into_iter().collect();
    // For each state, its depth and the way to it, or `None` if it is lost.
    let mut came_by: Vec<Option<(usize, Option<Parent>)>> = vec![Some((0, None))];
    let mut losing: HashSet<StepId> = HashSet::new();
    let weight = 2 + (arena.start.counts.len() + arena.start.values.len()) / 12;
    for index in 0.. {
        let Some(state) = states.get_index(index).cloned() else { break };
        let Some((depth, _)) = came_by[index].filter(|&(depth, _)| depth < longest && !arena.has_ended(&state)) else {
            continue;
        };
        let mut next = state.clone();
        for way in arena.ways(state.position, rules) {
            if !arena.take(&state, &mut next, way) {
                continue;
            }
            let (successor, is_new) = states.insert_full(std::mem::replace(&mut next, state.clone()));
            if is_new {
                arena.spend(weight)?;
                let is_lost = !arena.roles.is_boon(way.step) && is_lost(&states[successor])?;
                came_by.push((!is_lost).then_some((depth + 1, Some((index, way)))));
            }
            if came_by[successor].is_none() && losing.insert(way.step) {
                let back = std::iter::successors(Some((index, way)), |&(parent, _)| came_by[parent]?.1);
                let mut ways: Vec<Way> = back.map(|(_, way)| way).collect();
                ways.reverse();
                found.push(ways);
                if losing.len() == most {
                    return Ok(());
                }
            }
        }
    }
    Ok(())
}
