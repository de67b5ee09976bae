//! Rules, prices and effects drawn at random from what a game already has.

use super::Builder;
use crate::game::{Effect, Kind, NOWHERE, Number, Rule, Terms};

impl Builder {
    pub(super) fn terms(&mut self) -> Terms {
        let req = if self.chance(75) { self.rule(2) } else { Rule::Free };
        Terms {
            req,
            price: Vec::from_iter(self.price()),
            effects: Vec::from_iter(self.effect().filter(|_| self.chance(40))),
        }
    }

    pub(super) fn price(&mut self) -> Option<(usize, i16)> {
        let currencies = self.refillables.iter().copied().chain(self.coins).collect();
        Some((self.any(currencies)?, self.between(1, 4))).filter(|_| self.chance(45))
    }

    pub(super) fn monotone_rule(&mut self, depth: usize) -> Rule {
        match self.below(3) {
            0 if depth > 0 => self.monotone_rule(depth - 1).and(self.monotone_rule(depth - 1)),
            1 if depth > 0 => self.monotone_rule(depth - 1).or(self.monotone_rule(depth - 1)),
            _ => match self.any((0..self.game.items.len()).collect()) {
                Some(item) => Rule::Has(item, self.pick(&[1, 1, 1, 1, 1, 2])),
                None => Rule::Free,
            },
        }
    }

    pub(super) fn rule(&mut self, depth: usize) -> Rule {
        match self.below(if depth == 0 { 10 } else { 20 }) {
            0..4 => self.monotone_rule(0),
            4..8 => match self.any((0..self.game.variables.len()).collect()) {
                Some(id) if matches!(self.game.variables[id].kind, Kind::Integer { .. }) => {
                    self.comparison(Number::Variable(id))
                }
                Some(id) => Rule::Is(id, self.value_of(id)),
                None => self.monotone_rule(0),
            },
            8 => self.any(self.pickups()).map_or(Rule::Free, |item| self.comparison(Number::Count(item))),
            9 => self.monotone_rule(0).negated(),
            10..13 => self.rule(depth - 1).and(self.rule(depth - 1)),
            13..17 => self.rule(depth - 1).or(self.rule(depth - 1)),
            17 | 18 => self.rule(depth - 1).negated(),
            _ => Rule::If(self.rule(0).into(), self.rule(depth - 1).into(), self.rule(depth - 1).into()),
        }
    }

    fn comparison(&mut self, left: Number) -> Rule {
        Rule::Compare(left, self.pick(&["<", "<=", "==", "!=", ">=", ">"]), self.number())
    }

    fn number(&mut self) -> Number {
        let constant = Number::Const(self.between(0, 4));
        let is_integer = |&id: &usize| matches!(self.game.variables[id].kind, Kind::Integer { .. });
        let variable = self.any((0..self.game.variables.len()).filter(is_integer).collect()).map(Number::Variable);
        match self.below(12) {
            0 => variable.unwrap_or(constant),
            1 => Number::Min(variable.unwrap_or(Number::Const(2)).into(), constant.into()),
            2 => self.any(self.pickups()).map_or(constant, Number::Count),
            _ => constant,
        }
    }

    /// An effect on some variable, if there is one.
    pub(super) fn effect(&mut self) -> Option<Effect> {
        let id = self.any((0..self.game.variables.len()).collect())?;
        if self.chance(20) {
            let otherwise = Vec::from_iter(self.effect().filter(|_| self.chance(50)));
            return Some(Effect::If(self.rule(0), vec![self.effect()?], otherwise));
        }
        let kind = std::mem::discriminant(&self.game.variables[id].kind);
        let alike = |&other: &usize| other != id && std::mem::discriminant(&self.game.variables[other].kind) == kind;
        let other = self.any((0..self.game.variables.len()).filter(alike).collect()).filter(|_| self.chance(15));
        Some(match (self.below(4), &self.game.variables[id].kind, other) {
            (_, Kind::Integer { .. } | Kind::Flag | Kind::Spot, Some(other)) => Effect::Swap(id, other),
            (0, Kind::Integer { .. }, _) => Effect::Set(id, self.number()),
            (1, Kind::Integer { .. }, _) => Effect::Raise(id, self.number()),
            (_, Kind::Integer { .. }, _) => Effect::Lower(id, self.number()),
            (0 | 1, Kind::Spot, _) => Effect::Mark(id),
            _ => Effect::Put(id, self.value_of(id)),
        })
    }

    fn value_of(&mut self, variable: usize) -> i16 {
        match self.game.variables[variable].kind {
            Kind::Word { options } => self.between(0, options - 1),
            Kind::Spot => self.between(NOWHERE, self.open as i16 - 1),
            Kind::Flag | Kind::Integer { .. } => self.between(0, 1),
        }
    }

    pub(super) fn gain(&mut self, item: usize) -> Effect {
        if self.chance(50) { Effect::AddItem(item) } else { Effect::Collect(item) }
    }

    pub(super) fn pickups(&self) -> Vec<usize> {
        (0..self.game.items.len()).filter(|&item| !self.game.items[item].is_event).collect()
    }
}
