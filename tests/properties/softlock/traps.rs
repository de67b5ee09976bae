//! Each trap is real, is told truly, and is as short as it says.

use std::collections::BTreeSet;

use spotflood::{Answer, LoadOptions, Rescue, SoftlockOptions, Trap, Verdict};

use super::brute::{Edge, Plays};
use super::{Case, cases};
use crate::game::Game;
use crate::replay::line;

/// A line of the engine's route text, as the twin spells it.
fn respelt(text: &str) -> String {
    match (text.strip_prefix("* Collect "), text.split_once(" to ")) {
        (Some(pickup), _) => format!("Visit {}", pickup.split_once(" from ").unwrap().1.split(" ==> ").next().unwrap()),
        (None, Some((warp, _))) => format!("! Do {warp}"),
        (None, None) => text.to_owned(),
    }
}

/// The twin's states before and after the last step of `trap`.
fn follow(case: &Case, trap: &Trap) -> (usize, usize) {
    trap.route.steps().iter().fold((0, 0), |(_, at), text| {
        let fits =
            |edge: &&Edge| (edge.in_logic || !trap.tricks.is_empty()) && line(&case.game, edge.taken) == respelt(text);
        let edge = case.plays.edges[at].iter().find(fits);
        (at, edge.unwrap_or_else(|| panic!("`{text}` is illegal\n{}{}", trap.route, case.show())).to)
    })
}

#[test]
fn traps_replay_are_shortest_and_are_all_found() {
    let mut traps = 0;
    for case in cases(250).filter(|case| matches!(case.plays.verdict(), Verdict::Softlock | Verdict::NeedsTricks)) {
        let (answer, plays, is_fine) = (case.ask(|options| options.all = true), &case.plays, case.plays.is_fine());
        let nearest = plays.nearest_trap(answer.without_tricks == Some(Answer::No));
        assert_eq!(
            (Some(answer.route.steps().len()), answer.traps[0].shortest),
            (nearest, true),
            "{answer}{}",
            case.show()
        );
        for trap in &answer.traps {
            let (before, after) = follow(&case, trap);
            assert!(is_fine[before] && !is_fine[after], "{answer}{}", case.show());
            check_aftermath(&case, trap, after, answer.verdict == Verdict::Softlock);
            check_replay(&case, trap);
            traps += 1;
        }
        let found: BTreeSet<String> =
            answer.traps.iter().map(|trap| respelt(trap.route.steps().last().unwrap())).collect();
        let depths = plays.depths(0, |state, _| is_fine[state]);
        let from_fine = (0..plays.states.len()).filter(|&state| is_fine[state] && depths[state].is_some());
        let losing = from_fine.flat_map(|state| &plays.edges[state]).filter(|edge| !is_fine[edge.to]);
        let losing: BTreeSet<String> = losing.map(|edge| line(&case.game, edge.taken)).collect();
        assert_eq!((found.len(), found, answer.complete), (answer.traps.len(), losing, Some(true)), "{}", case.show());
    }
    assert!(traps > 80, "{traps}");
}

fn check_aftermath(case: &Case, trap: &Trap, lost: usize, with_tricks: bool) {
    let depths = case.plays.depths(lost, |_, edge| with_tricks || edge.in_logic);
    let after =
        || case.plays.states.iter().zip(&depths).filter(|(_, depth)| depth.is_some()).map(|((state, _), _)| state);
    let spots = (0..case.game.spots.len()).filter(|&spot| after().all(|state| state.spot != spot));
    let spots: BTreeSet<String> = spots.map(|spot| format!("S{spot}")).collect();
    assert_eq!(BTreeSet::from_iter(trap.lost_spots.clone()), spots, "{}{}", trap.route, case.show());
    for (location, name) in case.game.named_locations() {
        let is_lost = trap.lost_locations.iter().any(|lost| lost.location == name);
        assert!(
            !is_lost || after().all(|state| state.visited & 1 << location == 0),
            "{name}\n{}{}",
            trap.route,
            case.show()
        );
    }
}

/// The route replays with the tricks that it names, and leaves the player where `--after` says that logic cannot win.
fn check_replay(case: &Case, trap: &Trap) {
    let mut load = LoadOptions::default();
    load.set = trap.tricks.iter().map(|(trick, level)| (trick.clone(), level.to_string())).collect();
    let text = trap.route.to_string();
    let replay = case.analyzer(|_| {}, &load).replay_text("trap.txt", &text).unwrap();
    // A route that has a trick on for one step and off for another fits no one set of settings.
    if trap.tricks.is_empty() || !negates_a_trick(&case.game) {
        assert!(replay.legal && !replay.wins && replay.filled == 0, "{replay}{text}{}", case.show());
    }
    if trap.tricks.is_empty() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &text).unwrap();
        let after = case.analyzer(|options| options.after = Some(file.path().to_owned()), &load);
        assert_eq!(
            after.softlock(&SoftlockOptions::default()).unwrap().verdict,
            Verdict::Unwinnable,
            "{text}{}",
            case.show()
        );
    }
}

fn negates_a_trick(game: &Game) -> bool {
    game.steps.iter().any(|step| format!("{:?}", step.terms.req).contains("Not(Trick"))
}

#[test]
fn what_is_said_to_free_the_player_does() {
    let mut rescues = 0;
    for case in cases(300).filter(|case| case.plays.verdict() == Verdict::Unwinnable) {
        for rescue in case.ask(|_| {}).freed_by {
            let Rescue::Item { item, copies, .. } = rescue else {
                assert!(case.plays.wins_with_tricks[0], "{}", case.show());
                continue;
            };
            let mut game = case.game.clone();
            let index = (0..game.items.len()).find(|&index| game.item_name(index) == item).unwrap();
            game.items[index].have += copies as u8;
            let Some(plays) = Plays::of(&game, case.everything) else { continue };
            assert!(plays.wins_in_logic[0], "{copies} of {item}\n{}", case.show());
            rescues += 1;
        }
    }
    assert!(rescues > 15, "{rescues}");
}

/// With a budget too small for a proof, the hunt takes over. It may give up, but must never be wrong.
#[test]
fn a_small_budget_gives_the_right_verdict_or_none() {
    let (mut hunted, mut unknown) = (0, 0);
    for case in cases(400) {
        let analyzer = case.analyzer(
            |options| options.budget = [0, 30, 150, 600, 2_000][case.seed as usize % 5],
            &LoadOptions::default(),
        );
        let (answer, expected) = (analyzer.softlock(&SoftlockOptions::default()).unwrap(), case.plays.verdict());
        let is_open = answer.verdict == Verdict::Unknown
            || (answer.winnable == Answer::Unknown && expected == Verdict::Unwinnable);
        assert!(answer.verdict == expected || (is_open && answer.verdict != Verdict::Safe), "{answer}{}", case.show());
        unknown += usize::from(answer.verdict == Verdict::Unknown);
        if answer.verdict == Verdict::Softlock {
            let (before, after) = follow(&case, &answer.traps[0]);
            let wins = &case.plays.wins_with_tricks;
            assert!(
                !wins[after] && (wins[before] || answer.traps[0].winnable_before != Answer::Yes),
                "{answer}{}",
                case.show()
            );
            hunted += usize::from(answer.hunted);
        }
    }
    assert!(hunted > 10 && unknown > 10, "{hunted} hunted, {unknown} unknown");
}
