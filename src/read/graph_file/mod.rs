//! Reads our own graph file, which `notes/graph-file.md` describes.
//!
//! Every name is declared before any rule is lowered, so the order of a file never matters. After a mistake reading
//! goes on with a harmless stand-in, and the graph is thrown away at the end.

mod bundles;
mod context;
mod data;
mod entered;
mod fill;
mod generated;
mod items;
mod keys;
mod locks;
mod places;
mod prices;
#[cfg(feature = "cli")]
mod schema;
mod scope;
mod settings;
mod slips;
mod steps;
#[cfg(test)]
mod tests;
mod unquoted;

use std::collections::BTreeMap;
use std::path::Path;

pub use self::keys::{ITEM_KINDS, ROLES, word_for};
#[cfg(feature = "cli")]
pub use self::schema::graph_file_schema;
use self::scope::Scope;
use super::rule::{Lowering, Rules, is_name, parse};
use super::yaml::{Map, Node, Style};
use super::{Level, LoadOptions, Problem, Reading};
use crate::model::{Compare, EffectId, FileId, Graph, ItemId, RuleId, Span, Value, Withholding};

/// The newest version of the format.
const VERSION: i32 = 1;
/// The largest `max`, starting value, price or setting. Two of them still add up in 32 bits.
const MAX_NUMBER: i32 = 1_000_000_000;
/// The most copies of an item, and the highest level of a trick.
const MAX_COUNT: i32 = 65_535;
/// The most exits, locations and actions that a file may list.
const MAX_STEPS: usize = 1_000_000;

/// What only warns in a logic-graph folder, which means what its own compiler makes of it. Here it would be another game.
const REFUSED: [&str; 2] = ["duplicate-key", "always-false-builtin"];

/// The game in `file`, or `None` if it has errors.
pub fn read(file: FileId, options: &LoadOptions, reading: &mut Reading) -> Option<Graph> {
    let _span = tracing::info_span!("read graph file").entered();
    let first_problem = reading.problems.len();
    let graph = unquoted::document(file, reading).and_then(|root| read_document(&root, options, reading));

    let mut problems = reading.problems.split_off(first_problem);
    problems.sort_by_key(|problem| (problem.span.is_none(), problem.span));
    // What an alias repeats is read each time.
    problems.dedup();
    problems
        .iter_mut()
        .filter(|problem| REFUSED.contains(&problem.id))
        .for_each(|problem| problem.level = Level::Error);
    reading.problems.extend(problems);
    graph.filter(|_| !reading.has_errors()).map(|graph| Graph { sources: reading.sources.clone(), ..graph })
}

fn read_document(root: &Node, options: &LoadOptions, reading: &mut Reading) -> Option<Graph> {
    let Some(top) = root.as_map() else {
        let problem = root.wrong_type("a graph file", "a mapping");
        reading.report(problem.help("the least that it needs is `start`, `goal` and `spots`"));
        return None;
    };
    check_version(top, reading)?;

    // Items need no declaration, so some are first met inside a rule. A pass finds those, and the next one knows them.
    let (first_problem, first_file) = (reading.problems.len(), reading.sources.files.len());
    let mut met_in_rules: Vec<(String, Span)> = Vec::new();
    loop {
        let mut reader = Reader::new(reading);
        reader.game(top, root.head(), &met_in_rules);
        if !items::add_unknown(&mut met_in_rules, &reader.reading.problems[first_problem..], reader.reading) {
            reader.override_settings(options);
            reader.rules.check_divisors(&reader.graph, reader.reading);
            let symbols = reader.scope.bare.values().chain(reader.scope.variables.values());
            reader.rules.list_words(symbols, &mut reader.graph);
            return Some(reader.graph);
        }
        reading.problems.truncate(first_problem);
        reading.sources.files.truncate(first_file);
    }
}

/// A newer file gets this one error, and none about the keys that it is right to have.
fn check_version(top: Map, reading: &mut Reading) -> Option<()> {
    let Some(node) = top.get("version") else { return Some(()) };
    match node.as_str().and_then(|text| text.parse::<f64>().ok()) {
        Some(version) if version > f64::from(VERSION) => {
            let message =
                format!("this file is in version {version} of the format, and this spotflood reads {VERSION}");
            reading.report(Problem::error("newer-version", node.span, message).help("upgrade spotflood"));
            return None;
        }
        Some(version) if version == f64::from(VERSION) => {}
        _ => reading.report(node.wrong_type("`version`, which is that of the file format,", "1")),
    }
    Some(())
}

