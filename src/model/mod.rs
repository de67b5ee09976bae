//! What a game is, whatever file it came from: spots, steps, items, context variables and rules.
//!
//! Nothing here knows a format or touches a file. Readers build a [`Graph`]; every later layer only reads it.

mod arena;
mod definition;
mod expr;
mod graph;
mod ids;
mod placement;
mod source;
mod spelling;
mod step;
mod table;
mod written;

pub use arena::Exprs;
pub use definition::{Clause, Definition, Scope};
pub use expr::{Arith, Compare, Effect, Part, Rule, Value};
pub use graph::{
    Area, Datum, Graph, ItemKind, Location, LocationRole, Room, SavePoint, Setting, Start, VarKind, Variable,
    Withholding,
};
pub use ids::{
    AreaId, DatumId, EffectId, FileId, FlagId, ItemId, LocationId, LockId, NONE, RuleId, SettingId, SpotId, StepId,
    ValueId, VarId,
};
pub use placement::{LooseLock, PlacementLimits};
pub use source::{Alternative, Assignments, SourceFile, Sources, Span, Switch, shareable};
pub use spelling::{Verb, one_line};
pub use step::{Lock, Price, Seconds, Step, StepKind, Timing};
pub use table::PartTable;
pub use written::WrittenRules;
