//! Game folders of the logic-graph project: `Game.yaml`, and a file for each region.
//!
//! The folder means here what it means to logic-graph's own compiler, oddities included; those get a warning. Where the
//! compiler departs from its own README, the README's meaning is kept, with a warning too.

mod containment;
mod context;
mod events;
mod hooks;
mod items;
mod keys;
mod literal;
mod local;
mod movement;
mod numbers;
mod places;
mod scope;
mod settings;
mod steps;
#[cfg(test)]
mod tests;
mod timing;

use std::path::Path;
use std::sync::Arc;

use index_vec::IndexVec;
use rayon::prelude::*;

use self::keys::StrayKeys;
use self::places::{AreaEntry, SpotEntry};
use self::scope::{Scope, Table};
use super::collect_loops::check_collect_loops;
use super::rule::{Lowering, Rules};
use super::yaml::{self, Map, Node};
use super::{LoadOptions, Problem, Reading, memo};
use crate::model::{AreaId, EffectId, FileId, Graph, RuleId, SpotId, VarId, Withholding};

/// The file that marks a folder as a logic-graph game.
pub const GAME_FILE: &str = "Game.yaml";

pub fn read(folder: &Path, options: &LoadOptions, reading: &mut Reading) -> Option<Graph> {
    let _phase = tracing::info_span!("read logic-graph").entered();
    let root =
        reading.open(&folder.join(GAME_FILE)).and_then(|file| yaml::document(file, reading)).map(numbers::in_decimal);
    let (regions, complete) = region_documents(folder, options, reading);
    let root = root?;
    let Some(top) = root.as_map() else {
        reading.report(root.wrong_type("`Game.yaml`", "a mapping"));
        return None;
    };
    top.check_keys(&keys::GAME, "`Game.yaml`", reading);
    if let Some(entry) = top.entry("objectives") {
        let problem =
            Problem::warning("ignored-key", entry.key.span, "logic-graph accepts `objectives`, and ignores it");
        reading.report(problem.help("write each as a variant of `$victory`, under `rules`"));
    }
    let name = top.get("name").and_then(|name| name.text("`name`", reading));
    let name = name.map(String::from).or_else(|| Some(folder.file_name()?.to_string_lossy().into()));
    let mut game = Game {
        root: &root,
        graph: Graph::new(name.unwrap_or_default(), Withholding::StepRefused),
        reading,
        rules: Rules::default(),
        table: Table { complete, ..Table::default() },
        areas: IndexVec::new(),
        spots: IndexVec::new(),
        currencies: Vec::new(),
        strays: StrayKeys::default(),
    };
    game.lower(&regions, options);
    let mut graph = game.graph;
    graph.sources = reading.sources.clone();
    (!reading.has_errors()).then_some(graph)
}

/// The documents of every region file, in the order of the files' names, and whether all could be read.
fn region_documents(folder: &Path, options: &LoadOptions, reading: &mut Reading) -> (Vec<Node>, bool) {
    let Some(mut paths) = reading.list(folder) else { return (Vec::new(), false) };
    // Hidden files are an editor's or an archiver's, not the author's.
    let is_region =
        |name: &str| name.ends_with(".yaml") && !name.starts_with('.') && !name.eq_ignore_ascii_case(GAME_FILE);
    paths.retain(|path| {
        path.file_name().is_some_and(|name| is_region(&name.to_string_lossy())) && !reading.files.is_folder(path)
    });
    let files: Vec<(FileId, Arc<str>)> =
        paths.iter().filter_map(|path| reading.open(path).map(|file| (file, reading.text(file)))).collect();
    let parse = |(file, text): &(FileId, Arc<str>)| memo::parse(*file, text, options.memo.as_deref());
    let parsed: Vec<memo::Parsed> = files.par_iter().with_max_len(1).map(parse).collect();
    let (mut regions, mut complete) = (Vec::new(), files.len() == paths.len());
    for (documents, problems) in parsed {
        reading.problems.extend(problems);
        complete &= documents.is_some();
        regions.extend(documents.into_iter().flatten().map(numbers::in_decimal));
    }
    (regions, complete)
}

