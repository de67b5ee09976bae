//! Routes mean to the engine what they mean to the twin, and a question can be asked from where one ends.

use std::collections::BTreeMap;

use hashbrown::HashSet;
use spotflood::{Answer, RequiredOptions};

use crate::flood::value_name;
use crate::game::{Game, Place, Role};
use crate::laws::{Case, holds_for};
use crate::twin::{Move, State, Suppose, Twin};

/// The line of route text for a move, as the manual spells it.
pub fn line(game: &Game, taken: Move) -> String {
    let step = &game.steps[taken.step];
    match (&step.role, step.at) {
        (Role::Exit(_), _) => format!("Take exit {}", exit_name(game, taken)),
        (Role::Visit(_), _) => format!("Visit {}", game.visit_name(taken.step)),
        (Role::OnEmpty(variable), _) => format!("! Do Out of v{variable}"),
        (Role::Action, Some(spot)) => format!("! Do S{spot} > A{}", taken.step),
        (Role::Action, None) => format!("! Do A{}", taken.step),
    }
}

/// Exits are numbered in the order written, and ways back after them.
pub fn exit_name(game: &Game, taken: Move) -> String {
    let stem = |taken: Move| match Twin::new(game)
        .course(taken)
        .filter(|_| matches!(game.steps[taken.step].role, Role::Exit(_)))?
    {
        (Some(from), _, Some(Place::Spot(to))) => Some(format!("S{from} ==> S{to}")),
        (Some(from), _, Some(Place::Variable(to))) => Some(format!("S{from} ==> ^v{to}")),
        _ => None,
    };
    let all =
        [false, true].into_iter().flat_map(|backwards| (0..game.steps.len()).map(move |step| Move { step, backwards }));
    let earlier = all.take_while(|&other| other != taken).filter(|&other| stem(other) == stem(taken));
    format!("{} ({})", stem(taken).unwrap(), earlier.count() + 1)
}

/// An `on_empty` that says nothing ends the play. The twin has it as a step that changes nothing.
fn is_a_step(game: &Game, taken: Move) -> bool {
    let step = &game.steps[taken.step];
    !matches!(step.role, Role::OnEmpty(_)) || step.to.is_some() || !step.terms.effects.is_empty()
}

