//! Gates: each returns the conditions of a step, having put what meets them earlier in the game.

use super::{Builder, gated, needing};
use crate::game::{Back, Effect, Kind, Number, Rule, Step, Terms};

pub type Gate = fn(&mut Builder) -> Step;

pub const MONOTONE: &[Gate] = &[one_item, copies, either, event, trick, setting, granted, bundle, helper];

#[rustfmt::skip]
pub const ALL: &[Gate] = &[
    one_item, copies, either, event, trick, granted, bundle,
    door, door, locked_chest, toll, toll, two_tolls, first_toll, level, shop, shop, fee,
    mode, mode, loadout, map_tile, negated, exact_count, branching,
];

fn one_item(b: &mut Builder) -> Step {
    needing(Rule::Has(b.pickup(1), 1))
}

fn copies(b: &mut Builder) -> Step {
    let placed = b.between(2, 3);
    let item = b.pickup(placed);
    let copies = b.between(1, placed);
    needing(match b.chance(70) {
        true => Rule::Has(item, copies as u8),
        false => Rule::Compare(Number::Count(item), ">=", Number::Const(copies)),
    })
}

fn either(b: &mut Builder) -> Step {
    needing(Rule::Has(b.pickup(1), 1).or(Rule::Has(b.pickup(1), 1)))
}

fn event(b: &mut Builder) -> Step {
    let (req, at) = (b.monotone_rule(1), b.somewhere());
    let event = b.item(true);
    b.location(at, Some(event), needing(req));
    needing(Rule::Has(event, 1))
}

fn trick(b: &mut Builder) -> Step {
    b.game.tricks += 1;
    needing(Rule::Trick(b.game.tricks - 1).or(Rule::Has(b.pickup(1), 1)))
}

fn setting(b: &mut Builder) -> Step {
    let on = b.chance(50);
    b.game.settings.push(on);
    needing(Rule::Setting(b.game.settings.len() - 1).or(Rule::Has(b.pickup(1), 1)))
}

fn helper(b: &mut Builder) -> Step {
    let body = b.monotone_rule(1).and(Rule::Has(b.pickup(1), 1));
    b.game.helpers.push(body);
    needing(Rule::Helper(b.game.helpers.len() - 1))
}

/// An item that an effect gives, on top of whatever its location holds.
fn granted(b: &mut Builder) -> Step {
    let (item, at) = (b.item(false), b.somewhere());
    let held = b.chance(50).then(|| b.item(false));
    let gain = b.gain(item);
    b.location(at, held, gated(Terms::doing(gain)));
    needing(Rule::Has(item, 1))
}

/// An item that comes with another.
fn bundle(b: &mut Builder) -> Step {
    let (outer_copies, inner_copies) = (b.between(1, 2), b.between(0, 1));
    let (outer, inner) = (b.pickup(outer_copies), b.pickup(inner_copies));
    let gain = b.gain(inner);
    b.game.items[outer].collect.push(gain);
    needing(Rule::Has(inner, b.between(1, outer_copies + inner_copies) as u8))
}

fn door(b: &mut Builder) -> Step {
    let key = b.key();
    b.place(key);
    if b.chance(40) {
        let (from, closet) = (b.somewhere(), b.spot());
        b.exit(from, closet, Back::Same, Step { key: Some(key), ..Step::default() });
        let refund = b.chance(60).then_some(key);
        b.location(closet, refund, Step::default());
    }
    Step { key: Some(key), ..Step::default() }
}

fn locked_chest(b: &mut Builder) -> Step {
    let (key, item, at) = (b.key(), b.item(false), b.somewhere());
    b.place(key);
    let lock = Step { key: Some(key), ..Step::default() };
    if b.chance(70) {
        b.location(at, Some(item), lock);
    } else {
        let terms = Terms { req: Rule::Has(item, 2).negated(), ..Terms::doing(b.gain(item)) };
        b.game.steps.push(Step { at: Some(at), terms, ..lock });
    }
    needing(Rule::Has(item, 1))
}

