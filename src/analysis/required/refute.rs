//! Floods every what-if at once, a lane each, to find those that cannot win.

use index_vec::{IndexVec, index_vec};
use rayon::prelude::*;

use super::question::{Question, Supply};
use crate::analysis::options::MAX_COPIES;
use crate::compile::Compiled;
use crate::flood::{Condition, Flood, LANES, LaneSet, Lanes, Scenario};
use crate::model::{ItemId, LocationId};

/// What the flood proves.
pub struct Refuted {
    pub may_win: bool,
    /// No play wins with fewer copies than this.
    pub least: IndexVec<ItemId, u32>,
    /// No play wins with one of these empty.
    pub locations: Vec<LocationId>,
    /// For each watched item that might be gained, the copies of others that any play holds when it first gains one.
    pub implies: IndexVec<ItemId, Option<Vec<(ItemId, u32)>>>,
}

pub struct Refuter<'a> {
    pub compiled: &'a Compiled,
    pub lanes: &'a Lanes,
    pub supply: &'a Supply,
    pub spent_first: &'a [u32],
    /// The items whose implications are wanted.
    pub watched: &'a [ItemId],
}

/// A batch's lanes that win, and those that gain each watched item. The last lane supposes nothing.
struct Outcome {
    won: LaneSet,
    gained: Vec<LaneSet>,
}

const CONTROL: usize = LANES - 1;

impl Refuter<'_> {
    /// Tries each item with no copies, then one, and so on for as long as the cap makes a difference.
    pub fn refute(&self, items: &[ItemId], locations: &[LocationId]) -> Refuted {
        let count = self.compiled.graph.items.len();
        let mut refuted = Refuted {
            may_win: true,
            least: index_vec![0; count],
            locations: Vec::new(),
            implies: index_vec![None; count],
        };
        let is_open = |question: &Question| !self.supply.is_harmless(self.compiled, *question);
        let mut questions: Vec<Question> = locations.iter().copied().map(Question::Empty).filter(is_open).collect();
        let mut caps: Vec<(ItemId, u32)> = items.iter().map(|&item| (item, 0)).collect();
        loop {
            caps.retain(|&(item, cap)| cap < MAX_COPIES && is_open(&Question::AtMost(item, cap)));
            let width = self.width(&caps, questions.len());
            for (item, cap) in &mut caps {
                let end = (*cap + width).min(self.supply.copies[*item]);
                questions.extend((std::mem::replace(cap, end)..end).map(|copies| Question::AtMost(*item, copies)));
            }
            let batches: Vec<&[Question]> =
                if questions.is_empty() { vec![&[]] } else { questions.chunks(CONTROL).collect() };
            let outcomes: Vec<Outcome> = batches.par_iter().map(|batch| self.flood(batch)).collect();
            refuted.may_win = outcomes[0].won.contains(CONTROL);
            for (&item, _) in
                self.watched.iter().zip(&outcomes[0].gained).filter(|(_, gained)| gained.contains(CONTROL))
            {
                refuted.implies[item].get_or_insert_default();
            }
            let mut bites: IndexVec<ItemId, bool> = index_vec![false; count];
            for (batch, outcome) in batches.into_iter().zip(outcomes) {
                for (lane, &question) in batch.iter().enumerate() {
                    let bit = self.record(question, lane, &outcome, &mut refuted);
                    if let Question::AtMost(item, _) = question {
                        bites[item] = bit;
                    }
                }
            }
            questions.clear();
            caps.retain(|&(item, cap)| bites[item] && cap < self.supply.copies[item]);
            if caps.is_empty() || !refuted.may_win {
                return refuted;
            }
        }
    }

    /// How many caps to try for each item: one, and more if the last batch has lanes to spare.
    fn width(&self, caps: &[(ItemId, u32)], taken: usize) -> u32 {
        let lanes = |width: u32| -> usize {
            taken + caps.iter().map(|&(item, cap)| width.min(self.supply.copies[item] - cap) as usize).sum::<usize>()
        };
        let room = lanes(1).next_multiple_of(CONTROL);
        (1..CONTROL.ilog2() + 1).map(|power| 1 << power).take_while(|&width| lanes(width) <= room).last().unwrap_or(1)
    }

    fn flood(&self, batch: &[Question]) -> Outcome {
        let cases = self.lanes.or(&LaneSet::first(batch.len()), &LaneSet::only(CONTROL));
        let mut scenario = Scenario { spent_first: self.spent_first, ..Scenario::fresh(cases) };
        for (lane, &question) in batch.iter().enumerate() {
            match question {
                Question::AtMost(item, copies) => scenario.at_most.push((item, copies, LaneSet::only(lane))),
                Question::Empty(location) => scenario.empty.push((location, LaneSet::only(lane))),
            }
        }
        let flood = Flood::run(self.compiled, self.lanes, &scenario);
        Outcome { won: *flood.won(), gained: self.watched.iter().map(|&item| *flood.gained(item)).collect() }
    }

    /// Takes in one lane, and says whether its what-if made any difference.
    fn record(&self, question: Question, lane: usize, outcome: &Outcome, refuted: &mut Refuted) -> bool {
        let loses = !outcome.won.contains(lane);
        let (item, copies) = match question {
            Question::AtMost(item, copies) => (item, copies),
            Question::Empty(location) => {
                refuted.locations.extend(loses.then_some(location));
                return loses;
            }
        };
        // Starting copies may be harmful, so a cap that loses proves nothing about a lower one.
        if loses && refuted.least[item] == copies {
            refuted.least[item] += 1;
        }
        let mut bit = loses;
        for (&watched, gained) in self.watched.iter().zip(&outcome.gained) {
            if let Some(implied) =
                refuted.implies[watched].as_mut().filter(|_| watched != item && !gained.contains(lane))
            {
                implied.push((item, copies + 1));
                bit = true;
            }
        }
        bit
    }
}
