//! The slow, obvious twin of the engine: every state of a game, found by trying every step in every state.
//!
//! It follows the manual, and must never use anything from the crate under test.

use hashbrown::HashMap;

use crate::game::{Back, Effect, Game, Kind, NOWHERE, Number, Place, Role, Rule, Step, Terms};

pub const MAX_ITEMS: usize = 20;
pub const MAX_VARIABLES: usize = 12;
pub const MAX_STEPS: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    pub spot: usize,
    pub values: [i16; MAX_VARIABLES],
    pub counts: [u8; MAX_ITEMS],
    /// A bit for each location.
    pub visited: u64,
    /// A bit for each step whose key or first price has been paid.
    pub opened: u64,
}

/// The changes to a game that a question supposes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Suppose {
    /// An item, and the most copies of it that may be had.
    pub at_most: Option<(usize, u8)>,
    /// A bit for each location that gives nothing.
    pub empty: u64,
    pub tricks: bool,
}

/// One direction of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub step: usize,
    pub backwards: bool,
}

/// Every state that can be reached, going on past a win. They are in breadth-first order, so state 0 is the start.
#[derive(Debug, Default)]
pub struct StateGraph {
    pub states: Vec<State>,
    /// The legal moves of each state, and the states they lead to.
    pub moves: Vec<Vec<(Move, usize)>>,
    pub wins: Vec<bool>,
}

impl StateGraph {
    /// The number of steps in a shortest win.
    pub fn shortest_win(&self) -> Option<usize> {
        let mut depths = vec![usize::MAX; self.states.len()];
        depths[0] = 0;
        for (from, moves) in self.moves.iter().enumerate() {
            moves.iter().for_each(|&(_, to)| depths[to] = depths[to].min(depths[from] + 1));
        }
        self.wins.iter().position(|&wins| wins).map(|state| depths[state])
    }

    /// A bit for each location that some play visits.
    pub fn visited(&self) -> u64 {
        self.states.iter().fold(0, |visited, state| visited | state.visited)
    }

    /// The least that is held of each item just before `item` is first gained, if any step gains it.
    pub fn always_before(&self, item: usize) -> Option<[u8; MAX_ITEMS]> {
        let gains = |moves: &[(Move, usize)]| moves.iter().any(|&(_, to)| self.states[to].counts[item] > 0);
        (self.states.iter().zip(&self.moves))
            .filter(|(state, moves)| state.counts[item] == 0 && gains(moves))
            .map(|(state, _)| state.counts)
            .reduce(|least, counts| std::array::from_fn(|other| least[other].min(counts[other])))
    }
}

#[derive(Clone, Copy)]
pub struct Twin<'g> {
    pub game: &'g Game,
    pub suppose: Suppose,
}

impl<'g> Twin<'g> {
    pub fn new(game: &'g Game) -> Self {
        Self { game, suppose: Suppose::default() }
    }

    pub fn supposing(self, suppose: Suppose) -> Self {
        Self { suppose, ..self }
    }

    /// The whole state graph, unless it has more than `limit` states.
    pub fn explore(self, limit: usize) -> Option<StateGraph> {
        let mut graph = StateGraph { states: vec![self.start()], ..StateGraph::default() };
        let mut ids: HashMap<State, usize> = HashMap::from([(graph.states[0], 0)]);
        while let Some(&state) = graph.states.get(graph.moves.len()) {
            let mut id_of = |next: State| {
                *ids.entry(next).or_insert_with(|| {
                    graph.states.push(next);
                    graph.states.len() - 1
                })
            };
            let moves = self.successors(&state).map(|(taken, next)| (taken, id_of(next))).collect();
            graph.moves.push(moves);
            graph.wins.push(self.wins(&state));
            if graph.states.len() > limit {
                return None;
            }
        }
        Some(graph)
    }

    pub fn can_win(self) -> bool {
        let mut open = vec![self.start()];
        let mut seen: hashbrown::HashSet<State> = open.iter().copied().collect();
        while let Some(state) = open.pop() {
            if self.wins(&state) {
                return true;
            }
            open.extend(self.successors(&state).map(|(_, next)| next).filter(|&next| seen.insert(next)));
        }
        false
    }

    /// The fewest copies of `item` with which the game, which must be winnable, can be won.
    pub fn copies_required(self, item: usize) -> u8 {
        let wins_with =
            |copies: &u8| self.supposing(Suppose { at_most: Some((item, *copies)), ..self.suppose }).can_win();
        (0..u8::MAX).find(wins_with).expect("the game can be won")
    }

