//! The other tests are only as good as the games they run on, so these test the generator.

use hashbrown::HashSet;

use crate::game::{Game, Kind};
use crate::generate::{self, Flavour};
use crate::twin::{StateGraph, Twin};
use crate::write;

const SAMPLE: u64 = 300;

fn sample() -> Vec<(Game, StateGraph)> {
    (0..SAMPLE).map(generate::game).collect()
}

#[test]
fn most_games_are_winnable_and_deep() {
    let (mut lost, mut deep, mut demanding, mut counted, mut with_choice) = (0, 0, 0, 0, 0);
    for (game, graph) in sample() {
        let Some(steps) = graph.shortest_win() else {
            lost += 1;
            continue;
        };
        let copies: Vec<u8> = (0..game.items.len()).map(|item| Twin::new(&game).copies_required(item)).collect();
        deep += u64::from(steps >= 6);
        demanding += u64::from(copies.iter().filter(|&&copies| copies > 0).count() >= 2);
        counted += u64::from(copies.iter().any(|&copies| copies > 1));
        with_choice += u64::from(copies.contains(&0));
    }
    let percent = [lost, deep, demanding, counted, with_choice].map(|games| 100 * games / SAMPLE);
    let [lost, deep, demanding, counted, with_choice] = percent;
    assert!(
        (2..=15).contains(&lost) && deep >= 60 && demanding >= 45 && counted >= 15 && with_choice >= 50,
        "{percent:?}"
    );
}

#[test]
fn every_feature_turns_up() {
    let files: Vec<String> = sample().iter().map(|(game, _)| write::yaml(game)).collect();
    #[rustfmt::skip]
    let features = [
        "key:", "both: false", "back:", "first_price:", " price:", "same_as:", "event:", "have:", "collect:", "tricks:",
        "settings:", "helpers:", "anywhere:", "areas:", "enter:", "on_empty:", "options:", "spot: null", "to: ^",
        "not Item", ") == 1", "ELSE", " < ", " -= ", "* $count", "$add_item", "$collect", "WITHIN", "SWAP", "^position",
        "$visit(", "$visited(", ") + (", ") - (", ") * (", "on_empty: {}",
    ];
    for feature in features {
        let games = files.iter().filter(|file| file.contains(feature)).count();
        assert!(games >= 3, "`{feature}` is in {games} games");
    }
}

#[test]
fn some_games_reach_more_than_64_combinations_of_modes() {
    let combinations = |seed: u64| {
        let (game, graph) = generate::game(seed);
        let modes = || {
            (0..game.variables.len()).filter(|&id| matches!(game.variables[id].kind, Kind::Flag | Kind::Word { .. }))
        };
        let seen: HashSet<Vec<i16>> =
            graph.states.iter().map(|state| modes().map(|id| state.values[id]).collect()).collect();
        seen.len()
    };
    let seeds = (0..SAMPLE).filter(|&seed| Flavour::of(seed) == Flavour::ManyModes);
    assert!(seeds.filter(|&seed| combinations(seed) > 64).count() >= 3);
}
