//! Twists that break what an engine is tempted to take for granted.

use super::twists::Twist;
use super::{Builder, gated, needing};
use crate::game::{Back, Effect, Number, Role, Rule, Step, Terms};

pub const ALL: &[Twist] = &[curse, visit_from_afar, island, deadly_room, arithmetic, arithmetic];

/// A spare copy that only a player can get who has been to the idol, and yet is without the item that it gives.
fn curse(b: &mut Builder) {
    let (curse, idol, at) = (b.item(false), b.game.locations.len(), b.somewhere());
    b.location(at, Some(curse), Step::default());
    let (prize, at) = (b.any(b.game.locations.iter().flatten().copied().collect()), b.somewhere());
    b.location(at, prize, needing(Rule::Visited(idol).and(Rule::Has(curse, 1).negated())));
}

/// A location that another one uses up.
fn visit_from_afar(b: &mut Builder) {
    if b.chance(50) {
        island(b);
    }
    if let Some(last) = b.game.locations.len().checked_sub(1) {
        let (visited, at) = (if b.chance(50) { last } else { b.below(last + 1) }, b.somewhere());
        b.location(at, None, gated(Terms::doing(Effect::Visit(visited))));
    }
}

/// A place that nothing leads to.
fn island(b: &mut Builder) {
    let (island, shore, item) = (b.spot(), b.somewhere(), b.any(b.pickups()));
    b.location(island, item, Step::default());
    if b.chance(50) {
        b.exit(island, shore, Back::None, Step::default());
    }
}

/// A place that can be entered, but not alive.
fn deadly_room(b: &mut Builder) {
    let (health, from, room) = (b.integer(2, 2), b.somewhere(), b.spot());
    b.game.spots[room].enter.push(Effect::Set(health, Number::Const(0)));
    b.exit(from, room, Back::Same, Step::default());
    b.game.steps.push(Step { role: Role::OnEmpty(health), ..Step::default() });
}

/// A last gate that counts items inside arithmetic.
fn arithmetic(b: &mut Builder) {
    b.link(|b| {
        let term = |b: &mut Builder| {
            let (copies, weight) = (b.between(1, 2), Number::Const(b.between(1, 3)));
            let item = b.any(b.pickups()).filter(|_| b.chance(50)).unwrap_or_else(|| b.pickup(copies));
            match b.below(3) {
                0 => Number::Count(item),
                1 => Number::If(Rule::Has(item, 1).into(), weight.into(), Number::Const(0).into()),
                _ => Number::If(b.rule(0).into(), Number::Const(1).into(), weight.into()),
            }
        };
        let mut total = term(b);
        for _ in 0..b.between(1, 3) {
            total = Number::Arith(total.into(), b.pick(&['+', '+', '+', '-', '*']), term(b).into());
        }
        needing(Rule::Compare(total, b.pick(&[">=", ">=", ">", "<", "=="]), Number::Const(b.between(1, 4))))
    });
    b.game.goal_at = Some(b.open - 1);
}