fn toll(b: &mut Builder) -> Step {
    gated(Terms::costing(b.refillable(), b.between(1, 5)))
}

/// Two ways across that trade one refillable against the other.
fn two_tolls(b: &mut Builder) -> Step {
    while b.refillables.len() < 2 {
        b.refillable();
    }
    let (from, middle) = (b.open - 1, b.spot());
    let mixed_price = |b: &mut Builder| {
        let parts = [0, 1].map(|which| (b.refillables[which], b.between(0, 4)));
        gated(Terms { price: parts.into_iter().filter(|&(_, amount)| amount > 0).collect(), ..Terms::default() })
    };
    for _ in 0..2 {
        let mut way = mixed_price(b);
        if b.chance(40) {
            way.terms.req = Rule::Has(b.pickup(1), 1);
        }
        b.exit(from, middle, Back::None, way);
    }
    b.open = middle + 1;
    mixed_price(b)
}

fn first_toll(b: &mut Builder) -> Step {
    let amount = b.between(1, 4);
    let currency = if b.chance(50) { b.refillable() } else { b.earn(amount) };
    let terms = if b.chance(25) { Terms::costing(b.refillable(), 1) } else { Terms::default() };
    Step { first_price: vec![(currency, amount)], ..gated(terms) }
}

/// A test of a refillable, for which less may be better.
fn level(b: &mut Builder) -> Step {
    let (energy, drain) = (b.refillable(), b.between(1, 4));
    b.cause(Effect::Lower(energy, Number::Const(drain)));
    let sign = b.pick(&["<", "<", "<=", "==", ">=", ">", "!="]);
    needing(Rule::Compare(Number::Variable(energy), sign, Number::Const(b.between(1, 5))))
}

fn shop(b: &mut Builder) -> Step {
    let price = b.between(1, 5);
    let (coins, item, at) = (b.earn(price), b.item(false), b.somewhere());
    b.location(at, Some(item), gated(Terms::costing(coins, price)));
    if b.chance(30) {
        let (other, price) = (b.any(b.pickups()), b.between(1, 4));
        b.location(at, other, gated(Terms::costing(coins, price)));
    }
    needing(Rule::Has(item, 1))
}

fn fee(b: &mut Builder) -> Step {
    let amount = b.between(1, 4);
    let coins = b.earn(amount);
    match b.chance(60) {
        true => gated(Terms::costing(coins, amount)),
        false => needing(Rule::Compare(Number::Variable(coins), ">=", Number::Const(amount))),
    }
}

fn mode(b: &mut Builder) -> Step {
    needing(b.mode_test())
}

fn loadout(b: &mut Builder) -> Step {
    needing(b.mode_test().and(b.mode_test()))
}

fn map_tile(b: &mut Builder) -> Step {
    let seen = b.variable(Kind::Flag, 0);
    b.cause(Effect::Put(seen, 1));
    needing(Rule::Is(seen, 1))
}

/// An item that closes the way, and that may be wanted for something else.
fn negated(b: &mut Builder) -> Step {
    let item = b.any(b.pickups()).filter(|_| b.chance(40)).unwrap_or_else(|| b.pickup(1));
    let open = Rule::Has(item, 1).negated();
    needing(if b.chance(50) { open.or(Rule::Has(b.pickup(1), 1)) } else { open })
}

fn exact_count(b: &mut Builder) -> Step {
    needing(Rule::Compare(Number::Count(b.pickup(2)), "==", Number::Const(1)))
}

fn branching(b: &mut Builder) -> Step {
    let test = b.rule(0);
    needing(Rule::If(test.into(), Rule::Has(b.pickup(1), 1).into(), b.rule(0).into()))
}

impl Builder {
    fn key(&mut self) -> usize {
        if self.keys.is_empty() || self.chance(25) {
            let key = self.item(false);
            self.keys.push(key);
        }
        self.pick(&self.keys.clone())
    }

