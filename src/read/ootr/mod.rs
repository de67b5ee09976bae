//! Reads OoT Randomizer's `data` folder, with the tables exported from its Python and, optionally, a spoiler log.
//!
//! The randomizer has one inventory for both ages, spends nothing, and assumes that the root can always be regained.
//! The graph made here keeps all three, so the flood is exact on it. `notes/ootr.md` has the whole mapping.

mod checks;
mod choices;
mod entrances;
#[cfg(feature = "cli")]
mod export;
mod files;
mod items;
mod json;
mod layers;
mod limits;
mod map;
mod menus;
mod modes;
mod rules;
mod seed;
mod settings;
mod spoiler;
mod start;
mod steps;
mod syntax;
mod tables;
#[cfg(test)]
mod tests;
mod version;

use std::path::Path;

use rayon::prelude::*;

#[cfg(feature = "cli")]
pub use self::export::export_tables;
use self::files::{Helpers, Region};
use self::items::Items;
use self::json::Document;
use self::map::Map;
use self::rules::Rules;
use self::seed::Seed;
use self::spoiler::Quest;
use self::tables::Tables;
use super::{LoadOptions, Problem, Reading};
use crate::model::{Graph, ItemKind, Withholding};

pub const HELPERS: &str = "LogicHelpers.json";

pub fn read(folder: &Path, options: &LoadOptions, reading: &mut Reading) -> Option<Graph> {
    let _phase = tracing::info_span!("read_ootr").entered();
    let tables = Tables::read(folder, options.tables.as_deref(), reading)?;
    let seed = Seed::read(folder, &tables, options, reading)?;

    let dungeons = seed
        .dungeons
        .iter()
        .map(|(name, quest)| format!("{name}{}.json", if *quest == Quest::Mq { " MQ" } else { "" }));
    let names = ["Overworld.json".to_owned(), "Bosses.json".to_owned()].into_iter().chain(dungeons);
    let world_files: Vec<Option<Document>> =
        names.map(|name| Document::open_logic(&folder.join(seed.world).join(name), reading)).collect();
    let helper_file = Document::open_logic(&folder.join(HELPERS), reading);

    // Every file is parsed before giving up, but names are looked up only in a whole world: half of one would bury the
    // real mistake under missing regions.
    let helpers = helper_file.as_ref().and_then(|file| files::helpers(file, reading));
    let (regions, problems): (Vec<Option<Vec<Region>>>, Vec<Vec<Problem>>) = (world_files.par_iter().with_max_len(1))
        .map(|file| {
            let mut own = Reading::default();
            (file.as_ref().and_then(|file| files::regions(file, &mut own)), own.problems)
        })
        .unzip();
    reading.problems.extend(problems.into_iter().flatten());
    let regions: Vec<Region> = regions.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
    let mut graph = lower(&regions, &helpers?, &tables, &seed, reading)?;
    rule_out_tricks(&mut graph, options);
    (!reading.has_errors()).then_some(graph)
}

fn rule_out_tricks(graph: &mut Graph, options: &LoadOptions) {
    let is_chosen =
        |name: &str| options.tricks.is_some() || options.set.iter().any(|(typed, _)| typed.eq_ignore_ascii_case(name));
    for id in graph.settings.indices() {
        if is_chosen(&graph.settings[id].name) {
            graph.choose_setting(id, graph.settings[id].value);
        }
    }
}

fn lower(regions: &[Region], helpers: &Helpers, tables: &Tables, seed: &Seed, reading: &mut Reading) -> Option<Graph> {
    let mut graph = Graph::new("Ocarina of Time Randomizer".to_owned(), Withholding::GivesNothing);
    let map = Map::declare(&mut graph, regions, tables, seed, reading);
    let Some(root) = map.find("Root") else {
        reading.report(Problem::error("unknown-spot", None, "there is no region `Root`, where the game starts"));
        return None;
    };
    graph.start.spot = root;
    let items = Items::declare(&mut graph, tables, regions, &seed.settings);

    let mut rules = Rules::new(&mut graph, reading, seed, &map, &items, helpers);
    let checks = steps::add(&mut rules, tables);
    rules.graph.goal = if seed.settings.is_on("triforce_hunt") {
        rules.holds("Triforce Piece", seed.settings.number("triforce_goal_per_world").try_into().unwrap_or(u32::MAX))
    } else {
        rules.holds("Triforce", 1)
    };
    rules.finish();

    graph.start.have = start::inventory(&graph, seed, &items, &checks, reading);
    for &(item, _) in &graph.start.have {
        if graph.items[item].kind == ItemKind::Resource {
            graph.items[item].kind = ItemKind::Pickup;
        }
    }
    start::name_unplaced_buttons(&mut graph, &items);
    graph.placement = limits::limits(&graph, seed, tables, &items);
    seed.settings.report_doubts(reading);
    graph.assumptions.clone_from(&seed.assumptions);
    graph.not_modelled = vec![
        "the logic counts small keys, and does not say where they are spent".to_owned(),
        "the logic changes age for free, wherever the player is".to_owned(),
    ];
    Some(graph)
}
