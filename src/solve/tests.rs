//! For each strategy, a game that it settles and the ones before it do not.

use super::{Cache, Checkpoints, Hints, Meter, Query, Share, Solution, Solver, Strategy, Verdict, Witness};
use crate::compile::{CompileOptions, compile};
use crate::flood::{Lanes, Simd};
use crate::play::WhatIf;
use crate::read::{LoadOptions, Reading, load_text};

pub(super) fn with_solver<T>(text: &str, budget: u64, ask: impl FnOnce(Solver<'_>) -> T) -> T {
    let mut reading = Reading::default();
    let graph = load_text("game.yaml", text, &LoadOptions::default(), &mut reading);
    let graph = graph.unwrap_or_else(|| panic!("{:?}", reading.problems));
    let compiled = compile(&graph, CompileOptions { merge: true, keep_places: false, keep_steps: false });
    ask(Solver {
        graph: &graph,
        compiled: &compiled,
        lanes: &Lanes::new(Simd::Auto).unwrap(),
        budget,
        cache: &Cache::default(),
        meter: &Meter::default(),
    })
}

fn solve(solver: Solver<'_>, query: &Query<'_>) -> Solution {
    solver.solve(query, Share::QUERY, &solver.budget(Share::QUERY))
}

fn settled(text: &str) -> (Option<bool>, Strategy) {
    let solution = with_solver(text, 100_000, |solver| solve(solver, &Query::default()));
    (solution.verdict.wins(), solution.strategy)
}

fn pit(gem_lies_in: &str) -> String {
    let chest = |spot: &str| if spot == gem_lies_in { "{Chest: Gem}" } else { "{}" };
    format!(
        "start: Yard\ngoal: {{at: Gate, req: Gem}}\nspots:
  Yard: {{exits: [Pit, Gate], locations: {}}}\n  Pit: {{locations: {}}}\n  Gate: {{locations: {}}}\n  Moon: {{locations: {}}}",
        chest("Yard"), chest("Pit"), chest("Gate"), chest("Moon")
    )
}

#[test]
fn the_bounds_settle_a_game_with_a_dead_end_that_it_can_avoid() {
    assert_eq!(settled(&pit("Yard")), (Some(true), Strategy::Bounds));
    assert_eq!(settled(&pit("Moon")), (Some(false), Strategy::Bounds));
}

#[test]
fn what_lies_past_a_point_of_no_return_is_left_to_a_search() {
    assert_eq!(settled(&pit("Gate")), (Some(true), Strategy::Find));
    assert_eq!(settled(&pit("Pit")), (Some(false), Strategy::Probe));
}

#[test]
fn a_similar_route_is_reused_if_it_still_wins() {
    let text = "start: A\ngoal: Sun or Moon\nspots: {A: {locations: {a: Sun, b: Moon}}}";
    with_solver(text, 1000, |solver| {
        let first = solve(solver, &Query::route(WhatIf::default())).verdict.into_witness().unwrap();
        let hints = Hints { similar: first.steps(), ..Hints::default() };
        for (item, &held) in first.end().counts.iter_enumerated() {
            let solution = solve(solver, &Query { hints, ..Query::route(WhatIf::at_most(item, 0)) });
            assert_eq!(solution.strategy, if held == 0 { Strategy::Reuse } else { Strategy::Find });
            assert_eq!(solution.verdict.into_witness().unwrap().end().counts[item], 0);
        }
    });
}

#[test]
fn a_replay_from_a_checkpoint_ends_as_one_from_the_start() {
    with_solver(include_str!("../../graphs/tidewrack.yaml"), 100_000, |solver| {
        let (graph, first) =
            (solver.graph, solve(solver, &Query::route(WhatIf::default())).verdict.into_witness().unwrap());
        let checkpoints = Checkpoints::new(graph, first.steps(), usize::MAX);
        let caps = graph.items.indices().flat_map(|item| [0, 1, 2].map(|copies| WhatIf::at_most(item, copies)));
        let gifts = graph.items.indices().map(|item| WhatIf { have: vec![(item, 1)], ..WhatIf::default() });
        let empty = graph.locations.indices().map(|location| WhatIf { empty: vec![location], ..WhatIf::default() });
        let mut outcomes = [0, 0];
        for what_if in caps.chain(gifts).chain(empty) {
            let own = solve(solver, &Query::route(what_if.clone())).verdict.into_witness();
            for steps in [first.steps(), &first.steps()[1..]].into_iter().chain(own.as_ref().map(Witness::steps)) {
                let whole = |witness: Witness| (witness.steps().to_vec(), witness.end().clone());
                let expected = Witness::replay(graph, &what_if, None, steps).map(whole);
                assert_eq!(checkpoints.replay(graph, &what_if, steps).map(whole), expected);
                outcomes[usize::from(expected.is_some())] += 1;
            }
        }
        assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
    });
}

/// One key for two doors, each with half of the goal behind it.
fn two_doors() -> String {
    let gems: Vec<String> = (0..16).map(|gem| format!("Gem{gem}")).collect();
    let chests: Vec<String> = gems.iter().map(|gem| format!("{gem} chest: {gem}")).collect();
    format!(
        "start: Hall\ngoal: Sun and Moon and {}\nspots:
  Hall: {{locations: {{Mat: Key, {}}}, exits: [{{to: East, key: Key}}, {{to: West, key: Key}}]}}
  East: {{locations: {{Urn: Sun}}}}\n  West: {{locations: {{Urn: Moon}}}}",
        gems.join(" and "),
        chests.join(", ")
    )
}

#[test]
fn doors_that_no_win_avoids_are_added_up() {
    assert_eq!(settled(&two_doors()), (Some(false), Strategy::Probe));
    assert_eq!(settled(&two_doors().replace("Mat: Key", "Mat: Key, Pot: Key")).0, Some(true));
}

#[test]
fn a_key_that_is_short_is_refuted_whatever_else_lies_about() {
    // Either room has a second door, so no one door is unavoidable.
    let doors = "{to: East, key: Key}, {to: West, key: Key}";
    let text = two_doors().replace(doors, &format!("{doors}, {{to: Porch, both: true}}"));
    assert_eq!(settled(&format!("{text}\n  Porch: {{exits: [{doors}]}}")), (Some(false), Strategy::Refute));
}

#[test]
fn a_step_that_shuts_itself_gives_its_items_once() {
    let game = |rule: &str| {
        let wall = format!("{{req: {rule}, do: $collect(Rubble); $collect(Flask)}}");
        format!("start: A\ngoal: Flask{{2}}\nspots: {{A: {{actions: {{Kick: {wall}, Bomb: {wall}}}}}}}")
    };
    assert_eq!(settled(&game("not Rubble")), (Some(false), Strategy::Bounds));
    assert_eq!(settled(&game("'not Rubble{2}'")).0, Some(true));
    assert_eq!(settled(&game("not Rubble or Flask")).0, Some(true));
}

#[test]
fn any_one_of_very_many_items_opens_a_door() {
    let (gems, vault): (Vec<String>, Vec<String>) =
        (0..200).map(|gem| (format!("Gem{gem}"), format!("Case {gem}: Gem{gem}"))).unzip();
    let game = |req: &str| {
        let spots = format!(
            "Hall: {{exits: [{{to: Vault, req: {req}, both: true}}, {{to: Out, req: {}}}]}}",
            gems.join(" or ")
        );
        format!(
            "start: Hall\ngoal: {{at: Out}}\nspots: {{{spots}, Out: , Vault: {{locations: {{{}}}}}}}",
            vault.join(", ")
        )
    };
    assert_eq!(settled(&game("true")).0, Some(true));
    assert_eq!(settled(&game("Gem7")), (Some(false), Strategy::Bounds));
}

#[test]
fn further_starting_items_need_no_second_compile() {
    with_solver(&two_doors(), 100_000, |solver| {
        let key = solver.graph.items.position(|item| item.name == "Key").unwrap();
        let query = Query::supposing(WhatIf { have: vec![(key, 1)], ..WhatIf::default() });
        assert_eq!(solve(solver, &query).verdict.into_witness().unwrap().end().counts[key], 2);
    });
}

/// A portal can be moved about the room that it is in, and works only in the Crypt. `on_entry` is the Crypt's hook. The
/// dials make the exact states too many to list.
fn portal(on_entry: &str) -> String {
    let dials: Vec<String> = (0..14).map(|dial| format!("d{dial}")).collect();
    let each =
        |line: &dyn Fn(&String) -> String, between: &str| dials.iter().map(line).collect::<Vec<String>>().join(between);
    format!(
        "start: Lab\ngoal: {{at: Beyond, req: \"{}\"}}\ncontext: {{portal: {{spot: Lab}}, {}}}
anywhere: {{Move portal: {{req: ^portal != $default, do: ^portal = ^position}}, {}}}
spots: {{Beyond: }}\nareas:
  Upstairs: {{enter: \"^portal = `Lab`\", spots: {{Lab: {{exits: [{{to: Stair, both: true}}]}}}}}}
  Crypt: {{enter: {on_entry}, spots: {{Stair: {{exits: [{{to: Tomb, both: true}}]}}, Tomb: {{exits: [{{to: Beyond, req: ^portal == ^position}}]}}}}}}",
        each(&|dial| format!("(^{dial} or not ^{dial})"), " and "),
        each(&|dial| format!("{dial}: {{start: false}}"), ", "),
        each(&|dial| format!("Turn {dial}: {{do: ^{dial} = not ^{dial}}}"), ", "),
    )
}

#[test]
fn refinement_shows_that_a_portal_cannot_be_brought_into_a_room() {
    assert_eq!(settled(&portal("^portal = $default")), (Some(false), Strategy::Refine));
    assert_eq!(settled(&portal("$pass")).0, Some(true));
}

#[test]
fn a_portal_that_refinement_cannot_rule_out_is_brought_into_the_room() {
    // No rule reads the anchor, so only the hook tells apart the states that lead there.
    let game = portal("\"IF (^anchor NOT WITHIN `Crypt`) { ^portal = $default }\"")
        .replace("context: {", "context: {anchor: {spot: Lab}, ")
        .replace("anywhere: {", "anywhere: {Drop anchor: {do: ^anchor = ^position}, ");
    assert_eq!(settled(&game), (Some(true), Strategy::Find));
}

#[test]
fn a_query_keeps_within_its_share() {
    for budget in [0, 10, 300] {
        let solution = with_solver(&portal("^portal = $default"), budget, |solver| solve(solver, &Query::default()));
        assert!(solution.states <= Share::QUERY.of(budget));
        assert!(budget > 10 || matches!(solution.verdict, Verdict::Unknown(_)));
    }
}
