//! `needs`, `implies`, `why`, choices, marks and importance against the twin.

use std::collections::BTreeSet;

use rayon::prelude::*;
use spotflood::{
    Analyzer, Answer, Counts, Formula, Hardness, ImpliesOptions, Importance, LoadOptions, NeedsOptions, Options,
    RequiredOptions, Why, WhyOptions,
};

use crate::game::Game;
use crate::load::analyzer;
use crate::twin::{State, Suppose, Twin};
use crate::{generate, write};

fn pickups(game: &Game) -> impl Iterator<Item = usize> {
    (0..game.items.len()).filter(|&item| !game.items[item].is_event)
}

fn index_of(game: &Game, name: &str) -> usize {
    (0..game.items.len()).find(|&item| game.item_name(item) == name).unwrap()
}

fn held(game: &Game, state: &State) -> Counts {
    let counts = pickups(game).map(|item| (game.item_name(item), u32::from(state.counts[item])));
    counts.filter(|&(_, count)| count > 0).collect()
}

fn count_in(counts: &Counts) -> impl Fn(&str) -> u32 {
    |item| counts.get(item).copied().unwrap_or(0)
}

fn covers(more: &Counts, less: &Counts) -> bool {
    less.iter().all(|(item, &count)| count_in(more)(item) >= count)
}

/// Runs `check` on each seed's game, and adds up what it counts.
fn totals<const N: usize>(seeds: u64, check: impl Fn(u64) -> [usize; N] + Sync + Send) -> [usize; N] {
    (0..seeds)
        .into_par_iter()
        .map(check)
        .reduce(|| [0; N], |left, right| std::array::from_fn(|at| left[at] + right[at]))
}

#[test]
fn implies_is_never_too_strict_and_is_the_truth_when_exact() {
    // The first budget leaves the flood alone, the second searches set by set, and the third visits every state.
    for budget in [0, 3_000, Options::default().budget] {
        let [exact, all] = totals(30, |seed| {
            let (game, graph) = generate::game(seed);
            let (mut options, mut listing) = (Options::default(), ImpliesOptions::default());
            (options.budget, listing.limit) = (budget, 1000);
            let answers = analyzer(&game, &options).all_implies(&listing).unwrap().items;
            for (name, implied) in &answers {
                let item = index_of(&game, name);
                let gains = |moves: &[_]| moves.iter().any(|&(_, to): &(_, usize)| graph.states[to].counts[item] > 0);
                let before = graph
                    .states
                    .iter()
                    .zip(&graph.moves)
                    .filter(|(state, moves)| state.counts[item] == 0 && gains(moves));
                let real: BTreeSet<Counts> = before.map(|(state, _)| held(&game, state)).collect();
                let context =
                    || format!("seed {seed}, budget {budget}, {name}: {implied:?}\n{real:?}\n{}", write::yaml(&game));
                for counts in &real {
                    assert!(
                        implied.formula.holds(&count_in(counts)) && covers(counts, &implied.always),
                        "{}",
                        context()
                    );
                    assert!(implied.any_of.iter().any(|set| covers(counts, set)), "{}", context());
                }
                if implied.exact {
                    let always =
                        graph.always_before(item).map(|counts| held(&game, &State { counts, ..State::default() }));
                    assert_eq!(implied.always, always.unwrap_or_default(), "{}", context());
                    let least = real.iter().filter(|&set| real.iter().all(|other| other == set || !covers(set, other)));
                    assert_eq!(BTreeSet::from_iter(&implied.any_of), least.collect(), "{}", context());
                }
            }
            [answers.values().filter(|implied| implied.exact).count(), answers.len()]
        });
        assert!(exact * if budget < 10_000 { 20 } else { 2 } > all, "budget {budget}: {exact} of {all} are exact");
    }
}

