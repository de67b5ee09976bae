//! Compares two games again under the settings that their edits depend on.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::answer::{Diff, EditKind, RuleEdit, Variation};
use super::edits::{Edits, NEW, OLD, Tracer};
use super::meaning::Gap;
use super::naming::Names;
use super::pieces::{Key, Pieces};
use super::planner::{Means, Planner, other_values, spelled};
use super::version::Origin;
use super::{Depth, compare_games, share_pickups};
use crate::analysis::{Analyzer, Error, Options};
use crate::model::{Assignments, Graph};

/// The two versions, as read with some choice of files.
struct Reading {
    set: Assignments,
    graphs: [Graph; 2],
}

pub struct Varier<'a> {
    pub analyzers: [&'a Analyzer; 2],
    pub origins: Option<[&'a Origin; 2]>,
    pub options: &'a Options,
}

impl Varier<'_> {
    /// The comparisons, the edits that they leave unexercised, and whether every combination of settings was weighed.
    pub fn run(&self) -> (Vec<Variation>, Vec<RuleEdit>, bool) {
        let _span = tracing::info_span!("variations").entered();
        let mut unexercised: Vec<RuleEdit> = Vec::new();
        let alternatives: Vec<_> = self.alternatives().into_par_iter().map(|set| (self.read(set), set)).collect();
        let mut readings = vec![Reading { set: Vec::new(), graphs: self.analyzers.map(|one| one.graph.clone()) }];
        for (read, set) in alternatives {
            match read {
                Ok(graphs) => readings.push(Reading { set: set.clone(), graphs }),
                Err(error) => unexercised.push(unreadable(set, &error)),
            }
        }
        let mut planner = Planner::new();
        let pieces: Vec<[Pieces; 2]> = readings
            .iter()
            .enumerate()
            .map(|(index, reading)| planner.plan(index, reading.graphs.each_ref()))
            .collect();
        let Planner { plans, mut missed, has_untried, .. } = planner;
        let compared: Vec<_> =
            plans.par_iter().map(|plan| self.compare(&readings[plan.reading], &plan.means)).collect();
        let mut variations = Vec::new();
        for (plan, compared) in plans.into_iter().zip(compared) {
            let (variation, live) = compared.unzip();
            let live = live.unwrap_or_default();
            missed.extend(plan.keys.into_iter().filter(|key| !live.contains(key)).map(|key| (plan.reading, key)));
            variations.extend(variation.filter(|_| !live.is_empty()));
        }
        for (index, (reading, pieces)) in readings.iter().zip(&pieces).enumerate() {
            let own: Vec<_> =
                missed.iter().filter(|missed| missed.0 == index).map(|(_, key)| (key, Gap::NONE)).collect();
            if !own.is_empty() {
                let causes = Tracer::new(reading.graphs.each_ref(), pieces).causes(&own);
                let new = causes.into_iter().map(|cause| cause.edit).filter(|edit| !unexercised.contains(edit));
                unexercised.extend(new.collect::<Vec<RuleEdit>>());
            }
        }
        (variations, unexercised, !has_untried)
    }

    /// The other ways to read the game that bring in a file that was edited.
    fn alternatives(&self) -> Vec<&Assignments> {
        let Some(origins) = self.origins else { return Vec::new() };
        let [old, new] = self.analyzers.map(|analyzer| &analyzer.graph.sources.alternatives);
        let shared = new.iter().filter(|alternative| old.iter().any(|other| other.set == alternative.set));
        let is_edited = |file: &String| {
            let [old, new] = origins.map(|origin| origin.text_of(file));
            old != new
        };
        shared.filter(|one| one.files.iter().any(is_edited)).map(|alternative| &alternative.set).collect()
    }

    fn read(&self, set: &[(String, String)]) -> Result<[Graph; 2], Error> {
        let read = |side: usize| match self.origins {
            Some(origins) => Ok::<_, Error>(Analyzer::new(origins[side].read(set)?, self.options)?.graph),
            None => Ok(self.analyzers[side].graph.clone()),
        };
        let (old, new) = rayon::join(|| read(OLD), || read(NEW));
        let mut graphs = [old?, new?];
        share_pickups(graphs.each_mut());
        Ok(graphs)
    }

    /// With the pieces that differ. `None` if the game cannot be read so.
    fn compare(&self, reading: &Reading, means: &Means) -> Option<(Variation, BTreeSet<Key>)> {
        let set: Assignments = reading.set.iter().cloned().chain(means.reread.clone()).collect();
        let mut graphs = if means.reread.is_empty() { reading.graphs.clone() } else { self.read(&set).ok()? };
        for graph in &mut graphs {
            let names = Names::new(graph);
            for (setting, name) in graph.settings.iter_mut().zip(&names.settings) {
                let Some(typed) = means.direct.get(name) else { continue };
                let mut values = other_values(&setting.kind, &names).chain(typed.parse());
                setting.value = values.find(|&value| spelled(&setting.kind, &names, value) == *typed)?;
            }
        }
        let [old, new] = graphs.map(|graph| self.analyzers[NEW].with_graph(graph));
        let edits = Edits::new([&old.graph, &new.graph]);
        let live = edits.causes.iter().flat_map(|cause| cause.keys.clone()).collect();
        let diff = compare_games([&old, &new], edits, Depth::Needs);
        Some((Variation { set: set.into_iter().chain(means.direct.clone()).collect(), diff }, live))
    }
}

fn unreadable(set: &Assignments, error: &Error) -> RuleEdit {
    let settings: Vec<String> = set.iter().map(|(name, value)| format!("{name}={value}")).collect();
    let problem = error.problems.iter().min_by_key(|problem| problem.level);
    let reason = problem.map_or("", |problem| &problem.message);
    let subject = format!("the game cannot be read with {}: {reason}", settings.join(", "));
    let span = problem.and_then(|problem| problem.span);
    let (file, line) = span.map(|span| (error.sources.path(span).to_owned(), error.sources.line(span))).unzip();
    RuleEdit { subject, edit: EditKind::Changed, file, line, old: None, new: None }
}

impl Diff {
    /// Takes in comparisons under other settings, less the changes that this one has too.
    pub(super) fn add_variations(&mut self, mut variations: Vec<Variation>) {
        for Variation { diff, .. } in &mut variations {
            for (own, known) in [(&mut diff.changes, &self.changes), (&mut diff.spots, &self.spots)] {
                let known: BTreeSet<_> = known.iter().map(|change| (&change.location, change.change)).collect();
                own.retain(|change| !known.contains(&(&change.location, change.change)));
            }
            diff.goal.take_if(|goal| self.goal.as_ref().is_some_and(|known| known.change == goal.change));
            diff.play.take_if(|_| self.differs);
            diff.differs = diff.has_differences();
        }
        self.variations = variations;
    }
}
