//! The games that are not of the Metroid series.

use super::super::options::When::{Always, Never, Numbered, On};
use super::{Energy, Game, PLAIN, Unsupported};

pub const BLANK: Game = Game {
    id: "blank",
    energy: Energy::Steps(100),
    starter: "{}",
    layers: &[("extra_pickups", On("include_extra_pickups"))],
    ..PLAIN
};

pub const CAVE_STORY: Game = Game {
    id: "cave_story",
    version: "Freeware",
    energy: Energy::From { start: "starting_hp", each: 1 },
    starter: r#"{"starting_hp": 3}"#,
    misc: &[
        ("PONR", Always),
        ("entranceRando", Never),
        ("badEnd", Numbered("objective", 0)),
        ("normalEnd", Numbered("objective", 1)),
        ("bestEnd", Numbered("objective", 2)),
        ("allBosses", Numbered("objective", 3)),
        ("hundo", Numbered("objective", 4)),
    ],
    unsupported: &[Unsupported::above("objective", 4.0, "is an ending that spotflood does not know")],
    passed_over: &["no_blocks", "puppies_anywhere"],
    ..PLAIN
};

/// Its seeds also change recipes: see `recipes.rs`.
pub const FACTORIO: Game = Game {
    id: "factorio",
    energy: Energy::Steps(0),
    starter: "{}",
    layers: &[("full_tree", On("full_tech_tree"))],
    passed_over: &[
        "can_send_fish_to_space",
        "productivity_everywhere",
        "single_item_freebie",
        "strict_multiplayer_freebie",
        "stronger_solar",
    ],
    ..PLAIN
};
