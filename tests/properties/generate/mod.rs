//! Seeded random games, small enough to enumerate.
//!
//! A game is built along a spine of spots. Each link gets a gate, and whatever opens the gate is put somewhere before
//! it, which makes games deep. Twists are then thrown in with no such care, which makes them surprising.

mod gates;
mod hazards;
mod noise;
mod twists;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::game::{Back, Effect, Game, Item, Kind, Number, Place, Role, Rule, Spot, Step, Terms, Variable};
use crate::twin::{MAX_ITEMS, MAX_STEPS, MAX_VARIABLES, StateGraph, Twin};

pub const MAX_STATES: usize = 6_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    Mixed,
    /// Nothing is spent, negated or remembered, and there is always a free way back to the start.
    Monotone,
    /// As monotone, but for one thing that must keep the engine from taking its shortcut.
    NearlyMonotone,
    /// Its modes have more than 64 combinations.
    ManyModes,
    /// As mixed, with items that do harm, visits from afar, islands, deadly rooms or arithmetic.
    Hazardous,
}

impl Flavour {
    pub fn of(seed: u64) -> Self {
        match seed % 10 {
            0 => Self::Monotone,
            1 => Self::NearlyMonotone,
            2 => Self::ManyModes,
            3 | 7 => Self::Hazardous,
            _ => Self::Mixed,
        }
    }
}

/// The game of `seed`, with its state graph.
pub fn game(seed: u64) -> (Game, StateGraph) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    loop {
        let mut builder = Builder::new(ChaCha8Rng::seed_from_u64(rng.next_u64()));
        builder.build(Flavour::of(seed));
        let game = &builder.game;
        if game.items.len() > MAX_ITEMS || game.variables.len() > MAX_VARIABLES || game.steps.len() > MAX_STEPS {
            continue;
        }
        let Some(graph) = Twin::new(game).explore(MAX_STATES) else { continue };
        let keep_percent = match graph.shortest_win() {
            None => 15,
            Some(0..4) => 10,
            Some(_) => 100,
        };
        if builder.chance(keep_percent) {
            return (builder.game, graph);
        }
    }
}

struct Builder {
    rng: ChaCha8Rng,
    game: Game,
    /// What a gate needs is put at one of this many first spots.
    open: usize,
    keys: Vec<usize>,
    refillables: Vec<usize>,
    coins: Option<usize>,
    /// Each variable that serves as a mode, and how many values it has.
    modes: Vec<(usize, i16)>,
}

impl Builder {
    fn new(rng: ChaCha8Rng) -> Self {
        let game = Game { spots: vec![Spot::default()], ..Game::default() };
        Self { rng, game, open: 1, keys: Vec::new(), refillables: Vec::new(), coins: None, modes: Vec::new() }
    }

    fn build(&mut self, flavour: Flavour) {
        let monotone = matches!(flavour, Flavour::Monotone | Flavour::NearlyMonotone);
        if flavour == Flavour::ManyModes {
            self.many_modes();
        }
        let links = if flavour == Flavour::ManyModes { self.between(2, 3) } else { self.between(2, 6) };
        // A few kinds of gate that recur interfere with each other more than many kinds that come once.
        let kinds: Vec<gates::Gate> = (0..self.between(2, 4)).map(|_| self.pick(gates::ALL)).collect();
        for _ in 0..links {
            let gate = if monotone || self.chance(15) { self.pick(gates::MONOTONE) } else { self.pick(&kinds) };
            self.link(gate);
        }
        self.set_goal(monotone);
        if monotone {
            (0..self.between(0, 4)).for_each(|_| self.pick(twists::MONOTONE)(self));
            self.way_home(flavour);
        } else {
            (0..self.between(1, 5)).for_each(|_| self.pick(twists::ALL)(self));
        }
        if flavour == Flavour::Hazardous {
            (0..self.between(1, 3)).for_each(|_| self.pick(hazards::ALL)(self));
        }
    }

    /// Adds a spot behind a gate.
    fn link(&mut self, gate: gates::Gate) {
        let from = if self.chance(80) { self.open - 1 } else { self.somewhere() };
        let gate = gate(self);
        let to = self.spot();
        let back = match self.below(10) {
            0 | 1 => Back::None,
            2..5 => Back::Own(Terms::default()),
            _ => Back::Same,
        };
        self.exit(from, to, back, gate);
        self.open = self.game.spots.len();
    }