#[test]
fn needs_is_what_reach_says_and_never_too_strict() {
    let [exact] = totals(30, |seed| {
        let (mut game, _) = generate::game(seed);
        let needs = analyzer(&game, &Options::default()).all_needs(&NeedsOptions::default()).unwrap().locations;
        let (written, mut exact) = (game.clone(), 0);
        let is_pickup = |location: usize| written.locations[location].is_some_and(|item| !written.items[item].is_event);
        let empty =
            (0..game.locations.len()).filter(|&location| is_pickup(location)).map(|location| 1 << location).sum();
        for draw in 0..8_u64 {
            let (mut options, text) = (Options::default(), write::yaml(&written));
            for item in pickups(&written).filter(|&item| text.contains(&written.item_name(item))) {
                let placed = written.locations.iter().filter(|&&held| held == Some(item)).count() as u64;
                let more = ((seed * 8 + draw + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (3 * item)) % (placed + 1);
                game.items[item].have = written.items[item].have + more as u8;
                options.have.extend((more > 0).then(|| (written.item_name(item), more as u32)));
            }
            let counts: Counts = options.have.iter().cloned().collect();
            let reached = analyzer(&written, &options).reach().locations;
            let context = |name: &str| format!("seed {seed}, {name} with {counts:?}: {:?}\n{text}", needs[name]);
            let holds =
                |name: &str| needs[name].formula.to_string().parse::<Formula>().unwrap().holds(&count_in(&counts));
            needs.keys().for_each(|name| assert_eq!(holds(name), reached.contains(name), "{}", context(name)));
            let Some(graph) = Twin::new(&game).supposing(Suppose { empty, ..Suppose::default() }).explore(20_000)
            else {
                continue;
            };
            let taken: BTreeSet<usize> = graph.moves.iter().flatten().map(|(taken, _)| taken.step).collect();
            for (location, name) in game.named_locations() {
                let is_real = taken.contains(&game.first_visit(location).unwrap());
                assert!(holds(&name) == is_real || (holds(&name) && !needs[&name].exact), "{}", context(&name));
                exact += usize::from(needs[&name].exact);
            }
        }
        [exact]
    });
    assert!(exact > 0, "{exact}");
}

#[test]
fn why_gives_a_route_or_items_that_help() {
    let [routes, helped, by_tricks] = totals(40, |seed| {
        let (mut game, _) = generate::game(seed);
        // Taking an item away makes most games unwinnable.
        let location = seed as usize % game.locations.len().max(1);
        if let Some(held) = game.locations.get_mut(location).filter(|_| seed % 3 > 0) {
            *held = held.filter(|&item| game.items[item].is_event);
        }
        let text = write::yaml(&game);
        let Ok(read) = spotflood::Game::parse("game.yaml", &text, &LoadOptions::default()) else { return [0; 3] };
        let analyzer = Analyzer::new(read, &Options::default()).unwrap();
        let why = analyzer.why(None, &WhyOptions::default()).unwrap();
        let context = format!("seed {seed}: {why:?}\n{text}");
        assert_eq!(why.reachable, if Twin::new(&game).can_win() { Answer::Yes } else { Answer::No }, "{context}");
        if let Some(route) = &why.route {
            let replay = analyzer.replay_text("route", &route.to_string()).unwrap();
            assert!(replay.legal && replay.wins, "{context}");
        }
        for set in why.missing.iter().filter(|_| why.missing_proved) {
            let mut given = game.clone();
            set.iter().for_each(|(name, &count)| given.items[index_of(&game, name)].have += count as u8);
            assert!(Twin::new(&given).can_win(), "{context}");
        }
        assert_eq!(names_a_cause(&why), why.reachable == Answer::No, "{context}");
        if why.blocked == Some(Hardness::Hard) {
            assert!(!Twin::new(&game).supposing(Suppose { tricks: true, ..Suppose::default() }).can_win(), "{context}");
        }
        if why.blocked == Some(Hardness::Logic) {
            why.tricks.iter().for_each(|tricks| assert!(wins_with(&text, tricks, None), "{context}"));
        }
        [why.route.is_some(), !why.missing.is_empty(), why.blocked == Some(Hardness::Logic)].map(usize::from)
    });
    assert!(routes > 0 && helped + by_tricks > 0, "{routes} {helped} {by_tricks}");
}

fn names_a_cause(why: &Why) -> bool {
    let conflict = why.conflict.as_ref().map_or(0, |conflict| conflict.terms.len());
    why.blocked_steps.len() + why.no_way_in.len() + why.fatal_steps.len() + conflict > 0
}

#[test]
fn why_required_agrees_with_the_twin_and_names_a_cause() {
    let [cuts, others, routes] = totals(40, |seed| {
        let (game, _) = generate::game(seed);
        let (analyzer, twin, mut seen) = (analyzer(&game, &Options::default()), Twin::new(&game), [0; 3]);
        let wins_with = |item: usize, copies: u32| {
            twin.supposing(Suppose { at_most: Some((item, copies as u8)), ..Suppose::default() }).can_win()
        };
        for item in (0..game.items.len()).filter(|_| twin.can_win()) {
            let Ok(why) = analyzer.why_required(&game.item_name(item), &WhyOptions::default()) else { continue };
            let context = format!("seed {seed}: {why:#?}\n{}", write::yaml(&game));
            assert!(wins_with(item, why.copies), "{context}");
            assert!(why.copies == 0 || !wins_with(item, why.copies - 1), "{context}");
            assert_eq!(why.required, if why.copies > 0 { Answer::Yes } else { Answer::No }, "{context}");
            assert_eq!(names_a_cause(&why.with_fewer), why.copies > 0, "{context}");
            let is_cut = !why.with_fewer.cut_off_without.is_empty();
            // Every win takes a step of a cut, so none is left once those are avoided.
            let mut avoiding = Options::default();
            avoiding.avoid = why.with_fewer.blocked_steps.iter().map(|blocked| blocked.step.clone()).collect();
            let read = spotflood::Game::parse("game.yaml", &write::yaml(&game), &LoadOptions::default()).unwrap();
            if is_cut && avoiding.avoid.iter().all(|step| step.contains("==>")) {
                let without = Analyzer::new(read, &avoiding).unwrap().required(&RequiredOptions::default()).unwrap();
                assert_eq!(without.winnable, Answer::No, "{context}");
                seen[0] += 1;
            }
            seen[1] += usize::from(why.copies > 0 && !is_cut);
            seen[2] += usize::from(why.with_fewer.route.is_some());
        }
        seen
    });
    assert!(cuts > 0 && others > 0 && routes > 0, "{cuts} {others} {routes}");
}

/// Whether the game can be won with these tricks, and with fewer copies of an item.
fn wins_with(text: &str, tricks: &Counts, fewer: Option<(&str, u32)>) -> bool {
    let mut load = LoadOptions::default();
    load.set = tricks.keys().map(|trick| (trick.clone(), "true".to_owned())).collect();
    let analyzer = Analyzer::new(spotflood::Game::parse("game.yaml", text, &load).unwrap(), &Options::default());
    let required = analyzer.unwrap().required(&RequiredOptions::default()).unwrap();
    required.winnable == Answer::Yes && fewer.is_none_or(|(item, than)| count_in(&required.required)(item) < than)
}

#[test]
fn choices_marks_and_importance_hold() {
    let [choices, logic, sometimes, undecided] = totals(60, |seed| {
        let (game, graph) = generate::game(seed);
        let mut options = RequiredOptions::default();
        (options.importance, options.choices, options.marks) = (true, true, true);
        let answer = analyzer(&game, &Options::default()).required(&options).unwrap();
        let (text, twin) = (write::yaml(&game), Twin::new(&game));
        let context = format!("seed {seed}: {answer:?}\n{text}");
        let (choices, marks, importance) = (answer.choices.unwrap(), answer.marks.unwrap(), answer.importance.unwrap());
        for (state, _) in graph.states.iter().zip(&graph.wins).filter(|(_, wins)| **wins) {
            let counts = held(&game, state);
            let makes = |choice: &Counts| choice.iter().any(|(item, &least)| count_in(&counts)(item) >= least);
            assert!(choices.iter().all(makes), "{counts:?} in {context}");
        }
        for (name, mark) in &marks {
            let (least, skips) =
                (answer.required[name], |tricks| wins_with(&text, tricks, Some((name, answer.required[name]))));
            let suppose = Suppose { tricks: true, at_most: Some((index_of(&game, name), least as u8 - 1)), empty: 0 };
            assert!(mark.kind != Hardness::Hard || !twin.supposing(suppose).can_win(), "{name} in {context}");
            assert!(mark.kind != Hardness::Logic || mark.tricks.iter().all(skips), "{name} in {context}");
        }
        let mut open = game.named_locations();
        // Where nothing does harm, a required location is in every set, and leaving those out saves the twin much work.
        let is_harmless = !text.contains("$visit");
        open.retain(|(location, _)| {
            game.locations[*location].is_some()
                && !importance.is_empty()
                && !(is_harmless && twin.location_required(*location))
        });
        if open.len() <= 7 {
            let empty = |set: u32| (0..open.len()).filter(|at| set >> at & 1 == 0).map(|at| 1 << open[at].0).sum();
            let wins = |&set: &u32| twin.supposing(Suppose { empty: empty(set), ..Suppose::default() }).can_win();
            let winning: Vec<u32> = (0..1 << open.len()).filter(wins).collect();
            let minimal = winning.iter().filter(|&&set| winning.iter().all(|&other| other == set || other & !set != 0));
            let (useful, always) = minimal.fold((0, u32::MAX), |(useful, always), set| (useful | set, always & set));
            for (at, (_, name)) in open.iter().enumerate() {
                let truth = match (useful >> at & 1, always >> at & 1) {
                    (_, 1) => Importance::Required,
                    (1, _) => Importance::Sometimes,
                    _ => Importance::Never,
                };
                assert!([truth, Importance::Undecided].contains(&importance[name]), "{name} in {context}");
            }
        }
        let [sometimes, undecided] = [Importance::Sometimes, Importance::Undecided]
            .map(|wanted| importance.values().filter(|&&is| is == wanted).count());
        [choices.len(), marks.values().filter(|mark| mark.kind == Hardness::Logic).count(), sometimes, undecided]
    });
    assert!(choices + logic > 0 && sometimes > undecided, "{choices} {logic} {sometimes} {undecided}");
}
