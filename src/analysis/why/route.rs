//! Makes a route fit to read.

use hashbrown::HashMap;

use crate::model::{Graph, StepId, StepKind};
use crate::play::{Play, State, WhatIf};
use crate::solve::find::is_hidden;

/// `steps` without the pickups and actions that it can spare, and without the detours to them. `None` if they do not win.
pub fn shortened(graph: &Graph, what_if: &WhatIf, steps: &[StepId]) -> Option<Vec<StepId>> {
    let play = Play::new(graph, what_if);
    let mut steps = without_circles(&play, steps)?;
    let mut index = steps.len();
    while let Some(earlier) = index.checked_sub(1) {
        index = earlier;
        if graph.steps[steps[index]].to.is_some() {
            continue;
        }
        let fewer = [&steps[..index], &steps[index + 1..]].concat();
        if wins(&play, &fewer) {
            steps = without_circles(&play, &fewer)?;
            index = index.min(steps.len());
        }
    }
    Some(steps)
}

fn wins(play: &Play<'_>, steps: &[StepId]) -> bool {
    let mut state = play.start();
    steps.iter().all(|&step| play.take(&mut state, step).is_ok()) && play.wins(&state)
}

/// Cuts out each stretch that ends in the state it began in, and all that follows the first win.
fn without_circles(play: &Play<'_>, steps: &[StepId]) -> Option<Vec<StepId>> {
    let (mut state, mut kept) = (play.start(), Vec::new());
    let mut seen: HashMap<State, usize> = HashMap::from([(state.clone(), 0)]);
    for &step in steps {
        if play.wins(&state) {
            break;
        }
        // No state before something was collected can come again.
        if play.take(&mut state, step).ok()? {
            seen.clear();
        }
        kept.push(step);
        let first = *seen.entry(state.clone()).or_insert(kept.len());
        if first < kept.len() {
            kept.truncate(first);
            seen.retain(|_, length| *length <= first);
        }
    }
    play.wins(&state).then_some(kept)
}

/// Of `lines`, which spell out `steps`, those that collect something, open a lock or act, and the last.
pub fn milestones(graph: &Graph, steps: &[StepId], lines: &[String]) -> Vec<String> {
    let is_milestone = |index: usize| {
        let step = &graph.steps[steps[index]];
        let is_made_up = is_hidden(graph, steps[index]);
        let opens = step.lock.is_some() && steps[..index].iter().all(|&other| graph.steps[other].lock != step.lock);
        let stands_out = matches!(step.kind, StepKind::Location { .. } | StepKind::Action) || opens;
        index + 1 == steps.len() || (stands_out && !is_made_up)
    };
    let mut milestones: Vec<String> =
        (0..steps.len()).filter(|&index| is_milestone(index)).map(|index| lines[index].clone()).collect();
    milestones.dedup();
    milestones
}
