//! The functions that every game has. A helper of the same name takes their place.

use super::term::{Real, Term, Want};
use super::{At, Expr, Frame, Lowering, Namespace, Type};
use crate::model::{
    Arith, Compare, Effect, EffectId, FlagId, ItemId, ItemKind, LocationRole, Rule, RuleId, Seconds, SpotId, Step,
    StepKind, Value, ValueId,
};

/// Each built-in and the number of its arguments. `at_least` may have more.
pub const BUILTINS: [(&str, usize); 23] = [
    ("add_item", 1),
    ("all_area_checks", 1),
    ("all_region_checks", 1),
    ("all_spot_checks", 1),
    ("at_least", 2),
    ("bit_and", 2),
    ("collect", 1),
    ("count", 1),
    ("default", 0),
    ("diagonal_speed_spots", 4),
    ("get_area", 1),
    ("get_region", 1),
    ("harm", 1),
    ("max", 2),
    ("min", 2),
    ("pass", 0),
    ("reached", 1),
    ("reset_area", 1),
    ("reset_region", 1),
    ("spot_distance", 2),
    ("survives", 1),
    ("visit", 1),
    ("visited", 1),
];

impl Lowering<'_> {
    /// `arguments` must be as many as [`BUILTINS`] says.
    pub(super) fn builtin(&mut self, name: &str, arguments: &[Expr], frame: Frame, at: At) -> Option<Term> {
        let level = if name.ends_with("region") { Type::Region } else { Type::Area };
        let effect = match name {
            "default" => return Some(Term::Default),
            "at_least" => return self.enough_of(arguments, frame),
            "min" => return self.arithmetic(Arith::Min, arguments.try_into().ok()?, frame, at),
            "max" => return self.arithmetic(Arith::Max, arguments.try_into().ok()?, frame, at),
            "bit_and" => {
                let sides = self.each(arguments, |this, side| this.typed(side, frame, Type::Integer))?;
                let common = self.graph.exprs.value(Value::Arith(Arith::BitAnd, sides[0], sides[1]));
                return Some(Term::Value(common, Type::Integer));
            }
            "harm" => return self.harm(&arguments[0], frame, at).map(Term::Condition),
            "survives" => return self.test(&arguments[0], frame).map(|rule| Term::Condition(self.unpaid(rule))),
            "count" => return self.item(&arguments[0], frame).map(|item| Term::Value(self.count(item), Type::Integer)),
            "reached" => return self.reached(&arguments[0], frame).map(Term::Condition),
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

    /// A number, and the conditions of which that many must hold.
    fn enough_of(&mut self, arguments: &[Expr], frame: Frame) -> Option<Term> {
        let least = self.typed(&arguments[0], frame, Type::Integer);
        let conditions = self.each(&arguments[1..], |this, operand| {
            this.operand(operand, frame, Want::Condition).and_then(|(term, at)| this.expect_condition(term, at))
        });
        let (least, conditions, exprs) = (least?, conditions?, &mut self.graph.exprs);
        let one = exprs.constant(1);
        let held = conditions.into_iter().fold(ValueId::ZERO, |held, condition| {
            let term = match exprs[condition] {
                // The flood adds these up without listing their combinations.
                Rule::Has(item, 1) => Value::Arith(Arith::Min, exprs.value(Value::Count(item)), one),
                _ => Value::If(condition, one, ValueId::ZERO),
            };
            let term = exprs.value(term);
            exprs.value(Value::Arith(Arith::Add, held, term))
        });
        Some(Term::Condition(exprs.rule(Rule::Compare(Compare::Ge, held, least))))
    }

    /// A hidden event at the spot, which is made when it is first asked about.
    fn reached(&mut self, spot: &Expr, frame: Frame) -> Option<RuleId> {
        let value = self.typed(spot, frame, Type::Spot)?;
        let Some(spot) = self.graph.exprs.as_constant(value).and_then(SpotId::from_value) else {
            return self.fail(self.error("type-mismatch", frame.at(spot), "`$reached` needs the name of a spot"));
        };
        let graph = &mut *self.graph;
        let item = *self.rules.arrivals.entry(spot).or_insert_with(|| {
            let name = &graph.spots[spot].name;
            let (event, step) = (format!("$reached(`{name}`)"), format!("{name} > (reached)"));
            let item = graph.add_item(event, ItemKind::Hidden, None);
            let location = graph.add_location(step.clone(), LocationRole::Automatic, Some(item));
            let visit = Step::new(StepKind::Location { location, instead: None }, step, Some(spot));
            graph.add_step(Step { span: graph.spots[spot].span, ..visit });
            item
        });
        Some(graph.exprs.rule(Rule::Has(item, 1)))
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
            Term::Mark(flag) => Some(flag),
            _ => self.fail(self.mismatch(&term, "a location", frame.at(expr))),
        }
    }

    fn harm(&mut self, amount: &Expr, frame: Frame, at: At) -> Option<RuleId> {
        if self.graph.health.is_none() {
            let problem = self.error("missing-key", at, "`$harm` has no variable to take from");
            return self.fail(problem.help("in a graph file, name an integer variable with `health`"));
        }
        let amount = self.constant(amount, frame, |amount| amount >= 0.0, "harm must be a constant, 0 or more")?;
        Some(self.graph.exprs.rule(Rule::Harm(amount.into())))
    }

    /// A fixed number that may have a fraction.
    fn constant(&mut self, expr: &Expr, frame: Frame, allowed: fn(f32) -> bool, otherwise: &str) -> Option<f32> {
        let (term, at) = self.operand(expr, frame, Want::Anything)?;
        let constant = match self.expect_real(term, at)?.seconds {
            Seconds::Const(number) => Some(number),
            Seconds::Integer(number) => self.graph.exprs.as_constant(number).map(|number| number as f32),
            _ => None,
        };
        constant.filter(|&number| allowed(number)).or_else(|| self.fail(self.error("out-of-range", at, otherwise)))
    }

    /// Two spots, and the speeds along x and y unless the plain distance is wanted.
    fn travel(&mut self, arguments: &[Expr], frame: Frame) -> Option<Term> {
        let (spots, speeds) = arguments.split_at(2);
        let spots = self.each(spots, |this, spot| this.typed(spot, frame, Type::Spot));
        let speeds = self.each(speeds, |this, speed| {
            this.constant(speed, frame, |speed| speed != 0.0, "a speed must be a constant other than zero")
        });
        let (spots, speed) = (spots?, speeds?.try_into().unwrap_or([1.0; 2]));
        Some(Term::Real(Real { seconds: Seconds::Travel { from: spots[0], to: spots[1], speed }, parts: 1 }))
    }
}
