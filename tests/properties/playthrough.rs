//! A playthrough wins, spares nothing, and on request is the smallest.

use spotflood::{Answer, Playthrough, PlaythroughOptions};

use crate::generate::MAX_STATES;
use crate::laws::{Case, holds_for};
use crate::twin::{Suppose, Twin};

fn playthrough(case: &Case<'_>, smallest: bool) -> Playthrough {
    let mut options = PlaythroughOptions::default();
    options.smallest = smallest;
    case.analyzer(|_| {}).playthrough(&options).unwrap()
}

/// The twin's numbers for the locations of `answer`.
fn locations(case: &Case<'_>, answer: &Playthrough, with_events: bool) -> Vec<usize> {
    let (named, listed) = (case.game.named_locations(), answer.spheres.iter().flatten());
    let number = |name: &String| named.iter().find(|(_, own)| own == name).unwrap().0;
    listed.filter(|pickup| with_events || !pickup.event).map(|pickup| number(&pickup.location)).collect()
}

/// Whether the game is won when only the locations in `kept` give anything. `None` if it is too large for the twin.
fn wins(case: &Case<'_>, kept: u64) -> Option<bool> {
    let twin = Twin::new(case.game).supposing(Suppose { empty: !kept, ..Suppose::default() });
    Some(twin.explore(4 * MAX_STATES)?.shortest_win().is_some())
}

fn bits(locations: impl IntoIterator<Item = usize>) -> u64 {
    locations.into_iter().fold(0, |bits, location| bits | 1 << location)
}

fn assert_minimal(case: &Case<'_>, answer: &Playthrough) {
    let is_winnable = case.graph.shortest_win().is_some();
    assert_eq!(answer.winnable, if is_winnable { Answer::Yes } else { Answer::No });
    if !is_winnable {
        return assert!(answer.spheres.is_empty() && answer.route.is_none());
    }
    let kept = locations(case, answer, true);
    let all = bits(kept.iter().copied());
    assert_ne!(wins(case, all), Some(false), "{answer}");
    assert!(answer.undecided.is_empty());
    for location in kept {
        assert_ne!(wins(case, all & !(1 << location)), Some(true), "{location} can be spared in {answer}");
    }
    let route = answer.route.as_ref().unwrap().to_string();
    let replay = case.analyzer(|_| {}).replay_text("route.txt", &route).unwrap();
    assert!(replay.legal && replay.wins, "{route}");
}

#[test]
fn it_wins_and_spares_nothing() {
    holds_for(150, |case| assert_minimal(case, &playthrough(case, false)));
}

#[test]
fn no_win_takes_fewer_pickups_than_the_smallest() {
    holds_for(100, |case| {
        let (game, answer) = (case.game, playthrough(case, true));
        assert_minimal(case, &answer);
        let is_pickup = |&location: &usize| game.locations[location].is_some_and(|item| !game.items[item].is_event);
        let pickups: Vec<usize> = (0..game.locations.len()).filter(is_pickup).collect();
        if answer.winnable != Answer::Yes || pickups.len() > 8 {
            return;
        }
        assert_eq!(answer.smallest, Some(Answer::Yes));
        let (events, ours) = (!bits(pickups.iter().copied()), locations(case, &answer, false).len());
        for choice in (0..1_u32 << pickups.len()).filter(|choice| (choice.count_ones() as usize) < ours) {
            let chosen = bits((0..pickups.len()).filter(|at| choice >> at & 1 == 1).map(|at| pickups[at]));
            assert_ne!(wins(case, events | chosen), Some(true), "{chosen:b} beats {answer}");
        }
    });
}
