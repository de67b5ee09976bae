//! Twists: changes to a finished game that may open shortcuts, set traps or do nothing at all.

use super::{Builder, gated, needing};
use crate::game::{Area, Back, Effect, Kind, NOWHERE, Number, Place, Role, Rule, Step, Terms};

pub type Twist = fn(&mut Builder);

pub const MONOTONE: &[Twist] =
    &[monotone_shortcut, monotone_shortcut, spare_copy, shared_chest, starting_item, open_room];

#[rustfmt::skip]
pub const ALL: &[Twist] = &[
    shortcut, shortcut, spare_copy, shared_chest, starting_item, open_room, stricter, stricter, side_effect,
    side_effect, moving_location, pit, save_warp, save_warp, menu, areas, death, fountain,
];

fn monotone_shortcut(b: &mut Builder) {
    let (from, to, req) = (b.somewhere(), b.somewhere(), b.monotone_rule(2));
    b.exit(from, to, Back::None, needing(req));
}

fn shortcut(b: &mut Builder) {
    let (from, to, terms) = (b.somewhere(), b.somewhere(), b.terms());
    let back = match b.below(3) {
        0 => Back::None,
        1 => Back::Same,
        _ => Back::Own(b.terms()),
    };
    let key = b.any(b.keys.clone()).filter(|_| b.chance(30));
    b.exit(from, to, back, Step { key, ..gated(terms) });
}

fn spare_copy(b: &mut Builder) {
    if let Some(item) = b.any(b.pickups()) {
        b.place(item);
    }
}

/// A second way to some location.
fn shared_chest(b: &mut Builder) {
    if let Some(location) = b.any((0..b.game.locations.len()).collect()) {
        let mut way = needing(b.monotone_rule(0));
        way.terms.price.extend(b.price());
        let at = Some(b.somewhere());
        b.game.steps.push(Step { role: Role::Visit(location), at, ..way });
    }
}

fn starting_item(b: &mut Builder) {
    let with_effects = b.pickups().into_iter().filter(|&item| !b.game.items[item].collect.is_empty()).collect();
    if let Some(item) = b.any(with_effects).filter(|_| b.chance(70)).or_else(|| b.any(b.pickups())) {
        b.game.items[item].have += b.pick(&[1, 1, 2]);
    }
}

/// Spots joined for free, which the engine may merge, with some of the game's steps moved there.
fn open_room(b: &mut Builder) {
    let (near, far) = (b.somewhere(), b.spot());
    for step in 0..b.game.steps.len() {
        if b.game.steps[step].at == Some(near) && b.chance(50) {
            b.game.steps[step].at = Some(far);
        }
    }
    b.exit(near, far, Back::Same, Step::default());
    b.open = far + 1;
}

fn stricter(b: &mut Builder) {
    let (step, rule) = (b.below(b.game.steps.len()), b.rule(1));
    let req = &mut b.game.steps[step].terms.req;
    *req = std::mem::take(req).and(rule);
}

fn side_effect(b: &mut Builder) {
    let Some(effect) = b.effect() else { return };
    let (step, spot) = (b.below(b.game.steps.len()), b.somewhere());
    match b.any((0..b.game.items.len()).collect()) {
        Some(item) if b.chance(25) => b.game.items[item].collect.push(effect),
        _ if b.chance(35) => b.game.spots[spot].enter.push(effect),
        _ => b.game.steps[step].terms.effects.push(effect),
    }
}

fn moving_location(b: &mut Builder) {
    let visits = (0..b.game.steps.len()).filter(|&step| matches!(b.game.steps[step].role, Role::Visit(_))).collect();
    if let Some(step) = b.any(visits) {
        b.game.steps[step].to = Some(Place::Spot(b.somewhere()));
    }
}

