//! What a piece of a rule turns out to be, and the limits on its size.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::{At, Lowering, Type};
use crate::model::{AreaId, EffectId, FlagId, ItemId, LocationId, Part, Rule, RuleId, Seconds, ValueId};

/// The most parts that a rule may have with its helpers written out, apart from those that are shared.
pub const MAX_PARTS: usize = 100_000;
/// How deep a rule may nest with its helpers written out. Later layers recurse over it.
pub const MAX_DEPTH: usize = 250;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Condition(RuleId),
    Value(ValueId, Type),
    Effect(EffectId),
    Real(Real),
    Item(ItemId),
    Area(AreaId),
    Location(LocationId),
    Mark(FlagId),
    /// Quoted text, which its use makes a word, an item or a place.
    Text(Rc<str>),
    /// `$default`, which takes its type from its use.
    Default,
}

/// What the surroundings need. It settles the type of quoted text and of a missing `ELSE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Want {
    Anything,
    Condition,
    Effect,
    Value(Type),
}

/// A number that may have a fraction.
#[derive(Clone, Debug)]
pub struct Real {
    pub seconds: Seconds,
    /// The nodes of `seconds`.
    pub parts: usize,
}

// `Seconds` holds floats, and has no equality of its own. Its debug form shows each of them exactly.
impl PartialEq for Real {
    fn eq(&self, other: &Self) -> bool {
        format!("{self:?}") == format!("{other:?}")
    }
}

impl Eq for Real {}

impl Hash for Real {
    fn hash<H: Hasher>(&self, state: &mut H) {
        format!("{self:?}").hash(state);
    }
}

/// The size of an expression as a tree.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    parts: usize,
    depth: usize,
    /// Whether it can cost health.
    harms: bool,
}

impl Term {
    /// What to ask of another term that is compared with this one, or is another branch of the same choice.
    pub fn want(&self) -> Want {
        match self {
            Self::Condition(_) => Want::Condition,
            Self::Effect(_) => Want::Effect,
            &Self::Value(_, kind) => Want::Value(kind),
            _ => Want::Anything,
        }
    }
}

impl Lowering<'_> {
    pub(super) fn check_extent(&mut self, term: &Term, at: At) -> Option<()> {
        let extent = match *term {
            Term::Condition(rule) => self.extent(Part::Rule(rule)),
            Term::Value(value, _) => self.extent(Part::Value(value)),
            Term::Effect(effect) => self.extent(Part::Effect(effect)),
            _ => return Some(()),
        };
        if extent.depth > MAX_DEPTH {
            return self.too_deep(at);
        }
        if extent.parts > MAX_PARTS {
            let message = format!("with its helpers written out, this is over the limit of {MAX_PARTS} parts");
            return self.fail(self.error("limit", at, message));
        }
        Some(())
    }

    /// A rule that costs health is not shared, since the ways to meet it are listed for each use.
    pub(super) fn share(&mut self, part: Part) {
        if !self.extent(part).harms {
            self.rules.shared.insert(part);
        }
    }

    /// `rule` for a place where the model allows no cost.
    pub(super) fn unpaid(&mut self, rule: RuleId) -> RuleId {
        let harms = self.graph.health.is_some() && self.extent(Part::Rule(rule)).harms;
        if harms { self.graph.exprs.rule(Rule::Survives(rule)) } else { rule }
    }

    pub(super) fn too_deep<T>(&mut self, at: At) -> Option<T> {
        let message = format!("with its helpers written out, this nests deeper than the limit of {MAX_DEPTH}");
        self.fail(self.error("limit", at, message))
    }

    fn extent(&mut self, root: Part) -> Extent {
        let (extents, shared) = (&mut self.rules.extents, &self.rules.shared);
        let mut pending = vec![root];
        while let Some(&part) = pending.last() {
            let waiting = pending.len();
            if !extents.contains_key(&part) {
                let rule = if let Part::Rule(rule) = part { Some(&self.graph.exprs[rule]) } else { None };
                let passes_harm_on = matches!(rule, Some(Rule::All(_) | Rule::Any(_)));
                let mut extent = Extent { parts: 1, depth: 1, harms: matches!(rule, Some(Rule::Harm(_))) };
                self.graph.exprs.operands(part, |operand| match extents.get(&operand) {
                    Some(inner) => {
                        // Arithmetic is walked as a tree, so a number is shared only where a rule tests it.
                        let is_shared =
                            shared.contains(&operand) && (rule.is_some() || matches!(operand, Part::Rule(_)));
                        extent.parts = extent.parts.saturating_add(if is_shared { 1 } else { inner.parts });
                        extent.depth = extent.depth.max(inner.depth + 1);
                        extent.harms |= inner.harms && passes_harm_on;
                    }
                    None => pending.push(operand),
                });
                if pending.len() > waiting {
                    continue;
                }
                extents.insert(part, extent);
            }
            pending.pop();
        }
        extents[&root]
    }
}
