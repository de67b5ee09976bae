//! The flood never rules out what a play can do.

use spotflood::{AccessState, Analyzer, Answer, RequiredOptions};

use crate::game::{Game, Kind, NOWHERE};
use crate::generate::{Flavour, MAX_STATES};
use crate::laws::{Case, holds_for};
use crate::twin::{State, StateGraph, Suppose, Twin};

/// The twin and the engine with an inventory that the seed picks, and with every pickup's location empty.
fn tracker(case: &Case<'_>) -> Option<(StateGraph, Analyzer)> {
    let mut game = case.game.clone();
    let mut have: Vec<(String, u32)> = Vec::new();
    for item in game.locations.iter().flatten().copied().collect::<std::collections::BTreeSet<usize>>() {
        let copies = (case.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (16 + 2 * item) & 3) as u8;
        if !game.items[item].is_event
            && case.game.named_locations().iter().any(|&(at, _)| game.locations[at] == Some(item))
        {
            game.items[item].have += copies;
            have.push((game.item_name(item), copies.into()));
        }
    }
    let is_check = |&location: &usize| game.locations[location].is_none_or(|item| !game.items[item].is_event);
    let empty = (0..game.locations.len()).filter(is_check).fold(0, |empty, location| empty | 1 << location);
    let graph = Twin::new(&game).supposing(Suppose { empty, ..Suppose::default() }).explore(4 * MAX_STATES)?;
    Some((graph, case.analyzer(|options| options.have = have)))
}

#[test]
fn reach_includes_all_that_a_play_reaches() {
    holds_for(200, |case| {
        let Some((graph, analyzer)) = tracker(case) else { return };
        let reach = analyzer.reach();
        for state in &graph.states {
            assert!(reach.spots.contains(&format!("S{}", state.spot)), "S{} is left out", state.spot);
        }
        for &(taken, _) in graph.moves.iter().flatten() {
            if matches!(case.game.steps[taken.step].role, crate::game::Role::Visit(_)) {
                let name = case.game.visit_name(taken.step);
                assert!(reach.locations.contains(&name), "{name} is left out");
            }
        }
    });
}

/// A variable's value as the engine spells it.
pub fn value_name(game: &Game, variable: usize, value: i16) -> String {
    match game.variables[variable].kind {
        Kind::Flag => (value == 1).to_string(),
        Kind::Word { .. } => format!("w{value}"),
        Kind::Integer { .. } => value.to_string(),
        Kind::Spot if value == NOWHERE => "none".to_owned(),
        Kind::Spot => format!("S{value}"),
    }
}

fn allows(access: &AccessState, game: &Game, state: &State) -> bool {
    let number = |name: &String| name[1..].parse::<usize>().unwrap();
    let value = |name: &String| value_name(game, number(name), state.values[number(name)]);
    let fits_a_mode = access.modes.iter().zip(&access.refillables_by_mode).any(|(mode, levels)| {
        let covers = |level: &std::collections::BTreeMap<String, i32>| {
            level.iter().all(|(name, &most)| i32::from(state.values[number(name)]) <= most)
        };
        mode.iter().all(|(name, held)| *held == value(name)) && (levels.is_empty() || levels.iter().any(covers))
    });
    let keys = (0..game.items.len()).filter_map(|item| Some((item, *access.points.get(&game.item_name(item))?)));
    fits_a_mode
        && access.positions.iter().all(|(name, spots)| value(name) == "none" || spots.contains(&value(name)))
        && keys.into_iter().all(|(key, least)| u32::from(state.counts[key]) >= least)
}

#[test]
fn an_access_state_allows_every_state_at_its_spot() {
    holds_for(80, |case| {
        let Some((graph, analyzer)) = tracker(case) else { return };
        for spot in 0..case.game.spots.len() {
            let access = analyzer.access_state(&format!("S{spot}")).unwrap();
            for state in graph.states.iter().filter(|state| state.spot == spot) {
                assert!(allows(&access, case.game, state), "{access:?} leaves out {state:?}");
            }
        }
    });
}

#[test]
fn the_lower_bound_is_within_the_twin_and_the_twin_within_the_upper() {
    let (settled, bounded) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    holds_for(150, |case| {
        let mut options = RequiredOptions::default();
        options.locations = true;
        let answer = case.analyzer(|options| options.budget = 0).required(&options).unwrap();
        let twin = Twin::new(case.game);
        if case.graph.shortest_win().is_none() {
            return assert_ne!(answer.winnable, Answer::Yes);
        }
        assert_ne!(answer.winnable, Answer::No);
        for (item, &copies) in &answer.required {
            assert!(copies <= twin.copies_required(case.item(item)).into(), "{copies} of {item} are not required");
        }
        for item in &answer.optional {
            assert_eq!(twin.copies_required(case.item(item)), 0, "{item} is not optional");
        }
        for (location, name) in case.game.named_locations() {
            let is_in = |names: &Option<Vec<String>>| names.as_ref().unwrap().contains(&name);
            if !is_in(&answer.undecided_locations) {
                assert_eq!(is_in(&answer.required_locations), twin.location_required(location), "{name}");
            }
        }
        let is_exact =
            || serde_json::json!(case.analyzer(|options| options.budget = 0).profile().unwrap())["exact"] == true;
        bounded.set(bounded.get() + u32::from(answer.winnable == Answer::Yes && !is_exact()));
        settled.set(
            settled.get() + u32::from(Flavour::of(case.seed) == Flavour::Monotone && answer.winnable == Answer::Yes),
        );
    });
    assert!(settled.get() > 0, "the flood was never exact, so its shortcut went untested");
    assert!(bounded.get() > 0, "the lower bound never won a game by itself");
}
