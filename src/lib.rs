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
//!
//! Options and answers are `#[non_exhaustive]`: start from `default()`, and set fields. A name that is passed in may
//! differ in case, or be a unique part of the full name.
//!
//! # Reading a game
//!
//! [`Game::load`] reads a path in any format, [`Game::parse`] a graph file's text, and [`Game::build`] a graph made in
//! code. [`LoadOptions`] name a seed and its settings, and [`Options`] say what to suppose.
//!
//! ```
//! use spotflood::{Analyzer, Game, LoadOptions, Options};
//!
//! let mut reading = LoadOptions::default();
//! reading.set.push(("ledge_hop".to_owned(), "true".to_owned()));
//! let game = Game::load("graphs/tidewrack.yaml", &reading)?;
//!
//! let mut supposing = Options::default();
//! supposing.have.push(("Lantern".to_owned(), 1));
//! let analyzer = Analyzer::new(game, &supposing)?;
//! assert!(analyzer.reach().spots.contains(&"Inn cellar".to_owned()));
//!
//! // What the context can be at one spot.
//! let cellar = analyzer.access_state("Inn cellar")?;
//! assert!(cellar.modes.iter().any(|mode| mode["hand"] == "lantern"));
//! # Ok::<(), spotflood::Error>(())
//! ```
//!
//! # What a win takes
//!
//! ```
//! # use spotflood::*;
//! # let game = Game::load("graphs/tidewrack.yaml", &LoadOptions::default())?;
//! # let analyzer = Analyzer::new(game.clone(), &Options::default())?;
//! let required = analyzer.required(&RequiredOptions::default())?;
//! assert_eq!((required.winnable, required.required["Abbey_Key"]), (Answer::Yes, 2));
//!
//! let needs = analyzer.needs("Sea chest", &NeedsOptions::default())?;
//! assert!(!needs.requirement.formula.holds(&|_| 0));
//!
//! let implies = analyzer.implies("Sealskin", &ImpliesOptions::default())?;
//! assert_eq!(implies.requirement.always["Lantern"], 1);
//! # Ok::<(), spotflood::Error>(())
//! ```
//!
//! # Routes
//!
//! ```
//! # use spotflood::*;
//! # let game = Game::load("graphs/tidewrack.yaml", &LoadOptions::default())?;
//! # let analyzer = Analyzer::new(game.clone(), &Options::default())?;
//! let route = analyzer.why(Some("Grapnel"), &WhyOptions::default())?.route.expect("it can be reached");
//! let replay = analyzer.replay_text("grapnel.txt", &route.to_string())?;
//! assert!(replay.legal && replay.items.contains_key("Grapnel"));
//! # Ok::<(), spotflood::Error>(())
//! ```
//!
//! # Mistakes
//!
//! ```
//! # use spotflood::*;
//! # let game = Game::load("graphs/tidewrack.yaml", &LoadOptions::default())?;
//! # let analyzer = Analyzer::new(game.clone(), &Options::default())?;
//! assert_eq!(game.check(&Options::default(), &CheckOptions::default())?.count(Level::Error), 0);
//! assert_eq!(analyzer.test(&["graphs/tidewrack.tests.yaml"])?.failed, 0);
//!
//! let pit = Analyzer::new(Game::load("graphs/puzzles/pit.yaml", &LoadOptions::default())?, &Options::default())?;
//! let softlock = pit.softlock(&SoftlockOptions::default())?;
//! assert_eq!(softlock.verdict, Verdict::Softlock);
//! println!("{}", softlock.route);
//! # Ok::<(), spotflood::Error>(())
//! ```
//!
//! # What an edit changed
//!
//! ```
//! # use spotflood::*;
//! let (reading, supposing) = (LoadOptions::default(), Options::default());
//! let old = Version::load("graphs/puzzles/brackets-before.yaml", &reading)?;
//! let new = Version::load("graphs/puzzles/brackets-after.yaml", &reading)?;
//! assert_eq!(Diff::between(&old, &new, &supposing)?.changes[0].change, Direction::Looser);
//!
//! let analyzer = Analyzer::new(Game::load("graphs/puzzles/brackets-after.yaml", &reading)?, &supposing)?;
//! assert!(analyzer.snapshot(&SnapshotOptions::default()).to_string().starts_with("spotflood snapshot 2"));
//! # Ok::<(), spotflood::Error>(())
//! ```
//!
//! # Placing items
//!
//! ```
//! # use spotflood::*;
//! let analyzer = Analyzer::new(Game::load("graphs/starter.yaml", &LoadOptions::default())?, &Options::default())?;
//! assert_eq!(analyzer.shape(1)?.spheres[0], ["Entrance > Chest"]);
//!
//! let mut options = FillOptions::default();
//! options.shuffle = true;
//! let Fill::Placed(filled) = analyzer.fill(7, &options)? else { panic!("no placement was found") };
//! assert!(filled.placement.items.values().any(|item| item == "Sword"));
//!
//! let mut options = DesignOptions::default();
//! (options.shuffle, options.min_depth) = (true, 3);
//! assert!(analyzer.design(1, &options)?.designs[0].measures.depth >= 3);
//! # Ok::<(), spotflood::Error>(())
//! ```
//!
//! # Pictures, pages and files
//!
//! ```
//! # use spotflood::*;
//! # let game = Game::load("graphs/tidewrack.yaml", &LoadOptions::default())?;
//! # let analyzer = Analyzer::new(game.clone(), &Options::default())?;
//! assert!(analyzer.chart(&ChartOptions::default())?.svg()?.starts_with("<svg"));
//! assert!(analyzer.map(&MapOptions::default())?.mermaid().contains("flowchart"));
//! assert!(game.to_graph_file(Syntax::Json)?.starts_with('{'));
//! println!("{}", analyzer.profile()?);
//!
//! let mut options = ReportOptions::default();
//! options.no_softlock = true;
//! assert!(game.report(&Options::default(), &options)?.html().contains("Tidewrack"));
//! # Ok::<(), spotflood::Error>(())
//! ```

