//! Reads a Randovania logic database, and a `.rdvgame` made from it. `notes/randovania.md` says what they mean here.

mod collect;
mod damage;
mod database;
mod definitions;
mod docks;
mod energy;
mod fields;
mod games;
mod inventory;
mod limits;
mod nodes;
mod options;
mod order;
mod pickups;
mod recipes;
mod resources;
mod rules;
mod seed;
mod settings;
mod start;
#[cfg(test)]
mod tests;
mod unread;
mod versions;
mod world;

use std::path::Path;
use std::sync::Arc;

use hashbrown::HashSet;
use rayon::prelude::*;

use self::database::{Header, Region};
use self::pickups::Pickups;
use self::resources::Catalogue;
use self::seed::Seed;
use self::unread::Unread;
use super::{LoadOptions, Problem, Reading, json};
use crate::model::Graph;

/// The advice for a seed that does not fit its databases.
const SAME_VERSION: &str =
    "use the databases of the Randovania version that made the seed (`randovania_version` in it)";

/// Reads the `logic_database` folder `folder`. `None` after an error.
pub fn read(folder: &Path, options: &LoadOptions, reading: &mut Reading) -> Option<Graph> {
    let _phase = tracing::debug_span!("read_randovania").entered();
    let text = open(&folder.join("header.json"), reading)?;
    let mut unread = Vec::new();
    let schema = reported(versions::DATABASE.check(&text, &mut unread, reading), reading)?;
    let header: Header = reported(json::parse(&text, reading), reading)?;
    let catalogue = Catalogue::new(&header.resource_database);

    let seed_text = match &options.spoiler {
        Some(path) => Some(open(path, reading)?),
        None => None,
    };
    let randomized = match &seed_text {
        Some(text) => Some(read_seed(text, folder, &header, &catalogue, &mut unread, reading)?),
        None => None,
    };

    let mut listed = HashSet::new();
    if let Some(again) = header.regions.iter().find(|name| !listed.insert(Path::new(&***name).file_name())) {
        let message = format!("the region file `{again}` is listed twice");
        reading.report(Problem::error("duplicate-name", json::span(again, reading), message));
        return None;
    }
    let texts: Vec<Arc<str>> = header.regions.iter().filter_map(|name| open(&folder.join(&**name), reading)).collect();
    let parsed: Vec<Result<Region, Problem>> = texts.par_iter().map(|text| json::parse(text, reading)).collect();
    let regions: Vec<Region> = parsed.into_iter().filter_map(|region| reported(region, reading)).collect();
    if regions.len() < header.regions.len() {
        return None;
    }
    if versions::DATABASE.is_later(schema) {
        texts.iter().for_each(|text| fields::find_unknown(text, &fields::REGION, &mut unread, reading));
    }

    let randomized = randomized.as_ref().map(|(seed, pickups)| (seed, pickups));
    let graph = world::lower(&header, &regions, &catalogue, randomized, unread, options, reading);
    if options.keep_switches && !reading.has_errors() {
        reading.sources.definitions = definitions::list(&reading.sources);
    }
    reported(graph, reading).filter(|_| !reading.has_errors())
}

fn read_seed<'a>(
    text: &'a str,
    folder: &Path,
    header: &Header,
    catalogue: &Catalogue,
    unread: &mut Vec<Unread>,
    reading: &mut Reading,
) -> Option<(Seed<'a>, Pickups)> {
    let seed = reported(Seed::parse(text, &header.game, unread, reading), reading)?;
    unread.extend(reported(unread::of_seed(&seed, header, reading), reading)?);
    let Some(database) = open(&pickups::path_beside(folder), reading) else {
        let help = "a seed needs its game's `pickup_database` folder beside `logic_database`";
        reading.problems.last_mut()?.help.get_or_insert_with(|| help.to_owned());
        return None;
    };
    reported(versions::PICKUPS.check(&database, unread, reading), reading)?;
    let pickups = reported(Pickups::read(&database, &seed, catalogue, reading), reading)?;
    Some((seed, pickups))
}

fn open(path: &Path, reading: &mut Reading) -> Option<Arc<str>> {
    reading.open_verbatim(path).map(|file| reading.text(file))
}

fn reported<T>(result: Result<T, Problem>, reading: &mut Reading) -> Option<T> {
    result.map_err(|problem| reading.report(problem)).ok()
}
