//! The questions. Each is a method of [`Analyzer`] that returns plain data.

mod analyzer;
mod answer;
mod approximation;
mod can_win;
mod catalog;
mod check;
mod design;
pub(crate) mod dice;
pub(crate) mod diff;
mod error;
mod fill;
mod flatten;
mod formula;
mod game;
mod implies;
mod inventory;
mod logic_tests;
pub(crate) mod names;
mod needs;
mod options;
mod origin;
pub(crate) mod picture;
mod player;
mod playthrough;
mod profile;
mod progression;
mod reach;
mod replay;
pub(crate) mod report;
mod required;
mod requirement;
mod rule_text;
mod shape;
mod softlock;
mod summary;
pub(crate) mod tracker;
mod trick_uses;
mod tricks;
mod why;
mod withholding;
mod without_pickups;

pub use analyzer::Analyzer;
pub use answer::Answer;
pub use approximation::Approximation;
pub use can_win::{Win, WinQuery};
pub use catalog::{ItemInfo, LocationInfo, TrickInfo};
pub use check::{Check, CheckOptions, Finding, Level};
pub use design::{Aim, Design, DesignOptions, Designs};
pub(crate) use diff::ChangeGroup;
pub use diff::{
    Change, Diff, Direction, Divergence, EditKind, Impact, Proof, RuleEdit, Shift, Snapshot, SnapshotOptions,
    Variation, Version,
};
pub use error::Error;
pub use fill::{
    Attempts, Failures, Fill, FillObserver, FillOptions, FillTally, Filled, Mend, Obstacle, Placement, Safety,
    Unfilled, WinProof,
};
pub use formula::{Counts, Formula};
pub use game::Game;
pub use implies::{AllImplies, Implies, ImpliesOptions};
pub use inventory::{Inventory, Reached};
pub use logic_tests::{TestFailure, TestReport};
pub use needs::{AllNeeds, Needs, NeedsOptions};
pub use options::Options;
pub use picture::{ChartOptions, Fold, MapOptions, Picture};
pub use player::{Choice, Player, Refusal};
pub use playthrough::{Pickup, Playthrough, PlaythroughOptions};
pub(crate) use profile::HotSpot;
pub use profile::{Profile, Profiled};
pub use reach::{AccessState, Reach};
pub use replay::{ContextValue, Replay};
pub use report::{Report, ReportOptions};
pub use required::{Importance, Required, RequiredOptions, WinningRoute};
pub use requirement::Requirement;
pub use shape::{AreaShape, Measures, Orders, Shape};
pub use softlock::{
    Barrier, Cause, DoorKeys, Edit, Fix, LostLocation, Reductions, Rescue, Saving, Softlock, SoftlockOptions, Trap,
    Unsettled, Verdict,
};
pub use trick_uses::TrickUse;
pub use tricks::{Hardness, Mark};
pub use why::{BlockedStep, Conflict, FatalStep, NoWayIn, RoundTrip, Why, WhyOptions, WhyRequired};