    pub fn location_required(self, location: usize) -> bool {
        !self.supposing(Suppose { empty: 1 << location, ..self.suppose }).can_win()
    }

    pub fn start(self) -> State {
        let mut state = State::default();
        for (id, variable) in self.game.variables.iter().enumerate() {
            state.values[id] = variable.start;
        }
        for (id, item) in self.game.items.iter().enumerate() {
            state.counts[id] = item.have.min(self.ceiling(id));
        }
        for (item, copies) in self.game.items.iter().zip(state.counts) {
            // Nobody can decline to start, so a copy that is ruled out is simply not gained.
            (0..copies).for_each(|_| _ = self.run(&mut state, &item.collect));
        }
        state
    }

    pub fn wins(self, state: &State) -> bool {
        !self.has_run_out(state)
            && self.game.goal_at.is_none_or(|spot| spot == state.spot)
            && self.holds(state, &self.game.goal)
    }

    pub fn successors(self, state: &State) -> impl Iterator<Item = (Move, State)> {
        (0..self.game.steps.len())
            .flat_map(|step| [false, true].map(|backwards| Move { step, backwards }))
            .filter_map(move |taken| Some((taken, self.take(state, taken)?)))
    }

    /// Where a move starts, its terms and where it leads, if the step has that direction.
    pub fn course(self, taken: Move) -> Option<(Option<usize>, &'g Terms, Option<Place>)> {
        let step = &self.game.steps[taken.step];
        match (&step.role, step.to) {
            _ if !taken.backwards => Some((step.at, &step.terms, step.to)),
            (Role::Exit(Back::Same), Some(Place::Spot(far))) => {
                Some((Some(far), &step.terms, step.at.map(Place::Spot)))
            }
            (Role::Exit(Back::Own(terms)), Some(Place::Spot(far))) => {
                Some((Some(far), terms, step.at.map(Place::Spot)))
            }
            _ => None,
        }
    }

    fn take(self, before: &State, taken: Move) -> Option<State> {
        let step = &self.game.steps[taken.step];
        let (_, terms, to) = self.course(taken).filter(|(at, ..)| at.is_none_or(|spot| spot == before.spot))?;
        let available = match step.role {
            Role::OnEmpty(variable) => before.values[variable] == 0,
            Role::Visit(location) if before.visited & 1 << location != 0 => false,
            _ => !self.has_run_out(before),
        };
        let leads_nowhere = matches!(to, Some(Place::Variable(id)) if before.values[id] == NOWHERE);
        if !available || leads_nowhere || !self.holds(before, &terms.req) {
            return None;
        }

        let mut state = *before;
        let locked = (step.key.is_some() || !step.first_price.is_empty()) && before.opened & 1 << taken.step == 0;
        if locked {
            if step.key.is_some_and(|key| self.keys_in_hand(before, key) <= step.more_keys) {
                return None;
            }
            state.opened |= 1 << taken.step;
        }
        for &(variable, amount) in terms.price.iter().chain(step.first_price.iter().filter(|_| locked)) {
            state.values[variable] = Some(state.values[variable] - amount).filter(|&left| left >= 0)?;
        }
        let mut allowed = true;
        if let Role::Visit(location) = step.role {
            state.visited |= 1 << location;
            if let Some(item) = self.game.locations[location].filter(|_| self.suppose.empty & 1 << location == 0) {
                allowed &= self.gain(&mut state, item, &self.game.items[item].collect);
            }
        }
        allowed &= self.run(&mut state, &terms.effects);
        let destination = to.and_then(|to| match to {
            Place::Spot(spot) => Some(spot),
            Place::Variable(id) => usize::try_from(state.values[id]).ok(),
        });
        if let Some(spot) = destination.filter(|&spot| spot != before.spot) {
            state.spot = spot;
            let left = self.game.areas_around(before.spot);
            for area in self.game.areas_around(spot).into_iter().filter(|area| !left.contains(area)) {
                allowed &= self.run(&mut state, &self.game.areas[area].enter);
            }
            allowed &= self.run(&mut state, &self.game.spots[spot].enter);
        }
        allowed.then_some(state)
    }

    fn has_run_out(self, state: &State) -> bool {
        self.game.steps.iter().any(|step| matches!(step.role, Role::OnEmpty(id) if state.values[id] == 0))
    }

