//! Says whether a test passes, and if not, why.

use std::borrow::Cow;

use super::lookup::{Claim, Expected, Goal, Means, Scene, Test};
use super::prove::{Finding, Question, Unlike};
use crate::analysis::replay::{self, Script};
use crate::analysis::rule_text::value_name;
use crate::analysis::{self, Analyzer, SoftlockOptions};
use crate::model::{Graph, ItemId, Span};
use crate::play::{Play, Route, State, WhatIf};
use crate::solve::{Query, Share};

pub enum Verdict {
    Passes,
    Fails { at: Option<Span>, reason: String, route: Option<Route> },
    Undecided,
}

impl Verdict {
    fn fails(reason: impl Into<String>, route: Option<Route>) -> Self {
        Self::Fails { at: None, reason: reason.into(), route }
    }

    /// A failure outweighs a doubt.
    fn and(self, other: impl FnOnce() -> Self) -> Self {
        match self {
            Self::Passes => other(),
            Self::Fails { .. } => self,
            Self::Undecided => Some(other()).filter(|other| matches!(other, Self::Fails { .. })).unwrap_or(self),
        }
    }
}

impl Analyzer {
    pub(super) fn judge(&self, test: &Test) -> Verdict {
        let scene = &test.scene;
        match &test.claim {
            Claim::Possible(true, means, goal) => self.can(scene, *means, goal, ""),
            Claim::Possible(false, means, goal) => self.cannot(scene, *means, goal, "it can be done"),
            Claim::Requires(equipped, goal) => {
                (self.can(equipped, Means::Moving, goal, "even with what it requires, ")).and(|| {
                    self.cannot(scene, Means::Moving, goal, "it can be done without what it is said to require")
                })
            }
            Claim::EventuallyRequires(expected, goal) => {
                let ways = expected.iter().flat_map(|&expected| match expected {
                    Expected::Count(item, copies) => vec![Unlike::Fewer(item, copies), Unlike::More(item, copies)],
                    Expected::Value(var, value) => vec![Unlike::Value(var, value)],
                });
                let reached = self.can(scene, Means::AnySteps, goal, "");
                ways.fold(reached, |verdict, unlike| verdict.and(|| self.never_unlike(scene, goal, unlike, expected)))
            }
            Claim::Route(script, expected) => self.replays(scene, script, expected),
            Claim::NoSoftlock => self.starting_in(scene).has_no_softlock(),
            &Claim::WinsWithout(wins, item) => self.starting_in(scene).wins_without(item, wins),
        }
    }

    /// A what-if can take starting items away only if the test has left the start as it is.
    fn starting_in(&self, scene: &Scene) -> Self {
        let mut graph = self.graph.clone();
        scene.settings.iter().for_each(|&(setting, value)| graph.choose_setting(setting, value));
        if scene.state != Play::new(&self.graph, &WhatIf::default()).start() {
            scene.state.become_start(&mut graph);
        }
        self.with_graph(graph)
    }

    fn has_no_softlock(&self) -> Verdict {
        let Ok(answer) = self.softlock(&SoftlockOptions::default()) else { return Verdict::Undecided };
        match answer.verdict {
            analysis::Verdict::Safe | analysis::Verdict::NeedsTricks => Verdict::Passes,
            analysis::Verdict::Softlock => {
                let tricks: Vec<&str> =
                    answer.traps.iter().flat_map(|trap| &trap.tricks).map(|(trick, _)| &**trick).collect();
                let by =
                    if tricks.is_empty() { String::new() } else { format!(", by way of {}", tricks.join(" and ")) };
                Verdict::fails(format!("the game can be lost for good{by}"), Some(answer.route))
            }
            analysis::Verdict::Unwinnable => Verdict::fails("the game cannot be won", None),
            analysis::Verdict::Unknown => Verdict::Undecided,
        }
    }

