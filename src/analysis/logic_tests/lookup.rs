//! Looks up the names in test files, and works out the state that each test starts in.

use crate::analysis::replay::{Directory, Script};
use crate::analysis::{names, options};
use crate::model::{Graph, ItemId, SettingId, Span, SpotId, StepId, VarId, Verb};
use crate::play::{Play, State, WhatIf};
use crate::read::{Aspect, Assertion, Problem, Reading, Setup, TestFile, Text, WrittenTest};

pub struct Test {
    pub name: Option<String>,
    pub summary: String,
    pub span: Span,
    pub scene: Scene,
    pub claim: Claim,
}

/// Where a test starts.
#[derive(Clone)]
pub struct Scene {
    pub state: State,
    /// Later entries win.
    pub settings: Vec<(SettingId, i32)>,
}

pub enum Claim {
    /// Whether the goal is within reach by these means.
    Possible(bool, Means, Goal),
    /// Moving alone gets there from this scene, and not from the test's own.
    Requires(Scene, Goal),
    EventuallyRequires(Vec<Expected>, Goal),
    Route(Script, Vec<Expected>),
    NoSoftlock,
    /// Whether the game can be won with no further copy of the item.
    WinsWithout(bool, ItemId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Means {
    /// Exits and warps.
    Moving,
    /// Exits, warps and actions.
    Acting,
    AnySteps,
}

#[derive(Clone)]
pub enum Goal {
    Spot(SpotId),
    /// One of these steps could be taken, if its location had not been visited.
    Step(Vec<StepId>),
    /// A location that holds the item could be visited.
    Source(ItemId, Vec<StepId>),
    Item(ItemId),
}

#[derive(Clone, Copy)]
pub enum Expected {
    Count(ItemId, u32),
    Value(VarId, i32),
}

/// The two kinds of thing that a key of `context` or `expect` can name.
#[derive(Clone, Copy, PartialEq)]
enum Key<T> {
    Variable(VarId),
    Other(T),
}

pub struct Lookup<'a> {
    graph: &'a Graph,
    directory: Directory<'a>,
    reading: &'a mut Reading,
}

impl<'a> Lookup<'a> {
    pub fn new(graph: &'a Graph, reading: &'a mut Reading) -> Self {
        Self { graph, directory: Directory::new(graph), reading }
    }

    /// Mistakes are reported, and the tests must then not be run.
    pub fn tests(&mut self, file: &TestFile) -> Vec<Test> {
        let start = Scene { state: Play::new(self.graph, &WhatIf::default()).start(), settings: Vec::new() };
        let shared = self.scene(start, &file.all);
        file.tests.iter().filter_map(|written| self.test(written, shared.clone())).collect()
    }

    fn test(&mut self, written: &WrittenTest, shared: Scene) -> Option<Test> {
        let scene = self.scene(shared, &written.setup);
        let (claim, target) = match &written.assertion {
            Assertion::Can(can, aspect, target) => {
                (Claim::Possible(*can, Means::Moving, self.goal(*aspect, target, Means::Moving)?), Some(target))
            }
            Assertion::Eventually(can, aspect, target) => {
                (Claim::Possible(*can, Means::AnySteps, self.goal(*aspect, target, Means::AnySteps)?), Some(target))
            }
            Assertion::Requires(more, aspect, target) => (
                Claim::Requires(self.scene(scene.clone(), more), self.goal(*aspect, target, Means::Moving)?),
                Some(target),
            ),
            Assertion::EventuallyRequires(expect, aspect, target) => {
                let expected = self.expected(expect);
                (Claim::EventuallyRequires(expected, self.goal(*aspect, target, Means::AnySteps)?), Some(target))
            }
            Assertion::NoSoftlock => (Claim::NoSoftlock, None),
            Assertion::WinsWithout(wins, item) => {
                (Claim::WinsWithout(*wins, self.found(item, names::item(self.graph, &item.text))?), Some(item))
            }
            Assertion::Route(lines, expect) => {
                (Claim::Route(self.directory.script(lines, self.reading), self.expected(expect)), None)
            }
        };
        let key = &written.check.text;
        let summary = target.map_or_else(|| key.clone(), |target| format!("{key}: {}", target.text));
        Some(Test { name: written.name.clone(), summary, span: written.check.span, scene, claim })
    }

