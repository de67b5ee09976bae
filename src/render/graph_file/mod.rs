//! Writes any game as a graph file that means the same, step for step.

mod declarations;
mod names;
mod places;
mod rules;
mod steps;
#[cfg(test)]
mod tests;
mod text;
mod yaml;

use serde_json::{Map, Value as Json, json};

use self::names::Names;
use self::rules::Rules;
use crate::analysis::{Error, Game};
use crate::model::{Graph, Part, Withholding};
use crate::read::{LoadOptions, Problem};

/// The two ways to spell a graph file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Syntax {
    /// For people to read and edit.
    Yaml,
    /// For programs.
    Json,
}

impl Game {
    /// The text of a graph file that gives the same answers as this game.
    ///
    /// The text is read back before it is returned, so a game that the format cannot hold is an error.
    pub fn to_graph_file(&self, syntax: Syntax) -> Result<String, Error> {
        let names = Names::new(&self.graph);
        let root = Writer::new(&self.graph, &names).document();
        let text = match syntax {
            Syntax::Yaml => yaml::document(&root),
            Syntax::Json => format!("{root:#}\n"),
        };
        // JSON's writer leaves these two as they are, and YAML allows them only as escapes.
        let text = text.replace('\u{fffe}', "\\uFFFE").replace('\u{ffff}', "\\uFFFF");
        match Self::parse("the converted file", &text, &LoadOptions::default()) {
            Ok(_) => Ok(text),
            Err(mut error) => {
                error.problems.insert(0, Problem::error("unsupported", None, "a graph file cannot hold this game"));
                Err(error)
            }
        }
    }
}

struct Writer<'a> {
    graph: &'a Graph,
    names: &'a Names,
    rules: Rules<'a>,
}

impl<'a> Writer<'a> {
    fn new(graph: &'a Graph, names: &'a Names) -> Self {
        let steps =
            graph.steps.iter().flat_map(|step| graph.conditions_of(step).chain([Part::Value(step.timing.millis)]));
        let roots = steps.chain(graph.effects().map(Part::Effect)).chain([Part::Rule(graph.goal)]).collect();
        Self { graph, names, rules: Rules::new(graph, names, roots) }
    }

    fn document(mut self) -> Json {
        let (graph, names) = (self.graph, self.names);
        let mut top = Fields::default();
        top.put("version", 1);
        top.put("name", &*graph.name);
        top.put("assumptions", graph.assumptions.clone());
        top.put("not_modelled", graph.not_modelled.clone());
        top.put("start", &*names.spots[graph.start.spot]);
        top.put("goal", json!({"req": self.rules.rule(graph.goal)}));
        top.put("doing_without", (graph.withholding == Withholding::GivesNothing).then_some("empty"));
        top.put("health", graph.health.map(|health| &*names.variables[health]));
        self.declarations(&mut top);
        let mut map = Fields::default();
        self.places(&mut map);
        self.named_steps(&graph.anywhere, &mut map);
        self.fill(&mut map);
        top.put("helpers", std::mem::take(&mut self.rules.helpers));
        top.0.extend(map.0);
        top.into()
    }
}

/// A mapping that leaves out what has nothing to say.
#[derive(Default)]
struct Fields(Map<String, Json>);

impl Fields {
    fn put(&mut self, key: &str, value: impl Into<Json>) {
        match value.into() {
            Json::Null => {}
            Json::String(text) if text.is_empty() => {}
            Json::Array(items) if items.is_empty() => {}
            Json::Object(entries) if entries.is_empty() => {}
            value => _ = self.0.insert(key.to_owned(), value),
        }
    }

    /// Says what answers call something, if the file cannot call it that.
    fn name(&mut self, name: &str, in_file: &str) {
        self.put("name", (name != in_file).then_some(name));
    }

    /// Just the value of `key`, if that is all there is.
    fn or_only(mut self, key: &str) -> Json {
        match self.0.len() {
            0 => Json::Null,
            1 => self.0.remove(key).unwrap_or_else(|| self.into()),
            _ => self.into(),
        }
    }
}

impl From<Fields> for Json {
    fn from(fields: Fields) -> Self {
        fields.0.into()
    }
}

/// A mapping of names to what they stand for.
fn mapping<'n>(entries: impl IntoIterator<Item = (&'n String, impl Into<Json>)>) -> Json {
    entries.into_iter().map(|(name, value)| (name.clone(), value.into())).collect::<Map<_, _>>().into()
}
