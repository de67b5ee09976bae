//! The functions that every game has. A helper of the same name takes their place.

use super::term::{Real, Term, Want};
use super::{At, Expr, Frame, Lowering, Namespace, Type};
use crate::model::{Arith, Effect, EffectId, FlagId, ItemId, Rule, RuleId, Seconds};

/// Each built-in and the number of its arguments.
pub const BUILTINS: [(&str, usize); 18] = [
    ("add_item", 1),
    ("all_area_checks", 1),
    ("all_region_checks", 1),
    ("all_spot_checks", 1),
    ("collect", 1),
    ("count", 1),
    ("default", 0),
    ("diagonal_speed_spots", 4),
    ("get_area", 1),
    ("get_region", 1),
    ("max", 2),
    ("min", 2),
    ("pass", 0),
    ("reset_area", 1),
    ("reset_region", 1),
    ("spot_distance", 2),
    ("visit", 1),
    ("visited", 1),
];

impl Lowering<'_> {
    /// `arguments` must be as many as [`BUILTINS`] says.
    pub(super) fn builtin(&mut self, name: &str, arguments: &[Expr], frame: Frame, at: At) -> Option<Term> {
        let level = if name.ends_with("region") { Type::Region } else { Type::Area };
        let effect = match name {
            "default" => return Some(Term::Default),
            "min" => return self.arithmetic(Arith::Min, arguments.try_into().ok()?, frame, at),
            "max" => return self.arithmetic(Arith::Max, arguments.try_into().ok()?, frame, at),
            "count" => return self.item(&arguments[0], frame).map(|item| Term::Value(self.count(item), Type::Integer)),
            "visited" => {
                let flag = self.flag(&arguments[0], frame)?;
                return Some(Term::Condition(self.graph.exprs.rule(Rule::Flag(flag))));
            }
            "get_area" | "get_region" => {
                let spot = self.typed(&arguments[0], frame, Type::Spot)?;
                return Some(Term::Value(self.enclosing(spot, level), level));
            }
            "reset_area" | "reset_region" => {
                let place = self.typed(&arguments[0], frame, level)?;
                return Some(Term::Effect(self.reset(place, level)));
            }
            "spot_distance" | "diagonal_speed_spots" => return self.travel(arguments, frame),
            "pass" => return Some(Term::Effect(EffectId::NOTHING)),
            "add_item" => Effect::Add(self.item(&arguments[0], frame)?),
            "collect" => Effect::Collect(self.item(&arguments[0], frame)?),
            "visit" => Effect::Visit(self.flag(&arguments[0], frame)?),
            _ => {
                self.term(&arguments[0], frame, Want::Anything)?;
                let message = format!("`${name}` is always false, as it is in logic-graph");
                let problem = self.error("always-false-builtin", at, message);
                self.warn(problem.help("list the locations with `$visited`"));
                return Some(Term::Condition(RuleId::FALSE));
            }
        };
        Some(Term::Effect(self.graph.exprs.effect(effect)))
    }

    fn item(&mut self, expr: &Expr, frame: Frame) -> Option<ItemId> {
        self.operand(expr, frame, Want::Anything).and_then(|(term, at)| self.expect_item(term, at))
    }

    fn flag(&mut self, expr: &Expr, frame: Frame) -> Option<FlagId> {
        let term = match self.term(expr, frame, Want::Anything)? {
            Term::Text(name) => self.look_up(Namespace::Place, &name, frame.at(expr))?,
            term => term,
        };
        match term {
            Term::Location(location) => Some(self.graph.locations[location].flag),
            _ => self.fail(self.mismatch(&term, "a location", frame.at(expr))),
        }
    }

    /// Two spots, and the speeds along x and y unless the plain distance is wanted.
    fn travel(&mut self, arguments: &[Expr], frame: Frame) -> Option<Term> {
        let (spots, speeds) = arguments.split_at(2);
        let spots = self.each(spots, |this, spot| this.typed(spot, frame, Type::Spot));
        let speeds = self.each(speeds, |this, speed| {
            let (term, at) = this.operand(speed, frame, Want::Anything)?;
            let constant = match this.expect_real(term, at)?.seconds {
                Seconds::Const(speed) => Some(speed),
                Seconds::Integer(speed) => this.graph.exprs.as_constant(speed).map(|speed| speed as f32),
                _ => None,
            };
            let speed = constant.filter(|&speed| speed != 0.0);
            speed.or_else(|| this.fail(this.error("out-of-range", at, "a speed must be a constant other than zero")))
        });
        let (spots, speed) = (spots?, speeds?.try_into().unwrap_or([1.0; 2]));
        Some(Term::Real(Real { seconds: Seconds::Travel { from: spots[0], to: spots[1], speed }, parts: 1 }))
    }
}
