//! What each item needs first, as choices: of each, every play holds at least one on first gaining the item.
//!
//! Only the flood is asked, and what it cannot reach no play can. So every choice is proved, though some may be missed.

use std::collections::BTreeMap;

use hashbrown::HashSet;
use rayon::prelude::*;

use crate::analysis::Analyzer;
use crate::flood::{Flood, LANES, LaneSet, Scenario};
use crate::model::ItemId;

/// The most floods that are spent on choices of one size.
const MAX_FLOODS: usize = 48;
/// The most alternatives in one choice.
const MAX_ALTERNATIVES: usize = 4;

/// An item, by its place among those charted, and the least that is held of it.
pub type Holding = (usize, u32);
/// Sorted. With one alternative, it is simply needed.
pub type Choice = Vec<Holding>;

pub struct Choices {
    /// For each item and then for the goal. `None` if no play gains it.
    pub of: Vec<Option<Vec<Choice>>>,
    /// Every choice of up to this many alternatives was looked for.
    pub widest: usize,
}

impl Choices {
    /// `items` come with the most copies that are worth telling apart.
    pub fn new(analyzer: &Analyzer, items: &[(ItemId, u32)]) -> Self {
        let spent_first = analyzer.spent_first();
        let finder = Finder { analyzer, items, spent_first };
        let mut of: Vec<Option<Vec<Choice>>> = vec![Some(Vec::new()); items.len() + 1];
        finder.blocked(&[Vec::new()])[0].iter().for_each(|&target| of[target] = None);
        let mut choices = Self { of, widest: 1 };

        let counts = items
            .iter()
            .enumerate()
            .flat_map(|(item, &(_, most))| (1..=most).rev().map(move |least| vec![(item, least)]));
        choices.try_out(&finder, counts.collect());
        let gained: Vec<usize> = (0..items.len()).filter(|&item| choices.of[item].is_some()).collect();
        let mut sets: Vec<Choice> = gained.iter().map(|&item| vec![(item, 1)]).collect();
        while choices.widest < MAX_ALTERNATIVES {
            // To do without an item is to do without all that needs it, so such a pair says nothing new.
            let apart = |one: usize, other: usize| !choices.needs(one, (other, 1)) && !choices.needs(other, (one, 1));
            let wider = sets.iter().flat_map(|set| {
                let later = gained.iter().filter(|&&item| set.iter().all(|&(own, _)| own < item && apart(own, item)));
                later.map(|&item| [set.as_slice(), &[(item, 1)]].concat())
            });
            sets = wider.take(MAX_FLOODS * LANES + 1).collect();
            if sets.len() > MAX_FLOODS * LANES {
                break;
            }
            choices.try_out(&finder, sets.clone());
            choices.widest += 1;
        }
        choices
    }

    /// Gives each target those of `choices` that it must make, unless it is known to make a narrower one.
    fn try_out(&mut self, finder: &Finder<'_>, choices: Vec<Choice>) {
        for (choice, blocked) in choices.iter().zip(finder.blocked(&choices)) {
            for target in blocked.into_iter().filter(|&target| choice.iter().all(|&(item, _)| item != target)) {
                if let Some(known) =
                    self.of[target].as_mut().filter(|known| !known.iter().any(|own| entails(own, choice)))
                {
                    known.push(choice.clone());
                }
            }
        }
    }

    fn needs(&self, target: usize, holding: Holding) -> bool {
        self.of[target].iter().flatten().any(|own| entails(own, &[holding]))
    }

    /// The choices of `target` that follow from no other by way of the items that are `shown`.
    pub fn direct(&self, target: usize, shown: &[bool]) -> Vec<Choice> {
        let is_shown = |choice: &&Choice| choice.iter().all(|&(item, _)| shown[item]);
        // Items that come in one step need each other, and neither comes first.
        let is_earlier = |choice: &&Choice| !matches!(choice[..], [(item, 1)] if target < shown.len() && self.needs(item, (target, 1)));
        let own: Vec<&Choice> = self.of[target].iter().flatten().filter(is_shown).filter(is_earlier).collect();
        let leads_to = |holding: Holding, choice: &Choice| {
            entails(&[holding], choice) || self.of[holding.0].iter().flatten().any(|own| entails(own, choice))
        };
        let follows = |choice: &Choice, from: &Choice| from.iter().all(|&holding| leads_to(holding, choice));
        let mut dropped: HashSet<usize> = HashSet::new();
        for (index, choice) in own.iter().enumerate().rev() {
            let mut others = own.iter().enumerate().filter(|(other, _)| *other != index && !dropped.contains(other));
            if others.any(|(_, from)| follows(choice, from)) {
                dropped.insert(index);
            }
        }
        own.into_iter().enumerate().filter(|(index, _)| !dropped.contains(index)).map(|(_, own)| own.clone()).collect()
    }
}

/// Whether to hold one of `narrow` is to hold one of `wide`.
fn entails(narrow: &[Holding], wide: &[Holding]) -> bool {
    narrow.iter().all(|&(item, held)| wide.iter().any(|&(same, least)| same == item && least <= held))
}

struct Finder<'a> {
    analyzer: &'a Analyzer,
    items: &'a [(ItemId, u32)],
    spent_first: &'a [u32],
}

impl Finder<'_> {
    /// For each choice, the targets that are out of reach of a player who holds none of it.
    fn blocked(&self, choices: &[Choice]) -> Vec<Vec<usize>> {
        let flood = |batch: &[Choice]| -> Vec<Vec<usize>> {
            let mut scenario =
                Scenario { spent_first: self.spent_first, ..Scenario::fresh(LaneSet::first(batch.len())) };
            let mut caps: BTreeMap<Holding, LaneSet> = BTreeMap::new();
            for (lane, choice) in batch.iter().enumerate() {
                choice.iter().for_each(|&holding| caps.entry(holding).or_insert(LaneSet::first(0)).insert(lane));
            }
            scenario
                .at_most
                .extend(caps.into_iter().map(|((item, least), lanes)| (self.items[item].0, least - 1, lanes)));
            let flood = Flood::run(self.analyzer.compiled(), &self.analyzer.lanes, &scenario);
            let reached: Vec<&LaneSet> =
                self.items.iter().map(|&(item, _)| flood.gained(item)).chain([flood.won()]).collect();
            (0..batch.len())
                .map(|lane| (0..reached.len()).filter(|&target| !reached[target].contains(lane)).collect())
                .collect()
        };
        choices.par_chunks(LANES).flat_map_iter(flood).collect()
    }
}
