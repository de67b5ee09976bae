//! What a trap says about where the items should have been.

use super::Inquiry;
use super::remains::Remains;
use super::verdict::{Conclusion, Verdict};
use crate::model::{ItemId, LocationId};
use crate::solve::Share;
use crate::solve::space::Rules;

/// For a placement that can be lost, or cannot be won. It only guides a repair, and proves nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Surroundings {
    /// The locations that are out of reach in the trap and hold something that would help there.
    pub withheld: Vec<LocationId>,
    /// The locations inside the trap.
    pub at_hand: Vec<LocationId>,
    /// The locations that were visited on the way in.
    pub on_the_way: Vec<LocationId>,
}

impl Inquiry<'_> {
    pub(crate) fn surroundings(&self, conclusion: &Conclusion) -> Surroundings {
        let (system, graph) = (self.system, self.system.graph);
        let loss = conclusion.losses.first().map(|loss| (&loss.ways[..], loss.wins_by));
        let at_start = (conclusion.verdict == Verdict::Unwinnable).then_some((&[][..], Rules::Logic));
        let Some((ways, wins_by)) = loss.or(at_start) else { return Surroundings::default() };
        let Some(end) = system.end_of(ways) else { return Surroundings::default() };
        let remains = Remains::after(system, wins_by, &end, Share::POLISH.of(self.budget));
        let lacking = remains.lacking(system);
        let helps =
            |item: ItemId| lacking.contains(&item) || graph.unpacked(item).iter().any(|item| lacking.contains(item));
        let on_the_way = ways.iter().filter_map(|way| graph.steps[way.step].location()).collect();
        let mut surroundings = Surroundings { on_the_way, ..Surroundings::default() };
        for (id, location) in graph.locations.iter_enumerated() {
            // A location that holds nothing of use was left out of the search, and is taken to be open.
            let is_open = remains.visits.contains(location.flag.index())
                || !location.steps.iter().any(|&step| system.slice.is_relevant[step]);
            let mut spots = location.steps.iter().filter_map(|&step| graph.steps[step].from);
            if is_open && spots.any(|spot| remains.spots.contains(spot.index())) {
                surroundings.at_hand.push(id);
            } else if !is_open && location.item.is_some_and(helps) {
                surroundings.withheld.push(id);
            }
        }
        surroundings
    }
}
