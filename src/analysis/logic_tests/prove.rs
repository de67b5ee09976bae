//! Settles whether a test's goal can be met, by making a game of it and asking whether that game can be won.

use super::lookup::{Goal, Means};
use crate::analysis::names::Target;
use crate::analysis::{Analyzer, options, replay};
use crate::model::{
    Compare, Graph, ItemId, ItemKind, LocationRole, Rule, RuleId, Step, StepId, StepKind, Value, VarId,
};
use crate::play::{Play, Route, State, WhatIf};
use crate::solve::{Query, Share, Verdict, Witness, find};

pub struct Question<'a> {
    pub graph: &'a Graph,
    pub start: &'a State,
    pub means: Means,
    pub goal: &'a Goal,
    /// What must also be so at the moment when the goal is met.
    pub unlike: Option<Unlike>,
}

/// One way for a state to differ from what a test expects.
#[derive(Clone, Copy)]
pub enum Unlike {
    Fewer(ItemId, u32),
    More(ItemId, u32),
    Value(VarId, i32),
}

pub enum Finding {
    Possible { route: Route, end: State },
    Impossible,
    Unknown,
}

impl Analyzer {
    pub(super) fn settle_question(&self, question: &Question<'_>) -> Finding {
        // Most tests ask for something that a short walk finds, and need no game compiled for them.
        if let Some(steps) = question.unlike.is_none().then(|| question.walk(&|state| question.is_met(state))).flatten()
        {
            return question.found(&steps);
        }
        let analyzer = self.with_graph(question.game());
        // The flood cannot tell that an item is lacking unless it is ruled out. No play that lacks it minds that.
        let capped = match question.unlike {
            Some(Unlike::Fewer(item, copies)) => {
                match copies.checked_sub(question.start.counts[item].saturating_add(1)) {
                    Some(more) => Some(WhatIf::at_most(item, more)),
                    None => return Finding::Impossible,
                }
            }
            _ => None,
        };
        for what_if in capped.into_iter().chain([WhatIf::default()]) {
            let witness = match analyzer.solver().solve_alone(&Query::route(what_if), Share::QUERY) {
                Verdict::Loses => return Finding::Impossible,
                Verdict::Unknown(_) | Verdict::Wins(None) => break,
                Verdict::Wins(Some(witness)) => witness,
            };
            // Where a withheld copy just gives nothing, the route may have passed over one.
            if let Some(witness) = Witness::replay(&analyzer.graph, &WhatIf::default(), None, witness.steps()) {
                let own = witness.steps().iter().copied().filter(|step| step.index() < question.graph.steps.len());
                return question.found(&own.collect::<Vec<StepId>>());
            }
        }
        Finding::Unknown
    }
}

