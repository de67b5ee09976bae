//! Plays a route line by line, finding its own way where the route leaves a gap.

use super::reason;
use super::script::{Aim, Script};
use crate::model::{ItemKind, Part, Rule, Span, SpotId, StepId, StepKind};
use crate::play::{Play, State};
use crate::solve::find::{fill_gap, fill_gap_by_events};

/// How far a route got.
pub struct Progress<'p> {
    play: &'p Play<'p>,
    pub state: State,
    pub steps: Vec<StepId>,
    /// How many of `steps` no line spelled out.
    pub filled: usize,
    pub millis: i64,
    /// Whether the goal was met at any point.
    pub won: bool,
    /// The first illegal line, and why it is. Nothing of that line was played.
    pub failure: Option<(Span, String)>,
}

/// The steps that one line comes to.
struct Leg {
    gap: Vec<StepId>,
    written: Option<StepId>,
}

pub fn follow<'p>(play: &'p Play<'p>, start: State, script: &Script) -> Progress<'p> {
    let won = play.wins(&start);
    let mut progress = Progress { play, state: start, steps: Vec::new(), filled: 0, millis: 0, won, failure: None };
    for (span, aim) in &script.lines {
        match progress.leg(aim) {
            Ok(Leg { gap, written }) => {
                progress.filled += gap.len();
                gap.into_iter().chain(written).for_each(|step| progress.take(step));
            }
            Err(reason) => {
                progress.failure = Some((*span, reason));
                break;
            }
        }
    }
    progress
}

impl Progress<'_> {
    fn take(&mut self, step: StepId) {
        self.millis += self.play.millis(&self.state, step);
        let taken = self.play.take(&mut self.state, step);
        debug_assert!(taken.is_ok(), "a leg is tried before it is taken");
        self.steps.push(step);
        self.won |= self.play.wins(&self.state);
    }

    fn leg(&self, aim: &Aim) -> Result<Leg, String> {
        let (play, graph, here) = (self.play, self.play.graph, &self.state);
        match *aim {
            Aim::Spot { spot, .. } if spot == here.position => Ok(Leg { gap: Vec::new(), written: None }),
            Aim::Spot { spot, way } => {
                let is_edge = |&step: &StepId| {
                    graph.steps[step].kind == StepKind::Local && graph.fixed_destination(step) == Some(spot)
                };
                let edges = chosen(play.candidates(here.position).filter(is_edge).collect(), way);
                match edges.into_iter().find(|&step| play.take(&mut here.clone(), step).is_ok()) {
                    Some(edge) => Ok(Leg { gap: Vec::new(), written: Some(edge) }),
                    None => match self.gap(&|state| state.position == spot) {
                        Some(gap) => Ok(Leg { gap, written: None }),
                        None => Err(reason::no_way(play, here, spot)),
                    },
                }
            }
            Aim::Step { ref steps, way, item, lands } => {
                // `None` if none of the steps starts where `state` is.
                let attempt = |state: &State| -> Option<Result<StepId, String>> {
                    let at_hand = play.candidates(state.position).filter(|step| steps.contains(step));
                    let tried = chosen(at_hand.collect(), way)
                        .into_iter()
                        .map(|step| reason::refusal(play, state, step, item, lands).map_or(Ok(step), Err));
                    tried.reduce(|first, next| if first.is_err() && next.is_ok() { next } else { first })
                };
                self.leg_to_step(steps, &attempt)
            }
        }
    }

    fn leg_to_step(
        &self,
        steps: &[StepId],
        attempt: &dyn Fn(&State) -> Option<Result<StepId, String>>,
    ) -> Result<Leg, String> {
        let (play, here) = (self.play, &self.state);
        let suits = |state: &State| matches!(attempt(state), Some(Ok(_)));
        let spots: Vec<SpotId> =
            steps.iter().map(|&step| play.graph.steps[step].from.unwrap_or(here.position)).collect();
        let gap = if !spots.contains(&here.position) {
            let arrives = |state: &State| spots.contains(&state.position);
            self.gap(&suits)
                .or_else(|| fill_gap(play, here, &arrives))
                .ok_or_else(|| reason::no_way(play, here, spots[0]))?
        } else if !suits(here) && steps.iter().any(|&step| self.awaits_hidden_event(step)) {
            fill_gap_by_events(play, here, &suits).unwrap_or_default()
        } else {
            // The route is where it should be. Wandering off to make its step legal would hide a mistake.
            Vec::new()
        };
        let mut there = here.clone();
        gap.iter().for_each(|&step| _ = play.take(&mut there, step));
        let written = attempt(&there).unwrap_or_else(|| Err("there are not that many ways to do this".to_owned()))?;
        Ok(Leg { gap, written: Some(written) })
    }

    fn gap(&self, suits: &dyn Fn(&State) -> bool) -> Option<Vec<StepId>> {
        fill_gap(self.play, &self.state, suits).or_else(|| fill_gap_by_events(self.play, &self.state, suits))
    }

    fn awaits_hidden_event(&self, step: StepId) -> bool {
        let graph = self.play.graph;
        graph.exprs.parts([Part::Rule(graph.steps[step].req)]).into_iter().any(|part| {
            let Part::Rule(rule) = part else { return false };
            matches!(graph.exprs[rule], Rule::Has(item, _) if graph.items[item].kind == ItemKind::Hidden && self.state.counts[item] == 0)
        })
    }
}

/// The one of `steps` that `(way N)` picks, or all of them.
fn chosen(steps: Vec<StepId>, way: Option<usize>) -> Vec<StepId> {
    match way {
        Some(way) => way.checked_sub(1).and_then(|index| steps.get(index).copied()).into_iter().collect(),
        None => steps,
    }
}
