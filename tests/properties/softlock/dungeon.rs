//! Seeded lock-and-key dungeons. Most are nearly safe and have a way back from everywhere, so that the search takes its
//! shortcuts, and have one or two things thrown in that a shortcut could get wrong.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::game::{Back, Effect, Game, Item, Kind, Number, Place, Role, Rule, Spot, Step, Terms, Variable};

const KEYS: [usize; 3] = [0, 1, 2];
const TOOLS: [usize; 3] = [3, 4, 5];
const PRIZE: usize = 6;
const WALLET: usize = 7;
const COINS: usize = 0;
const MODE: usize = 1;
const LEVERS: [usize; 2] = [2, 3];
const ENERGY: usize = 4;
const SAVE: usize = 5;

pub fn dungeon(seed: u64) -> Game {
    let mut mason = Mason { rng: ChaCha8Rng::seed_from_u64(seed), game: Game::default(), keys: 1 };
    mason.lay_out();
    mason.set_goal();
    for _ in 0..mason.below(4) {
        mason.twist();
    }
    mason.game
}

/// A small dungeon with energy, places to rest, save warps, money to farm and the like.
pub fn world(seed: u64) -> Game {
    let mut mason = Mason { rng: ChaCha8Rng::seed_from_u64(!seed), game: Game::default(), keys: 1 };
    mason.lay_out_rooms(2);
    let max = [Number::Const(2), Number::PerCopy(1, 1, TOOLS[0])][mason.below(2)].clone();
    mason.game.variables.push(Variable { kind: Kind::Integer { max }, start: 1 });
    mason.game.variables.push(Variable { kind: Kind::Spot, start: 0 });
    mason.set_goal();
    for _ in 0..1 + mason.below(4) {
        mason.add_feature();
    }
    if mason.below(2) == 0 {
        mason.twist();
    }
    mason.game
}

struct Mason {
    rng: ChaCha8Rng,
    game: Game,
    /// How many kinds of key there are.
    keys: usize,
}

impl Mason {
    fn below(&mut self, bound: usize) -> usize {
        self.rng.next_u32() as usize % bound
    }

    fn spot(&mut self) -> usize {
        self.below(self.game.spots.len())
    }

    fn tool(&mut self) -> usize {
        TOOLS[self.below(TOOLS.len())]
    }

    fn exit(&mut self, from: usize, to: usize, req: Rule, back: Back) -> &mut Step {
        let (role, terms) = (Role::Exit(back), Terms::needing(req));
        self.add(Step { role, at: Some(from), terms, to: Some(Place::Spot(to)), ..Step::default() })
    }

    fn chest(&mut self, at: usize, item: usize) -> &mut Step {
        self.game.locations.push(Some(item));
        self.add(Step { role: Role::Visit(self.game.locations.len() - 1), at: Some(at), ..Step::default() })
    }

    fn add(&mut self, step: Step) -> &mut Step {
        self.game.steps.push(step);
        self.game.steps.last_mut().unwrap()
    }

    fn action(&mut self, req: Rule, effects: Vec<Effect>) {
        let at = Some(self.spot());
        self.add(Step { at, terms: Terms { req, price: Vec::new(), effects }, ..Step::default() });
    }

    fn lay_out(&mut self) {
        self.lay_out_rooms(4);
    }

    fn lay_out_rooms(&mut self, least: usize) {
        self.keys = [1, 1, 2, 3][self.below(4)];
        self.game.spots.push(Spot::default());
        self.game.tricks = 1;
        self.game.items = vec![Item::default(); WALLET + 1];
        self.game.items[WALLET].collect = vec![Effect::Raise(COINS, Number::Const(2))];
        let coins = Kind::Integer { max: Number::Const([3, 20, 20][self.below(3)]) };
        let kinds = [coins, Kind::Word { options: 2 }, Kind::Flag, Kind::Flag];
        self.game.variables = kinds.map(|kind| Variable { kind, start: 0 }).into();
        for room in 1..least + self.below(least + 1) {
            let from = if self.below(3) == 0 { 0 } else { self.spot() };
            let (earlier, near) = (self.spot(), [0, from, from][self.below(3)]);
            self.game.spots.push(Spot::default());
            match self.below(10) {
                0 => _ = self.exit(from, room, Rule::Free, Back::Same),
                1 | 2 => {
                    let tool = self.tool();
                    let back = if self.below(2) == 0 { Back::Same } else { Back::Own(Terms::default()) };
                    self.exit(from, room, Rule::Has(tool, 1), back);
                    self.chest(earlier, tool);
                }
                3 => {
                    self.exit(from, room, Rule::Free, Back::Same).first_price = vec![(COINS, 2)];
                    self.chest(near, WALLET);
                }
                _ => {
                    let key = KEYS[self.below(self.keys)];
                    let is_first = self.game.steps.iter().all(|step| step.key != Some(key));
                    self.exit(from, room, Rule::Free, Back::Same).key = Some(key);
                    match self.below(6) {
                        0 if !is_first => {}
                        1 | 2 if !is_first => _ = self.chest(room, key),
                        3 => _ = self.chest(earlier, key),
                        _ => _ = self.chest(near, key),
                    }
                }
            }
        }
    }

