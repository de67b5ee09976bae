//! Each kind of finding, and the wording that they share.

use super::grouping::Grouping;
use super::{Finding, Level};
use crate::analysis::names;
use crate::model::Span;

/// The most names that a message lists.
const LISTED: usize = 5;

#[derive(Clone, Copy)]
pub struct Lint {
    pub id: &'static str,
    pub level: Level,
}

macro_rules! lints {
    ($($name:ident = $level:ident $id:literal,)*) => {
        impl Lint {
            $(pub const $name: Self = Self { id: $id, level: Level::$level };)*
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

lints! {
    UNWINNABLE = Error "unwinnable",
    SELF_LOCKED_ITEM = Error "self-locked-item",
    UNREACHABLE_SPOT = Warning "unreachable-spot",
    UNREACHABLE_LOCATION = Warning "unreachable-location",
    IMPASSABLE_EXIT = Warning "impassable-exit",
    IMPOSSIBLE_ACTION = Warning "impossible-action",
    UNAFFORDABLE_PRICE = Warning "unaffordable-price",
    UNOBTAINABLE_ITEM = Warning "unobtainable-item",
    TOO_FEW_COPIES = Warning "too-few-copies",
    ALWAYS_TRUE = Warning "always-true",
    REDUNDANT_ALTERNATIVE = Warning "redundant-alternative",
    HARMLESS_COST = Warning "harmless-cost",
    HARMFUL_ITEM = Warning "harmful-item",
    UNUSED_ALLOW = Warning "unused-allow",
    UNUSED_ITEM = Note "unused-item",
    UNUSED_VARIABLE = Note "unused-variable",
    POINT_OF_NO_RETURN = Note "point-of-no-return",
    CLOSES_PATH = Note "closes-path",
    UNPLACED_ITEMS = Note "unplaced-items",
}

impl Lint {
    pub fn at(
        self,
        span: Option<Span>,
        message: impl Into<String>,
        names: impl IntoIterator<Item = String>,
    ) -> Finding {
        let (Self { id, level }, names) = (self, names.into_iter().collect());
        Finding {
            id,
            level,
            message: message.into(),
            file: None,
            line: None,
            column: None,
            help: None,
            names,
            span,
            grouping: None,
            usage: None,
        }
    }
}

impl Finding {
    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(super) fn usage(self, usage: impl Into<String>) -> Self {
        Self { usage: Some(usage.into()), ..self }
    }

    pub(super) fn grouped_by(self, grouping: Grouping) -> Self {
        Self { grouping: Some(grouping), ..self }
    }
}

/// "`A`, `B` and 7 more".
pub fn listed(names: &[String]) -> String {
    names::listed(names.iter().map(|name| format!("`{name}`")), LISTED)
}
