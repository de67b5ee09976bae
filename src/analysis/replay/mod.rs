//! Plays a route that someone wrote, exactly, and says how it ends.

mod follow;
mod reason;
mod script;

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

pub(super) use self::follow::follow;
pub(super) use self::reason::refusal;
pub(super) use self::script::{Directory, Script};
use super::rule_text::value_name;
use super::{Analyzer, Error};
use crate::model::{FileId, Graph, ItemKind, NONE, Span, SpotId, VarId, VarKind};
use crate::play::{Play, Route, State};
use crate::read::{Problem, Reading, route_lines};

/// What became of a route. If it is not legal, everything here is as it was just before the illegal line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Replay {
    /// Whether every line could be played.
    pub legal: bool,
    /// Whether the goal was met at any point. A replay goes on past a win.
    pub wins: bool,
    /// The first illegal line, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// What that line says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Why it cannot be played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What is held at the end, starting items and events included.
    pub items: BTreeMap<String, u32>,
    /// Where the route ends.
    pub spot: String,
    /// Every context variable at the end.
    pub context: BTreeMap<String, ContextValue>,
    /// 0 in a game that does not time its steps.
    pub duration_ms: i64,
    /// How many steps were found for the route's gaps.
    pub filled: usize,
    /// The steps that were played, gaps filled.
    pub route: Route,
    /// What was let stand, but is probably not what the route's author meant.
    pub warnings: Vec<String>,
    /// What the reader had to assume.
    pub assumptions: Vec<String>,
    /// The variables that no longer have their starting values.
    #[serde(skip)]
    pub(crate) changed: Vec<String>,
}

/// The value of a context variable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum ContextValue {
    /// Of a flag.
    Flag(bool),
    /// Of an integer.
    Number(i32),
    /// A word, a spot or an area.
    Name(String),
    /// Of a variable that could hold a spot or an area, and holds none.
    Nowhere,
}

impl Analyzer {
    /// Plays the route in a file. A line that names nothing in the game is an error, and an illegal step is an answer.
    pub fn replay(&self, route: impl AsRef<Path>) -> Result<Replay, Error> {
        self.replay_from(|reading| reading.open(route.as_ref()))
    }

    /// Plays route text. Messages call it `file_name`.
    pub fn replay_text(&self, file_name: &str, route: &str) -> Result<Replay, Error> {
        self.replay_from(|reading| Some(reading.add(file_name.to_owned(), route)))
    }

    fn replay_from(&self, open: impl FnOnce(&mut Reading) -> Option<FileId>) -> Result<Replay, Error> {
        self.check_placed()?;
        let graph = &self.graph;
        let (script, reading) = read_script(graph, open)?;
        let _span = tracing::info_span!("replay").entered();
        let play = Play::new(graph, &script.what_if);
        let start = play.start();
        let progress = follow(&play, start.clone(), &script);
        let (end, at_fault) = (&progress.state, progress.failure.as_ref().map(|(span, _)| *span));
        let held =
            graph.items.iter().zip(&end.counts).filter(|&(item, &count)| count > 0 && item.kind != ItemKind::Hidden);
        let name = |var: VarId| graph.variables[var].name.clone();
        let warning = |doubt: &Problem| Some(format!("line {}: {}", reading.sources.line(doubt.span?), doubt.message));
        Ok(Replay {
            legal: at_fault.is_none(),
            wins: progress.won,
            line: at_fault.map(|span| reading.sources.line(span)),
            text: at_fault.map(|span| reading.text(span.file)[span.start as usize..span.end as usize].to_owned()),
            items: held.map(|(item, &count)| (item.name.clone(), count)).collect(),
            spot: graph.spots[end.position].name.clone(),
            context: graph.variables.indices().map(|var| (name(var), ContextValue::of(graph, end, var))).collect(),
            duration_ms: progress.millis,
            filled: progress.filled,
            route: Route::new(graph, &script.what_if, &progress.steps),
            warnings: script.doubts.iter().filter_map(warning).collect(),
            assumptions: graph.assumptions.clone(),
            changed: graph.variables.indices().filter(|&var| end.values[var] != start.values[var]).map(name).collect(),
            reason: progress.failure.map(|(_, reason)| reason),
        })
    }
}

/// Has the game start where the route in the file `route` ends.
pub(super) fn start_after(graph: &mut Graph, route: &Path) -> Result<(), Error> {
    let (_, end) = play_through(graph, |reading| reading.open(route), "to start after")?;
    end.become_start(graph);
    Ok(())
}

/// Plays a route that must be legal. Returns where the player is at the start and after each step, and how it ends.
pub(super) fn play_through(
    graph: &Graph,
    open: impl FnOnce(&mut Reading) -> Option<FileId>,
    purpose: &str,
) -> Result<(Vec<SpotId>, State), Error> {
    let (script, reading) = read_script(graph, open)?;
    let play = Play::new(graph, &script.what_if);
    let progress = follow(&play, play.start(), &script);
    if let Some((span, reason)) = progress.failure {
        let problem = Problem::error("illegal-step", span, format!("the route {purpose} is not legal: {reason}"));
        return Err(Error { problems: vec![problem], sources: reading.sources.into() });
    }
    let mut state = play.start();
    let mut spots = vec![state.position];
    for &step in &progress.steps {
        _ = play.take(&mut state, step);
        spots.push(state.position);
    }
    Ok((spots, state))
}

fn read_script(graph: &Graph, open: impl FnOnce(&mut Reading) -> Option<FileId>) -> Result<(Script, Reading), Error> {
    let mut reading = Reading::default();
    let script = open(&mut reading).map(|file| {
        let text = reading.text(file);
        let lines = route_lines(&text, Span { file, start: 0, end: text.len() as u32 }, &mut reading);
        Directory::new(graph).script(&lines, &mut reading)
    });
    reading.problems.sort_by_key(|problem| problem.span);
    match script.filter(|_| !reading.has_errors()) {
        Some(script) => Ok((script, reading)),
        None => Err(Error { problems: reading.problems, sources: reading.sources.into() }),
    }
}

impl ContextValue {
    pub(super) fn of(graph: &Graph, state: &State, var: VarId) -> Self {
        match (&graph.variables[var].kind, state.values[var]) {
            (VarKind::Flag, value) => Self::Flag(value != 0),
            (VarKind::Integer { .. }, value) => Self::Number(value),
            (VarKind::Spot | VarKind::Area, NONE) => Self::Nowhere,
            (_, value) => Self::Name(value_name(graph, var, value)),
        }
    }
}