    fn set_goal(&mut self) {
        let (last, prizes) = (self.game.spots.len() - 1, 1 + self.below(2));
        for _ in 0..prizes {
            let at = self.spot().max(self.spot());
            self.chest(at, PRIZE);
        }
        let has_prizes = Rule::Has(PRIZE, prizes as u8);
        (self.game.goal_at, self.game.goal) = match self.below(5) {
            0 => (Some(last), Rule::Free),
            1 | 2 => (Some(self.spot()), has_prizes),
            _ => (None, has_prizes),
        };
    }

    fn add_feature(&mut self) {
        let (here, there, tool) = (self.spot(), self.spot(), self.tool());
        let (some_step, gift) = (self.below(self.game.steps.len()), [KEYS[0], tool, PRIZE, WALLET][self.below(4)]);
        let (one, rest) = (Number::Const(1), Effect::Set(ENERGY, Number::Const(9)));
        let warp = |to: Place, req: Rule| Step { to: Some(to), terms: Terms::needing(req), ..Step::default() };
        match self.below(15) {
            0 | 1 => {
                let amount = 1 + self.below(2) as i16;
                self.game.steps[some_step].terms.price = vec![(ENERGY, amount)];
                self.action(Rule::Free, vec![rest.clone()]);
                self.game.spots[0].enter = vec![rest];
                self.chest(here, TOOLS[0]);
            }
            2 => {
                self.action(Rule::Free, vec![rest, Effect::Mark(SAVE)]);
                let req = if self.below(2) == 0 { Rule::Free } else { Rule::Has(tool, 1) };
                self.add(warp(Place::Variable(SAVE), req));
            }
            3 => _ = self.add(warp(Place::Spot(0), Rule::Free)),
            4 => {
                self.game.variables[COINS].kind = Kind::Integer { max: Number::Const(3) };
                let req = if self.below(3) == 0 { Rule::Has(tool, 1) } else { Rule::Free };
                self.action(req, vec![Effect::Raise(COINS, one)]);
                self.chest(here, gift).terms.price = vec![(COINS, 2 + self.below(3) as i16)];
            }
            5 if self.game.steps.iter().all(|step| !matches!(step.role, Role::OnEmpty(_))) => {
                self.game.spots[here.max(1)].enter = vec![Effect::Lower(ENERGY, one)];
                let to = Some([Place::Variable(SAVE), Place::Spot(there)][self.below(2)]);
                self.add(Step { role: Role::OnEmpty(ENERGY), to, terms: Terms::doing(rest), ..Step::default() });
            }
            6 => {
                let sign = [">=", ">=", "<"][self.below(3)];
                let var = [COINS, ENERGY][self.below(2)];
                self.game.steps[some_step].terms.req = Rule::Compare(Number::Variable(var), sign, Number::Const(2));
                self.chest(here, WALLET);
            }
            7 => {
                // A room with a way in by either of two tools, and a way on by one of them or by a count.
                let other = self.tool();
                self.game.spots.push(Spot::default());
                let room = self.game.spots.len() - 1;
                let either = Rule::Has(tool, 1).or(Rule::Has(other, 1));
                let out = [either.clone(), Rule::Has(tool, 1), Rule::Compare(Number::Count(other), ">=", one)];
                self.exit(here, room, either, Back::None);
                let out = out[self.below(3)].clone();
                self.exit(room, there, out, Back::None);
                self.chest(0, other);
            }
            8 => {
                self.game.items[tool].collect =
                    vec![[Effect::Raise(ENERGY, one), Effect::Put(MODE, 1)][self.below(2)].clone()];
                self.chest(here, tool);
                self.game.steps[some_step].terms.req = [Rule::Is(MODE, 0), Rule::Is(MODE, 1)][self.below(2)].clone();
            }
            9 => {
                let gain = Effect::If(Rule::Has(tool, 1), vec![Effect::Raise(COINS, Number::Const(2))], Vec::new());
                self.chest(here, tool).terms.effects = vec![gain.clone()];
                self.chest(there, gift).terms.effects = vec![gain];
            }
            10 => {
                let gift = Effect::If(Rule::Has(gift, 2), Vec::new(), vec![Effect::Collect(gift)]);
                self.action(Rule::Has(tool, 1), vec![gift]);
            }
            11 => {
                self.game.variables[COINS].kind = Kind::Integer { max: Number::PerCopy(2, 2, tool) };
                for spot in [here, there] {
                    self.chest(spot, WALLET);
                }
                self.chest(0, tool);
                self.chest(here, gift).terms.price = vec![(COINS, 2 + self.below(3) as i16)];
            }
            12 => self.exit(here, there, Rule::Free, Back::Same).first_price = vec![(ENERGY, 1)],
            13 => {
                let chest = self.chest(here, gift);
                (chest.key, chest.more_keys) = (Some(KEYS[0]), 1);
                self.chest(0, KEYS[0]);
                self.chest(there, KEYS[0]);
            }
            _ => {
                // A wing that ends the game or does not, from which there is no way back.
                self.game.spots.push(Spot::default());
                let wing = self.game.spots.len() - 1;
                let req = [Rule::Has(PRIZE, 1), Rule::Has(KEYS[0], 2), Rule::Free][self.below(3)].clone();
                self.exit(here, wing, req, Back::None);
                self.chest(wing, PRIZE).key = (self.below(2) == 0).then_some(KEYS[0]);
                self.chest(wing, PRIZE);
            }
        }
    }

