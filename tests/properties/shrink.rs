//! Cuts a failing game down to one that a person can read.

use crate::game::{Back, Effect, Game, Role, Rule, Step, Terms};

/// A game for which `fails` still holds, and that no single cut leaves failing.
pub fn shrink(mut game: Game, fails: impl Fn(&Game) -> bool) -> Game {
    while let Some(smaller) = smaller_games(&game).into_iter().find(&fails) {
        game = smaller;
    }
    game
}

fn smaller_games(game: &Game) -> Vec<Game> {
    let mut games = Vec::new();
    let mut with = |cut: &dyn Fn(&mut Game)| games.push(changed(game, cut));
    for id in (0..game.steps.len()).rev() {
        with(&|game| _ = game.steps.remove(id));
    }
    for (id, step) in game.steps.iter().enumerate() {
        smaller_steps(step).iter().for_each(|step| with(&|game| game.steps[id] = step.clone()));
    }
    for (id, item) in game.items.iter().enumerate() {
        (0..item.have).for_each(|have| with(&|game| game.items[id].have = have));
        smaller_effects(&item.collect).iter().for_each(|run| with(&|game| game.items[id].collect = run.clone()));
    }
    for (id, spot) in game.spots.iter().enumerate() {
        smaller_effects(&spot.enter).iter().for_each(|run| with(&|game| game.spots[id].enter = run.clone()));
    }
    for (id, area) in game.areas.iter().enumerate() {
        smaller_effects(&area.enter).iter().for_each(|run| with(&|game| game.areas[id].enter = run.clone()));
    }
    (0..game.goal_at.unwrap_or(0)).for_each(|spot| with(&|game| game.goal_at = Some(spot)));
    smaller_rules(&game.goal).iter().for_each(|rule| with(&|game| game.goal = rule.clone()));
    games
}

fn smaller_steps(step: &Step) -> Vec<Step> {
    let mut steps: Vec<Step> =
        smaller_terms(&step.terms).into_iter().map(|terms| Step { terms, ..step.clone() }).collect();
    steps.extend(step.key.map(|_| Step { key: None, ..step.clone() }));
    steps.extend(step.first_price.first().map(|_| Step { first_price: Vec::new(), ..step.clone() }));
    let going_back = |back: Back| Step { role: Role::Exit(back), ..step.clone() };
    match &step.role {
        Role::Exit(Back::None) => {}
        Role::Exit(Back::Same) => steps.push(going_back(Back::None)),
        Role::Exit(Back::Own(terms)) => {
            steps.extend(smaller_terms(terms).into_iter().map(Back::Own).chain([Back::None]).map(going_back));
        }
        _ => steps.extend(step.to.map(|_| Step { to: None, ..step.clone() })),
    }
    steps
}

fn smaller_terms(terms: &Terms) -> Vec<Terms> {
    let rules = smaller_rules(&terms.req).into_iter().map(|req| Terms { req, ..terms.clone() });
    let prices = (0..terms.price.len()).map(|part| changed(terms, &|terms| _ = terms.price.remove(part)));
    let effects = smaller_effects(&terms.effects).into_iter().map(|effects| Terms { effects, ..terms.clone() });
    rules.chain(prices).chain(effects).collect()
}

fn smaller_rules(rule: &Rule) -> Vec<Rule> {
    let parts: Vec<&Rule> = match rule {
        Rule::Free => return Vec::new(),
        Rule::Not(inner) => vec![inner],
        Rule::And(left, right) | Rule::Or(left, right) => vec![left, right],
        Rule::If(test, then, otherwise) => vec![test, then, otherwise],
        _ => Vec::new(),
    };
    [Rule::Free].into_iter().chain(parts.into_iter().cloned()).collect()
}

fn smaller_effects(effects: &[Effect]) -> Vec<Vec<Effect>> {
    let mut runs = Vec::new();
    for (at, effect) in effects.iter().enumerate() {
        let replaced = |by: &[Effect]| [&effects[..at], by, &effects[at + 1..]].concat();
        runs.push(replaced(&[]));
        if let Effect::If(_, then, otherwise) = effect {
            runs.extend([replaced(then), replaced(otherwise)]);
        }
    }
    runs
}

fn changed<T: Clone>(original: &T, change: &dyn Fn(&mut T)) -> T {
    let mut copy = original.clone();
    change(&mut copy);
    copy
}
