//! Lowers the world of each player into one graph.

use hashbrown::HashSet;

use super::files::{Helpers, Region};
use super::items::Items;
use super::map::Map;
use super::modes::{Modes, Variables};
use super::rules::Rules;
use super::seed::Seed;
use super::steps::{self, Gift};
use super::tables::Tables;
use super::{limits, modes, start};
use crate::model::{Datum, EffectId, Graph, ItemKind, LocationRole, NONE, Value, VarKind, Withholding};
use crate::read::multiworld::{Multiworld, World};
use crate::read::{Problem, Reading};

/// One player's seed, with the regions of the files that it chooses.
pub struct Player<'a> {
    pub seed: &'a Seed,
    pub regions: Vec<&'a Region<'a>>,
}

/// What all the players' worlds are read with.
pub struct Shared<'a> {
    pub helpers: &'a Helpers<'a>,
    pub tables: &'a Tables,
}

struct Lowered<'a> {
    world: World,
    items: Items<'a>,
    gifts: Vec<Gift>,
}

pub fn lower(players: &[Player], shared: &Shared, reading: &mut Reading) -> Option<Graph> {
    let mut graph = Graph::new("Ocarina of Time Randomizer".to_owned(), Withholding::GivesNothing);
    graph.not_modelled = vec![
        "the logic counts small keys, and does not say where they are spent".to_owned(),
        "the logic changes age for free, wherever the player is".to_owned(),
    ];
    let variables = Variables::declare(&mut graph, players.iter().map(|player| &player.seed.settings));
    if let [player] = players {
        let Lowered { world, items, .. } = lower_world(&mut graph, player, shared, variables, reading)?;
        (graph.start.spot, graph.goal) = (world.start, world.goal);
        start::name_unplaced_buttons(&mut graph, &items);
        graph.placement = limits::limits(&graph, player.seed, shared.tables, &items);
        graph.assumptions.clone_from(&player.seed.assumptions);
    } else {
        lower_multiworld(&mut graph, players, shared, variables, reading)?;
    }
    for player in players {
        player.seed.settings.report_doubts(reading);
    }
    Some(graph)
}

fn lower_multiworld(
    graph: &mut Graph,
    players: &[Player],
    shared: &Shared,
    variables: Variables,
    reading: &mut Reading,
) -> Option<()> {
    let mut multiworld = Multiworld::new(graph);
    let (mut worlds, mut roots) = (Vec::new(), vec![graph.spots.last_idx().to_value()]);
    let assumed_by_all: HashSet<&String> = (players[0].seed.assumptions.iter())
        .filter(|&assumption| players.iter().all(|player| player.seed.assumptions.contains(assumption)))
        .inspect(|&assumption| graph.assumptions.push(assumption.clone()))
        .collect();
    for (number, player) in (1..).zip(players) {
        let (beginning, mark) = (Multiworld::begin_world(graph), format!(" [W{number}]"));
        let lowered = lower_world(graph, player, shared, variables, reading).filter(|_| !reading.has_errors())?;
        multiworld.end_world(graph, &beginning, &lowered.world, &mark);
        roots.resize(graph.spots.len(), lowered.world.start.to_value());
        let own = player.seed.assumptions.iter().filter(|assumption| !assumed_by_all.contains(assumption));
        graph.assumptions.extend(own.map(|assumption| format!("in world {number}, {assumption}")));
        worlds.push(lowered);
    }
    multiworld.finish(graph);
    for gift in worlds.iter().flat_map(|world| &world.gifts) {
        let item = worlds[gift.player].items.of_row(gift.row);
        graph.locations[gift.location].item = Some(item);
        if graph.items[item].kind == ItemKind::Resource {
            graph.items[item].kind = ItemKind::Pickup;
        }
    }
    // One warp serves every world, and leads to the root of whichever the traveller is in.
    let roots =
        graph.data.push(Datum { name: "root".to_owned(), kind: VarKind::Spot, values: roots.into(), default: NONE });
    let position = graph.exprs.value(Value::Position);
    let root = graph.exprs.value(Value::Datum(roots, position));
    modes::add_savewarp(graph, root);
    // Where the randomizer lets each item go between worlds is not restated here, so fill may move none.
    let checks = graph.locations.iter_enumerated().filter(|(_, location)| location.role == LocationRole::Check);
    graph.placement.fixed = checks.map(|(id, _)| id).collect();
    Some(())
}

fn lower_world<'a>(
    graph: &mut Graph,
    player: &'a Player<'a>,
    shared: &'a Shared<'a>,
    variables: Variables,
    reading: &mut Reading,
) -> Option<Lowered<'a>> {
    let (Player { seed, regions }, tables) = (player, shared.tables);
    let map = Map::declare(graph, regions, tables, seed, reading);
    let Some(root) = map.find("Root") else {
        reading.report(Problem::error("unknown-spot", None, "there is no region `Root`, where the game starts"));
        return None;
    };
    let items = Items::declare(graph, tables, regions, &seed.settings);
    if !seed.is_in_multiworld() {
        let root = graph.exprs.constant(root.to_value());
        modes::add_savewarp(graph, root);
    }
    let modes = Modes::declare(graph, variables, &map, root, &seed.settings);
    let enter =
        if seed.is_in_multiworld() { variables.start(&mut graph.exprs, &seed.settings) } else { EffectId::NOTHING };

    let mut rules = Rules::new(graph, reading, seed, &map, &items, shared.helpers, modes);
    let (checks, gifts) = steps::add(&mut rules, tables, root);
    let goal = if seed.settings.is_on("triforce_hunt") {
        rules.holds("Triforce Piece", seed.settings.number("triforce_goal_per_world").try_into().unwrap_or(u32::MAX))
    } else {
        rules.holds("Triforce", 1)
    };
    rules.finish();

    for (item, copies) in start::inventory(tables, seed, &items, &checks, reading) {
        graph.start.have.push((item, copies));
        if graph.items[item].kind == ItemKind::Resource {
            graph.items[item].kind = ItemKind::Pickup;
        }
    }
    Some(Lowered { world: World { start: root, goal, enter }, items, gifts })
}
