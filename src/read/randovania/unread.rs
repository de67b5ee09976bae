//! Whatever may bear on logic and is not read. Each is refused by name, unless the user says to ignore it.

use serde_json::Value as Json;

use super::database::Header;
use super::seed::Seed;
use crate::model::{Graph, Span};
use crate::read::{Problem, Reading, json};

/// The options that every game has. Those that bear on logic are the fields of `seed::Preset`, and the doors.
const COMMON_OPTIONS: &[&str] = &[
    "ammo_pickup_configuration",
    "available_locations",
    "check_if_beatable_after_base_patches",
    "consider_possible_unsafe_resources",
    "damage_strictness",
    "dock_rando",
    "dock_weakness_distributor",
    "first_progression_must_be_local",
    "hints",
    "logical_pickup_placement",
    "logical_resource_action",
    "pickup_model_data_source",
    "pickup_model_style",
    "single_set_for_pickups_that_solve",
    "staggered_multi_pickup_placement",
    "standard_pickup_configuration",
    "starting_location",
    "trick_level",
    "two_sided_door_lock_search",
];

/// The parts of an exported game that `custom_patcher_data` can change without changing how it plays.
const TEXTS: &[&str] = &["cosmetic_patches", "hints", "spoiler_log", "starting_text", "text_patches"];

pub struct Unread {
    /// What the user calls it, to ignore it.
    name: String,
    problem: Problem,
}

impl Unread {
    /// Something that a later Randovania has added.
    pub fn unknown(kind: &str, name: &str, span: Option<Span>) -> Self {
        let message = format!("spotflood does not know the {kind} `{name}`, which may bear on logic");
        let help = format!("if it does not, pass `--set ignore={name}`; otherwise look for a newer spotflood");
        Self {
            name: name.to_owned(),
            problem: Problem::error("unknown-field", span, message)
                .help(format!("if it does not, set `ignore` to `{name}`"))
                .usage(help),
        }
    }

    fn unsupported(name: &str, effect: &str, span: Option<Span>) -> Self {
        let message = format!("this seed's `{name}` {effect}, so no answer about its logic holds for the game");
        let help = format!("generate a seed without it, or ask about the logic alone with `--set ignore={name}`");
        Self {
            name: name.to_owned(),
            problem: Problem::error("unsupported-option", span, message)
                .help(format!("to ask about the logic alone, set `ignore` to `{name}`"))
                .usage(help),
        }
    }
}

/// What is not read of `seed`.
pub fn of_seed(seed: &Seed, header: &Header, reading: &Reading) -> Result<Vec<Unread>, Problem> {
    let (options, game) = (&seed.options, seed.options.game);
    let mut unread = Vec::new();
    for entry in game.unsupported {
        if options.has(entry.option) && options.meets(&entry.when, reading)? {
            unread.push(Unread::unsupported(entry.option, entry.effect, options.span(entry.option, reading)));
        }
    }
    let mut known = game.options_read();
    known.extend(game.unsupported.iter().map(|entry| entry.option));
    known.extend(game.passed_over.iter().chain(COMMON_OPTIONS));
    for (name, _) in options.values.iter().filter(|(name, _)| !known.contains(&&**name)) {
        unread.push(Unread::unknown("preset option", name, json::span(name, reading)));
    }
    if let Some(patches) = seed.world.custom_patcher_data {
        // Each patch starts with the path of what it changes.
        let is_text = |patch: &Json| patch[0][0].as_str().is_some_and(|part| TEXTS.contains(&part));
        if !json::parse::<Vec<Json>>(patches.get(), reading)?.iter().all(is_text) {
            let span = json::span(patches.get(), reading);
            unread.push(Unread::unsupported("custom_patcher_data", "edits the game after generation", span));
        }
    }
    // A later Randovania can switch these on from an option that it already had.
    if seed.is_later {
        for name in header.resource_database.misc.keys().filter(|name| !game.misc.iter().any(|it| it.0 == *name)) {
            unread.push(Unread::unknown("misc resource", name, json::span(name, reading)));
        }
        let is_known = |name: &str| name == "default" || game.layers.iter().any(|&(known, _)| known == name);
        for name in header.layers.iter().filter(|name| !is_known(name)) {
            unread.push(Unread::unknown("layer", name, json::span(name, reading)));
        }
    }
    Ok(unread)
}

/// Refuses each name once. One that is `ignored` becomes an assumption, which every answer repeats.
pub fn settle(mut unread: Vec<Unread>, ignored: &[String], graph: &mut Graph, reading: &mut Reading) {
    unread.sort_by(|left, right| left.name.cmp(&right.name));
    unread.dedup_by(|next, first| next.name == first.name);
    for Unread { name, problem } in unread {
        if ignored.contains(&name) {
            graph.assumptions.push(format!("`{name}` is ignored, so the game may not play as its logic says"));
        } else {
            reading.report(problem);
        }
    }
}
