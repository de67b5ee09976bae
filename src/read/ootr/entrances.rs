//! Shuffled entrances. A log says that one exit now stands for another, and so leads where that one used to. It
//! leaves out the ways back and the blue warps, which are worked out here.

use hashbrown::HashMap;

use super::files::Region;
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
pub fn moved<'a>(
    map: &Map<'a>,
    tables: &'a Tables,
    seed: &'a Seed,
    reading: &mut Reading,
) -> HashMap<Exit<'a>, SpotId> {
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
        let span = || spoiler.find("entrances", &[name]);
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
    if seed.settings.shuffles_entrances() || !spoiler.entrances.is_empty() {
        let warps = blue_warps(map, &doorways, &stands_for, reading);
        stands_for.extend(warps);
    }
    stands_for.into_iter().filter_map(|(exit, (_, target))| Some((exit, map.find(target)?))).collect()
}

fn exists(map: &Map, (from, to): Exit) -> bool {
    map.find(from).is_some_and(|spot| map.region(spot).exits.iter().any(|exit| exit.name.text == to))
}

/// A boss's warp leads out of whichever dungeon now holds the boss: to that doorway's own warp pad if it has one.
/// Versions before 7.1.113 have no warps.
fn blue_warps<'a>(
    map: &Map<'a>,
    doorways: &[Doorway<'a>],
    stands_for: &HashMap<Exit<'a>, Exit<'a>>,
    reading: &mut Reading,
) -> Vec<(Exit<'a>, Exit<'a>)> {
    let of_kinds = |kinds: &'static [&str]| doorways.iter().filter(|doorway| kinds.contains(&doorway.kind));
    let listed: Vec<Exit> = of_kinds(&["BlueWarp"]).map(|warp| warp.forward).collect();
    let now = |exit: Exit<'a>| stands_for.get(&exit).copied().unwrap_or(exit);
    let way_out = |(_, region): Exit| {
        let inside = map.dungeon(map.find(region)?)?;
        let leads_inside =
            |doorway: &&Doorway| map.find(doorway.forward.1).and_then(|spot| map.dungeon(spot)) == Some(inside);
        of_kinds(&["Dungeon"]).find(leads_inside)?.reverse
    };
    let bosses: Vec<(Exit, Exit)> = of_kinds(&["ChildBoss", "AdultBoss"])
        .filter_map(|doorway| Some((doorway.reverse?, warp_of(map, doorway.reverse?, &listed)?)))
        .collect();
    for &(from, to) in listed.iter().filter(|&&warp| exists(map, warp) && bosses.iter().all(|&(_, own)| own != warp)) {
        let message = format!("no boss room leads to the blue warp `{from}{ARROW}{to}`, so it cannot follow its boss");
        let span = map.find(from).map(|spot| map.region(spot).name.span);
        reading.report(Problem::error("unknown-exit", span, message).help(STALE));
    }
    let mut warps = Vec::new();
    for &(door, warp) in &bosses {
        let Some(outside) = way_out(now(door)).map(now) else {
            let (room, inside) = (door.0, now(door).1);
            let message =
                format!("the blue warp of `{room}` has nowhere to lead: `{inside}` is in no dungeon with a way out");
            let span = map.find(inside).map(|spot| map.region(spot).name.span);
            reading.report(Problem::error("unknown-exit", span, message).help("give that region its `dungeon`"));
            continue;
        };
        let original = bosses.iter().find(|&&(door, _)| way_out(door) == Some(outside));
        warps.push((warp, original.map_or(outside, |&(_, warp)| warp)));
    }
    warps
}

/// The warp of the boss room that `door` leaves: the nearest exit that leads where one of the `listed` warps does. It
/// may leave the room itself, or a region beyond it that is listed or, like the room, lies in no dungeon or hint area.
fn warp_of<'a>(map: &Map<'a>, door: Exit, listed: &[Exit]) -> Option<Exit<'a>> {
    let mut regions = vec![map.find(door.0)?];
    let mut next = 0;
    while let Some(&spot) = regions.get(next) {
        let region: &'a Region = map.region(spot);
        let targets = || region.exits.iter().map(|exit| &*exit.name.text).filter(|&target| target != door.1);
        if let Some(pad) = targets().find(|target| listed.iter().any(|(_, pad)| pad == target)) {
            return Some((&region.name.text, pad));
        }
        for beyond in targets().filter_map(|target| map.find(target)) {
            let Region { name, dungeon, hint_area, .. } = map.region(beyond);
            let is_listed = listed.iter().any(|&(from, _)| from == name.text);
            if (is_listed || (dungeon.is_none() && hint_area.is_none())) && !regions.contains(&beyond) {
                regions.push(beyond);
            }
        }
        next += 1;
    }
    None
}
