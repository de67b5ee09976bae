//! Compares two games again under other settings, for each edit whose effect has not been shown yet.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;

use super::answer::{Diff, EditKind, Impact, RuleEdit, Variation};
use super::edits::{Cause, Edits, NEW, OLD};
use super::games::{self, Depth, share_pickups};
use super::naming::Names;
use super::renames::Renames;
use super::settings::{self, Departures};
use crate::analysis::{Analyzer, Counts, Error, Game, Options};
use crate::model::{Assignments, Graph};

/// After this many comparisons by formulas, inventories are sampled instead, which is far quicker on a large game.
const BY_FORMULAS: usize = 12;

pub struct Varier<'a> {
    pub games: [&'a Game; 2],
    /// The games under the options.
    pub analyzers: [&'a Analyzer; 2],
    pub options: &'a Options,
    pub renames: &'a Renames,
    /// The edits to the whole logic.
    pub logic: &'a [Cause],
    /// The comparison under the settings given.
    pub main: &'a Diff,
}

#[derive(Default)]
pub struct Varied {
    pub variations: Vec<Variation>,
    /// For some edits, the settings under which a player comes to them.
    pub sets: BTreeMap<usize, BTreeMap<String, String>>,
    /// The ways to read the game that only the new version fails under.
    pub unreadable: Vec<RuleEdit>,
}

/// One comparison to make.
#[derive(Default)]
struct Plan {
    edits: Vec<usize>,
    witnesses: Vec<Counts>,
}

impl Varier<'_> {
    pub fn run(&self) -> Varied {
        let _span = tracing::info_span!("variations").entered();
        let mut varied = Varied::default();
        self.vary_settings(&[], self.analyzers, &mut varied);
        for set in self.alternatives() {
            match self.read(set) {
                [Ok(old), Ok(new)] => {
                    let [old, new] = self.analyzers_of([old, new]);
                    let (edits, open) =
                        (Edits::new([&old.graph, &new.graph]).attributed(self.logic), self.open(&varied));
                    if edits.causes.iter().any(|cause| cause.index.is_some_and(|index| open.contains(&index))) {
                        let diff = games::compare([&old, &new], edits, Depth::Softlocks, &[]);
                        varied.variations.push(Variation { set: set.iter().cloned().collect(), diff }.less(self.main));
                    }
                    self.vary_settings(set, [&old, &new], &mut varied);
                }
                [Ok(_), Err(error)] => varied.unreadable.push(unreadable(set, &error)),
                [Err(_), _] => {}
            }
        }
        varied
    }

    /// The edits that no change has been traced to.
    fn open(&self, varied: &Varied) -> BTreeSet<usize> {
        let diffs = varied.variations.iter().map(|variation| &variation.diff).chain([self.main]);
        let traced: Vec<&RuleEdit> =
            diffs.flat_map(|diff| &diff.edits).filter(|edit| edit.impact == Impact::Traced).collect();
        (0..self.logic.len())
            .filter(|&index| !traced.iter().any(|edit| edit.is_same_as(&self.logic[index].edit)))
            .collect()
    }

    /// `analyzers` were read with `set`.
    fn vary_settings(&self, set: &[(String, String)], analyzers: [&Analyzer; 2], varied: &mut Varied) {
        let (open, graphs) = (self.open(varied), analyzers.map(|analyzer| &analyzer.graph));
        if open.is_empty() {
            return;
        }
        let mut plans: BTreeMap<Departures, Plan> = BTreeMap::new();
        for proposal in settings::propose(analyzers, self.logic, &open, self.main) {
            let plan = plans.entry(proposal.settings).or_default();
            plan.edits.push(proposal.edit);
            plan.witnesses.extend(proposal.witness);
        }
        for departures in open.iter().flat_map(|&index| settings::nearby(graphs, &self.logic[index])) {
            plans.entry(departures).or_default();
        }
        plans.remove(&Departures::new());
        let mut plans = Vec::from_iter(plans);
        plans.sort_by_key(|(departures, plan)| (plan.witnesses.is_empty(), departures.len()));
        let by_formulas = BY_FORMULAS.saturating_sub(varied.variations.len());
        let compare = |(number, (departures, plan)): (usize, &(Departures, Plan))| {
            let (set, graphs) = self.departed(set, graphs, departures)?;
            let depth = match number < by_formulas {
                true if plan.witnesses.is_empty() => Depth::Softlocks,
                true => Depth::Formulas,
                false if plan.witnesses.is_empty() => return Some((set, None)),
                false => Depth::Samples,
            };
            let [old, new] = self.analyzers_of(graphs);
            let edits = Edits::new([&old.graph, &new.graph]).attributed(self.logic);
            Some((set, Some(games::compare([&old, &new], edits, depth, &plan.witnesses))))
        };
        let compared: Vec<_> = plans.par_iter().enumerate().map(compare).collect();
        for ((_, plan), (set, diff)) in
            plans.iter().zip(compared).filter_map(|(plan, compared)| Some((plan, compared?)))
        {
            plan.edits.iter().for_each(|&index| _ = varied.sets.entry(index).or_insert_with(|| set.clone()));
            varied.variations.extend(diff.map(|diff| Variation { set, diff }.less(self.main)));
        }
    }

    /// The graphs under other settings, and those as `--set` takes them. `None` if they cannot be read so.
    fn departed(
        &self,
        set: &[(String, String)],
        graphs: [&Graph; 2],
        departures: &Departures,
    ) -> Option<(BTreeMap<String, String>, [Graph; 2])> {
        let (mut reread, mut direct): (Assignments, Vec<_>) = (set.to_vec(), Vec::new());
        for (name, &value) in departures {
            let find = |side: usize| Some((graphs[side], graphs[side].settings.position(|one| one.name == *name)?));
            let (graph, id) = find(NEW).or_else(|| find(OLD))?;
            match graph.sources.switches.iter().find(|switch| switch.setting == id) {
                Some(switch) => reread.extend(switch.flip.clone()?),
                None => direct.push((name, value, Names::new(graph).spelled(&graph.settings[id].kind, value))),
            }
        }
        let mut graphs = match reread.len() == set.len() {
            true => graphs.map(Graph::clone),
            false => self.read(&reread).into_iter().map(Result::ok).collect::<Option<Vec<_>>>()?.try_into().ok()?,
        };
        for setting in graphs.iter_mut().flat_map(|graph| &mut graph.settings) {
            if let Some(&(_, value, _)) = direct.iter().find(|(name, ..)| **name == setting.name) {
                setting.value = value;
            }
        }
        Some((
            reread.into_iter().chain(direct.into_iter().map(|(name, _, typed)| (name.clone(), typed))).collect(),
            graphs,
        ))
    }

    /// The other ways to read the game that bring in a file that was edited.
    fn alternatives(&self) -> Vec<&Assignments> {
        let [old, new] = self.games.map(|game| &game.graph.sources);
        let shared = new.alternatives.iter().filter(|one| old.alternatives.iter().any(|other| other.set == one.set));
        let is_edited = |file: &String| {
            let [old, new] = [old, new].map(|all| all.files.iter().find(|own| Path::new(&own.path).ends_with(file)));
            old.map(|file| &file.text) != new.map(|file| &file.text)
        };
        shared.filter(|one| one.files.iter().any(is_edited)).map(|alternative| &alternative.set).collect()
    }

    fn read(&self, set: &[(String, String)]) -> [Result<Graph, Error>; 2] {
        let read = |side: usize| {
            let mut game = self.games[side].origin.read_with(set)?;
            if side == OLD {
                self.renames.apply(&mut game.graph);
            }
            Ok(Analyzer::new(game, self.options)?.graph)
        };
        rayon::join(|| read(OLD), || read(NEW)).into()
    }

    fn analyzers_of(&self, mut graphs: [Graph; 2]) -> [Analyzer; 2] {
        share_pickups(graphs.each_mut());
        games::fix_story_items(graphs.each_mut());
        graphs.map(|graph| self.analyzers[NEW].with_graph(graph))
    }
}

