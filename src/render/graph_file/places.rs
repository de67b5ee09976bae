//! Areas and spots, nested as they are in the game.

use hashbrown::HashMap;
use serde_json::Value as Json;

use super::{Fields, Writer, mapping};
use crate::model::{AreaId, Datum, Effect, EffectId, Part, SavePoint, SpotId, StepKind, Value};

/// What lies directly in each area, or in none.
type Contents = HashMap<Option<AreaId>, (Vec<SpotId>, Vec<AreaId>)>;

impl Writer<'_> {
    pub(super) fn places(&mut self, top: &mut Fields) {
        let mut contents = Contents::new();
        self.graph.spots.iter_enumerated().for_each(|(id, spot)| contents.entry(spot.area).or_default().0.push(id));
        self.graph.areas.iter_enumerated().for_each(|(id, area)| contents.entry(area.parent).or_default().1.push(id));
        let defaults: Vec<i32> = self.graph.data.iter().map(|datum| datum.default).collect();
        self.contents(None, &contents, &defaults, top);
    }

    /// `inherited` has the value of each datum at a spot that does not give one.
    fn contents(&mut self, area: Option<AreaId>, contents: &Contents, inherited: &[i32], fields: &mut Fields) {
        let (names, Some((spots, areas))) = (self.names, contents.get(&area)) else { return };
        fields.put("spots", mapping(spots.iter().map(|&spot| (&names.spots[spot], self.spot(spot, inherited)))));
        fields.put(
            "areas",
            mapping(areas.iter().map(|&area| (&names.areas[area], self.area(area, contents, inherited)))),
        );
    }

    fn area(&mut self, id: AreaId, contents: &Contents, inherited: &[i32]) -> Fields {
        let (area, mut fields) = (&self.graph.areas[id], Fields::default());
        fields.name(&area.name, &self.names.areas[id]);
        let spots = contents.get(&Some(id)).map_or(&[][..], |(spots, _)| spots);
        let common = |(datum, &outer): (&Datum, &i32)| {
            let mut values = spots.iter().map(|&spot| datum.values[spot]);
            values.next().filter(|&first| values.all(|other| other == first)).unwrap_or(outer)
        };
        let values: Vec<i32> = self.graph.data.iter().zip(inherited).map(common).collect();
        fields.put("data", self.data(&values, inherited));
        self.on_entry(area.on_entry, &mut fields);
        self.contents(Some(id), contents, &values, &mut fields);
        fields
    }

    fn spot(&mut self, id: SpotId, inherited: &[i32]) -> Fields {
        let (graph, mut fields) = (self.graph, Fields::default());
        let spot = &graph.spots[id];
        fields.name(&spot.name, &self.names.spots[id]);
        // Going by the shortest text keeps 0.1 from gaining the digits that tell a 32-bit float from a 64-bit one.
        let shortest = |axis: f32| axis.to_string().parse().unwrap_or(f64::from(axis));
        fields.put("coord", spot.coord.map(|coord| coord.map(shortest)));
        fields.put("saves", graph.saves.contains(&SavePoint::Spot(id)).then_some(true));
        let values: Vec<i32> = graph.data.iter().map(|datum| datum.values[id]).collect();
        fields.put("data", self.data(&values, inherited));
        self.on_entry(spot.on_entry, &mut fields);
        let mut numbers: HashMap<String, u32> = HashMap::new();
        let steps = spot.steps.iter().map(|&step| &graph.steps[step]);
        let exits = steps.filter(|step| matches!(step.kind, StepKind::Exit | StepKind::Local));
        fields.put("exits", exits.map(|exit| self.exit(exit, &spot.name, &mut numbers)).collect::<Json>());
        self.named_steps(&spot.steps, &mut fields);
        fields
    }

    fn data(&self, values: &[i32], inherited: &[i32]) -> Json {
        let own = self.graph.data.iter_enumerated().filter(|(id, _)| values[id.index()] != inherited[id.index()]);
        mapping(own.map(|(id, datum)| (&self.names.data[id], self.literal(values[id.index()], &datum.kind))))
    }

    fn on_entry(&mut self, effect: EffectId, fields: &mut Fields) {
        let exprs = &self.graph.exprs;
        let may_read_position = exprs.parts([Part::Effect(effect)]).into_iter().any(|part| match part {
            Part::Value(value) => exprs[value] == Value::Position,
            Part::Effect(effect) => matches!(exprs[effect], Effect::Collect(_)),
            Part::Rule(_) => false,
        });
        fields.put(if may_read_position { "entering" } else { "enter" }, self.rules.effect(effect));
    }
}
