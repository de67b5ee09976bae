//! One exact play that a program steers, a step at a time.

use std::collections::BTreeMap;
use std::ops::Deref;

use hashbrown::HashMap;
use serde::Serialize;

use super::rule_text::RuleText;
use super::{Analyzer, ContextValue, Error, Win};
use crate::model::{ItemKind, StepId, StepKind};
use crate::play::{Illegal, Play, Route, State, WhatIf};
use crate::solve::{Query, Share};

/// A play in progress. `A` is `&Analyzer`, or anything else that leads to one, such as an `Arc`.
///
/// ```
/// # use spotflood::*;
/// let text = "{start: Hall, goal: {at: Vault}, spots: {Hall: {exits: [{to: Vault, key: Key}], locations: {Urn: Key}}, Vault: {}}}";
/// let analyzer = Analyzer::new(Game::parse("vault.yaml", text, &LoadOptions::default())?, &Options::default())?;
/// let mut player = Player::new(&analyzer)?;
/// assert!(matches!(player.take("Hall ==> Vault (1)"), Err(Refusal::Key { needs: 1, has: 0, .. })));
/// player.take("Hall > Urn").unwrap();
/// player.take("Hall ==> Vault (1)").unwrap();
/// assert!(player.has_won());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Player<A> {
    analyzer: A,
    state: State,
    steps: Vec<StepId>,
}

/// A step that starts where the player stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// What [`Player::take`] calls it. No other choice here has this name.
    pub name: String,
    /// `exit`, `location`, `action` or `warp`.
    pub kind: &'static str,
    /// The spot that it leads to, if it moves the player.
    pub to: Option<String>,
    /// The item that lies there.
    pub item: Option<String>,
    /// Why it cannot be taken now.
    pub refusal: Option<Refusal>,
}

/// Why a step cannot be taken.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "reason", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Refusal {
    /// No step of that name starts here.
    NotHere,
    /// The location has been visited already.
    Visited,
    /// Its rule does not hold.
    Rule {
        /// The parts of the rule that fail.
        unmet: String,
        /// Where the step is written.
        file: Option<String>,
        /// The line in `file`, from 1.
        line: Option<usize>,
    },
    /// Too few keys are in hand.
    Key {
        /// The key.
        item: String,
        /// How many the lock takes.
        needs: u32,
        /// How many are in hand.
        has: u32,
    },
    /// Its price, or the harm that it does, is more than is at hand.
    Price {
        /// The variable that pays.
        variable: String,
        /// How much it takes.
        needs: i32,
        /// How much is at hand.
        has: i32,
    },
    /// It gives an item that is ruled out.
    RuledOut {
        /// That item.
        item: String,
    },
}

impl<A: Deref<Target = Analyzer>> Player<A> {
    /// Begins a play. It fails if some items are yet to be placed.
    pub fn new(analyzer: A) -> Result<Self, Error> {
        analyzer.check_placed()?;
        let state = Play::new(&analyzer.graph, &WhatIf::default()).start();
        Ok(Self { analyzer, state, steps: Vec::new() })
    }

    /// Every step that starts here, legal or not.
    pub fn choices(&self) -> Vec<Choice> {
        let (graph, play) = (&self.analyzer.graph, self.play());
        let choice = |(name, id): (String, StepId)| {
            let (step, after) = (&graph.steps[id], self.after(&play, id));
            let to = after.as_ref().map_or_else(|_| play.aim(&self.state, id), |after| step.to.map(|_| after.position));
            let item = graph.item_of(step).map(|item| &graph.items[item]).filter(|item| item.kind != ItemKind::Hidden);
            let kind = match step.kind {
                StepKind::Local | StepKind::Exit => "exit",
                StepKind::Location { .. } => "location",
                StepKind::Action => "action",
                StepKind::Warp => "warp",
            };
            let (to, item) = (to.map(|spot| graph.spots[spot].name.clone()), item.map(|item| item.name.clone()));
            Choice { name, kind, to, item, refusal: after.err() }
        };
        self.named_steps(&play).into_iter().map(choice).collect()
    }