    pub(super) fn refillable(&mut self) -> usize {
        if self.refillables.is_empty() || (self.refillables.len() < 2 && self.chance(35)) {
            let base = self.between(3, 6);
            let max = if self.chance(35) { Number::PerCopy(base, 2, self.pickup(2)) } else { Number::Const(base + 2) };
            let start = if self.chance(60) { base } else { 0 };
            let energy = self.variable(Kind::Integer { max }, start);
            self.refillables.push(energy);
            if start == 0 {
                self.refill(energy);
            }
        }
        let energy = self.pick(&self.refillables.clone());
        if self.chance(40) {
            self.refill(energy);
        }
        energy
    }

    fn refill(&mut self, energy: usize) {
        let (full, part) = (Number::Const(12), Number::Const(self.between(2, 4)));
        let effect = match self.below(6) {
            0 => Effect::Raise(energy, part),
            1 => Effect::Set(energy, Number::Max(Number::Variable(energy).into(), part.into())),
            2 => Effect::Set(energy, Number::If(Rule::Has(self.pickup(1), 1).into(), full.into(), part.into())),
            _ => Effect::Set(energy, full),
        };
        self.cause(effect);
    }

    /// Places pickups worth at least `amount`, and returns their currency.
    fn earn(&mut self, amount: i16) -> usize {
        let coins = self.coins.unwrap_or_else(|| {
            let (max, start) = (self.pick(&[5, 8, 99]), self.pick(&[0, 0, 1]));
            self.integer(max, start)
        });
        self.coins = Some(coins);
        let copies = self.between(1, 2);
        let (purse, worth) = (self.pickup(copies), (amount + copies - 1) / copies + self.between(0, 1));
        self.game.items[purse].collect.push(Effect::Raise(coins, Number::Const(worth)));
        coins
    }

    fn new_mode(&mut self, values: i16) -> (usize, i16) {
        let variable = match values {
            2 if self.chance(60) => self.variable(Kind::Flag, 0),
            _ if self.chance(35) => self.integer(values - 1, 0),
            _ => self.variable(Kind::Word { options: values }, 0),
        };
        self.game.variables[variable].start = self.between(0, values - 1);
        self.modes.push((variable, values));
        (variable, values)
    }

    /// A test for one value of a mode, which something earlier sets.
    pub(super) fn mode_test(&mut self) -> Rule {
        let values = self.between(2, 3);
        let known = self.any(self.modes.clone()).filter(|_| self.modes.len() > 2 || self.chance(60));
        let (variable, values) = known.unwrap_or_else(|| self.new_mode(values));
        let wanted = self.between(0, values - 1);
        self.cause(Effect::Put(variable, wanted));
        if self.chance(50) {
            self.cause(Effect::Put(variable, (wanted + 1) % values));
        }
        Rule::Is(variable, wanted)
    }

    /// Dials that turn, and a first gate that tests them together.
    pub(super) fn many_modes(&mut self) {
        let sizes = self.pick(&[&[3, 3, 3, 3][..], &[5, 5, 3], &[2; 7], &[9, 8], &[4, 3, 3, 2]]);
        for &values in sizes {
            let (dial, _) = self.new_mode(values);
            let turn = (1..values).fold(Effect::Put(dial, 0), |otherwise, value| {
                Effect::If(Rule::Is(dial, value - 1), vec![Effect::Put(dial, value)], vec![otherwise])
            });
            let req = if self.chance(20) { Rule::Has(self.pickup(1), 1) } else { Rule::Free };
            self.action(Terms { req, ..Terms::doing(turn) });
        }
        self.link(|b| {
            let tests = b.modes.clone().into_iter().map(|(dial, values)| Rule::Is(dial, b.between(0, values - 1)));
            needing(tests.fold(Rule::Free, Rule::and))
        });
    }
}
