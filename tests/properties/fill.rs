//! `fill` and `design` against the twin, and against a list of every placement.

use std::collections::{BTreeMap, BTreeSet};

use spotflood::{Analyzer, DesignOptions, Fill, FillOptions, Mend, Options, Orders, Placement, Safety, Verdict};

use crate::game::{Game, Role};
use crate::generate::{self, Flavour, MAX_STATES};
use crate::load;
use crate::shape::choices_by_order;
use crate::softlock::brute::Plays;
use crate::softlock::dungeon::dungeon;
use crate::twin::{Suppose, Twin};

/// With a budget that keeps the tests quick. What it leaves unproved, `fill` does not claim.
fn analyzer(game: &Game) -> Analyzer {
    let mut options = Options::default();
    options.budget = 100_000;
    load::analyzer(game, &options)
}

fn shuffling() -> FillOptions {
    let mut options = FillOptions::default();
    (options.shuffle, options.attempts) = (true, 40);
    options
}

/// Games of every kind, and key dungeons, that have a pickup to move and few enough slots to try every placement.
fn games(count: u64) -> impl Iterator<Item = (u64, Game)> {
    let games = (0..count).map(|seed| (seed, if seed % 3 == 2 { dungeon(seed) } else { generate::game(seed).0 }));
    games.filter(|(_, game)| {
        let slots = slots(game);
        slots.len() <= 6 && slots.iter().any(|&(slot, _)| game.locations[slot].is_some())
    })
}

fn slots(game: &Game) -> Vec<(usize, String)> {
    let is_event = |location: usize| game.locations[location].is_some_and(|item| game.items[item].is_event);
    game.named_locations().into_iter().filter(|&(location, _)| !is_event(location)).collect()
}

/// `game` with its pickups moved, none of them lost or gained.
fn placed(game: &Game, placement: &Placement) -> Game {
    let mut placed = game.clone();
    for (slot, name) in slots(game) {
        let item = |name: &String| (0..game.items.len()).find(|&item| game.item_name(item) == *name).unwrap();
        placed.locations[slot] = placement.items.get(&name).map(item);
    }
    let [mut before, mut after] = [game, &placed].map(|game| game.locations.clone());
    before.sort_unstable();
    after.sort_unstable();
    assert_eq!(before, after);
    placed
}

/// Every way to move the pickups, if they have no more than `most` slots.
fn all_placements(game: &Game, most: usize) -> Option<Vec<Game>> {
    let slots: Vec<usize> = slots(game).into_iter().map(|(slot, _)| slot).collect();
    let mut all = BTreeSet::from([game.locations.clone()]);
    for (index, &slot) in (slots.len() <= most).then_some(&slots)?.iter().enumerate() {
        for (mut locations, &other) in
            all.clone().into_iter().flat_map(|one| std::iter::repeat(one).zip(&slots[..index]))
        {
            locations.swap(slot, other);
            all.insert(locations);
        }
    }
    Some(all.into_iter().map(|locations| Game { locations, ..game.clone() }).collect())
}

fn verdict(game: &Game) -> Option<Verdict> {
    Plays::of(game, false).map(|plays| plays.verdict())
}

/// Whether every state can be won, and in logic if logic leads to it.
fn is_safe(game: &Game) -> Option<bool> {
    let plays = Plays::of(game, false)?;
    Some(matches!(plays.verdict(), Verdict::Safe | Verdict::NeedsTricks) && plays.nearest_trap(false).is_none())
}

