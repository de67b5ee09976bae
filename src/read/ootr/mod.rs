//! Reads OoT Randomizer's `data` folder, with the tables exported from its Python and, optionally, a spoiler log.
//!
//! The randomizer has one inventory for both ages, spends nothing, and assumes that the root can always be regained.
//! The graph made here keeps all three, so the flood is exact on it. `notes/ootr.md` has the whole mapping.

mod checks;
mod choices;
mod definitions;
mod dialect;
mod entrances;
#[cfg(feature = "cli")]
mod export;
mod files;
mod items;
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
mod worlds;

use std::path::Path;

use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

#[cfg(feature = "cli")]
pub use self::export::export_tables;
use self::files::Region;
use self::seed::Seed;
use self::tables::Tables;
use self::worlds::{Player, Shared};
use super::json::Document;
use super::{LoadOptions, Problem, Reading};
use crate::model::Graph;

pub const HELPERS: &str = "LogicHelpers.json";

pub fn read(folder: &Path, options: &LoadOptions, reading: &mut Reading) -> Option<Graph> {
    let _phase = tracing::info_span!("read_ootr").entered();
    let graph = read_players(folder, options, reading);
    // The worlds of a multiworld share their files and most of their settings, and so their mistakes.
    let mut seen = HashSet::new();
    reading.problems.retain(|problem| seen.insert((problem.span, problem.message.clone())));
    graph.filter(|_| !reading.has_errors())
}

fn read_players(folder: &Path, options: &LoadOptions, reading: &mut Reading) -> Option<Graph> {
    let tables = Tables::read(folder, options.tables.as_deref(), reading)?;
    let seeds = Seed::read_all(folder, &tables, options, reading)?;

    let mut seen = HashSet::new();
    let names: Vec<String> = seeds.iter().flat_map(Seed::files).filter(|name| seen.insert(name.clone())).collect();
    let world_files: Vec<Option<Document>> =
        names.iter().map(|name| dialect::open_logic(&folder.join(name), reading)).collect();
    let helper_file = dialect::open_logic(&folder.join(HELPERS), reading);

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
    let helpers = helpers?;
    let by_file: HashMap<&String, Vec<Region>> =
        names.iter().zip(regions).map(|(name, regions)| Some((name, regions?))).collect::<Option<_>>()?;
    let players =
        seeds.iter().map(|seed| Player { seed, regions: seed.files().flat_map(|name| &by_file[&name]).collect() });
    let mut graph =
        worlds::lower(&players.collect::<Vec<_>>(), &Shared { helpers: &helpers, tables: &tables }, reading)?;
    rule_out_tricks(&mut graph, options);
    if options.keep_switches {
        reading.sources.definitions = definitions::list(folder, helper_file.as_ref()?, &helpers, reading);
    }
    Some(graph)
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
