//! What `required` adds to its lists: the choices that no single item shows, and which items a trick would skip.

use std::collections::BTreeMap;

use tracing::info_span;

use super::{Required, RequiredOptions};
use crate::analysis::formula::Factoring;
use crate::analysis::implies::Holdings;
use crate::analysis::tricks::Tricks;
use crate::analysis::{Analyzer, Answer, Counts, Mark};
use crate::flood::Diagrams;
use crate::model::{ItemId, ItemKind, StepId};
use crate::play::WhatIf;
use crate::solve::Share;

/// The most steps that the flood for choices may take. Past that, none is listed.
const CHOICE_STEPS: u64 = 1_500_000;
const MAX_CHOICES: usize = 12;
/// A choice among more items than this says little.
const MAX_OPTIONS: usize = 8;

impl Analyzer {
    /// They are left empty unless the game can be won. `route` wins it, or is empty.
    pub(super) fn with_insight(&self, mut required: Required, route: &[StepId], options: &RequiredOptions) -> Required {
        let wins = required.winnable == Answer::Yes;
        if options.choices || options.marks {
            (required.choices, required.marks) = rayon::join(
                || options.choices.then(|| if wins { self.choices(&required) } else { Vec::new() }),
                || options.marks.then(|| if wins { self.marks(&required, route) } else { BTreeMap::new() }),
            );
        }
        if options.importance {
            required.importance = Some(if wins { self.importance(&required) } else { BTreeMap::new() });
            required
                .contents
                .extend(self.graph.locations.iter().map(|at| (at.name.clone(), self.graph.items_by(&at.steps))));
        }
        required
    }

    /// Sets of pickups of which every winning play holds at least one, the smallest first.
    fn choices(&self, required: &Required) -> Vec<Counts> {
        let _span = info_span!("choices").entered();
        // An edge takes several steps, so a very large game could only use them all up.
        if 4 * self.compiled().network.edges.len() as u64 > CHOICE_STEPS {
            return Vec::new();
        }
        let diagrams = Diagrams::default();
        let holdings = Holdings::new(self, &diagrams);
        let least = |item: ItemId| required.required.get(&self.graph.items[item].name).copied().unwrap_or(0);
        let free = self.graph.items.indices().map(|item| least(item).max(holdings.start[item])).collect();
        let Some((won, _)) = holdings.flood(&free, CHOICE_STEPS, |flood| *flood.won()) else { return Vec::new() };
        let (mut choices, _) = Factoring::new(&diagrams).clauses(holdings.real(won), MAX_CHOICES + free.len());
        choices.retain(|choice| (2..=MAX_OPTIONS).contains(&choice.len()));
        choices.truncate(MAX_CHOICES);
        choices
    }

    /// For each required item, whether tricks let the game be won with a copy fewer.
    fn marks(&self, required: &Required, route: &[StepId]) -> BTreeMap<String, Mark> {
        let _span = info_span!("marks").entered();
        let items = &self.graph.items;
        let mut listed: Vec<(ItemId, u32)> =
            self.listed_items().filter_map(|item| Some((item, *required.required.get(&items[item].name)?))).collect();
        listed.sort_by_key(|&(item, _)| (items[item].kind == ItemKind::Event, &items[item].name));
        let what_ifs: Vec<WhatIf> = listed.iter().map(|&(item, least)| WhatIf::at_most(item, least - 1)).collect();
        let marks = match Tricks::new(self) {
            Some(tricks) => tricks.proved_marks(&what_ifs, route, Share::MARK, Share::ALL_MARKS),
            None => vec![Mark::HARD; listed.len()],
        };
        listed.iter().map(|&(item, _)| items[item].name.clone()).zip(marks).collect()
    }
}
