//! Decides whether the goal stays within reach of every state, without listing them all.
//!
//! `roles` works out what each step can do to a play. `zones` groups exact states that can reach each other, which is
//! always possible. Where a `survey` shows that the player can never be stranded, far more is: `errands` takes every
//! harmless step at once, and `focus` drops choices that only reorder others. `explorer` holds the nodes that either way
//! makes, and `fate` searches them. Each shortcut says where it is taken why it loses no trap and no win.

mod arena;
mod chart;
mod errands;
mod explorer;
mod fate;
mod focus;
mod need;
mod outlook;
mod places;
mod remains;
mod retrace;
mod roles;
mod survey;
mod twins;
mod zones;

pub use arena::{Arena, Exhausted, Rules, Shortcuts, Way, can_flood, with_tricks};
pub use explorer::{Explorer, Stance};
pub use roles::Trust;

type Set<T> = indexmap::IndexSet<T, hashbrown::DefaultHashBuilder>;