    fn wins_without(&self, item: ItemId, is_expected: bool) -> Verdict {
        let without = WhatIf::at_most(item, 0);
        let solve =
            |what_if: &WhatIf| self.solver().solve_alone(&Query::supposing(what_if.clone()), Share::FIRST_QUERY);
        let verdict = solve(&without);
        match (verdict.wins(), is_expected) {
            (None, _) => Verdict::Undecided,
            (Some(true), true) => Verdict::Passes,
            (Some(true), false) => {
                let found = verdict
                    .into_witness()
                    .or_else(|| self.solver().solve_alone(&Query::route(without.clone()), Share::QUERY).into_witness());
                Verdict::fails(
                    "the game can be won without it",
                    found.map(|found| Route::new(&self.graph, &without, found.steps())),
                )
            }
            (Some(false), true) => Verdict::fails("no play wins without it", None),
            (Some(false), false) => match solve(&WhatIf::default()).wins() {
                Some(true) => Verdict::Passes,
                Some(false) => Verdict::fails("the game cannot be won even with it", None),
                None => Verdict::Undecided,
            },
        }
    }

    fn can(&self, scene: &Scene, means: Means, goal: &Goal, lead: &str) -> Verdict {
        let graph = self.graph_of(scene);
        let question = Question { graph: &graph, start: &scene.state, means, goal, unlike: None };
        match self.settle_question(&question) {
            Finding::Possible { .. } => Verdict::Passes,
            Finding::Impossible => Verdict::fails(format!("{lead}{}", question.obstacle()), None),
            Finding::Unknown => Verdict::Undecided,
        }
    }

    fn cannot(&self, scene: &Scene, means: Means, goal: &Goal, reason: &str) -> Verdict {
        let means = if means == Means::Moving && self.graph.tests_include_actions { Means::Acting } else { means };
        match self.settle_question(&Question {
            graph: &self.graph_of(scene),
            start: &scene.state,
            means,
            goal,
            unlike: None,
        }) {
            Finding::Possible { route, .. } => Verdict::fails(reason, Some(route)),
            Finding::Impossible => Verdict::Passes,
            Finding::Unknown => Verdict::Undecided,
        }
    }

    fn never_unlike(&self, scene: &Scene, goal: &Goal, unlike: Unlike, expected: &[Expected]) -> Verdict {
        let graph = &self.graph_of(scene);
        match self.settle_question(&Question {
            graph,
            start: &scene.state,
            means: Means::AnySteps,
            goal,
            unlike: Some(unlike),
        }) {
            Finding::Possible { route, end } => {
                Verdict::fails(format!("it can be done while {}", surprises(graph, &end, expected)), Some(route))
            }
            Finding::Impossible => Verdict::Passes,
            Finding::Unknown => Verdict::Undecided,
        }
    }

    fn replays(&self, scene: &Scene, script: &Script, expected: &[Expected]) -> Verdict {
        let graph = self.graph_of(scene);
        let play = Play::new(&graph, &script.what_if);
        // A what-if can take starting items away, which only a start that the test has not changed can show.
        let is_fresh = scene.state == Play::new(&self.graph, &WhatIf::default()).start();
        let progress = replay::follow(&play, if is_fresh { play.start() } else { scene.state.clone() }, script);
        if let Some((span, reason)) = progress.failure {
            return Verdict::Fails { at: Some(span), reason, route: None };
        }
        match surprises(&graph, &progress.state, expected) {
            none if none.is_empty() => Verdict::Passes,
            surprises => Verdict::fails(format!("at the end {surprises}"), None),
        }
    }

    fn graph_of(&self, scene: &Scene) -> Cow<'_, Graph> {
        let mut graph = Cow::Borrowed(&self.graph);
        scene.settings.iter().for_each(|&(setting, value)| graph.to_mut().settings[setting].value = value);
        graph
    }
}

/// How `state` is not as expected. Empty if it is.
fn surprises(graph: &Graph, state: &State, expected: &[Expected]) -> String {
    let surprise = |&expected: &Expected| match expected {
        Expected::Count(item, copies) => (state.counts[item] != copies)
            .then(|| format!("the count of {} is {}, not {copies}", graph.items[item].name, state.counts[item])),
        Expected::Value(var, value) => (state.values[var] != value).then(|| {
            let [is, wanted] = [state.values[var], value].map(|value| value_name(graph, var, value));
            format!("^{} is {is}, not {wanted}", graph.variables[var].name)
        }),
    };
    expected.iter().filter_map(surprise).collect::<Vec<String>>().join("; ")
}