/// A walk that the seed picks: its text, the state it ends in, and whether it ever won. It favours new states.
fn wander(case: &Case<'_>, length: u64) -> (String, usize, bool) {
    let (mut text, mut seen, mut at) = (String::new(), vec![0], 0);
    for turn in 0..length {
        let all: Vec<(Move, usize)> =
            case.graph.moves[at].iter().copied().filter(|&(taken, _)| is_a_step(case.game, taken)).collect();
        let fresh: Vec<(Move, usize)> = all.iter().copied().filter(|(_, to)| !seen.contains(to)).collect();
        let moves = if fresh.is_empty() { all } else { fresh };
        let roll = ((case.seed * 64 + turn).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize;
        let Some(&(taken, to)) = moves.get(roll % moves.len().max(1)) else { break };
        text += &(line(case.game, taken) + "\n");
        seen.push(to);
        at = to;
    }
    (text, at, seen.iter().any(|&state| case.graph.wins[state]))
}

/// Every state that the moves which `allowed` accepts lead to from `start`.
pub fn closure(twin: Twin<'_>, start: State, allowed: impl Fn(&State, Move) -> bool) -> Vec<State> {
    let (mut states, mut seen, mut next) = (vec![start], HashSet::<State>::from([start]), 0);
    while let Some(&state) = states.get(next) {
        states.extend(
            twin.successors(&state).filter(|&(taken, to)| allowed(&state, taken) && seen.insert(to)).map(|(_, to)| to),
        );
        next += 1;
    }
    states
}

/// Exits, and global actions that do nothing but move.
pub fn travels(game: &Game, taken: Move) -> bool {
    let step = &game.steps[taken.step];
    matches!(step.role, Role::Exit(_)) || (step.at.is_none() && step.to.is_some() && step.terms.effects.is_empty())
}

#[test]
fn a_walk_ends_where_the_twin_says_and_an_illegal_step_is_refused() {
    holds_for(150, |case| {
        let (game, analyzer) = (case.game, case.analyzer(|_| {}));
        let (text, end, won) = wander(case, 30);
        let (replay, state) = (analyzer.replay_text("walk.txt", &text).unwrap(), case.graph.states[end]);
        assert!(replay.legal && replay.filled == 0, "{replay}{text}");
        let held = (0..game.items.len()).filter(|&item| state.counts[item] > 0);
        let items: BTreeMap<String, u32> = held.map(|item| (game.item_name(item), state.counts[item].into())).collect();
        assert_eq!((&replay.items, &replay.spot, replay.wins), (&items, &format!("S{}", state.spot), won));
        for variable in 0..game.variables.len() {
            assert_eq!(
                replay.context[&format!("v{variable}")].to_string(),
                value_name(game, variable, state.values[variable])
            );
        }
        assert_eq!(analyzer.replay_text("written.txt", &replay.route.to_string()).unwrap(), replay);

        for taken in (0..game.steps.len()).flat_map(|step| [false, true].map(|backwards| Move { step, backwards })) {
            let starts_here =
                Twin::new(game).course(taken).is_some_and(|(at, ..)| at.is_none_or(|at| at == state.spot));
            if starts_here && is_a_step(game, taken) && case.graph.moves[end].iter().all(|&(legal, _)| legal != taken) {
                let longer = analyzer.replay_text("walk.txt", &(text.clone() + &line(game, taken))).unwrap();
                assert_eq!(
                    (longer.legal, longer.line),
                    (false, Some(text.lines().count() + 1)),
                    "{}",
                    line(game, taken)
                );
            }
        }
    });
}

#[test]
fn a_gap_is_filled_exactly_if_moving_alone_gets_there() {
    holds_for(100, |case| {
        let (analyzer, (text, end, _)) = (case.analyzer(|_| {}), wander(case, case.seed % 12));
        let within = closure(Twin::new(case.game), case.graph.states[end], |_, taken| travels(case.game, taken));
        for spot in 0..case.game.spots.len() {
            let replay = analyzer.replay_text("gap.txt", &format!("{text}Move... to S{spot}")).unwrap();
            assert_eq!(replay.legal, within.iter().any(|state| state.spot == spot), "{text}to S{spot}: {replay}");
        }
    });
}

#[test]
fn answers_after_a_route_are_exact() {
    holds_for(150, |case| {
        let (text, end, _) = wander(case, 1 + case.seed % 9);
        let (start, file) = (case.graph.states[end], tempfile::NamedTempFile::new().unwrap());
        std::fs::write(&file, &text).unwrap();
        let analyzer = case.analyzer(|options| options.after = Some(file.path().to_owned()));
        let answer = analyzer.required(&RequiredOptions::default()).unwrap();
        let wins = |at_most: Option<(usize, u8)>| {
            let twin = Twin::new(case.game).supposing(Suppose { at_most, ..Suppose::default() });
            closure(twin, start, |_, _| true).iter().any(|state| twin.wins(state))
        };
        if !wins(None) {
            return assert_eq!(answer.winnable, Answer::No, "after\n{text}");
        }
        let more = |item: usize| (0..u8::MAX).find(|more| wins(Some((item, start.counts[item] + more)))).unwrap();
        let needed = (0..case.game.items.len()).map(|item| (case.game.item_name(item), u32::from(more(item))));
        let needed: BTreeMap<String, u32> = needed.filter(|&(_, copies)| copies > 0).collect();
        assert_eq!(
            (answer.winnable, answer.required, answer.undecided),
            (Answer::Yes, needed, Vec::new()),
            "after\n{text}"
        );
    });
}
