//! Mutation tests on the real games. They change the graph rather than its text, and flood inventories in lanes.

use super::sample::Reacher;
use super::{Diff, Direction};
use crate::analysis::dice::Dice;
use crate::analysis::{Analyzer, Counts, Game, Options};
use crate::flood::LANES;
use crate::model::{Graph, ItemKind, Rule, RuleId, StepId};
use crate::read::LoadOptions;

fn load(graph: &str, spoiler: Option<&str>) -> Game {
    let corpus = crate::corpus_folder::path();
    let options = LoadOptions { spoiler: spoiler.map(|spoiler| corpus.join(spoiler)), ..LoadOptions::default() };
    Game::load(corpus.join(graph), &options).unwrap()
}

/// Changes the rule of a location, or of an exit if `is_exit` or no location has one.
fn mutate(graph: &mut Graph, is_exit: bool, dice: &mut Dice) {
    let has_rule = |&step: &StepId| !matches!(graph.steps[step].req, RuleId::TRUE | RuleId::FALSE);
    let (exits, locations): (Vec<StepId>, Vec<StepId>) =
        graph.steps.indices().filter(has_rule).partition(|&step| graph.steps[step].location().is_none());
    let steps = if is_exit || locations.is_empty() { exits } else { locations };
    let pickups: Vec<_> = graph.items.indices().filter(|&item| graph.items[item].kind == ItemKind::Pickup).collect();
    let step = steps[dice.below(steps.len())];
    let (req, item) = (graph.steps[step].req, graph.exprs.rule(Rule::Has(pickups[dice.below(pickups.len())], 1)));
    graph.steps[step].req = match (dice.below(3), graph.exprs[req].clone()) {
        (0, Rule::All(operands)) => graph.exprs.any(operands),
        (0, Rule::Any(operands)) => graph.exprs.all(operands),
        (1, _) => graph.exprs.any([req, item]),
        _ => graph.exprs.all([req, item]),
    };
}

fn check_mutants(game: &Game, mutants: u64) {
    let options = Options { budget: 0, ..Options::default() };
    let old = Analyzer::new(game.clone(), &options).unwrap();
    let (before, mut told_apart) = (Reacher::new(&old), 0);
    // Most edits to a large game change nothing, so it goes on until one does.
    for seed in 0..mutants + 24 {
        if seed >= mutants && told_apart > 0 {
            break;
        }
        let (mut mutant, mut dice) = (game.clone(), Dice::new(seed, 1));
        mutate(&mut mutant.graph, seed % 2 == 1, &mut dice);
        let diff = Diff::between(&game.clone().into(), &mutant.clone().into(), &options).unwrap();
        let new = Analyzer::new(mutant, &options).unwrap();
        let after = Reacher::new(&new);

        let inventory = |lane: usize| -> Counts {
            let pickups = old.graph.items.iter().filter(|item| item.kind == ItemKind::Pickup);
            let counted = pickups.map(|item| (item.name.clone(), [1, 2, 10][dice.below(3)], dice.below(LANES)));
            counted.filter(|&(.., draw)| draw <= lane).map(|(item, count, _)| (item, count)).collect()
        };
        let inventories: Vec<Counts> = (0..LANES).map(inventory).collect();
        let (was, is) = (before.reach(&inventories), after.reach(&inventories));
        told_apart += u32::from(was.locations != is.locations);
        assert!(diff.limits.iter().all(|limit| !limit.contains("sampled")), "mutant {seed}: {diff}");
        for (name, was) in &was.locations {
            let is = &is.locations[name];
            let reported = diff.changes.iter().find(|change| change.location == *name).map(|change| change.change);
            for (own, other, direction) in [(is, was, Direction::Looser), (was, is, Direction::Stricter)] {
                let is_shown = own.lanes().any(|lane| !other.contains(lane));
                let is_reported = reported == Some(direction) || reported == Some(Direction::Both);
                assert!(is_reported || !is_shown, "mutant {seed}: {name} is {direction:?}, not {reported:?}");
            }
        }

        for changes in diff.changes.chunks(LANES) {
            let witnesses: Vec<Counts> = changes.iter().map(|change| change.witness.clone().unwrap()).collect();
            let reached = [before.reach(&witnesses), after.reach(&witnesses)];
            for (lane, change) in changes.iter().enumerate() {
                let is_stricter = change.change == Direction::Stricter;
                let reached = reached.each_ref().map(|flat| flat.locations[&change.location].contains(lane));
                assert_eq!(reached, [is_stricter, !is_stricter], "mutant {seed}: {change:?}");
                assert_eq!(change.causes, [0]);
            }
        }
    }
    assert!(told_apart > 0, "no mutant could be told from the game");
}

#[test]
#[ignore = "needs the corpus"]
fn mutants_of_ocarina_of_time_are_caught() {
    check_mutants(&load("ootr/data", Some("ootr/seeds/tournament.json")), 8);
}

#[test]
#[ignore = "needs the corpus"]
fn mutants_of_axiom_verge_2_are_caught() {
    check_mutants(&load("logic-graph/AxiomVerge2", None), 3);
}

#[test]
#[ignore = "needs the corpus"]
fn mutants_of_randovania_games_are_caught() {
    for (game, mutants) in [("blank", 12), ("cave_story", 4), ("prime2", 1)] {
        let seed = format!("randovania/seeds/{game}/starter.rdvgame");
        check_mutants(&load(&format!("randovania/games/{game}/logic_database"), Some(&seed)), mutants);
    }
}
