//! Several players' worlds as one plain graph, whatever their game.
//!
//! One traveller plays every world. A hub leads to each world's start, and each start leads back. Every name carries its
//! world's mark, so a location can hold another world's item. This is exact where progress is never lost and a world's
//! start can always be regained: the order in which the players move then makes no difference.
//!
//! The worlds share their context variables, which the hub resets, so the flood tracks no more modes than for one world.

use crate::model::{
    AreaId, EffectId, FlagId, Graph, ItemId, ItemKind, LocationId, LocationRole, Rule, RuleId, SettingId, SpotId, Step,
    StepId, StepKind,
};

const HUB: &str = "Multiworld";
/// The event that a player gets for winning.
const GOAL: &str = "Goal";

/// What a reader has added to the graph for one player.
pub struct World {
    pub start: SpotId,
    pub goal: RuleId,
    /// Gives the context variables their starting values.
    pub enter: EffectId,
}

/// The first ids of a world. Whatever is added to the graph from then on belongs to it.
pub struct Beginning(AreaId, SpotId, StepId, LocationId, FlagId, ItemId, SettingId);

pub struct Multiworld {
    hub: SpotId,
    goals: Vec<RuleId>,
}

impl Multiworld {
    pub fn new(graph: &mut Graph) -> Self {
        Self { hub: graph.add_spot(HUB.to_owned(), None, None), goals: Vec::new() }
    }

    pub fn begin_world(graph: &Graph) -> Beginning {
        Beginning(
            graph.areas.next_idx(),
            graph.spots.next_idx(),
            graph.steps.next_idx(),
            graph.locations.next_idx(),
            graph.flags.next_idx(),
            graph.items.next_idx(),
            graph.settings.next_idx(),
        )
    }

    /// Gives the world its goal event, appends `mark` to its names, and joins it to the hub.
    pub fn end_world(&mut self, graph: &mut Graph, beginning: &Beginning, world: &World, mark: &str) {
        let won = graph.add_item(GOAL.to_owned(), ItemKind::Event, None);
        let name = format!("{} > {GOAL}", graph.spots[world.start].name);
        let location = graph.add_location(name.clone(), LocationRole::Automatic, Some(won));
        let win = Step::new(StepKind::Location { location, instead: None }, name, Some(world.start));
        graph.add_step(Step { req: world.goal, ..win });
        self.goals.push(graph.exprs.rule(Rule::Has(won, 1)));

        mark_names(graph, beginning, mark);
        for (from, to, effect) in [(self.hub, world.start, world.enter), (world.start, self.hub, EffectId::NOTHING)] {
            let name = format!("{} (1)", graph.passage_name([from, to]));
            let to = Some(graph.exprs.constant(to.to_value()));
            graph.add_step(Step { effect, to, ..Step::new(StepKind::Exit, name, Some(from)) });
        }
    }

    /// Play starts at the hub, and is won when every player has won.
    pub fn finish(self, graph: &mut Graph) {
        graph.start.spot = self.hub;
        graph.goal = graph.exprs.all(self.goals);
    }
}

fn mark_names(graph: &mut Graph, beginning: &Beginning, mark: &str) {
    let &Beginning(area, spot, step, location, flag, item, setting) = beginning;
    for id in graph.steps.indices().skip(step.index()) {
        let ends =
            graph.steps[id].from.zip(graph.fixed_destination(id)).filter(|_| graph.steps[id].kind == StepKind::Exit);
        // An exit goes by its two ends, so each of them is marked.
        let renamed = ends.and_then(|(from, to)| {
            let number = graph.steps[id].name.strip_prefix(&graph.passage_name([from, to]))?;
            Some(format!("{}{mark} ==> {}{mark}{number}", graph.spots[from].name, graph.spots[to].name))
        });
        match renamed {
            Some(name) => graph.steps[id].name = name,
            None => graph.steps[id].name.push_str(mark),
        }
    }
    // Tricks are declared once, for all worlds.
    let settings = graph.settings[setting..].iter_mut().filter(|setting| setting.trick.is_none());
    let names = (graph.areas[area..].iter_mut().map(|area| &mut area.name))
        .chain(graph.spots[spot..].iter_mut().map(|spot| &mut spot.name))
        .chain(graph.locations[location..].iter_mut().map(|location| &mut location.name))
        .chain(graph.flags[flag..].iter_mut())
        .chain(graph.items[item..].iter_mut().map(|item| &mut item.name))
        .chain(settings.map(|setting| &mut setting.name));
    names.for_each(|name| name.push_str(mark));
}