    fn scene(&mut self, mut scene: Scene, setup: &Setup) -> Scene {
        let (graph, state) = (self.graph, &mut scene.state);
        for (item, copies) in &setup.with {
            if let Some(item) = self.found(item, names::item(graph, &item.text)) {
                state.counts[item] = state.counts[item].saturating_add(*copies);
            }
        }
        for (key, value) in &setup.values {
            let settings = graph.settings.iter_enumerated().map(|(id, setting)| (id, setting.name.as_str()));
            match self.key(key, "context variable or setting", settings) {
                Some(Key::Variable(var)) => {
                    state.values[var] = self.found(value, options::context_value(graph, var, &value.text)).unwrap_or(0);
                }
                Some(Key::Other(setting)) => {
                    let level =
                        self.number(value, "a setting is `true`, `false` or a number; choose a word with `--set`");
                    scene.settings.extend(level.map(|level| (setting, level)));
                }
                None => {}
            }
        }
        for location in &setup.visited {
            let steps = self.steps(Verb::Visit, location).unwrap_or_default();
            let locations = steps.iter().filter_map(|&step| graph.steps[step].location());
            state.flags.extend(locations.map(|location| graph.locations[location].flag.index()));
        }
        if let Some(spot) = setup.start.as_ref().and_then(|spot| self.found(spot, names::spot(graph, &spot.text))) {
            state.position = spot;
        }
        scene
    }

    fn goal(&mut self, aspect: Aspect, target: &Text, means: Means) -> Option<Goal> {
        let graph = self.graph;
        match aspect {
            Aspect::Spot => self.found(target, names::spot(graph, &target.text)).map(Goal::Spot),
            Aspect::Location => self.steps(Verb::Visit, target).map(Goal::Step),
            Aspect::Action => self.steps(Verb::Do, target).map(Goal::Step),
            Aspect::Item => self.found(target, names::item(graph, &target.text)).map(|item| {
                let holds = |&step: &StepId| {
                    graph.item_of(&graph.steps[step]).is_some_and(|held| graph.unpacked(held).contains(&item))
                };
                if means == Means::Moving {
                    Goal::Source(item, graph.steps.indices().filter(holds).collect())
                } else {
                    Goal::Item(item)
                }
            }),
        }
    }

    fn expected(&mut self, pairs: &[(Text, Text)]) -> Vec<Expected> {
        let graph = self.graph;
        let expectation =
            |(key, value): &(Text, Text)| match self.key(key, "context variable or item", names::items(graph))? {
                Key::Variable(var) => {
                    Some(Expected::Value(var, self.found(value, options::context_value(graph, var, &value.text))?))
                }
                Key::Other(item) => {
                    Some(Expected::Count(item, self.number(value, "an item is expected as a count")? as u32))
                }
            };
        pairs.iter().filter_map(expectation).collect()
    }

    fn key<T: Copy + PartialEq>(
        &mut self,
        key: &Text,
        what: &str,
        others: impl Iterator<Item = (T, &'a str)>,
    ) -> Option<Key<T>> {
        let variables =
            self.graph.variables.iter_enumerated().map(|(var, variable)| (Key::Variable(var), variable.name.as_str()));
        let known = variables.chain(others.map(|(other, name)| (Key::Other(other), name)));
        self.found(key, names::find(key.text.trim_start_matches('^'), what, known))
    }

    /// A number that is not negative, or a boolean as 0 or 1.
    fn number(&mut self, value: &Text, rule: &str) -> Option<i32> {
        let flag = || value.text.to_lowercase().parse::<bool>().ok().map(i32::from);
        let number = value.text.parse().ok().filter(|&number: &i32| number >= 0).or_else(flag);
        self.found(
            value,
            number
                .ok_or_else(|| Problem::error("wrong-type", None, format!("`{}` will not do", value.text)).help(rule)),
        )
    }

    fn steps(&mut self, verb: Verb, name: &Text) -> Option<Vec<StepId>> {
        let steps = self.directory.steps(verb, &name.text).map(<[StepId]>::to_vec);
        self.found(name, steps)
    }

    fn found<T>(&mut self, written: &Text, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.reading.report(Problem { span: Some(written.span), ..problem })).ok()
    }
}
