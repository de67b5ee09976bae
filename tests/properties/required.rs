//! The answers of `required` are exact, and do not depend on how they are worked out.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use spotflood::{Analyzer, Answer, Options, Required, RequiredOptions, Simd};

use crate::generate::MAX_STATES;
use crate::laws::{Case, holds_for};
use crate::twin::{Suppose, Twin};

fn everything(analyzer: &Analyzer) -> Required {
    let mut options = RequiredOptions::default();
    (options.locations, options.implications, options.routes) = (true, true, true);
    analyzer.required(&options).unwrap()
}

fn assert_exact(case: &Case<'_>, answer: &Required) {
    let (game, twin) = (case.game, Twin::new(case.game));
    if case.graph.shortest_win().is_none() {
        return assert_eq!(answer.winnable, Answer::No);
    }
    assert_eq!(answer.winnable, Answer::Yes);
    let needed = (0..game.items.len()).map(|item| (game.item_name(item), u32::from(twin.copies_required(item))));
    let needed: BTreeMap<String, u32> = needed.filter(|&(_, copies)| copies > 0).collect();
    assert_eq!(answer.required, needed);
    assert!(answer.undecided.is_empty() && answer.undecided_counts.is_empty(), "{answer:?}");
    for item in (0..game.items.len()).filter(|&item| case.graph.states.iter().any(|state| state.counts[item] > 0)) {
        let name = game.item_name(item);
        assert_eq!(answer.optional.contains(&name), !needed.contains_key(&name), "{name}");
    }
    let locations = game.named_locations().into_iter().filter(|&(location, _)| twin.location_required(location));
    let mut locations: Vec<String> = locations.map(|(_, name)| name).collect();
    locations.sort();
    assert_eq!((&answer.required_locations, &answer.undecided_locations), (&Some(locations), &Some(Vec::new())));
}

#[test]
fn answers_are_exact() {
    holds_for(200, |case| {
        let mut options = RequiredOptions::default();
        options.locations = true;
        assert_exact(case, &case.analyzer(|_| {}).required(&options).unwrap());
    });
}

#[test]
fn what_an_item_implies_is_held_by_every_play_that_gains_it() {
    holds_for(150, |case| {
        // Implications are read off the flood, so none is left out only where that settles everything by itself.
        let unsearched = case.analyzer(|options| options.budget = 0).required(&RequiredOptions::default()).unwrap();
        let flood_is_exact = unsearched.winnable == Answer::Yes;
        let Some(implies) = everything(&case.analyzer(|_| {})).implies.filter(|_| case.graph.shortest_win().is_some())
        else {
            return;
        };
        for item in (0..case.game.items.len()).filter(|&item| case.graph.states[0].counts[item] == 0) {
            let Some(before) = case.graph.always_before(item) else { continue };
            let name = case.game.item_name(item);
            let implied = implies.get(&name).unwrap_or_else(|| panic!("{name} can be gained"));
            // One step may give several items, so what is implied may also come with the first copy.
            let gains = |other: usize, copies: u32| {
                let twin = Twin::new(case.game)
                    .supposing(Suppose { at_most: Some((other, copies as u8)), ..Suppose::default() });
                twin.explore(8 * MAX_STATES)
                    .is_some_and(|graph| graph.states.iter().any(|state| state.counts[item] > 0))
            };
            for (other, &copies) in implied {
                let other = case.item(other);
                assert!(
                    u32::from(before[other]) >= copies || !gains(other, copies - 1),
                    "{name} does not imply {implied:?}"
                );
            }
            if flood_is_exact {
                for other in (0..case.game.items.len()).filter(|&other| other != item && before[other] > 0) {
                    let copies = implied.get(&case.game.item_name(other)).copied().unwrap_or(0);
                    assert!(gains(other, copies), "{name} implies more than {implied:?}");
                }
            }
        }
    });
}

#[test]
fn merging_changes_no_answer() {
    holds_for(120, |case| {
        let [merged, plain] = [true, false].map(|merge| case.analyzer(|options| options.merge = merge));
        let [mut first, mut second] = [&merged, &plain].map(everything);
        (first.routes, second.routes) = Default::default();
        assert_eq!(first, second);
        assert_eq!(merged.reach(), plain.reach());
    });
}

#[test]
fn the_simd_level_and_the_thread_count_change_not_even_a_route() {
    holds_for(40, |case| {
        let usual = everything(&case.analyzer(|_| {}));
        for (simd, threads) in [(Simd::Portable, 1), (Simd::Avx2, 3), (Simd::Avx512, 2), (Simd::Neon, 3)] {
            let mut options = Options::default();
            (options.simd, options.threads) = (simd, NonZeroUsize::new(threads));
            match Analyzer::new(case.loaded(), &options) {
                Ok(analyzer) => assert_eq!(everything(&analyzer), usual, "{simd:?}"),
                Err(lacking) => assert_ne!(simd, Simd::Portable, "{lacking}"),
            }
        }
    });
}

#[test]
fn every_optional_thing_has_a_route_that_replays_without_it() {
    holds_for(150, |case| {
        let analyzer = case.analyzer(|_| {});
        let answer = everything(&analyzer);
        assert_exact(case, &answer);
        for proof in &answer.routes {
            let replay = analyzer.replay_text("route.txt", &proof.route.to_string()).unwrap();
            assert!(replay.legal && replay.wins && replay.filled == 0, "{replay}{}", proof.route);
            assert_eq!(replay.route, proof.route);
            for (item, enough) in &proof.enough {
                assert!(replay.items.get(item).is_none_or(|held| held <= enough), "{item} in\n{}", proof.route);
            }
        }
        for item in &answer.optional {
            assert!(answer.routes.iter().any(|proof| proof.enough.get(item) == Some(&0)), "no route is without {item}");
        }
    });
}