/// Moves something down a drop, with a way out that has to be earned.
fn pit(b: &mut Builder) {
    let fixtures = b.game.steps.iter().enumerate().filter(|(_, step)| !matches!(step.role, Role::Exit(_)));
    let Some((step, top)) = b.any(fixtures.filter_map(|(id, step)| Some((id, step.at?))).collect()) else { return };
    let (bottom, rope) = (b.spot(), b.pickup(1));
    b.game.steps[step].at = Some(bottom);
    b.exit(top, bottom, Back::Own(Terms::needing(Rule::Has(rope, 1))), Step::default());
}

fn save_warp(b: &mut Builder) {
    let start = b.pick(&[NOWHERE, NOWHERE, 0]);
    let save = b.variable(Kind::Spot, start);
    for _ in 0..b.between(1, 2) {
        let mark = if b.chance(80) { Effect::Mark(save) } else { Effect::Put(save, b.somewhere() as i16) };
        b.cause(mark);
    }
    if b.chance(15) {
        b.cause(Effect::Put(save, NOWHERE));
    }
    let terms = if b.chance(50) { b.terms() } else { Terms::default() };
    let at = b.chance(20).then(|| b.somewhere());
    b.game.steps.push(Step { at, to: Some(Place::Variable(save)), ..gated(terms) });
    // A warp matters most when it carries a mode to where that mode cannot walk.
    if b.chance(50) {
        b.link(|b| needing(b.mode_test()));
        b.game.goal_at = Some(b.open - 1);
    }
}

/// A trip to a spot off the map and back, which may or may not leave the player as they were.
fn menu(b: &mut Builder) {
    let (last, menu) = (b.variable(Kind::Spot, NOWHERE), b.spot());
    let req = if b.chance(75) { Rule::Is(last, NOWHERE) } else { Rule::Free };
    let terms = Terms { req, ..Terms::doing(Effect::Mark(last)) };
    b.game.steps.push(Step { to: Some(Place::Spot(menu)), ..gated(terms) });
    let leave = Step { role: Role::Exit(Back::None), to: Some(Place::Variable(last)), ..Step::default() };
    b.game.steps.push(Step { at: Some(menu), ..leave });
    for spot in 0..menu {
        b.game.spots[spot].enter.push(Effect::Put(last, NOWHERE));
    }
    for step in 0..b.game.steps.len() {
        let Step { role, at, .. } = &b.game.steps[step];
        if at.is_some() && !matches!(role, Role::Exit(_)) && b.chance(20) {
            b.game.steps[step].at = Some(menu);
        }
    }
}

fn areas(b: &mut Builder) {
    let outer = b.game.areas.len();
    for parent in [None, Some(outer)] {
        let enter = Vec::from_iter(b.effect().filter(|_| b.chance(60)));
        b.game.areas.push(Area { parent, enter });
    }
    for spot in 0..b.game.spots.len() {
        b.game.spots[spot].area = b.pick(&[None, Some(outer), Some(outer + 1)]);
    }
    let mut terms = b.terms();
    terms.req = Rule::Within(outer + b.below(2)).and(terms.req);
    let to = b.chance(50).then(|| Place::Spot(b.somewhere()));
    b.game.steps.push(Step { to, ..gated(terms) });
}

fn death(b: &mut Builder) {
    let full = b.between(2, 4);
    let health = b.integer(full, full);
    for _ in 0..b.between(1, 3) {
        let (step, harm) = (b.below(b.game.steps.len()), b.between(1, 2));
        b.game.steps[step].terms.effects.push(Effect::Lower(health, Number::Const(harm)));
    }
    let to = Some(Place::Spot(b.somewhere()));
    let respawn = Step { to, ..gated(Terms::doing(Effect::Set(health, Number::Const(full)))) };
    let outcome = if b.chance(75) { respawn } else { Step::default() };
    b.game.steps.push(Step { role: Role::OnEmpty(health), ..outcome });
}

/// An action that gives an item again and again, up to a point.
fn fountain(b: &mut Builder) {
    if let Some(item) = b.any(b.pickups()) {
        let enough = Rule::Has(item, b.between(1, 3) as u8);
        let (req, price) = (b.rule(0).and(enough.negated()), Vec::from_iter(b.price()));
        let effects = vec![b.gain(item)];
        b.action(Terms { req, price, effects });
    }
}
