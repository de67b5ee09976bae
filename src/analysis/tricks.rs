//! Makes tricks variables, and finds those that get round an obstacle.
//!
//! Compiling folds settings away, so each trick is first rewritten as the count of a hidden item.

use rayon::prelude::*;
use serde::Serialize;

use super::{Analyzer, Counts};
use crate::compile::{Leaf, Usage};
use crate::flood::{Flood, LANES, LaneSet, Lanes, Scenario};
use crate::model::{Graph, ItemId, ItemKind, SettingId, StepId, Value, VarKind};
use crate::play::WhatIf;
use crate::solve::{Budget, Hints, Query, Share, Verdict, Witness, minimise};

/// The most sets of tricks that are searched with, for one obstacle.
const SEARCHED_SETS: usize = 2;
/// Obstacles that are searched side by side. It is fixed, so that no mark depends on the number of threads.
const BATCH: usize = 8;

/// Whether tricks get round an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Hardness {
    /// No choice of further tricks does.
    Hard,
    /// Some do.
    Logic,
    /// Neither was proved within the budget.
    Undecided,
}

/// Whether tricks get round an obstacle, and which.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mark {
    /// Whether they do.
    pub kind: Hardness,
    /// Sets of tricks, with their levels, any one of which does it. For an undecided mark, those that might.
    pub tricks: Vec<Counts>,
}

impl Mark {
    pub(crate) const HARD: Self = Self { kind: Hardness::Hard, tricks: Vec::new() };
}

/// A trick whose level is the count of an item.
#[derive(Clone, Copy, Debug)]
pub struct Trick {
    pub item: ItemId,
    /// The level that it had as a setting.
    pub level: u32,
    pub top: u32,
}

/// A copy of `graph` in which `settings` are items, of which the player starts with none. Other ids stay the same.
pub fn open_settings(graph: &Graph, settings: &[SettingId]) -> (Graph, Vec<Trick>) {
    let mut opened = graph.clone();
    let mut tricks = Vec::new();
    for &id in settings {
        let setting = &graph.settings[id];
        let mut name = setting.name.clone();
        while opened.items.iter().any(|item| item.name == name) {
            name += " (trick)";
        }
        let item = opened.add_item(name, ItemKind::Hidden, None);
        opened.exprs.redefine(Value::Setting(id), Value::Count(item));
        let level = setting.value.max(0) as u32;
        tricks.push(Trick { item, level, top: level.max(setting.trick.unwrap_or(1).max(0) as u32) });
    }
    (opened, tricks)
}

/// Tricks raised above their own levels: an index into [`Tricks::tricks`], and a level.
type Raised = Vec<(usize, u32)>;

/// A game that starts with every trick at its top, so that a what-if chooses the levels.
pub struct Tricks {
    pub analyzer: Analyzer,
    tricks: Vec<Trick>,
    /// Each level that could be added, the easiest first.
    further: Raised,
    /// Whether some rule asks that a trick be off.
    negated: bool,
}

/// A question that lanes can put with any choice of tricks.
pub struct Obstacles<'a> {
    pub count: usize,
    pub base: Scenario<'a, LaneSet>,
    /// Puts one of the obstacles in the way of some lanes.
    pub suppose: &'a (dyn Fn(usize, LaneSet, &mut Scenario<'a, LaneSet>) + Sync),
    pub passed: &'a (dyn Fn(&Flood<'_, Lanes>) -> LaneSet + Sync),
}

impl Tricks {
    /// `None` if no trick can be raised. An on/off setting that is off counts as one, unless a seed fixes it.
    pub fn new(analyzer: &Analyzer) -> Option<Self> {
        let settings = &analyzer.graph.settings;
        let can_be_raised = |&id: &SettingId| match settings[id].trick {
            Some(top) => settings[id].value < top,
            None => {
                settings[id].kind == VarKind::Flag && settings[id].value == 0 && !analyzer.graph.seed_fixes_settings
            }
        };
        let mut open: Vec<SettingId> = settings.indices().filter(can_be_raised).collect();
        // One that no rule is the easier for would only stand in the way of a proof.
        if open.iter().any(|&id| settings[id].trick.is_none()) {
            let (opened, tricks) = open_settings(&analyzer.graph, &open);
            let (usage, mut tricks) = (Usage::new(&opened), tricks.into_iter());
            open.retain(|_| tricks.next().is_some_and(|trick| usage.may_help(trick.item)));
        }
        open.sort_by_key(|&id| (settings[id].trick.is_none(), &settings[id].name));
        let (mut graph, tricks) = (!open.is_empty()).then(|| open_settings(&analyzer.graph, &open))?;
        graph.start.have.extend(tricks.iter().map(|trick| (trick.item, trick.top)));
        let analyzer = analyzer.with_graph(graph);
        let levels = |(index, trick): (usize, &Trick)| (trick.level + 1..=trick.top).map(move |level| (index, level));
        let mut further: Raised = tricks.iter().enumerate().flat_map(levels).collect();
        further.sort_by_key(|&(_, level)| level);
        let leaves = &analyzer.compiled().network.leaves;
        let negated =
            further.iter().any(|&(index, level)| leaves.contains_key(&Leaf::Fewer(tricks[index].item, level)));
        Some(Self { analyzer, tricks, further, negated })
    }

