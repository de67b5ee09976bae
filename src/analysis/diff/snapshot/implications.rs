//! What is held before each item, less what follows from the rest. Written so, an early item's line is the only one
//! that changes when it gains a prerequisite.

use std::collections::BTreeMap;

use crate::analysis::Counts;

/// Adds to each entry all that the items in it are listed with, at any remove.
pub fn close(implies: &mut BTreeMap<String, Counts>) {
    let direct = implies.clone();
    for held in implies.values_mut() {
        let mut open: Vec<String> = held.keys().cloned().collect();
        while let Some(item) = open.pop() {
            for (earlier, &copies) in direct.get(&item).into_iter().flatten() {
                if !held.contains_key(earlier) {
                    open.push(earlier.clone());
                }
                held.entry(earlier.clone()).and_modify(|known| *known = copies.max(*known)).or_insert(copies);
            }
        }
    }
}

/// The transitive reduction: the least that [`close`] makes as much of.
pub fn reduce(implies: &mut BTreeMap<String, Counts>) {
    close(implies);
    let closed = implies.clone();
    let before = |item: &String, earlier: &String| closed.get(item).and_then(|held| held.get(earlier)).copied();
    for (item, held) in implies {
        // Items that each come before the other, which only those out of reach can, are all kept.
        let gives = |other: &String, earlier: &String, copies: u32| {
            before(other, earlier) >= Some(copies) && before(earlier, other).is_none() && before(other, item).is_none()
        };
        held.retain(|earlier, &mut copies| !closed[item].keys().any(|other| gives(other, earlier, copies)));
    }
}
