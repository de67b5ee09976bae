//! A flood that leaves things out has to agree with one that does not.

use super::{Bit, Flood, LaneSet, Lanes, Scenario, Simd, Suspects, close_fatal_steps};
use crate::compile::{CompileOptions, Compiled, compile};
use crate::play::WhatIf;
use crate::read::{LoadOptions, Reading, load_text};

fn compiled(text: &str) -> Compiled {
    let mut reading = Reading::default();
    let graph = load_text("game.yaml", text, &LoadOptions::default(), &mut reading);
    let graph = graph.unwrap_or_else(|| panic!("{:?}", reading.problems));
    compile(&graph, CompileOptions { merge: true, keep_places: false, keep_steps: false })
}

/// The goal needs the Tank in the Cellar, whose effect has an edge for each size of tank. Only a prize needs the Stamps.
fn cellar(way_out: &str) -> String {
    format!(
        "start: Hall
goal: {{at: Gate, req: Tank}}
context: {{air: {{max: 10 + 10 * $count(Tank), start: 10}}}}
collect: {{Tank: ^air += 15}}
spots:
  Hall:
    actions: {{Breathe: {{do: ^air = 10}}}}
    exits: [Cellar, {{to: Gate, price: {{air: 15}}}}]
    locations: {{Mat: Stamp, Desk: Stamp, Prize: {{item: Ribbon, req: 'Stamp{{2}}'}}}}
  Cellar: {{locations: {{Rack: Tank}}, exits: [{{to: Hall, req: {way_out}}}]}}
  Gate:"
    )
}

#[test]
fn every_scope_and_every_lane_wins_as_the_whole_flood_does() {
    let lanes = Lanes::new(Simd::Auto).unwrap();
    let games =
        [&cellar("true"), include_str!("../../graphs/tidewrack.yaml"), include_str!("../../graphs/emberfen.yaml")];
    for compiled in games.map(compiled) {
        let graph = &compiled.graph;
        let caps = graph.items.indices().flat_map(|item| [0, 1].map(|copies| WhatIf::at_most(item, copies)));
        let empty = graph.locations.indices().map(|location| WhatIf { empty: vec![location], ..WhatIf::default() });
        let what_ifs: Vec<WhatIf> = caps.chain(empty).collect();
        for coarse in [false, true] {
            let wins = |what_if: &WhatIf, relevant_only: bool| {
                let mut scenario = Scenario { coarse, relevant_only, ..Scenario::fresh(true) };
                scenario.suppose(what_if, &true);
                *Flood::run(&compiled, &Bit, &scenario).won()
            };
            let expected: Vec<bool> = what_ifs.iter().map(|what_if| wins(what_if, false)).collect();
            assert!(expected.contains(&true) && expected.contains(&false));
            assert_eq!(what_ifs.iter().map(|what_if| wins(what_if, true)).collect::<Vec<bool>>(), expected);

            let base = Scenario { coarse, relevant_only: true, until_won: true, ..Scenario::fresh(LaneSet::ALL) };
            let won = |scenario: &Scenario<'_, LaneSet>| *Flood::run(&compiled, &lanes, scenario).won();
            let in_lanes =
                super::each(&what_ifs, &base, |what_if, lane, scenario| scenario.suppose(what_if, &lane), won);
            assert_eq!(in_lanes, expected);
        }
    }
}

#[test]
fn the_scopes_leave_out_side_quests_and_refills() {
    let game = compiled(&cellar("true"));
    let [precise, coarse] = [false, true].map(|coarse| game.relevant_scope(coarse));
    let is_read =
        |name: &str| precise.items.contains(game.graph.items.position(|item| item.name == name).unwrap().index());
    assert!(is_read("Tank") && !is_read("Stamp"));
    assert!(coarse.edges.count_ones(..) < precise.edges.count_ones(..));
}

#[test]
fn a_probe_closes_a_pickup_only_if_it_shuts_the_way_back() {
    let (lanes, games) =
        (Lanes::new(Simd::Auto).unwrap(), [("true", true), ("Tank", true), ("Rope", false), ("not Tank", false)]);
    for (way_out, wins) in games {
        let text = cellar(way_out).replace("  Gate:", "  Gate:\n  Moon: {locations: {Crater: Rope}}");
        for coarse in [false, true] {
            let mut scenario = Scenario { coarse, relevant_only: true, ..Scenario::fresh(true) };
            let closed = close_fatal_steps(&compiled(&text), &lanes, &mut scenario, Suspects::UntilNone);
            assert_eq!(closed, wins.then(Vec::new), "{way_out}, coarse: {coarse}");
        }
    }
}