struct Reader<'r> {
    reading: &'r mut Reading,
    graph: Graph,
    rules: Rules,
    scope: Scope,
    /// The items in each bundle.
    bundles: BTreeMap<ItemId, Vec<ItemId>>,
    /// How many items `items` lists. Their ids come first, and their kinds are settled.
    listed_items: usize,
    origins: generated::Origins,
}

impl<'r> Reader<'r> {
    fn new(reading: &'r mut Reading) -> Self {
        let graph = Graph { tests_include_actions: true, ..Graph::new(String::new(), Withholding::StepRefused) };
        Self {
            reading,
            graph,
            rules: Rules::default(),
            scope: Scope::default(),
            bundles: BTreeMap::new(),
            listed_items: 0,
            origins: generated::Origins::new(),
        }
    }

    fn game(&mut self, top: Map, head: Span, met_in_rules: &[(String, Span)]) {
        const WHAT: &str = "a graph file";
        top.check_keys(keys::TOP, WHAT, self.reading);
        self.graph.name = match top.get("name").and_then(|name| self.label(name, "`name`")) {
            Some(name) => name.trim().to_owned(),
            None => Path::new(self.reading.sources.path(head)).file_stem().unwrap_or_default().display().to_string(),
        };

        self.declare_settings(top);
        self.list_items(top);
        // Starting items come next, because their effects run in the order of their ids.
        self.graph.start.have = self.inventory(top, "have");
        let outline = self.declare_places(top);
        let steps = outline.spots.iter().map(|spot| spot.exits.len() + spot.visits.len() + spot.actions.iter().len());
        if steps.sum::<usize>() > MAX_STEPS {
            let message = format!("a graph file may have at most {MAX_STEPS} exits, locations and actions");
            return self.reading.report(Problem::error("limit", head, message));
        }
        self.graph.pool = self.inventory(top, "pool");
        let (context, collect) = (self.section(top, "context"), self.section(top, "collect"));
        let (anywhere, warps) = (self.section(top, "anywhere"), self.section(top, "warps"));
        let locks = self.section(top, "locks");
        let integers = self.declare_variables(context);
        self.declare_data(top, &outline);
        self.declare_marks(top);
        self.declare_other_items(&outline, collect, [anywhere, warps, locks], met_in_rules);
        self.conventions(top);
        self.declare_sources(top, &outline);
        for helper in self.section(top, "helpers") {
            self.has_lost_quotes(&helper.value);
            self.rules.define(&helper.key, &helper.value, self.reading);
        }

        if let Some(start) =
            top.require("start", WHAT, head, self.reading).and_then(|start| self.spot(start, "`start`"))
        {
            self.graph.start.spot = start;
        }
        self.bound_integers(&integers);
        self.declare_locks(locks);
        self.add_steps(&outline, anywhere, warps);
        self.add_running_out(&integers);
        let collects_on_entry = self.add_entry_effects(&outline);
        self.add_collect_effects(collect, collects_on_entry);
        if let Some(goal) = top.require("goal", WHAT, head, self.reading) {
            let met = self.goal(goal);
            self.graph.goal = self.graph.exprs.all([self.graph.alive, met]);
        }
        self.lower().check_helpers();
        self.check_items();
        self.report_never_given(top);
        self.limit_fill(top);
    }

    /// The keys that say how the game as a whole is meant.
    fn conventions(&mut self, top: Map) {
        self.graph.health = top.get("health").and_then(|name| self.integer_variable(name));
        let ways = [("skip", Withholding::StepRefused), ("empty", Withholding::GivesNothing)];
        if let Some(way) = top.get("doing_without").and_then(|way| self.one_of(way, "`doing_without`", &ways)) {
            self.graph.withholding = way;
        }
        [self.graph.assumptions, self.graph.not_modelled] = ["assumptions", "not_modelled"].map(|key| {
            let notes = top.get(key).map(Node::one_or_many).unwrap_or_default().iter();
            notes.filter_map(|note| self.label(note, &format!("an entry of `{key}`"))).map(String::from).collect()
        });
    }

    fn goal(&mut self, node: &Node) -> RuleId {
        if let Some(name) = node.as_str().filter(|name| self.scope.spot(name).is_some() && !self.is_given(name)) {
            let problem = Problem::error("type-mismatch", node.span, format!("`{name}` is a spot, not an item"));
            self.reading.report(problem.help(format!("write: goal: {{at: {name}}}")));
            return RuleId::FALSE;
        }
        let Some(goal) = node.as_map() else { return self.tested(node) };
        goal.check_keys(&["at", "req"], "`goal`", self.reading);
        if goal.iter().all(|entry| entry.value.is_null()) {
            self.reading.report(Problem::error("missing-key", node.head(), "`goal` needs `at`, `req` or both"));
        }
        let at = goal.get("at").and_then(|at| self.spot(at, "`at`")).map(|spot| {
            let position = self.graph.exprs.value(Value::Position);
            self.graph.exprs.compare(position, Compare::Eq, spot.to_value())
        });
        let req = goal.get("req").map(|req| self.tested(req));
        self.graph.exprs.all(at.into_iter().chain(req))
    }