#[test]
fn every_fill_can_be_won_and_is_as_safe_as_it_claims() {
    let (mut filled, mut safe, mut impossible) = (0, 0, 0);
    for (seed, game) in games(300) {
        let mut options = shuffling();
        options.uniform = seed % 4 == 3;
        match analyzer(&game).fill(seed, &options).unwrap() {
            Fill::Placed(fill) => {
                let game = placed(&game, &fill.placement);
                assert!(Twin::new(&game).can_win(), "seed {seed}");
                let claimed = [(Safety::Safe, Verdict::Safe), (Safety::NeedsTricks, Verdict::NeedsTricks)];
                if let Some(((_, claimed), actual)) =
                    claimed.iter().find(|(own, _)| *own == fill.safety).zip(verdict(&game))
                {
                    assert_eq!(*claimed, actual, "seed {seed}");
                    safe += 1;
                }
                assert!(fill.safety != Safety::Unchecked && is_safe(&game) != Some(false), "seed {seed}");
                filled += 1;
            }
            Fill::Failed(failure) if failure.impossible => {
                let Some(all) = all_placements(&game, 4) else { continue };
                assert!(all.iter().all(|game| is_safe(game) != Some(true)), "seed {seed}: {failure}");
                impossible += 1;
            }
            Fill::Failed(_) => {}
        }
    }
    assert!(filled > 40 && safe > 5 && impossible > 0, "{filled} filled, {safe} safe, {impossible} impossible");
}

#[test]
fn a_mended_fill_can_be_won_and_one_that_is_not_mended_is_as_drawn() {
    let (mut mended, mut as_drawn) = (0, 0);
    let (mut mending, mut plain) = (shuffling(), shuffling());
    (mending.mend, plain.mend, plain.allow_softlocks) = (Mend::Always, Mend::Never, true);
    for (number, game) in games(300) {
        let analyzer = analyzer(&game);
        for seed in 0..4 {
            mending.allow_softlocks = seed > 0;
            let Fill::Placed(fill) = analyzer.fill(seed, &mending).unwrap() else { continue };
            let game = placed(&game, &fill.placement);
            assert!(Twin::new(&game).can_win(), "game {number}, seed {seed}");
            if matches!(fill.safety, Safety::Safe | Safety::NeedsTricks) {
                assert_ne!(is_safe(&game), Some(false), "game {number}, seed {seed}");
            }
            if fill.attempts.made == 1 {
                let drawn = analyzer.fill(seed, &plain).unwrap();
                let is_as_drawn = matches!(&drawn, Fill::Placed(drawn) if drawn.attempts.made == 1 && drawn.placement == fill.placement);
                assert_eq!(fill.mended, !is_as_drawn, "game {number}, seed {seed}");
                *if fill.mended { &mut mended } else { &mut as_drawn } += 1;
            }
        }
    }
    assert!(mended > 10 && as_drawn > 100, "{mended} mended, {as_drawn} as drawn");
}

#[test]
fn uniform_draws_give_every_winnable_placement_its_share() {
    const EACH: usize = 60;
    let mut options = shuffling();
    (options.uniform, options.allow_softlocks, options.attempts) = (true, true, 1_000);
    let mut compared = 0;
    for (seed, game) in games(120) {
        let Some(mut all) = all_placements(&game, 4) else { continue };
        all.retain(|game| Twin::new(game).can_win());
        let analyzer = analyzer(&game);
        if all.is_empty() {
            assert!(matches!(analyzer.fill(seed, &options).unwrap(), Fill::Failed(failure) if failure.impossible));
            continue;
        }
        let mut expected: BTreeMap<String, BTreeMap<String, usize>> = BTreeMap::new();
        for (one, (slot, name)) in all.iter().flat_map(|one| std::iter::repeat(one).zip(slots(&game))) {
            if let Some(item) = one.locations[slot] {
                *expected.entry(game.item_name(item)).or_default().entry(name).or_default() += EACH;
            }
        }
        let tally = analyzer.fill_many(0, (EACH * all.len()) as u64, &options, &()).unwrap();
        for (item, landings) in expected {
            assert!(tally.frequency[&item].keys().eq(landings.keys()), "seed {seed}, {item}");
            for (&seen, &due) in tally.frequency[&item].values().zip(landings.values()) {
                assert!((seen as f64 - due as f64).abs() < 4.5 * (due as f64).sqrt(), "seed {seed}: {seen} of {due}");
            }
        }
        compared += usize::from(all.len() > 1);
    }
    assert!(compared > 15, "{compared} games");
}