    /// What the flood alone says of each obstacle. With `may_lack`, it is hard only if fewer starting items fail too.
    pub fn flood_marks(&self, may_lack: bool, obstacles: &Obstacles<'_>) -> Vec<Mark> {
        self.candidates(may_lack, obstacles)
            .into_iter()
            .map(|sets| self.mark(sets.as_deref(), Hardness::Logic))
            .collect()
    }

    /// Whether tricks let the game be won under each of `what_ifs`, all of which lose without them. Each query may take
    /// `each`, and the first what-ifs come first for as long as `all` lasts. `similar` wins the game as it is, or is empty.
    pub fn proved_marks(&self, what_ifs: &[WhatIf], similar: &[StepId], each: Share, all: Share) -> Vec<Mark> {
        let solver = self.analyzer.solver();
        let candidates = self.candidates(
            false,
            &Obstacles {
                count: what_ifs.len(),
                base: solver.scenario(LaneSet::ALL),
                suppose: &|index, lanes, scenario| scenario.suppose(&what_ifs[index], &lanes),
                passed: &|flood| *flood.won(),
            },
        );
        let unproved = if solver.compiled.exact { Hardness::Logic } else { Hardness::Undecided };
        let mut marks: Vec<Mark> = candidates.iter().map(|sets| self.mark(sets.as_deref(), unproved)).collect();
        let open: Vec<(usize, &[Raised])> = candidates
            .iter()
            .enumerate()
            .filter(|_| !solver.compiled.exact)
            .filter_map(|(index, sets)| Some((index, sets.as_deref()?)))
            .collect();
        let budget = solver.budget(all);
        for batch in open.chunks(BATCH) {
            let states = budget.left() / batch.len() as u64;
            let search = |&(index, sets): &(usize, &[Raised])| {
                let own = Budget::new(states);
                (
                    index,
                    self.search(&what_ifs[index], sets, Hints { similar, ..Hints::default() }, each, &own),
                    own.spent(),
                )
            };
            for (index, mark, spent) in batch.par_iter().filter(|_| states > 0).map(search).collect::<Vec<_>>() {
                marks[index] = mark;
                _ = budget.spend(spent as usize);
            }
        }
        marks
    }

    fn search(&self, what_if: &WhatIf, sets: &[Raised], hints: Hints<'_>, share: Share, budget: &Budget) -> Mark {
        let solver = self.analyzer.solver();
        let with = |raised: &[(usize, u32)]| WhatIf {
            at_most: what_if.at_most.iter().copied().chain(self.caps(raised)).collect(),
            ..what_if.clone()
        };
        let solve = |query: Query<'_>| solver.solve(&Query { hints, ..query }, share, budget).verdict;
        let wins = |set: &&Raised| solve(Query::supposing(with(set))).wins() == Some(true);
        if let Some(set) = sets.iter().take(SEARCHED_SETS).find(wins) {
            return self.mark(Some(std::slice::from_ref(set)), Hardness::Logic);
        }
        match solve(Query::route(what_if.clone())) {
            Verdict::Loses if !self.negated => Mark::HARD,
            Verdict::Wins(Some(witness)) => {
                let mut used = self.further.clone();
                minimise(&mut used, |raised| {
                    Witness::replay(solver.graph, &with(raised), None, witness.steps()).is_some()
                });
                self.mark(Some(&[used]), Hardness::Logic)
            }
            _ => self.mark(Some(sets), Hardness::Undecided),
        }
    }