    fn keys_in_hand(self, state: &State, key: usize) -> usize {
        let opened = |(id, step): &(usize, &Step)| step.key == Some(key) && state.opened & 1 << id != 0;
        usize::from(state.counts[key])
            - self.game.steps.iter().enumerate().filter(opened).map(|(_, step)| 1 + step.more_keys).sum::<usize>()
    }

    fn ceiling(self, item: usize) -> u8 {
        self.suppose.at_most.filter(|&(limited, _)| limited == item).map_or(u8::MAX, |(_, copies)| copies)
    }

    /// False if it came upon a copy that is ruled out.
    fn gain(self, state: &mut State, item: usize, then: &[Effect]) -> bool {
        if state.counts[item] == self.ceiling(item) {
            return false;
        }
        state.counts[item] += 1;
        self.run(state, then)
    }

    /// False if it came upon a copy that is ruled out.
    fn run(self, state: &mut State, effects: &[Effect]) -> bool {
        let mut allowed = true;
        for effect in effects {
            match effect {
                &Effect::Put(id, value) => self.assign(state, id, value),
                &Effect::Mark(id) => self.assign(state, id, state.spot as i16),
                Effect::Set(id, value) => self.assign(state, *id, self.number(state, value)),
                Effect::Raise(id, by) => self.assign(state, *id, state.values[*id] + self.number(state, by)),
                Effect::Lower(id, by) => self.assign(state, *id, state.values[*id] - self.number(state, by)),
                &Effect::Swap(left, right) => {
                    let old = state.values;
                    self.assign(state, left, old[right]);
                    self.assign(state, right, old[left]);
                }
                Effect::If(test, then, otherwise) => {
                    allowed &= self.run(state, if self.holds(state, test) { then } else { otherwise });
                }
                &Effect::Visit(location) => {
                    state.visited |= u64::from(self.game.first_visit(location).is_some()) << location
                }
                &Effect::AddItem(item) => allowed &= self.gain(state, item, &[]),
                &Effect::Collect(item) => allowed &= self.gain(state, item, &self.game.items[item].collect),
            }
        }
        allowed
    }

    fn assign(self, state: &mut State, variable: usize, value: i16) {
        state.values[variable] = match &self.game.variables[variable].kind {
            Kind::Integer { max } => value.clamp(0, self.number(state, max)),
            _ => value,
        };
    }

    fn holds(self, state: &State, rule: &Rule) -> bool {
        match rule {
            Rule::Free => true,
            &Rule::Has(item, copies) => state.counts[item] >= copies,
            &Rule::Setting(id) => self.game.settings[id],
            Rule::Trick(_) => self.suppose.tricks,
            &Rule::Helper(id) => self.holds(state, &self.game.helpers[id]),
            &Rule::Is(id, value) => state.values[id] == value,
            Rule::Compare(left, sign, right) => {
                let order = self.number(state, left).cmp(&self.number(state, right));
                match *sign {
                    "<" => order.is_lt(),
                    "<=" => order.is_le(),
                    "==" => order.is_eq(),
                    "!=" => order.is_ne(),
                    ">=" => order.is_ge(),
                    ">" => order.is_gt(),
                    _ => unreachable!("`{sign}` is no comparison"),
                }
            }
            Rule::Visited(location) => state.visited & 1 << location != 0,
            Rule::Within(area) => self.game.areas_around(state.spot).contains(area),
            Rule::Not(inner) => !self.holds(state, inner),
            Rule::And(left, right) => self.holds(state, left) && self.holds(state, right),
            Rule::Or(left, right) => self.holds(state, left) || self.holds(state, right),
            Rule::If(test, then, otherwise) => {
                self.holds(state, if self.holds(state, test) { then } else { otherwise })
            }
        }
    }

    fn number(self, state: &State, number: &Number) -> i16 {
        match number {
            &Number::Const(value) => value,
            &Number::Variable(id) => state.values[id],
            &Number::Count(item) => state.counts[item].into(),
            &Number::PerCopy(base, each, item) => base + each * i16::from(state.counts[item]),
            Number::Arith(left, '+', right) => self.number(state, left) + self.number(state, right),
            Number::Arith(left, '-', right) => self.number(state, left) - self.number(state, right),
            Number::Arith(left, _, right) => self.number(state, left) * self.number(state, right),
            Number::Min(left, right) => self.number(state, left).min(self.number(state, right)),
            Number::Max(left, right) => self.number(state, left).max(self.number(state, right)),
            Number::If(test, then, otherwise) => {
                self.number(state, if self.holds(state, test) { then } else { otherwise })
            }
        }
    }
}
