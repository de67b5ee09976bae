//! Analyses game logic graphs, and proves each answer or says that it could not.
//!
//! Read a [`Game`], make an [`Analyzer`] of it, and ask. Answers are plain data that serialise as the command's JSON,
//! and display as its text.
//!
//! ```
//! use spotflood::{Analyzer, Game, LoadOptions, Options, RequiredOptions};
//!
//! let text = "
//! start: Hall
//! goal: {at: Vault}
//! spots:
//!   Hall:
//!     exits: [{to: Vault, req: Hook}]
//!     locations: {Chest: Hook, Urn: Lamp}
//!   Vault:
//! ";
//! let game = Game::parse("vault.yaml", text, &LoadOptions::default())?;
//! let answer = Analyzer::new(game, &Options::default())?.required(&RequiredOptions::default())?;
//! assert_eq!(answer.required["Hook"], 1);
//! assert_eq!(answer.optional, ["Lamp"]);
//! # Ok::<(), spotflood::Error>(())
//! ```

mod analysis;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod compile;
mod flood;
mod model;
mod play;
mod read;
mod render;
mod search;

pub use analysis::*;
pub use compile::Class;
pub use compile::Size;
pub use flood::Simd;
pub use play::Route;
pub use read::LoadOptions;
pub use render::{Plando, Syntax};