    fn set_goal(&mut self, monotone: bool) {
        let last = self.open - 1;
        match self.below(4) {
            0 => {
                let is_event = self.chance(50);
                let prize = self.item(is_event);
                self.location(last, Some(prize), Step::default());
                self.game.goal = Rule::Has(prize, 1);
                self.game.goal_at = self.chance(50).then(|| self.somewhere());
            }
            1 => {
                self.game.goal = if monotone { self.monotone_rule(1) } else { self.rule(1) };
                self.game.goal_at = Some(last);
            }
            _ => self.game.goal_at = Some(last),
        }
    }

    fn way_home(&mut self, flavour: Flavour) {
        let mut home = Step { to: Some(Place::Spot(0)), ..Step::default() };
        if flavour == Flavour::NearlyMonotone {
            match self.below(4) {
                0 => home.terms.req = self.monotone_rule(0),
                1 => home.at = Some(self.somewhere()),
                2 => {
                    let gate = self.pick(gates::ALL);
                    self.link(gate);
                    self.game.goal_at = Some(self.open - 1);
                }
                _ => self.pick(twists::ALL)(self),
            }
        }
        self.game.steps.push(home);
    }

    fn spot(&mut self) -> usize {
        self.game.spots.push(Spot::default());
        self.game.spots.len() - 1
    }

    fn item(&mut self, is_event: bool) -> usize {
        self.game.items.push(Item { is_event, ..Item::default() });
        self.game.items.len() - 1
    }

    fn variable(&mut self, kind: Kind, start: i16) -> usize {
        self.game.variables.push(Variable { kind, start });
        self.game.variables.len() - 1
    }

    fn integer(&mut self, max: i16, start: i16) -> usize {
        self.variable(Kind::Integer { max: Number::Const(max) }, start)
    }

    fn location(&mut self, at: usize, item: Option<usize>, step: Step) {
        self.game.steps.push(Step { role: Role::Visit(self.game.locations.len()), at: Some(at), ..step });
        self.game.locations.push(item);
    }

    /// Puts a copy of `item` before the next gate, now and then behind a rule.
    fn place(&mut self, item: usize) {
        let older = self.below(item + 1);
        let req = if older < item && self.chance(20) { Rule::Has(older, 1) } else { Rule::Free };
        let at = self.somewhere();
        self.location(at, Some(item), gated(Terms::needing(req)));
    }

    /// A new pickup, with this many copies placed.
    fn pickup(&mut self, copies: i16) -> usize {
        let item = self.item(false);
        (0..copies).for_each(|_| self.place(item));
        item
    }

    fn action(&mut self, terms: Terms) {
        let at = Some(self.somewhere());
        self.game.steps.push(Step { at, terms, ..Step::default() });
    }

    fn exit(&mut self, from: usize, to: usize, back: Back, step: Step) {
        self.game.steps.push(Step { role: Role::Exit(back), at: Some(from), to: Some(Place::Spot(to)), ..step });
    }

    /// Makes `effect` happen somewhere before the next gate, by choice or not.
    fn cause(&mut self, effect: Effect) {
        let spot = self.somewhere();
        match self.below(10) {
            0 => self.game.spots[spot].enter.push(effect),
            1 => self.location(spot, None, gated(Terms::doing(effect))),
            2 => {
                let item = self.pickup(1);
                self.game.items[item].collect.push(effect);
            }
            3 | 4 => {
                let req = Rule::Has(self.pickup(1), 1);
                let at = self.chance(60).then_some(spot);
                self.game.steps.push(Step { at, terms: Terms { req, ..Terms::doing(effect) }, ..Step::default() });
            }
            _ => self.action(Terms::doing(effect)),
        }
    }

    /// A spot before the next gate, more often a late one.
    fn somewhere(&mut self) -> usize {
        if self.chance(35) { self.open - 1 } else { self.below(self.open) }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.rng.next_u32() as usize % bound
    }

    fn between(&mut self, low: i16, high: i16) -> i16 {
        low + self.below((high - low + 1) as usize) as i16
    }

    fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// One of `choices`, if there are any.
    fn any<T: Copy>(&mut self, choices: Vec<T>) -> Option<T> {
        (!choices.is_empty()).then(|| self.pick(&choices))
    }
}

fn gated(terms: Terms) -> Step {
    Step { terms, ..Step::default() }
}

fn needing(req: Rule) -> Step {
    gated(Terms::needing(req))
}
