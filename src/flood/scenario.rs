//! What a flood is asked: where it starts, and how each case departs from the game as written.

use crate::compile::{PurchaseId, Signal};
use crate::model::{ItemId, LocationId, StepId};
use crate::play::{State, WhatIf};

#[derive(Clone)]
pub struct Scenario<'a, W> {
    /// The cases to flood.
    pub cases: W,
    /// Where each case starts, which must be a state that the game can reach. With none, all start a fresh game.
    pub states: Vec<(&'a State, W)>,
    /// Further starting items for a fresh game. Entries add up.
    pub have: Vec<(ItemId, u32, W)>,
    pub at_most: Vec<(ItemId, u32, W)>,
    pub empty: Vec<(LocationId, W)>,
    /// Items whose effect may run at an open location that is empty. Their copies are left to [`Flood::give`](super::Flood::give).
    pub lying: Vec<((LocationId, ItemId), W)>,
    /// Items that play gives as usual, effects and all, but whose new copies no rule counts.
    pub uncounted: Vec<ItemId>,
    /// Collecting steps that may not be taken.
    pub closed: Vec<(StepId, W)>,
    pub unbought: Vec<(PurchaseId, W)>,
    /// Facts that no play brings about, though an edge would grant them.
    pub impossible: Vec<Signal>,
    /// For each purchase, what must have been spent on others first: see [`spent_first`](super::spent_first). May be
    /// empty, and must be unless the game is fresh and has no more starting items than it allowed for.
    pub spent_first: &'a [u32],
    /// Also allow for starting without any of the starting items.
    pub may_lack_all: bool,
    /// Take every refillable to be always enough. That is quicker, and still sound.
    pub coarse: bool,
    /// Stop each case once it has won, for when nothing else will be read off.
    pub until_won: bool,
    /// Leave out whatever cannot bear on winning. Spots and open locations are reached as ever, but other steps and items may be missed.
    pub relevant_only: bool,
}

impl<'a, W: Clone> Scenario<'a, W> {
    pub fn fresh(cases: W) -> Self {
        let (states, have, at_most, empty, lying, uncounted, closed, unbought, impossible) = Default::default();
        let (spent_first, may_lack_all, coarse, until_won, relevant_only) = Default::default();
        Self {
            cases,
            states,
            have,
            at_most,
            empty,
            lying,
            uncounted,
            closed,
            unbought,
            impossible,
            spent_first,
            may_lack_all,
            coarse,
            until_won,
            relevant_only,
        }
    }

    pub fn from_state(state: &'a State, cases: W) -> Self {
        Self { states: vec![(state, cases.clone())], ..Self::fresh(cases) }
    }

    pub fn suppose(&mut self, what_if: &WhatIf, when: &W) {
        self.at_most.extend(what_if.at_most.iter().map(|&(item, copies)| (item, copies, when.clone())));
        self.have.extend(what_if.have.iter().map(|&(item, copies)| (item, copies, when.clone())));
        self.empty.extend(what_if.empty.iter().map(|&location| (location, when.clone())));
    }
}

impl<'a> Scenario<'a, bool> {
    /// The same in each of `cases`.
    pub fn in_each<W: Clone>(&self, cases: W) -> Scenario<'a, W> {
        let pairs = |entry: &(ItemId, u32, bool)| entry.2.then(|| (entry.0, entry.1, cases.clone()));
        Scenario {
            states: widened(&self.states, &cases),
            have: self.have.iter().filter_map(pairs).collect(),
            at_most: self.at_most.iter().filter_map(pairs).collect(),
            empty: widened(&self.empty, &cases),
            lying: widened(&self.lying, &cases),
            uncounted: self.uncounted.clone(),
            closed: widened(&self.closed, &cases),
            unbought: widened(&self.unbought, &cases),
            impossible: self.impossible.clone(),
            spent_first: self.spent_first,
            may_lack_all: self.may_lack_all,
            coarse: self.coarse,
            until_won: self.until_won,
            relevant_only: self.relevant_only,
            cases,
        }
    }
}

fn widened<T: Copy, W: Clone>(entries: &[(T, bool)], cases: &W) -> Vec<(T, W)> {
    entries.iter().filter(|&&(_, holds)| holds).map(|&(entry, _)| (entry, cases.clone())).collect()
}