    /// Takes the choice of exactly this name. A refusal changes nothing.
    pub fn take(&mut self, name: &str) -> Result<(), Refusal> {
        let play = self.play();
        let (_, step) = self.named_steps(&play).into_iter().find(|(own, _)| own == name).ok_or(Refusal::NotHere)?;
        self.state = self.after(&play, step)?;
        self.steps.push(step);
        Ok(())
    }

    /// Takes back the last step, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        let had_step = self.steps.pop().is_some();
        self.state = self.play().follow(&self.steps).0;
        had_step
    }

    /// Where the player stands.
    pub fn spot(&self) -> &str {
        &self.analyzer.graph.spots[self.state.position].name
    }

    /// What is held, starting items and events included.
    pub fn items(&self) -> BTreeMap<String, u32> {
        let held = self.analyzer.graph.items.iter().zip(&self.state.counts);
        let named = held.filter(|&(item, &count)| count > 0 && item.kind != ItemKind::Hidden);
        named.map(|(item, &count)| (item.name.clone(), count)).collect()
    }

    /// Every context variable.
    pub fn context(&self) -> BTreeMap<String, ContextValue> {
        let graph = &self.analyzer.graph;
        let variables = graph.variables.iter_enumerated();
        variables.map(|(var, variable)| (variable.name.clone(), ContextValue::of(graph, &self.state, var))).collect()
    }

    /// Whether the goal is met now.
    pub fn has_won(&self) -> bool {
        self.play().wins(&self.state)
    }

    /// The steps taken so far.
    pub fn route(&self) -> Route {
        Route::new(&self.analyzer.graph, &WhatIf::default(), &self.steps)
    }

    /// Whether the game can still be won. The route goes on from here.
    pub fn can_win(&self) -> Win {
        let (analyzer, query) =
            (&*self.analyzer, Query { start: Some(&self.state), ..Query::route(WhatIf::default()) });
        let verdict = analyzer.on_threads(|| analyzer.solver().solve_alone(&query, Share::FIRST_QUERY));
        let route = |steps: &[StepId]| Route::from_state(&self.play(), &mut self.state.clone(), steps);
        Win {
            winnable: verdict.wins().into(),
            blame: verdict.blame(),
            route: verdict.into_witness().map(|witness| route(witness.steps())),
        }
    }

    fn play(&self) -> Play<'_> {
        Play::new(&self.analyzer.graph, &WhatIf::default())
    }

    fn named_steps(&self, play: &Play<'_>) -> Vec<(String, StepId)> {
        let mut namesakes: HashMap<String, usize> = HashMap::new();
        let named = |step: StepId| {
            let (_, name) = play.graph.spelling(step);
            match *namesakes.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
                1 => (name, step),
                way => (format!("{name} (way {way})"), step),
            }
        };
        play.candidates(self.state.position).map(named).collect()
    }

    fn after(&self, play: &Play<'_>, id: StepId) -> Result<State, Refusal> {
        let (graph, step, mut after) = (play.graph, &play.graph.steps[id], self.state.clone());
        let Err(illegal) = play.take(&mut after, id) else { return Ok(after) };
        Err(match illegal {
            Illegal::Elsewhere => Refusal::NotHere,
            Illegal::Visited => Refusal::Visited,
            Illegal::RuleFails => {
                let unmet = RuleText::new(graph).without(&|part| play.holds(&self.state, part)).of(step.req);
                let (file, line) = graph.sources.file_and_line(step.span);
                Refusal::Rule { unmet, file, line }
            }
            Illegal::NoKey(key) => Refusal::Key {
                item: graph.items[key].name.clone(),
                needs: step.lock.map_or(1, |lock| graph.locks[lock].keys),
                has: play.keys_in_hand(&self.state, key),
            },
            Illegal::Short { currency, needs, has } => {
                Refusal::Price { variable: graph.variables[currency].name.clone(), needs, has }
            }
            Illegal::Withheld(item) => Refusal::RuledOut { item: graph.items[item].name.clone() },
        })
    }
}
