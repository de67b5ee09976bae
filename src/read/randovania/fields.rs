//! Every field of the newest schemas, read or not, so that what a later schema adds can be named.

use serde_json::value::RawValue;

use self::Shape::{Each, Record};
use super::unread::Unread;
use crate::read::Reading;
use crate::read::json::{self, Entries};

/// Deeper than anything that is read, since the JSON parser stops at 128.
const MAX_DEPTH: u32 = 200;

pub enum Shape {
    /// An object: its fields that need no look inside, with spaces between, and those that do.
    Record(&'static str, &'static [(&'static str, &'static Shape)]),
    /// A list, or an object whose keys are names.
    Each(&'static Shape),
}

static REQUIREMENT: Shape = Record(
    "type",
    &[("data", &Record("amount area comment name negate node region type", &[("items", &Each(&REQUIREMENT))]))],
);

static RESOURCES: Shape = Each(&Record("description extra long_name max_capacity require_documentation_above", &[]));

pub static HEADER: Shape = Record(
    "flatten_to_set_on_patch game hint_feature_database layers regions schema_version starting_location \
     used_trick_levels",
    &[
        ("resource_database", &RESOURCE_DATABASE),
        ("dock_type_database", &Record("default_weakness", &[("types", &Each(&DOCK_TYPE))])),
        ("minimal_logic", &Record("custom_item_amount description events_to_exclude items_to_exclude", &[])),
        ("victory_condition", &REQUIREMENT),
    ],
);

static RESOURCE_DATABASE: Shape = Record(
    "energy_tank_item_index",
    &[
        ("items", &RESOURCES),
        ("events", &RESOURCES),
        ("tricks", &RESOURCES),
        ("damage", &RESOURCES),
        ("versions", &RESOURCES),
        ("misc", &RESOURCES),
        ("requirement_template", &Each(&Record("display_name", &[("requirement", &REQUIREMENT)]))),
        (
            "damage_reductions",
            &Each(&Record("name", &[("reductions", &Each(&Record("multiplier name quantity", &[])))])),
        ),
    ],
);

static DOCK_TYPE: Shape = Record("extra name weakness_distributor", &[("items", &Each(&WEAKNESS))]);

static WEAKNESS: Shape = Record(
    "extra unsafe_target_in_distributor_wtw",
    &[("requirement", &REQUIREMENT), ("lock", &Record("lock_type", &[("requirement", &REQUIREMENT)]))],
);

pub static REGION: Shape =
    Record("extra name", &[("areas", &Each(&Record("default_node extra hint_features", &[("nodes", &Each(&NODE))])))]);

static NODE: Shape = Record(
    "coordinates custom_index_group default_connection default_dock_weakness description dock_type event_name \
     exclude_from_dock_rando extra heal hint_features incompatible_dock_weaknesses kind layers location_category \
     network node_type pickup_index specific_pickup_hint_id target_index ui_custom_name valid_starting_location",
    &[
        ("connections", &Each(&REQUIREMENT)),
        ("is_unlocked", &REQUIREMENT),
        ("override_default_lock_requirement", &REQUIREMENT),
        ("override_default_open_requirement", &REQUIREMENT),
        ("requirement_to_activate", &REQUIREMENT),
        ("requirement_to_collect", &REQUIREMENT),
    ],
);

pub static PICKUPS: Shape = Record(
    "default_offworld_model default_pickups pickup_categories schema_version",
    &[("standard_pickups", &Each(&PICKUP)), ("ammo_pickups", &Each(&PICKUP)), ("generated_pickups", &Each(&PICKUP))],
);

static PICKUP: Shape = Record(
    "additional_resources allows_negative ammo bulk_placement custom_count_for_shuffled_case \
     custom_count_for_starting_case description expected_case_for_describer explain_other_sources extra gui_category \
     hide_from_gui hint_features include_expected_counts index_age_impact items mention_limit model_name \
     name_template offworld_models original_locations preferred_location_category probability_multiplier \
     probability_offset progression show_in_credits_spoiler show_requires_main starting_condition temporary \
     unlocked_by unlocks_ammo",
    &[],
);

pub static SEED: Shape = Record("checksum info item_order schema_version", &[("game_modifications", &Each(&WORLD))]);

static WORLD: Shape = Record(
    "custom_patcher_data dock_connections game hints starting_location",
    &[
        ("dock_weakness", &Each(&Record("name type", &[]))),
        (
            "game_specific",
            &Record(
                "charge_door_burst_buff force_fields translator_gates",
                &[("recipes", &Each(&Record("ingredients", &[])))],
            ),
        ),
        ("locations", &Each(&Record("index node_identifier owner pickup", &[]))),
        ("starting_equipment", &Record("items pickups", &[])),
    ],
);

/// Its options are checked whatever the schema, by `unread::of_seed`.
pub static PRESET: Shape = Record("base_preset_uuid configuration description game name schema_version uuid", &[]);

/// The fields within those options that have any and bear on logic.
pub static OPTIONS: &[(&str, &Shape)] = &[
    (
        "ammo_pickup_configuration",
        &Record("", &[("pickups_state", &Each(&Record("ammo_count pickup_count requires_main_item", &[])))]),
    ),
    (
        "artifacts",
        &Record(
            "placed_artifacts prefer_anywhere prefer_bosses prefer_emmi prefer_major_bosses prefer_metroids \
             prefer_stronger_metroids required_artifacts vanilla_tourian_keys",
            &[],
        ),
    ),
    ("available_locations", &Record("excluded_indices randomization_mode", &[])),
    (
        "beam_configuration",
        &Each(&Record("ammo_a ammo_b charged_cost combo_ammo_cost combo_missile_cost uncharged_cost", &[])),
    ),
    (
        "dock_weakness_distributor",
        &Record("", &[("types_state", &Each(&Record("can_change_from can_change_to mode", &[])))]),
    ),
    ("force_field_configuration", &Record("force_field_requirement", &[])),
    ("octoliths", &Record("placed_octoliths prefer_bosses", &[])),
    ("safe_zone", &Record("fully_heal heal_per_second prevents_dark_aether", &[])),
    (
        "standard_pickup_configuration",
        &Record(
            "default_pickups maximum_random_starting_pickups minimum_random_starting_pickups",
            &[("pickups_state", &Each(&STANDARD_STATE))],
        ),
    ),
    ("teleporters", &Record("excluded_targets excluded_teleporters mode skip_final_bosses", &[])),
    ("translator_configuration", &Record("fixed_great_temple translator_requirement", &[])),
    ("trick_level", &Record("minimal_logic specific_levels", &[])),
];

static STANDARD_STATE: Shape = Record(
    "include_copy_in_original_location included_ammo num_included_in_starting_pickups num_shuffled_pickups priority",
    &[],
);

/// Adds each field in `text` that `shape` does not have. A value of the wrong type is left to whatever reads it.
pub fn find_unknown(text: &str, shape: &Shape, unread: &mut Vec<Unread>, reading: &Reading) {
    let mut pending = vec![(text, shape, 0)];
    while let Some((text, shape, depth)) = pending.pop() {
        if depth > MAX_DEPTH {
            continue;
        }
        let entries: Entries<&RawValue> = serde_json::from_str(text).unwrap_or_default();
        match *shape {
            Each(inner) => {
                let list: Vec<&RawValue> = serde_json::from_str(text).unwrap_or_default();
                let members = entries.iter().map(|&(_, value)| value).chain(list);
                pending.extend(members.map(|member| (member.get(), inner, depth + 1)));
            }
            Record(plain, nested) => {
                for &(ref name, value) in entries.iter() {
                    if let Some(&(_, inner)) = nested.iter().find(|(known, _)| **known == **name) {
                        pending.push((value.get(), inner, depth + 1));
                    } else if !plain.split_whitespace().any(|known| *known == **name) {
                        unread.push(Unread::unknown("field", name, json::span(name, reading)));
                    }
                }
            }
        }
    }
}
