//! Every finding of `check` is true.

use std::cell::RefCell;
use std::collections::BTreeSet;

use spotflood::{CheckOptions, Options};

use crate::game::Role;
use crate::laws::holds_for;
use crate::replay::{closure, line};
use crate::twin::Twin;

#[test]
fn nothing_that_a_play_does_is_called_impossible() {
    let seen: RefCell<BTreeSet<&str>> = RefCell::default();
    holds_for(100, |case| {
        let (game, graph) = (case.game, case.graph);
        let check = case.loaded().check(&Options::default(), &CheckOptions::default()).unwrap();
        // Each move that some play makes, by name, with the states that it leads from and to.
        let made = || {
            let moves = graph
                .moves
                .iter()
                .enumerate()
                .flat_map(|(from, moves)| moves.iter().map(move |&(taken, to)| (taken, from, to)));
            moves.map(|(taken, from, to)| (line(game, taken), taken, from, to))
        };
        let lines: BTreeSet<String> = made().map(|(line, ..)| line).collect();
        let is_named = |line: &str, name: &str| {
            ["Take exit ", "Visit ", "! Do "].iter().any(|verb| line.strip_prefix(verb) == Some(name))
        };
        let is_made = |name: &String| lines.iter().any(|line| is_named(line, name));
        let is_reached = |name: &String| graph.states.iter().any(|state| *name == format!("S{}", state.spot));
        let most = |name: &String| graph.states.iter().map(|state| state.counts[case.item(name)]).max().unwrap();
        for finding in &check.findings {
            seen.borrow_mut().insert(finding.id);
            let names = &finding.names;
            let is_true = match finding.id {
                "unwinnable" => graph.shortest_win().is_none(),
                "unreachable-spot"
                | "unreachable-location"
                | "impassable-exit"
                | "impossible-action"
                | "unaffordable-price" => !names.iter().any(|name| is_made(name) || is_reached(name)),
                "self-locked-item" => !is_made(&names[1]),
                "unobtainable-item" => most(&names[0]) == 0,
                "too-few-copies" => {
                    finding.message.split("only ").nth(1).unwrap().split(' ').next().unwrap().parse::<u8>().unwrap()
                        >= most(&names[0])
                }
                "point-of-no-return" => {
                    let crossings = made()
                        .filter(|(line, taken, ..)| game.steps[taken.step].at.is_some() && is_named(line, &names[0]));
                    crossings.take(20).all(|(_, taken, from, to)| {
                        let later = closure(Twin::new(game), graph.states[to], |_, _| true);
                        let stays = graph.states[to].spot == graph.states[from].spot
                            && !matches!(game.steps[taken.step].role, Role::Exit(_));
                        stays || later.iter().all(|state| state.spot != graph.states[from].spot)
                    })
                }
                _ => true,
            };
            assert!(is_true, "{finding:?}");
        }
        // The search of `check` has a small budget, and may run out in a larger game.
        if graph.shortest_win().is_none() && graph.states.len() <= 500 {
            assert!(check.findings.iter().any(|finding| finding.id == "unwinnable"));
        }
    });
    let seen = seen.into_inner();
    for id in ["unwinnable", "unreachable-spot", "impassable-exit", "point-of-no-return"] {
        assert!(seen.contains(id), "no game had `{id}`");
    }
}
