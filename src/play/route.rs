//! Writes a series of steps as route text.

use std::fmt;

use serde::Serialize;

use super::{Play, State, WhatIf};
use crate::model::{Graph, ItemKind, StepId, Verb, one_line};

/// A route with every step spelled out, one a line, after a `# what-if:` line for each thing that it supposes.
///
/// It displays as route text, which `replay` reads back, and serialises as the list of its lines.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub struct Route {
    lines: Vec<String>,
}

impl Route {
    /// `steps` must be legal from the start of `graph` under `what_if`.
    pub(crate) fn new(graph: &Graph, what_if: &WhatIf, steps: &[StepId]) -> Self {
        let at_most = (what_if.at_most.iter())
            .map(|&(item, copies)| format!("# what-if: at most {copies} of {}", one_line(&graph.items[item].name)));
        let empty = what_if
            .empty
            .iter()
            .map(|&location| format!("# what-if: empty {}", one_line(&graph.locations[location].name)));
        let play = Play::new(graph, what_if);
        Self { lines: at_most.chain(empty).chain(Self::from_state(&play, &mut play.start(), steps).lines).collect() }
    }

    /// Takes `steps`, which must be legal, from `state`. The route says nothing of a what-if.
    pub(crate) fn from_state(play: &Play<'_>, state: &mut State, steps: &[StepId]) -> Self {
        Self { lines: steps.iter().map(|&step| take(play, state, step)).collect() }
    }

    /// Takes each step, which must be legal, in a play of its own. The plays must differ only in their settings.
    pub(crate) fn mixing<'a>(mut state: State, steps: impl Iterator<Item = (&'a Play<'a>, StepId)>) -> Self {
        Self { lines: steps.map(|(play, step)| take(play, &mut state, step)).collect() }
    }

    /// Its steps alone.
    pub(crate) fn without_what_if(self) -> Self {
        Self { lines: self.steps().to_vec() }
    }

    /// Every line, without indentation or line ending.
    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    /// The lines that are steps.
    pub fn steps(&self) -> &[String] {
        &self.lines[self.lines.iter().take_while(|line| line.starts_with('#')).count()..]
    }
}

/// Takes `step`, and returns its line.
fn take(play: &Play<'_>, state: &mut State, step: StepId) -> String {
    let (graph, from) = (play.graph, state.position);
    let spelling = graph.spelling(step);
    let earlier = play.candidates(from).take_while(|&other| other != step);
    let namesakes = earlier.filter(|&other| graph.spelling(other) == spelling).count();
    let (verb, mut name) = spelling;
    if namesakes > 0 {
        name = format!("{name} (way {})", namesakes + 1);
    }
    let item = graph.item_of(&graph.steps[step]).filter(|&item| graph.items[item].kind != ItemKind::Hidden);
    let before = item.map_or(0, |item| state.counts[item]);
    let taken = play.take(state, step);
    debug_assert!(taken.is_ok(), "a route holds the illegal step `{name}`: {taken:?}");
    let gained = item.filter(|&item| state.counts[item] > before).map(|item| one_line(&graph.items[item].name));
    let here = || one_line(&graph.spots[state.position].name);
    match (verb, gained) {
        (Verb::Move, _) => format!("Move to {name}"),
        (Verb::Exit, _) => format!("Take exit {name}"),
        (Verb::Visit, Some(item)) if state.position != from => format!("* Collect {item} from {name} ==> {}", here()),
        (Verb::Visit, Some(item)) => format!("* Collect {item} from {name}"),
        (Verb::Visit, None) => format!("Visit {name}"),
        (Verb::Do, _) => format!("! Do {name}"),
        (Verb::Warp, _) => format!("{name} to {}", here()),
    }
}

impl fmt::Display for Route {
    /// Moves are indented, so that pickups and actions stand out.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| {
            let indent = if line.starts_with(['#', '*', '!']) { "" } else { "  " };
            writeln!(out, "{indent}{line}")
        })
    }
}
