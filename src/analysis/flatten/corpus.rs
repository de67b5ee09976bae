//! Printed formulas against the flood of `reach`, on real games. Lanes let it try thousands of inventories.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::*;
use crate::analysis::dice::Dice;
use crate::analysis::{Formula, Game, NeedsOptions, Options};
use crate::read::LoadOptions;

const BATCHES: u64 = 4;

fn agrees(graph: &str, spoiler: Option<String>) {
    let corpus = crate::corpus_folder::path();
    let load = LoadOptions { spoiler: spoiler.map(|spoiler| corpus.join(spoiler)), ..LoadOptions::default() };
    let analyzer = Analyzer::new(Game::load(corpus.join(graph), &load).unwrap(), &Options::default()).unwrap();
    let needs = analyzer.all_needs(&NeedsOptions { limit: 0, ..NeedsOptions::default() }).unwrap().locations;
    let mut by_text: BTreeMap<String, Vec<&String>> = BTreeMap::new();
    needs.iter().for_each(|(name, needs)| by_text.entry(needs.formula.to_string()).or_default().push(name));
    let (compiled, items) = (analyzer.compiled(), &analyzer.graph.items);
    let spent_first = tracker_spent_first(compiled, &analyzer.lanes);
    for batch in 0..BATCHES {
        let mut dice = Dice::new(batch, 0);
        let mut scenario = tracker_scenario(&analyzer.graph, LaneSet::ALL, &spent_first);
        let mut copies: hashbrown::HashMap<&str, Vec<u32>> = hashbrown::HashMap::new();
        let placed = analyzer.graph.locations.iter().filter_map(|location| location.item);
        for item in placed.filter(|&item| items[item].kind == ItemKind::Pickup) {
            // From nearly empty inventories to nearly full ones.
            let lanes: LaneSet = (0..LANES).filter(|&lane| dice.below(LANES).pow(2) < lane * LANES).collect();
            let counts = copies.entry(&items[item].name).or_insert_with(|| vec![0; LANES]);
            lanes.lanes().for_each(|lane| counts[lane] += 1);
            scenario.have.push((item, 1, lanes));
        }
        let reached =
            Flat::read(compiled, &analyzer.lanes, &Flood::run(compiled, &analyzer.lanes, &scenario)).locations;
        for (text, names) in &by_text {
            let formula: Formula = text.parse().unwrap();
            let holds = |&lane: &usize| formula.holds(&|item| copies.get(item).map_or(0, |counts| counts[lane]));
            let holds: LaneSet = (0..LANES).filter(holds).collect();
            names.iter().for_each(|&name| assert_eq!(holds, reached[name], "{graph}: {name}: {text}"));
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn formulas_agree_with_reach_in_oot() {
    let seeds = ["default", "keysanity", "entrances_full", "glitched"];
    seeds.par_iter().for_each(|seed| agrees("ootr/data", Some(format!("ootr/seeds/{seed}.json"))));
}

fn agrees_in_randovania(game: &str) {
    agrees(
        &format!("randovania/games/{game}/logic_database"),
        Some(format!("randovania/seeds/{game}/starter.rdvgame")),
    );
}

#[test]
#[ignore = "needs the corpus"]
fn formulas_agree_with_reach_in_five_randovania_games() {
    ["blank", "cave_story", "am2r", "prime1", "prime2"].into_par_iter().for_each(agrees_in_randovania);
}

#[test]
#[ignore = "needs the corpus"]
fn formulas_agree_with_reach_in_dread() {
    agrees_in_randovania("dread");
}

#[test]
#[ignore = "needs the corpus"]
fn formulas_agree_with_reach_in_axiom_verge_2() {
    agrees("logic-graph/AxiomVerge2", None);
}
