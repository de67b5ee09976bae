//! Collects all that can be had without risk.

use hashbrown::HashSet;
use index_vec::{IndexVec, index_vec};
use indexmap::IndexMap;

use super::{Opening, Stretch, Tour};
use crate::compile::{Levels, covers};
use crate::model::{LocationRole, SpotId, StepId};
use crate::play::State;
use crate::solve::find::walk::{Achiever, Subgoal};

/// The spots that the player has come through, each with the lowest levels that were enough there.
type Havens = IndexVec<SpotId, Option<Levels>>;

impl Tour<'_> {
    /// Takes the nearest harmless subgoal that has a way back, until there is none. `earlier` are the steps so far.
    pub(super) fn gather(&mut self, state: State, earlier: &[StepId]) -> Stretch {
        let mut stretch = Stretch { steps: Vec::new(), state, subgoals: 0, openings: Vec::new() };
        let mut havens: Havens = index_vec![None; self.compiled.graph.spots.len()];
        havens[stretch.state.position] = Some(self.scout.levels_of(&stretch.state));
        let mut deferred: HashSet<Subgoal> = HashSet::new();
        while !self.play.wins(&stretch.state) {
            let mut left: IndexMap<Subgoal, Achiever> = IndexMap::new();
            let found = self.nearest_safe(&stretch, earlier, &havens, &mut deferred, &mut left);
            _ = self.budget.spend(self.scout.labels());
            let Some(way) = found else {
                let opening =
                    |(&subgoal, achiever): (&Subgoal, &Achiever)| Opening { subgoal, way: self.scout.way_to(achiever) };
                stretch.openings = left.iter().map(opening).collect();
                break;
            };
            for &step in &way {
                _ = self.play.take(&mut stretch.state, step);
                let (levels, haven) = (self.scout.levels_of(&stretch.state), &mut havens[stretch.state.position]);
                if haven.is_none_or(|known| covers(&known, &levels)) {
                    *haven = Some(levels);
                }
            }
            stretch.steps.extend(way);
            stretch.subgoals += 1;
        }
        stretch
    }

    /// The way to the nearest safe subgoal. `left` gains the best achiever of each that is passed over.
    fn nearest_safe(
        &mut self,
        stretch: &Stretch,
        earlier: &[StepId],
        havens: &Havens,
        deferred: &mut HashSet<Subgoal>,
        left: &mut IndexMap<Subgoal, Achiever>,
    ) -> Option<Vec<StepId>> {
        let (graph, step_facts, limit) = (self.play.graph, self.step_facts, self.budget.left() as usize);
        let is_worthwhile = |step: StepId| match graph.steps[step].location() {
            Some(location) => graph.locations[location].role == LocationRole::Check || step_facts.is_useful(step),
            // An action may give without end.
            None => !earlier.contains(&step) && !stretch.steps.contains(&step),
        };
        self.scout.set_out(&stretch.state);
        loop {
            let achiever = self.scout.walk_on(&stretch.state, limit, |achiever| {
                let is_risky = match achiever.subgoal {
                    Subgoal::Step(step) if !is_worthwhile(step) => return false,
                    Subgoal::Step(step) => step_facts.is_risky(step),
                    Subgoal::Map(_) | Subgoal::Win => false,
                };
                let best = left.entry(achiever.subgoal).or_insert(achiever);
                if achiever.levels > best.levels {
                    *best = achiever;
                }
                !is_risky && !deferred.contains(&achiever.subgoal)
            })?;
            let way = self.scout.way_to(&achiever);
            deferred.insert(achiever.subgoal);
            let Some(there) = self.after(&stretch.state, &way) else { continue };
            let is_haven = |spot: SpotId, levels: &Levels| havens[spot].is_some_and(|least| covers(levels, &least));
            let mut beyond: Vec<Subgoal> = Vec::new();
            let is_safe =
                self.play.wins(&there) || self.rear.reaches(&there, limit, is_haven, |one| beyond.push(one.subgoal));
            _ = self.budget.spend(self.rear.labels());
            if is_safe {
                return Some(way);
            }
            // What lies in the same pit has no way back either.
            if !self.rear.has_reached(stretch.state.position) {
                deferred.extend(beyond.into_iter().filter(|&subgoal| subgoal != Subgoal::Win));
            }
        }
    }
}
