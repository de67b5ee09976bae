//! The expressions for resources, against counting them up pickup by pickup.

use index_vec::{IndexVec, index_vec};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::super::collect;
use super::super::database::Header;
use super::super::inventory::Inventory;
use super::super::pickups::{self, Launcher, Pickup, PickupId, Pickups};
use super::super::resources::{Catalogue, ResourceId};
use super::super::seed::Seed;
use super::*;
use crate::model::{Compare, Effect, Setting, Step, StepKind, Withholding};
use crate::read::json as parser;

/// Checks that `state` has exactly `held`, by both of the ways in which a resource is read.
fn assert_holds(
    inventory: &mut Inventory,
    graph: &mut Graph,
    state: &State,
    held: &IndexVec<ResourceId, i32>,
    case: &str,
) {
    for (resource, &amount) in held.iter_enumerated() {
        let value = inventory.value(resource, &mut graph.exprs);
        let mut checks = vec![(graph.exprs.compare(value, Compare::Eq, amount), true)];
        for threshold in [1, 2, amount, amount + 1] {
            checks.push((inventory.at_least(resource, threshold, &mut graph.exprs), amount >= threshold));
        }
        let play = Play::new(graph, &WhatIf::default());
        for (rule, expected) in checks {
            assert_eq!(play.holds(state, rule), expected, "{case}: {amount} of resource {resource:?}");
        }
    }
}

fn random_pickups(resources: usize, below: &mut impl FnMut(usize) -> usize) -> Pickups {
    let resource = ResourceId::new;
    let launcher = Launcher { by: resource(below(2)), ammunition: resource(1), reserve: resource(2) };
    let mut pickups = Pickups::default();
    for index in 0..1 + below(4) {
        let (mut stages, mut gives, role) = (Vec::new(), Vec::new(), below(6));
        match role {
            0 => {
                gives.extend([(launcher.by, 1), (launcher.ammunition, 1 + below(3) as i32)].into_iter().take(below(3)))
            }
            1 => gives.push((launcher.ammunition, 1 + below(3) as i32)),
            2 => stages.extend((0..2 + below(2)).map(|_| resource(below(resources)))),
            3 => stages.extend([3, 4, 5].map(resource)),
            _ => gives.extend((0..1 + below(2)).map(|_| (resource(below(resources)), [1, 1, 1, 2, 5, -1][below(6)]))),
        }
        gives.dedup_by_key(|&mut (given, _)| given);
        let (name, launcher) = (format!("Pickup {index}"), (role < 2).then_some(launcher));
        pickups.kinds.push(Pickup { name, span: None, major: false, stages, gives, launcher, unlocks: role == 0 });
    }
    for id in pickups.kinds.indices() {
        pickups.starting.extend(vec![id; below(5).saturating_sub(2)]);
        pickups.placed.extend(vec![Some(id); below(4)]);
    }
    pickups
}

#[test]
fn random_pickups_come_to_the_same_in_any_order() {
    let text = Game::new().header.to_string();
    let header: Header = serde_json::from_str(&text).unwrap();
    let catalogue = Catalogue::new(&header.resource_database);
    let mut with_variables = 0;
    for case in 0..3000 {
        let mut random = ChaCha8Rng::seed_from_u64(case);
        let mut below = |bound: usize| random.next_u32() as usize % bound;
        let pickups = random_pickups(8, &mut below);
        let mut graph = Graph::new(String::new(), Withholding::GivesNothing);
        graph.add_spot(String::new(), None, None);
        let mut inventory = Inventory::new(&catalogue, Some(&pickups), false, &mut graph, &Reading::default());
        collect::add_effects(&mut inventory, None, &mut graph);
        with_variables += usize::from(!graph.variables.is_empty());

        let mut held = index_vec![0; inventory.singles.len()];
        for &id in &pickups.starting {
            graph.start.have.push((inventory.pickups[id], 1));
            pickups.kinds[id].add_to(&mut held);
        }
        let mut state = Play::new(&graph, &WhatIf::default()).start();
        let mut left: Vec<PickupId> = pickups.placed.iter().flatten().copied().collect();
        loop {
            assert_holds(&mut inventory, &mut graph, &state, &held, &format!("case {case}"));
            if left.is_empty() {
                break;
            }
            let id = left.swap_remove(below(left.len()));
            let effect = graph.exprs.effect(Effect::Collect(inventory.pickups[id]));
            let step = graph.add_step(Step { effect, ..Step::new(StepKind::Action, String::new(), None) });
            Play::new(&graph, &WhatIf::default()).take(&mut state, step).unwrap();
            pickups.kinds[id].add_to(&mut held);
        }
    }
    assert!((600..2400).contains(&with_variables), "both ways of counting must be tried: {with_variables}");
}

#[test]
#[ignore = "needs the corpus"]
fn every_seed_starts_with_what_randovania_gives_it() {
    let corpus = crate::corpus_folder::path().join("randovania");
    let text = |path: &Path| std::fs::read_to_string(path).unwrap();
    let mut seeds = 0;
    for file in std::fs::read_dir(corpus.join("expected")).unwrap() {
        let expected: Json = serde_json::from_str(&text(&file.unwrap().path())).unwrap();
        let Some(name) = expected["seed"].as_str() else { continue };
        let (folder, spoiler) = (corpus.join(expected["graph"].as_str().unwrap()), corpus.join(name));
        let (options, mut reading) =
            (LoadOptions { spoiler: Some(spoiler.clone()), ..Default::default() }, Reading::default());
        let mut graph = super::super::read(&folder, &options, &mut reading).unwrap();
        let state = Play::new(&graph, &WhatIf::default()).start();
        assert_eq!(state.values[graph.health.unwrap()], expected["starting_energy"], "{name}");
        assert_eq!(graph.variables.len(), 1, "{name}: only energy needs a variable");

        let wanted = |kind: &str, name: &str| expected["starting_resources"][kind][name].as_i64().unwrap_or(0) as i32;
        for Setting { name: setting, value, trick, .. } in &graph.settings {
            let kinds: &[&str] = if trick.is_some() { &["tricks"] } else { &["misc", "versions"] };
            assert_eq!(*value, kinds.iter().map(|kind| wanted(kind, setting)).sum::<i32>(), "{name}: {setting}");
        }

        // A graph does not keep its resources, but a second inventory numbers its items as the first did.
        let texts = [folder.join("header.json"), spoiler, pickups::path_beside(&folder)].map(|path| text(&path));
        let header: Header = parser::parse(&texts[0], &reading).unwrap();
        let catalogue = Catalogue::new(&header.resource_database);
        let seed = Seed::parse(&texts[1], &header.game, &mut Vec::new(), &reading).unwrap();
        let pickups = Pickups::read(&texts[2], &seed, &catalogue, &reading).unwrap();
        let mut scratch = Graph::new(String::new(), Withholding::GivesNothing);
        let mut inventory = Inventory::new(&catalogue, Some(&pickups), false, &mut scratch, &reading);
        let held = catalogue.resources.items.keys().map(|item| wanted("items", item)).collect();
        assert_holds(&mut inventory, &mut graph, &state, &held, name);
        for (event, &item) in catalogue.resources.events.keys().zip(&inventory.events) {
            assert_eq!(state.counts[item] as i32, wanted("events", event), "{name}: {event}");
        }
        seeds += 1;
    }
    assert!(seeds > 0);
}