#![warn(missing_docs, missing_debug_implementations, unnameable_types)]

mod analysis;
mod cancel;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod compile;
#[cfg(test)]
mod corpus_folder;
mod flood;
mod model;
mod play;
mod read;
mod render;
mod solve;

// Every name below is a promise. A type that an answer holds must be listed, or `unnameable_types` objects.

// Reading a game, and what all questions share.
pub use analysis::{Analyzer, Answer, Counts, Error, Game, Options};
pub use flood::Simd;
pub use play::Route;
pub use read::{DiskFiles, Files, LoadOptions, MemoryFiles};

// Many questions to a game that is compiled once.
pub use analysis::{Choice, Inventory, ItemInfo, LocationInfo, Player, Reached, Refusal, TrickInfo, Win, WinQuery};
pub use cancel::{Progress, monitor};

// `playthrough`.
pub use analysis::{Pickup, Playthrough, PlaythroughOptions};

// `required`, `reach`, `needs`, `implies`, `why` and `replay`.
pub use analysis::{
    AccessState, AllImplies, AllNeeds, Approximation, BlockedStep, ContextValue, Formula, Hardness, Implies,
    ImpliesOptions, Importance, Mark, Needs, NeedsOptions, Reach, Replay, Required, RequiredOptions, Requirement, Why,
    WhyOptions, WinningRoute,
};
pub use analysis::{Conflict, FatalStep, NoWayIn, RoundTrip, WhyRequired};

// `diff` and `snapshot`.
pub use analysis::{
    Change, Diff, Direction, Divergence, EditKind, Impact, Proof, RuleEdit, Shift, Snapshot, SnapshotOptions,
    Variation, Version,
};

// `check` and `test`.
pub use analysis::{Check, CheckOptions, Finding, Level, TestFailure, TestReport};
pub use compile::Class;

// `softlock`.
#[doc(hidden)]
pub use analysis::Reductions;
pub use analysis::{
    Barrier, Cause, DoorKeys, Edit, Fix, LostLocation, Rescue, Saving, Softlock, SoftlockOptions, Trap, TrickUse,
    Unsettled, Verdict,
};

// `fill`, `design` and `shape`.
pub use analysis::{
    Aim, AreaShape, Attempts, Design, DesignOptions, Designs, Failures, Fill, FillObserver, FillOptions, FillTally,
    Filled, Measures, Mend, Obstacle, Orders, Placement, Safety, Shape, Unfilled, WinProof,
};
pub use render::Plando;
pub use solve::Blame;

// `draw`, `report`, `profile` and `convert`.
pub use analysis::{ChartOptions, Fold, MapOptions, Picture, Profile, Profiled, Report, ReportOptions};
pub use render::Syntax;