    fn lower(&mut self) -> Lowering<'_> {
        self.rules.lower(&self.scope, &mut self.graph, self.reading)
    }

    fn condition(&mut self, node: &Node) -> RuleId {
        if self.has_lost_quotes(node) { RuleId::FALSE } else { self.lower().condition(node) }
    }

    fn tested(&mut self, node: &Node) -> RuleId {
        if self.has_lost_quotes(node) { RuleId::FALSE } else { self.lower().tested(node) }
    }

    fn effect(&mut self, node: Option<&Node>) -> EffectId {
        node.filter(|node| !node.is_null()).map_or(EffectId::NOTHING, |node| self.lower().effect(node))
    }

    /// Reports a rule that is one item whose name needs quotes, and has none or only those that YAML keeps for itself.
    fn has_lost_quotes(&mut self, node: &Node) -> bool {
        let Some(name) = node.as_str().filter(|name| !is_name(name) && self.scope.item(name).is_some()) else {
            return false;
        };
        let lost = node.style == Style::SingleQuoted || (node.style != Style::Block && parse(name).is_err());
        if lost {
            self.reading.report(unquoted::lost_quotes(node, name, &self.reading.text(node.span.file)));
        }
        lost
    }

    /// The mapping under `key`, which is empty if there is none.
    fn section<'n>(&mut self, owner: Map<'n>, key: &str) -> Map<'n> {
        let Some(node) = owner.get(key) else { return Map::default() };
        match slips::example(key).filter(|_| node.as_map().is_none()) {
            Some(example) => self.reading.report(node.wrong_type(&format!("`{key}`"), "a mapping").help(example)),
            None => return node.map(&format!("`{key}`"), self.reading),
        }
        Map::default()
    }

    /// A name that the author gives to something. It has to survive a trip through a line of route text.
    fn name<'n>(&mut self, node: &'n Node, what: &str) -> Option<&'n str> {
        let name = self.label(node, what)?.trim();
        if name.contains("==>") {
            self.reading.report(Problem::error("invalid-name", node.span, "a name cannot hold `==>`"));
        }
        Some(name)
    }

    /// One line of text, as it is written.
    fn label<'n>(&mut self, node: &'n Node, what: &str) -> Option<&'n str> {
        let Some(label) = node.as_str().filter(|label| !label.trim().is_empty()) else {
            self.reading.report(node.wrong_type(what, "a name"));
            return None;
        };
        if label.trim().contains(char::is_control) {
            let message = "a name cannot hold a line break or another control character";
            self.reading.report(Problem::error("invalid-name", node.span, message));
        }
        Some(label.trim_matches(char::is_control))
    }

    /// What answers and routes call something: its `name`, or else what the file calls it.
    fn shown_name(&mut self, fields: Map, in_file: String) -> String {
        fields.get("name").and_then(|name| self.label(name, "`name`")).map_or(in_file, str::to_owned)
    }

    fn one_of<T: Copy>(&mut self, node: &Node, what: &str, choices: &[(&str, T)]) -> Option<T> {
        let chosen = choices.iter().find(|(word, _)| node.as_str().map(str::trim) == Some(word));
        if chosen.is_none() {
            let words: Vec<&str> = choices.iter().map(|&(word, _)| word).collect();
            self.reading.report(node.wrong_type(what, &format!("one of `{}`", words.join("`, `"))));
        }
        chosen.map(|&(_, choice)| choice)
    }

    fn switch(&mut self, fields: Map, key: &str) -> Option<bool> {
        fields.get(key)?.boolean(&format!("`{key}`"), self.reading)
    }

    fn number(&mut self, node: &Node, what: &str, least: i32, most: i32) -> Option<i32> {
        let number = match node.as_number() {
            Some(number) if number.abs() > f64::from(i32::MAX) => number as i32,
            _ => node.integer(what, self.reading)?,
        };
        self.in_range(number, node.span, what, least, most)
    }

    fn in_range(&mut self, number: i32, span: Span, what: &str, least: i32, most: i32) -> Option<i32> {
        let fits = (least..=most).contains(&number);
        if !fits {
            self.reading.report(Problem::error("out-of-range", span, format!("{what} must be from {least} to {most}")));
        }
        fits.then_some(number)
    }

    fn report_duplicate(&mut self, span: Span, name: &str, already: &str) {
        self.reading.report(Problem::error("duplicate-name", span, format!("`{name}` is already {already}")));
    }
}
