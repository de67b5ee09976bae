//! `WITHIN`, and the built-ins that take or give an area.

use super::lower::Operand;
use super::term::{Term, Want};
use super::{Expr, Form, Frame, Lowering, Namespace, Type};
use crate::model::{AreaId, Compare, Datum, Effect, EffectId, NONE, Rule, RuleId, SpotId, Value, ValueId};

impl Lowering<'_> {
    pub(super) fn within(
        &mut self,
        subject: Option<&Expr>,
        place: &Expr,
        negated: bool,
        frame: Frame,
    ) -> Option<RuleId> {
        let subject = match subject.map(|subject| self.operand(subject, frame, Want::Value(Type::Spot))) {
            None => Some((self.graph.exprs.value(Value::Position), Type::Spot)),
            Some(Some((Term::Value(value, kind @ (Type::Area | Type::Region)), _))) => Some((value, kind)),
            Some(operand) => {
                operand.and_then(|(term, at)| Some((self.expect_value(term, Type::Spot, at)?, Type::Spot)))
            }
        };
        let places = match &place.form {
            Form::Tuple(places) | Form::All(places) => &places[..],
            _ => std::slice::from_ref(place),
        };
        let rules = self.each(places, |this, place| {
            let place = match &place.form {
                Form::Name(name) | Form::Word(name) if !frame.parameters.contains(name) => {
                    (this.look_up(Namespace::Place, name, frame.at(place))?, frame.at(place))
                }
                _ => this.operand(place, frame, Want::Anything)?,
            };
            this.within_one(subject?, place, negated)
        })?;
        Some(if negated { self.graph.exprs.all(rules) } else { self.graph.exprs.any(rules) })
    }

    fn within_one(&mut self, (subject, kind): (ValueId, Type), (place, at): Operand, negated: bool) -> Option<RuleId> {
        let equal = if negated { Compare::Ne } else { Compare::Eq };
        let test = match (kind, &place) {
            (_, &Term::Value(place, other)) if other == kind => {
                return Some(self.graph.exprs.rule(Rule::Compare(equal, subject, place)));
            }
            (Type::Spot, &Term::Value(place, level @ (Type::Area | Type::Region))) => {
                let enclosing = self.enclosing(subject, level);
                self.graph.exprs.rule(Rule::Compare(equal, enclosing, place))
            }
            (_, &Term::Area(area)) => {
                let inside = self.inside(subject, kind, area);
                if !negated {
                    return Some(inside);
                }
                self.not(inside)
            }
            _ => return self.fail(self.mismatch(&place, "a place that could contain it", at)),
        };
        // No spot is neither within an area nor outside it.
        let somewhere = match self.graph.exprs[subject] {
            Value::Position | Value::Destination => RuleId::TRUE,
            _ => self.graph.exprs.compare(subject, Compare::Ne, NONE),
        };
        Some(self.graph.exprs.all([somewhere, test]))
    }

    fn inside(&mut self, subject: ValueId, kind: Type, area: AreaId) -> RuleId {
        if kind == Type::Spot {
            return self.graph.exprs.rule(Rule::Within(subject, area));
        }
        let (areas, exprs) = (&self.graph.areas, &mut self.graph.exprs);
        let tests: Vec<RuleId> = (areas.indices())
            .filter(|&inner| std::iter::successors(Some(inner), |&at| areas[at].parent).any(|outer| outer == area))
            .map(|inner| exprs.compare(subject, Compare::Eq, inner.to_value()))
            .collect();
        exprs.any(tests)
    }

    /// The area or the region of `spot`, as `level` says. Of no spot, it is no area.
    pub(super) fn enclosing(&mut self, spot: ValueId, level: Type) -> ValueId {
        let graph = &mut *self.graph;
        let datum = *self.rules.enclosing.entry(level).or_insert_with(|| {
            let area_of =
                |spot: SpotId| if level == Type::Area { graph.spots[spot].area } else { graph.areas_of(spot).last() };
            let values = graph.spots.indices().map(|spot| area_of(spot).map_or(NONE, AreaId::to_value)).collect();
            let name = if level == Type::Area { "$get_area" } else { "$get_region" };
            graph.data.push(Datum { name: name.into(), kind: level.stored(), values, default: NONE })
        });
        match graph.exprs.as_constant(spot) {
            Some(spot) => graph.exprs.constant(graph.data[datum].at(spot)),
            None => graph.exprs.value(Value::Datum(datum, spot)),
        }
    }

    /// Resets whichever area of `level` the value `place` holds.
    pub(super) fn reset(&mut self, place: ValueId, level: Type) -> EffectId {
        if let Some(area) = self.graph.exprs.as_constant(place) {
            return AreaId::from_value(area).map_or(EffectId::NOTHING, |area| self.names.reset(area));
        }
        let resets: Vec<(AreaId, EffectId)> = (self.graph.areas.iter_enumerated())
            .filter(|(_, area)| area.parent.is_none() == (level == Type::Region))
            .map(|(id, _)| (id, self.names.reset(id)))
            .filter(|&(_, reset)| reset != EffectId::NOTHING)
            .collect();
        self.select_reset(place, &resets)
    }

    fn select_reset(&mut self, place: ValueId, resets: &[(AreaId, EffectId)]) -> EffectId {
        // Halving keeps the effect shallow in a game with very many areas.
        if resets.len() > 32 {
            let (low, high) = resets.split_at(resets.len() / 2);
            let is_low = self.graph.exprs.compare(place, Compare::Lt, high[0].0.to_value());
            let [low, high] = [low, high].map(|half| self.select_reset(place, half));
            return self.graph.exprs.effect(Effect::If(is_low, low, high));
        }
        let exprs = &mut self.graph.exprs;
        resets.iter().rev().fold(EffectId::NOTHING, |otherwise, &(area, reset)| {
            let is_here = exprs.compare(place, Compare::Eq, area.to_value());
            exprs.effect(Effect::If(is_here, reset, otherwise))
        })
    }
}
