//! Data: constants that differ from spot to spot.

use index_vec::{IndexVec, index_vec};

use super::context::unknown_word;
use super::places::Outline;
use super::{MAX_NUMBER, Reader};
use crate::model::{AreaId, Datum, DatumId, NONE, SpotId};
use crate::read::Problem;
use crate::read::rule::{Symbol, Type};
use crate::read::yaml::{Map, Node};

/// The most values that data may have between them, one for each datum at each spot.
const MAX_VALUES: usize = 50_000_000;

impl Reader<'_> {
    pub(super) fn declare_data(&mut self, top: Map, outline: &Outline) {
        for entry in self.section(top, "data") {
            let name = self.reference_name(entry);
            let place = entry.value.as_map().and_then(|fields| self.place_holder(fields));
            let mut default = place.or_else(|| self.default(name, &entry.value));
            if (self.graph.data.len() + 1) * self.graph.spots.len() > MAX_VALUES {
                let message = format!("the number of data times the number of spots may be at most {MAX_VALUES}");
                self.rules.report(
                    Problem::error("limit", top.entry("data").map(|data| data.key.span), message),
                    self.reading,
                );
                default = None;
            }
            let symbol = default.map_or(Symbol::Broken, |(default, of)| {
                let values = index_vec![default; self.graph.spots.len()];
                Symbol::Datum(self.graph.data.push(Datum { name: name.into(), kind: of.stored(), values, default }), of)
            });
            if self.scope.variables.insert(name.to_owned(), symbol).is_some() {
                self.report_duplicate(entry.key.span, name, "a variable");
            }
        }
        let of_areas: IndexVec<AreaId, _> = outline.areas.iter().map(|&(_, fields)| self.data_of(fields)).collect();
        for spot in &outline.spots {
            let (own, areas) = (self.data_of(spot.fields), self.graph.areas_of(spot.id).collect::<Vec<AreaId>>());
            for &(datum, value) in areas.iter().rev().flat_map(|&area| &of_areas[area]).chain(&own) {
                self.graph.data[datum].values[spot.id] = value;
            }
        }
    }

    /// The first value and the type of `{spot: ...}` or `{area: ...}`. `None` if `fields` is neither.
    pub(super) fn place_holder(&mut self, fields: Map) -> Option<(i32, Type)> {
        let (key, of) =
            [("spot", Type::Spot), ("area", Type::Area)].into_iter().find(|(key, _)| fields.entry(key).is_some())?;
        fields.check_keys(&[key], &format!("a variable with `{key}`"), self.reading);
        Some((fields.get(key).and_then(|place| self.literal(place, of)).unwrap_or(NONE), of))
    }

    fn data_of(&mut self, fields: Map) -> Vec<(DatumId, i32)> {
        let mut values = Vec::new();
        for entry in self.section(fields, "data") {
            let name = entry.name().trim().trim_start_matches('^');
            match self.scope.variables.get(name) {
                Some(&Symbol::Datum(datum, of)) => {
                    values.extend(self.literal(&entry.value, of).map(|value| (datum, value)))
                }
                Some(Symbol::Broken) => {}
                _ => {
                    let message = format!("`data` at the top of the file does not declare `{name}`");
                    let known = self.graph.data.iter().map(|datum| datum.name.as_str());
                    self.reading
                        .report(Problem::error("unknown-datum", entry.key.span, message).suggesting(name, known));
                }
            }
        }
        values
    }

    fn literal(&mut self, node: &Node, of: Type) -> Option<i32> {
        let is_none = |text: &str| text.eq_ignore_ascii_case("none") && self.scope.place(text).is_none();
        match of {
            Type::Flag => node.boolean("this datum", self.reading).map(i32::from),
            Type::Integer => self.number(node, "this datum", -MAX_NUMBER, MAX_NUMBER),
            Type::Word(words) => {
                let word = self.name(node, "this datum")?;
                let words = &mut self.rules.words[words];
                if !words.admits(word) {
                    self.reading.report(unknown_word(words, word, Some(node)));
                }
                Some(words.find_or_add(word))
            }
            _ if node.is_null() || node.as_str().is_some_and(is_none) => Some(NONE),
            Type::Spot => self.spot(node, "`spot`").map(SpotId::to_value),
            Type::Area | Type::Region => {
                let name = self.name(node, "`area`")?;
                if let Some(Symbol::Area(area)) = self.scope.place(name) {
                    return Some(area.to_value());
                }
                let problem = Problem::error("unknown-place", node.span, format!("no area `{name}`"));
                self.reading
                    .report(problem.suggesting(name, self.places_like(|place| matches!(place, Symbol::Area(_)))));
                None
            }
        }
    }
}