    /// For each obstacle, `None` if the flood rules every trick out. Otherwise each single trick with which the flood
    /// passes it or, failing those, one set from which none can be spared.
    fn candidates(&self, may_lack: bool, obstacles: &Obstacles<'_>) -> Vec<Option<Vec<Raised>>> {
        let everything: Vec<(usize, Raised)> =
            (0..obstacles.count).map(|index| (index, self.further.clone())).collect();
        let possible = self.passes(obstacles, &everything, may_lack || self.negated);
        let sets = |obstacle: usize| {
            let passes = |sets: Vec<Raised>| {
                let trials: Vec<(usize, Raised)> = sets.into_iter().map(|set| (obstacle, set)).collect();
                self.passes(obstacles, &trials, false)
            };
            // With an obstacle that only a search shows, the flood passes with no trick and so cannot tell them apart.
            let alone = passes(self.further.iter().map(|&one| vec![one]).chain([Vec::new()]).collect());
            if alone[self.further.len()] {
                return Vec::new();
            }
            let mut singles: Raised =
                self.further.iter().zip(alone).filter(|trial| trial.1).map(|(&one, _)| one).collect();
            let all = singles.clone();
            singles.retain(|&(trick, level)| !all.iter().any(|&(other, lower)| other == trick && lower < level));
            if !singles.is_empty() {
                return singles.into_iter().map(|one| vec![one]).collect();
            }
            // The last of the shortest run of tricks that passes cannot be spared.
            let (mut kept, mut run): (Raised, usize) = (Vec::new(), self.further.len());
            loop {
                match passes((0..=run).map(|end| [&kept, &self.further[..end]].concat()).collect())
                    .iter()
                    .position(|&pass| pass)
                {
                    None => return Vec::new(),
                    Some(0) => return vec![kept],
                    Some(end) => {
                        run = end - 1;
                        kept.push(self.further[run]);
                    }
                }
            }
        };
        possible.into_par_iter().enumerate().map(|(obstacle, possible)| possible.then(|| sets(obstacle))).collect()
    }

    /// Floods each obstacle with its tricks, a lane each. With `or_fewer`, any of the tricks may also be off.
    fn passes(&self, obstacles: &Obstacles<'_>, trials: &[(usize, Raised)], or_fewer: bool) -> Vec<bool> {
        let flood = |batch: &[(usize, Raised)]| {
            let mut scenario = Scenario { cases: LaneSet::first(batch.len()), ..obstacles.base.clone() };
            scenario.may_lack_all |= or_fewer;
            let mut capped: std::collections::BTreeMap<(ItemId, u32), LaneSet> = Default::default();
            let mut lanes_of = vec![LaneSet::NONE; obstacles.count];
            for (lane, (obstacle, raised)) in batch.iter().enumerate() {
                lanes_of[*obstacle].insert(lane);
                self.caps(raised).for_each(|cap| capped.entry(cap).or_insert(LaneSet::NONE).insert(lane));
            }
            scenario.at_most.extend(capped.into_iter().map(|((item, level), lanes)| (item, level, lanes)));
            for (obstacle, lanes) in lanes_of.into_iter().enumerate().filter(|(_, lanes)| *lanes != LaneSet::NONE) {
                (obstacles.suppose)(obstacle, lanes, &mut scenario);
            }
            let passed = (obstacles.passed)(&Flood::run(self.analyzer.compiled(), &self.analyzer.lanes, &scenario));
            (0..batch.len()).map(move |lane| passed.contains(lane))
        };
        trials.chunks(LANES).flat_map(flood).collect()
    }

    /// The level of every trick.
    fn caps(&self, raised: &[(usize, u32)]) -> impl Iterator<Item = (ItemId, u32)> + use<> {
        let mut caps: Vec<(ItemId, u32)> = self.tricks.iter().map(|trick| (trick.item, trick.level)).collect();
        raised.iter().for_each(|&(trick, level)| caps[trick].1 = level.max(caps[trick].1));
        caps.into_iter()
    }

    fn mark(&self, sets: Option<&[Raised]>, kind: Hardness) -> Mark {
        let Some(sets) = sets else { return Mark::HARD };
        let named = |raised: &Raised| {
            let above = self.caps(raised).zip(&self.tricks).filter(|((_, level), trick)| *level > trick.level);
            above.map(|((item, level), _)| (self.analyzer.graph.items[item].name.clone(), level)).collect()
        };
        Mark {
            kind: if sets.is_empty() { Hardness::Undecided } else { kind },
            tricks: sets.iter().map(named).collect(),
        }
    }
}