    fn twist(&mut self) {
        let (here, there, tool) = (self.spot(), self.spot(), self.tool());
        let (key, lever) = (KEYS[self.below(self.keys)], LEVERS[self.below(LEVERS.len())]);
        let (has, trick) = (Rule::Has(tool, 1), Rule::Trick(0));
        let gift = [key, key, tool, PRIZE, WALLET][self.below(5)];
        let some_step = self.below(self.game.steps.len());
        let tighten = |game: &mut Game, rule: Rule| {
            let req = &mut game.steps[some_step].terms.req;
            *req = std::mem::take(req).and(rule);
        };
        let has_door = self
            .game
            .steps
            .iter()
            .any(|step| step.key.is_some() && (step.at, step.to) == (Some(there), Some(Place::Spot(here))));
        match self.below(20) {
            // A second door is written on the same side as the first, or a graph file is refused.
            1 if has_door => _ = self.exit(there, here, Rule::Free, Back::Same).key.insert(key),
            0 => _ = self.exit(here, there, Rule::Free, Back::None),
            1 => _ = self.exit(here, there, Rule::Free, Back::Same).key.insert(key),
            2 => _ = self.exit(here, there, trick.or(has), Back::Same),
            3 | 4 => _ = self.exit(here, there, trick, Back::None),
            5 => {
                // A pit, whose way out needs something that may lie in it.
                self.game.spots.push(Spot::default());
                let pit = self.game.spots.len() - 1;
                let way_in = [Rule::Free, has.clone(), trick.clone(), trick.negated()][self.below(4)].clone();
                self.exit(here, pit, way_in, Back::None);
                let by_key = self.below(3) == 0;
                self.exit(pit, there, if by_key { Rule::Free } else { has }, Back::None).key = by_key.then_some(key);
                let at = [pit, pit, here][self.below(3)];
                self.chest(at, if by_key { key } else { tool });
            }
            6 => self.chest(here, gift).key = Some(key),
            7 | 8 => {
                self.chest(here, gift).terms.price = vec![(COINS, 1 + self.below(3) as i16)];
                self.chest(there, WALLET);
            }
            9 => {
                tighten(&mut self.game, has.negated());
                self.chest(here, tool);
            }
            10 => {
                tighten(&mut self.game, has.or(trick));
                self.chest(here, tool);
            }
            11 => {
                tighten(&mut self.game, Rule::Is(MODE, 1));
                self.action(Rule::Free, vec![Effect::Put(MODE, 1)]);
                let req = if self.below(3) == 0 { has } else { Rule::Free };
                self.action(req, vec![Effect::Put(MODE, 0)]);
            }
            12 | 13 => {
                tighten(&mut self.game, Rule::Is(lever, i16::from(!self.rng.next_u32().is_multiple_of(4))));
                let gifts = (self.below(2) == 0).then_some(Effect::Collect(gift));
                self.action(Rule::Is(lever, 0), [Effect::Put(lever, 1)].into_iter().chain(gifts).collect());
            }
            14 => {
                self.chest(here, gift).terms.req = trick.or(has);
            }
            15 => {
                self.chest(here, gift);
                let location = self.game.locations.len() - 1;
                let terms = if self.below(2) == 0 { Terms::default() } else { Terms::doing(Effect::Put(lever, 1)) };
                self.add(Step { role: Role::Visit(location), at: Some(there), terms, ..Step::default() });
            }
            16 => self.chest(here, gift).to = Some(Place::Spot(there)),
            17 => tighten(&mut self.game, Rule::Has(key, 2)),
            18 => self.game.spots[here].enter = vec![Effect::Put(lever, 1)],
            _ => _ = self.chest(here, key),
        }
    }
}