impl Question<'_> {
    fn play(&self) -> Play<'_> {
        Play::new(self.graph, &WhatIf::default())
    }

    fn walk(&self, suits: &dyn Fn(&State) -> bool) -> Option<Vec<StepId>> {
        find::quick_way(&self.play(), self.start, suits)
    }

    fn is_met(&self, state: &State) -> bool {
        let at_hand = |step: &&StepId| self.graph.steps[**step].from.is_none_or(|from| from == state.position);
        match self.goal {
            &Goal::Spot(spot) => state.position == spot,
            &Goal::Item(item) => state.counts[item] > 0,
            Goal::Step(steps) => steps.iter().filter(at_hand).any(|&step| self.play().check_terms(state, step).is_ok()),
            Goal::Source(_, steps) => steps.iter().filter(at_hand).any(|&step| self.play().check(state, step).is_ok()),
        }
    }

    fn found(&self, steps: &[StepId]) -> Finding {
        let (play, mut end) = (self.play(), self.start.clone());
        let route = Route::from_state(&play, &mut end, steps);
        Finding::Possible { route, end }
    }

    /// Why the goal cannot be met, given that it cannot.
    pub fn obstacle(&self) -> String {
        let (graph, play) = (self.graph, self.play());
        let refusal = |steps: &[StepId]| {
            let at_hand = |state: &State| play.candidates(state.position).find(|step| steps.contains(step));
            let Finding::Possible { end, .. } = self.found(&self.walk(&|state| at_hand(state).is_some())?) else {
                return None;
            };
            let reason = replay::refusal(&play, &end, at_hand(&end)?, None, None)?;
            Some(format!("{} is in reach, but {reason}", graph.spots[end.position].name))
        };
        let too_far = || format!("exits and warps alone cannot do it from {}", graph.spots[self.start.position].name);
        match (self.means, self.goal) {
            (Means::AnySteps, _) => "no play does it".to_owned(),
            (_, Goal::Source(_, steps)) if steps.is_empty() => "no location holds it".to_owned(),
            (_, Goal::Step(steps) | Goal::Source(_, steps)) => refusal(steps).unwrap_or_else(too_far),
            _ => too_far(),
        }
    }

    /// A game that can be won exactly if the answer is yes. Its own steps come after those of the graph.
    fn game(&self) -> Graph {
        let mut game = self.graph.clone();
        self.start.become_start(&mut game);
        let unlike = match self.unlike {
            None => RuleId::TRUE,
            Some(Unlike::Fewer(item, copies)) => {
                let enough = game.exprs.rule(Rule::Has(item, copies));
                game.exprs.rule(Rule::Not(enough))
            }
            Some(Unlike::More(item, copies)) => game.exprs.rule(Rule::Has(item, copies + 1)),
            Some(Unlike::Value(var, value)) => {
                let var = game.exprs.value(Value::Var(var));
                game.exprs.compare(var, Compare::Ne, value)
            }
        };
        let met = match self.goal {
            &Goal::Spot(spot) => options::rule_for(&mut game, Target::Spot(spot)),
            &Goal::Item(item) => options::rule_for(&mut game, Target::Item(item)),
            Goal::Step(steps) | Goal::Source(_, steps) => self.add_trials(&mut game, steps, unlike),
        };
        let is_tried = matches!(self.goal, Goal::Step(_) | Goal::Source(..));
        game.goal = if is_tried { met } else { game.exprs.all([met, unlike]) };
        if let (Means::Acting, &Goal::Source(item, _)) = (self.means, self.goal) {
            // An action may give the item too.
            let gained = game.exprs.rule(Rule::Has(item, self.start.counts[item].saturating_add(1)));
            game.goal = game.exprs.any([game.goal, gained]);
        }
        let unmet = game.exprs.rule(Rule::Not(met));
        for id in self.graph.steps.indices() {
            let is_allowed = match self.means {
                Means::Moving => find::travels(self.graph, id),
                Means::Acting => self.graph.steps[id].location().is_none(),
                Means::AnySteps => true,
            };
            if !is_allowed && !find::is_hidden(self.graph, id) && !self.graph.forced.contains(&id) {
                game.steps[id].req = RuleId::FALSE;
            } else if self.unlike.is_some() && !is_tried {
                // What counts is the state in which the goal is first met, so play stops there.
                game.steps[id].req = game.exprs.all([unmet, game.steps[id].req]);
            }
        }
        game
    }

    /// For each of `steps` adds one on the same terms that does nothing but meet the rule returned.
    fn add_trials(&self, game: &mut Graph, steps: &[StepId], unlike: RuleId) -> RuleId {
        let prize = game.add_item(String::new(), ItemKind::Hidden, None);
        let location = game.add_location(String::new(), LocationRole::Automatic, Some(prize));
        for step in steps.iter().map(|&step| &self.graph.steps[step]) {
            let own = step.location().filter(|_| matches!(self.goal, Goal::Source(..)));
            let visited = own.map_or(RuleId::FALSE, |own| game.exprs.rule(Rule::Flag(self.graph.locations[own].flag)));
            let unvisited = game.exprs.rule(Rule::Not(visited));
            let req = game.exprs.all([step.req, unvisited, unlike]);
            let blank = Step::new(StepKind::Location { location, instead: None }, String::new(), step.from);
            game.add_step(Step { req, prices: step.prices.clone(), lock: step.lock, ..blank });
        }
        game.exprs.rule(Rule::Has(prize, 1))
    }
}
