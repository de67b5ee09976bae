//! `--goal` asks what the twin would say of a game with that goal.

use hashbrown::HashSet;
use spotflood::{Answer, RequiredOptions};

use crate::game::{Game, Rule};
use crate::laws::{Case, holds_for};
use crate::twin::Twin;

fn winnable(case: &Case<'_>, goal: String) -> Answer {
    case.analyzer(|options| options.goal = Some(goal)).required(&RequiredOptions::default()).unwrap().winnable
}

#[test]
fn a_spot_as_the_goal_has_to_be_reached_alive() {
    holds_for(60, |case| {
        for spot in (0..case.game.spots.len()).rev().take(3) {
            let game = Game { goal_at: Some(spot), goal: Rule::Free, ..case.game.clone() };
            let wins = case.graph.states.iter().any(|state| Twin::new(&game).wins(state));
            assert_eq!(winnable(case, format!("S{spot}")), if wins { Answer::Yes } else { Answer::No }, "S{spot}");
        }
    });
}

#[test]
fn everything_as_the_goal_takes_every_spot_and_location_in_one_play() {
    holds_for(100, |case| {
        let (graph, spots) = (case.graph, (1_u64 << case.game.spots.len()) - 1);
        let locations: u64 = case.game.named_locations().iter().map(|&(location, _)| 1 << location).sum();
        // Each state, with the spots that were entered on the way to it.
        let mut open = vec![(0, 1_u64)];
        let mut seen: HashSet<(usize, u64)> = open.iter().copied().collect();
        while let Some((state, entered)) = open.pop() {
            let next = graph.moves[state].iter().map(|&(_, to)| (to, entered | 1 << graph.states[to].spot));
            open.extend(next.filter(|&next| seen.insert(next)));
        }
        let wins = |&(state, entered): &(usize, u64)| {
            graph.wins[state] && entered == spots && graph.states[state].visited & locations == locations
        };
        assert_eq!(winnable(case, "all".to_owned()), if seen.iter().any(wins) { Answer::Yes } else { Answer::No });
    });
}