/// A game being lowered. Each file of this module adds the methods for one part of the format.
struct Game<'a> {
    root: &'a Node,
    graph: Graph,
    reading: &'a mut Reading,
    rules: Rules,
    table: Table,
    /// Regions and areas alike.
    areas: IndexVec<AreaId, AreaEntry<'a>>,
    spots: IndexVec<SpotId, SpotEntry<'a>>,
    /// The variables that can pay a price, the default one first.
    currencies: Vec<VarId>,
    strays: StrayKeys,
}

impl<'a> Game<'a> {
    fn lower(&mut self, regions: &'a [Node], options: &LoadOptions) {
        // Everything is named before any rule is lowered, since a rule may mention what a later file declares.
        self.declare_places(regions);
        let variants = self.choose_settings(options);
        self.declare_variables();
        self.declare_data();
        let steps = self.list_steps();
        let locations = self.declare_locations(&steps);
        let read_references = self.survey_rules(&steps);
        self.list_item_words();
        self.declare_tiles(&read_references);
        for entry in self.section("helpers") {
            self.rules.define(&entry.key, &entry.value, self.reading);
        }
        for rule in &variants {
            self.rules.define(rule.key, rule.chosen, self.reading);
        }

        let load = self.lower_hooks();
        self.lower_collect_effects();
        self.lower_steps(&steps, &locations, load);
        for rule in &variants {
            if rule.name == "victory" {
                self.graph.goal = self.condition(None, Some(rule.chosen));
            }
        }
        for variant in variants.iter().flat_map(|rule| rule.variants) {
            self.in_scope(None, |lowering| lowering.check(&variant.value));
        }
        self.in_scope(None, |lowering| lowering.check_helpers());

        check_collect_loops(&self.graph, self.reading);
        self.rules.check_divisors(&self.graph, self.reading);
        self.split_events(&steps);
        self.rules.list_words(self.table.references.values().chain(self.table.bare.values()), &mut self.graph);
        std::mem::take(&mut self.strays).report(self.reading);
    }

    fn top(&self) -> Map<'a> {
        self.root.as_map().unwrap_or_default()
    }

    /// A mapping at the top of `Game.yaml`.
    fn section(&mut self, key: &str) -> Map<'a> {
        self.map_at(self.top(), key)
    }

    fn map_at(&mut self, owner: Map<'a>, key: &str) -> Map<'a> {
        owner.get(key).map(|node| node.map(&format!("`{key}`"), self.reading)).unwrap_or_default()
    }

    /// The mappings in the list under `key`, each with its node.
    fn maps_at(&mut self, owner: Map<'a>, key: &str) -> Vec<(&'a Node, Map<'a>)> {
        let list = owner.get(key).map(|node| node.list(&format!("`{key}`"), self.reading)).unwrap_or_default();
        (list.iter())
            .filter_map(|node| {
                if node.as_map().is_none() {
                    self.report(node.wrong_type(&format!("an entry of `{key}`"), "a mapping"));
                }
                Some((node, node.as_map()?))
            })
            .collect()
    }

    fn number_at(&mut self, owner: Map, key: &str) -> Option<f64> {
        owner.get(key)?.number(&format!("`{key}`"), self.reading)
    }

    fn flag_at(&mut self, owner: Map, key: &str) -> bool {
        owner.get(key).and_then(|node| node.boolean(&format!("`{key}`"), self.reading)).unwrap_or(false)
    }

    /// Some parts are read once for each use, and their mistakes must still be reported once.
    fn report(&mut self, problem: Problem) {
        self.rules.report(problem, self.reading);
    }

    /// Lowers rules that are written in `area`, or else in `Game.yaml`.
    fn in_scope<T>(&mut self, area: Option<AreaId>, lower: impl FnOnce(&mut Lowering) -> T) -> T {
        lower(&mut self.rules.lower(&Scope { table: &self.table, area }, &mut self.graph, self.reading))
    }

    fn condition(&mut self, area: Option<AreaId>, node: Option<&Node>) -> RuleId {
        node.map_or(RuleId::TRUE, |node| self.in_scope(area, |lowering| lowering.condition(node)))
    }

    fn effect(&mut self, area: Option<AreaId>, node: Option<&Node>) -> EffectId {
        node.map_or(EffectId::NOTHING, |node| self.in_scope(area, |lowering| lowering.effect(node)))
    }
}
