//! Shuffled entrances. A log says that one exit now stands for another, and so leads where that one used to. It
//! leaves out the ways back and the blue warps, which are worked out here.

use hashbrown::HashMap;

use super::map::Map;
use super::seed::Seed;
use super::spoiler::Destination;
use super::tables::{STALE, Tables};
use crate::model::SpotId;
use crate::read::{Problem, Reading};

pub const ARROW: &str = " -> ";

/// An exit's name: the region it leaves, and the one it leads to in the original game.
type Exit<'a> = (&'a str, &'a str);

struct Doorway<'a> {
    kind: &'a str,
    forward: Exit<'a>,
    reverse: Option<Exit<'a>>,
}

/// The new target of each exit that has one.
pub fn moved<'a>(map: &Map, tables: &'a Tables, seed: &'a Seed, reading: &mut Reading) -> HashMap<Exit<'a>, SpotId> {
    let Some(spoiler) = &seed.spoiler else { return HashMap::new() };
    let doorways = tables.entrances.iter().filter_map(|row| {
        let reverse = row.reverse.as_ref().and_then(|reverse| reverse.split_once(ARROW));
        Some(Doorway { kind: &row.kind, forward: row.forward.split_once(ARROW)?, reverse })
    });
    let doorways: Vec<Doorway> = doorways.collect();
    let pairs = doorways.iter().filter_map(|doorway| Some((doorway.forward, doorway.reverse?)));
    let opposite: HashMap<Exit, Exit> = pairs.flat_map(|(there, back)| [(there, back), (back, there)]).collect();

    let (mut logged, mut stands_for) = (Vec::new(), HashMap::new());
    for (name, destination) in &spoiler.entrances {
        let span = || spoiler.document.find(&["entrances", name]);
        let Some(exit) = name.split_once(ARROW).filter(|&exit| exists(map, exit)) else {
            let problem = Problem::error("unknown-exit", span(), format!("the logic files have no exit `{name}`"));
            let known = tables.entrances.iter().flat_map(|row| row.reverse.iter().chain([&row.forward]));
            reading.report(problem.suggesting(name, known.map(String::as_str)).help(STALE));
            continue;
        };
        let (Destination::Interior(region) | Destination::Exit { region, .. }) = destination;
        if map.find(region).is_none() {
            reading.report(map.unknown(region, span(), reading).help(STALE));
            continue;
        }
        let replaced = match destination {
            Destination::Exit { from, .. } => Some((from.as_str(), region.as_str())),
            Destination::Interior(_) => (doorways.iter())
                .filter(|doorway| matches!(doorway.kind, "Interior" | "SpecialInterior" | "Grotto" | "Grave"))
                .map(|doorway| doorway.forward)
                .find(|(_, inside)| inside == region),
        };
        let Some(replaced) =
            replaced.filter(|replaced| opposite.contains_key(replaced) || !opposite.contains_key(&exit))
        else {
            let message = format!("the tables do not say which entrance of `{region}` this is");
            reading.report(Problem::error("unknown-exit", span(), message).help(STALE));
            continue;
        };
        logged.push((exit, replaced));
        if let (Some(&back), Some(&replaced_back)) = (opposite.get(&exit), opposite.get(&replaced)) {
            stands_for.insert(replaced_back, back);
        }
    }
    stands_for.extend(logged);
    if seed.settings.shuffles_entrances() {
        let warps = blue_warps(map, &doorways, &stands_for);
        stands_for.extend(warps);
    }
    stands_for.into_iter().filter_map(|(exit, (_, target))| Some((exit, map.find(target)?))).collect()
}

fn exists(map: &Map, (from, to): Exit) -> bool {
    map.find(from).is_some_and(|spot| map.regions[spot].exits.iter().any(|exit| exit.name.text == to))
}

/// A boss's warp leads out of whichever dungeon now holds the boss: to that doorway's own warp pad if it has one.
fn blue_warps<'a>(
    map: &Map,
    doorways: &[Doorway<'a>],
    stands_for: &HashMap<Exit<'a>, Exit<'a>>,
) -> Vec<(Exit<'a>, Exit<'a>)> {
    let now = |exit: Exit<'a>| stands_for.get(&exit).copied().unwrap_or(exit);
    let dungeon = |region: &str| map.dungeon(map.find(region)?);
    let way_out = |(_, region): Exit| {
        let inside = dungeon(region)?;
        doorways.iter().find(|doorway| doorway.kind == "Dungeon" && dungeon(doorway.forward.1) == Some(inside))?.reverse
    };
    let doors_back = doorways.iter().filter(|doorway| matches!(doorway.kind, "ChildBoss" | "AdultBoss"));
    let bosses: Vec<(Exit, Exit)> = doors_back
        .filter_map(|doorway| {
            let door = doorway.reverse?;
            Some((door, doorways.iter().find(|warp| warp.kind == "BlueWarp" && warp.forward.0 == door.0)?.forward))
        })
        .collect();
    let warps = bosses.iter().filter_map(|&(door, warp)| {
        let outside = now(way_out(now(door))?);
        let original = bosses.iter().find(|&&(door, _)| way_out(door) == Some(outside));
        Some((warp, original.map_or(outside, |&(_, warp)| warp)))
    });
    warps.collect()
}