#[test]
fn a_seed_fills_alike_alone_and_among_others() {
    for (seed, game) in games(60) {
        let (analyzer, mut options) = (analyzer(&game), shuffling());
        options.mend = if seed % 2 == 0 { Mend::Always } else { Mend::Never };
        let tally = analyzer.fill_many(5, 6, &options, &()).unwrap();
        let (mut frequency, mut attempts) = (BTreeMap::<String, BTreeMap<String, u64>>::new(), 0);
        for one in 5..5 + tally.count {
            let Fill::Placed(fill) = analyzer.fill(one, &options).unwrap() else { panic!("seed {one} of game {seed}") };
            attempts += fill.attempts.made;
            for (location, item) in fill.placement.items {
                *frequency.entry(item).or_default().entry(location).or_default() += 1;
            }
        }
        attempts += tally.stopped.map_or(0, |stopped| stopped.attempts.made);
        assert_eq!((frequency, attempts), (tally.frequency, tally.attempts.made), "game {seed}");
    }
}

fn holding(game: &Game, items: &BTreeSet<String>) -> u64 {
    let holds = |&slot: &usize| game.locations[slot].is_some_and(|item| items.contains(&game.item_name(item)));
    slots(game).into_iter().map(|(slot, _)| slot).filter(holds).map(|slot| 1 << slot).sum()
}

/// The orders of the locations that hold `progression`, if the game is safe and play can reach every such location.
fn orders(game: &Game, progression: &BTreeSet<String>) -> Option<usize> {
    let locations = holding(game, progression);
    let graph = Twin::new(game).explore(MAX_STATES)?;
    // A location that an effect marks as visited gives nothing.
    let visits = graph.moves.iter().flatten().map(|(taken, _)| match game.steps[taken.step].role {
        Role::Visit(location) => 1 << location,
        _ => 0,
    });
    let collected = visits.fold(0, |all: u64, one| all | one);
    (is_safe(game)? && collected & locations == locations).then(|| choices_by_order(game, &graph, locations).len())
}

/// How many spheres the locations that hold `progression` make, in a monotone game.
fn depth(game: &Game, progression: &BTreeSet<String>) -> usize {
    let all = holding(game, progression);
    let after_sphere = |&empty: &u64| {
        let visited = Twin::new(game).supposing(Suppose { empty, ..Suppose::default() }).explore(MAX_STATES)?.visited();
        (empty & visited != 0).then_some(empty & !visited)
    };
    std::iter::successors(Some(all), after_sphere).count() - 1
}

#[test]
fn design_finds_the_true_optimum() {
    let (mut compared, mut deepened) = (0, 0);
    for (seed, game) in games(200) {
        let Some(all) = all_placements(&game, 4) else { continue };
        let mut options = DesignOptions::default();
        (options.shuffle, options.top) = (true, 1);
        let analyzer = load::analyzer(&game, &Options::default());
        let found = analyzer.design(seed, &options).unwrap();
        let Some(best) = found.designs.first() else {
            let pickups = (0..game.items.len()).map(|item| game.item_name(item)).collect();
            assert!(
                found.optimal && all.iter().all(|game| orders(game, &pickups).is_none()),
                "seed {seed}: {found}\n{}",
                crate::write::yaml(&game)
            );
            continue;
        };
        let progression =
            best.spheres.iter().flatten().map(|location| best.placement.items[location].clone()).collect();
        for min_depth in if Flavour::of(seed) == Flavour::Monotone && seed % 3 != 2 { 0..4 } else { 0..1 } {
            let deep = all.iter().filter(|game| min_depth == 0 || depth(game, &progression) >= min_depth);
            let most = deep.filter_map(|game| orders(game, &progression)).max();
            options.min_depth = min_depth;
            let found = analyzer.design(seed, &options).unwrap();
            assert!(found.optimal && (most.is_none() || !found.designs.is_empty()), "seed {seed}");
            for best in &found.designs {
                let game = placed(&game, &best.placement);
                assert_ne!(is_safe(&game), Some(false), "seed {seed}");
                let Some(own) = orders(&game, &progression) else { continue };
                assert_eq!((best.measures.orders, Some(own)), (Orders::Exactly(own as u64), most), "seed {seed}");
                *if min_depth < 2 { &mut compared } else { &mut deepened } += 1;
            }
        }
    }
    assert!(compared > 25 && deepened > 1, "{compared} games, and {deepened} with a least depth");
}