fn unreadable(set: &Assignments, error: &Error) -> RuleEdit {
    let settings: Vec<String> = set.iter().map(|(name, value)| format!("{name}={value}")).collect();
    let problem = error.problems.iter().min_by_key(|problem| problem.level);
    let reason = problem.map_or("", |problem| &problem.message);
    let subject = format!("the game cannot be read with {}: {reason}", settings.join(", "));
    let span = problem.and_then(|problem| problem.span);
    let (file, line) = error.sources.file_and_line(span);
    RuleEdit { file, line, ..RuleEdit::new(subject, EditKind::Changed) }
}

impl Variation {
    /// Without what `main` has found already.
    fn less(mut self, main: &Diff) -> Self {
        let diff = &mut self.diff;
        for (own, known) in
            [(&mut diff.changes, &main.changes), (&mut diff.spots, &main.spots), (&mut diff.ways_out, &main.ways_out)]
        {
            let known: BTreeSet<_> = known.iter().map(|change| (&change.location, change.change)).collect();
            own.retain(|change| !known.contains(&(&change.location, change.change)));
        }
        diff.goal.take_if(|goal| main.goal.as_ref().is_some_and(|known| known.change == goal.change));
        diff.softlock.take_if(|shift| main.softlock == Some(*shift));
        diff.points_of_no_return.retain(|step, shift| main.points_of_no_return.get(step) != Some(shift));
        diff.play.take_if(|_| main.has_effect);
        diff.has_effect = diff.shows_effect();
        diff.differs = diff.has_effect;
        self
    }
}
