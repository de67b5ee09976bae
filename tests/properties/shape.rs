//! `shape` against a list of every order.

use std::collections::{BTreeMap, BTreeSet};

use spotflood::{Options, Orders, Shape};

use crate::game::{Game, Item, Role, Step};
use crate::generate::{self, Flavour, MAX_STATES};
use crate::load;
use crate::twin::{StateGraph, Suppose, Twin};

fn shape(game: &Game) -> Shape {
    load::analyzer(game, &Options::default()).shape(1).unwrap()
}

fn mask(game: &Game, is_wanted: impl Fn(&String) -> bool) -> u64 {
    game.named_locations().iter().filter(|(_, name)| is_wanted(name)).map(|(location, _)| 1 << location).sum()
}

/// Every sequence in which a play can visit some of `locations`, as their bits.
fn sequences(game: &Game, graph: &StateGraph, locations: u64) -> BTreeSet<Vec<u64>> {
    let mut open = vec![(0, Vec::new())];
    let mut seen: hashbrown::HashSet<(usize, Vec<u64>)> = open.iter().cloned().collect();
    while let Some((from, sequence)) = open.pop() {
        for &(taken, to) in &graph.moves[from] {
            // A location that an effect marks as visited was not collected.
            let new =
                if let Role::Visit(location) = game.steps[taken.step].role { 1 << location & locations } else { 0 };
            let next = (to, sequence.iter().copied().chain((new != 0).then_some(new)).collect());
            open.extend(seen.insert(next.clone()).then_some(next));
        }
    }
    seen.into_iter().map(|(_, sequence)| sequence).collect()
}

/// For each of the longest sequences, how many choices there were at each step.
pub fn choices_by_order(game: &Game, graph: &StateGraph, locations: u64) -> Vec<Vec<usize>> {
    let all = sequences(game, graph, locations);
    let mut choices: BTreeMap<&[u64], usize> = BTreeMap::new();
    all.iter()
        .filter_map(|sequence| sequence.split_last())
        .for_each(|(_, before)| *choices.entry(before).or_default() += 1);
    let longest = all.iter().map(Vec::len).max().unwrap();
    let orders = all.iter().filter(|sequence| sequence.len() == longest);
    orders.map(|order| (0..longest).map(|step| choices[&order[..step]]).collect()).collect()
}

#[test]
fn orders_and_choices_equal_enumeration() {
    let mut branching = 0;
    for seed in 0..200 {
        let (game, graph) = generate::game(seed);
        let shape = shape(&game);
        let (locations, measures) = (mask(&game, |name| shape.items.contains_key(name)), &shape.measures);
        if locations.count_ones() > 7 {
            continue;
        }
        let orders = choices_by_order(&game, &graph, locations);
        let exact = (Orders::Exactly(orders.len() as u64), false, false);
        assert_eq!((measures.orders, measures.estimated, measures.upper_bound), exact, "seed {seed}");
        if let steps @ 2.. = orders[0].len() {
            let mean = orders.iter().flatten().sum::<usize>() as f64 / (orders.len() * steps) as f64;
            assert!((measures.mean_choices - mean).abs() < 0.001, "seed {seed}");
            let least = orders.iter().flat_map(|order| &order[..steps - 1]).min().unwrap();
            assert_eq!(measures.least_choices, *least, "seed {seed}");
        }
        branching += usize::from(orders.len() > 2);
    }
    assert!(branching > 30, "only {branching} games had more than two orders");
}

#[test]
fn spheres_and_branches_of_monotone_games_equal_the_twins() {
    for seed in (0..600).filter(|&seed| Flavour::of(seed) == Flavour::Monotone) {
        let (game, _) = generate::game(seed);
        let shape = shape(&game);
        let visited = |empty: u64| {
            let twin = Twin::new(&game).supposing(Suppose { empty, ..Suppose::default() });
            twin.explore(MAX_STATES).unwrap().visited()
        };
        let all = mask(&game, |name| shape.items.contains_key(name));
        let mut left = all;
        for sphere in &shape.spheres {
            let sphere = mask(&game, |name| sphere.contains(name));
            assert_eq!(sphere, visited(left) & left, "seed {seed}");
            left &= !sphere;
        }
        assert_eq!(visited(left) & left, 0, "seed {seed}");
        let reached = all & !left;
        let cut: Vec<u64> = (0..game.locations.len()).map(|location| reached & !visited(1 << location)).collect();
        let is_independent = |set: &u64| (0..cut.len()).all(|one| set >> one & 1 == 0 || cut[one] & set == 0);
        let subsets = std::iter::successors(Some(reached), |&set| (set != 0).then(|| (set - 1) & reached));
        let most = subsets.filter(is_independent).map(u64::count_ones).max().unwrap();
        assert_eq!(shape.measures.branches, most as usize, "seed {seed}");
    }
}

#[test]
fn junk_changes_no_measure() {
    for seed in 0..100 {
        let (mut game, _) = generate::game(seed);
        let before = shape(&game);
        game.items.push(Item::default());
        for spot in 0..game.spots.len() {
            game.steps.push(Step { role: Role::Visit(game.locations.len()), at: Some(spot), ..Step::default() });
            game.locations.push(Some(game.items.len() - 1));
        }
        assert_eq!(shape(&game), before, "seed {seed}");
    }
}
