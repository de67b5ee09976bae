//! Seeded random edits to a generated game: to its steps, its declarations and its map. Many change nothing.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::game::{Back, Effect, Game, Kind, Number, Place, Role, Rule, Spot, Step, Terms};
use crate::twin::MAX_STEPS;
use crate::write;

/// A game, with what its graph file says that [`Game`] cannot.
#[derive(Clone)]
pub struct Edited {
    pub game: Game,
    pub start: usize,
    /// The last setting has the name of the trick that would come after the last one.
    has_former_trick: bool,
}

type Edit = fn(&mut Editor);

pub const KINDS: [(&str, Edit); 12] = [
    ("rule", Editor::rule),
    ("step", Editor::step),
    ("hidden rule", Editor::hidden_rule),
    ("earlier rule", Editor::earlier_rule),
    ("shortcut", Editor::shortcut),
    ("trick", Editor::trick),
    ("setting", Editor::setting),
    ("start", Editor::start),
    ("goal", Editor::goal),
    ("context", Editor::context),
    ("item", Editor::item),
    ("island", Editor::island),
];

impl Edited {
    pub fn new(game: Game) -> Self {
        Self { game, start: 0, has_former_trick: false }
    }

    /// With a trick, a setting, a pit that only those lead into, and a spot that nothing leads to.
    pub fn with_hidden_places(game: Game, seed: u64) -> Self {
        let mut editor = Editor { edited: Self::new(game), rng: ChaCha8Rng::seed_from_u64(!seed) };
        let game = &mut editor.edited.game;
        game.tricks += 1;
        game.settings.push(false);
        game.spots.push(Spot::default());
        let (pit, rim, gate) = (game.spots.len() - 1, editor.spot(), editor.hidden());
        if rim != pit {
            editor.exit(rim, pit, gate);
            editor.exit(pit, rim, Rule::Free);
        }
        editor.island();
        editor.edited
    }

    pub fn edited(&self, kind: usize, seed: u64) -> Self {
        let mut editor = Editor { edited: self.clone(), rng: ChaCha8Rng::seed_from_u64(seed) };
        if !self.game.items.is_empty() && !self.game.steps.is_empty() {
            KINDS[kind].1(&mut editor);
        }
        editor.edited
    }

    pub fn yaml(&self) -> String {
        let text = write::yaml(&self.game).replacen("start: S0", &format!("start: S{}", self.start), 1);
        match self.game.settings.len().checked_sub(1).filter(|_| self.has_former_trick) {
            Some(last) => text.replace(&format!("option{last}"), &format!("trick{}", self.game.tricks)),
            None => text,
        }
    }
}

pub struct Editor {
    edited: Edited,
    rng: ChaCha8Rng,
}

impl Editor {
    fn below(&mut self, bound: usize) -> usize {
        self.rng.next_u32() as usize % bound
    }

    fn spot(&mut self) -> usize {
        self.below(self.edited.game.spots.len())
    }

    fn has(&mut self) -> Rule {
        Rule::Has(self.below(self.edited.game.items.len()), 1)
    }

    /// Half of the time one of the last few, which lie among the hidden places.
    fn any_step(&mut self) -> usize {
        let steps = self.edited.game.steps.len();
        let among = if self.below(2) == 0 { steps } else { steps.min(3) };
        steps - 1 - self.below(among)
    }

    /// A rule that the game's own settings do not meet.
    fn hidden(&mut self) -> Rule {
        let game = &self.edited.game;
        let trick = game.tricks.checked_sub(1).map(Rule::Trick);
        let setting = game.settings.iter().rposition(|&on| !on).map(Rule::Setting);
        match (trick, setting, self.below(3)) {
            (Some(trick), Some(setting), 0) => trick.and(setting),
            (Some(only), None, _) | (Some(only), _, 1) | (_, Some(only), _) => only,
            (None, None, _) => Rule::Free.negated(),
        }
    }

    fn exit(&mut self, from: usize, to: usize, req: Rule) {
        let (role, terms) = (Role::Exit(Back::None), Terms::needing(req));
        if from != to && self.edited.game.steps.len() < MAX_STEPS {
            self.edited.game.steps.push(Step {
                role,
                at: Some(from),
                terms,
                to: Some(Place::Spot(to)),
                ..Step::default()
            });
        }
    }

    fn rule(&mut self) {
        let (step, has, how) = (self.any_step(), self.has(), self.below(5));
        let req = &mut self.edited.game.steps[step].terms.req;
        *req = match how {
            0 => Rule::Free,
            1 => Rule::Free.negated(),
            2 => req.clone().or(has),
            3 => req.clone().or(req.clone().and(has)),
            _ => req.clone().and(has),
        };
    }

    fn step(&mut self) {
        let (index, spot, how) = (self.any_step(), self.spot(), self.below(5));
        let item = self.below(self.edited.game.items.len());
        let game = &mut self.edited.game;
        let step = &mut game.steps[index];
        match (how, &mut step.role) {
            (0, Role::Exit(back)) if matches!(step.to, Some(Place::Spot(_))) => {
                *back = if matches!(back, Back::None) { Back::Same } else { Back::None }
            }
            (1, Role::Exit(_)) if step.at != Some(spot) => step.to = Some(Place::Spot(spot)),
            (2, _) if step.key.is_some() || !step.first_price.is_empty() => {
                (step.key, step.first_price) = (None, Vec::new())
            }
            (2 | 3, _) if !step.terms.price.is_empty() => step.terms.price[0].1 += 1,
            _ if !step.terms.effects.is_empty() => _ = step.terms.effects.pop(),
            (_, Role::Visit(_)) => step.terms.effects.push(Effect::AddItem(item)),
            _ => game.spots[spot].enter.clear(),
        }
    }

    /// It changes nothing under the game's own settings.
    fn hidden_rule(&mut self) {
        let (step, hidden, how) = (self.any_step(), self.hidden(), self.below(3));
        let req = &mut self.edited.game.steps[step].terms.req;
        *req = match how {
            0 => req.clone().or(hidden),
            1 => req.clone().and(hidden.negated()),
            _ => req.clone().and(hidden),
        };
    }

    /// Repeats the rule of a way in, which is harmless only if there is no other, and if that rule stays true.
    fn earlier_rule(&mut self) {
        let steps = self.edited.game.steps.clone();
        let follows = |way_in: &Step, step: &Step| {
            way_in.terms.req != Rule::Free && step.at.is_some_and(|at| way_in.to == Some(Place::Spot(at)))
        };
        let pairs = steps.iter().flat_map(|way_in| (0..steps.len()).map(move |index| (way_in, index)));
        let pairs: Vec<_> = pairs.filter(|&(way_in, index)| follows(way_in, &steps[index])).collect();
        if !pairs.is_empty() {
            let (way_in, index) = pairs[self.below(pairs.len())];
            self.edited.game.steps[index].terms.req = steps[index].terms.req.clone().and(way_in.terms.req.clone());
        }
    }

    /// Joins two exits into one, which is harmless only if they do nothing but move.
    fn shortcut(&mut self) {
        let exit = |step: &Step| {
            if let (Some(from), Some(Place::Spot(to))) = (step.at, step.to) {
                Some((from, to, step.terms.req.clone()))
            } else {
                None
            }
        };
        let exits: Vec<_> = self.edited.game.steps.iter().filter_map(exit).collect();
        let pairs = exits.iter().flat_map(|first| exits.iter().map(move |second| (first, second)));
        let pairs: Vec<_> = pairs.filter(|(first, second)| first.1 == second.0).collect();
        if !pairs.is_empty() {
            let (first, second) = pairs[self.below(pairs.len())];
            self.exit(first.0, second.1, first.2.clone().and(second.2.clone()));
        }
    }

    /// Declares the last trick as a setting. Only the hidden places and the edits read that one.
    fn trick(&mut self) {
        let game = &mut self.edited.game;
        let Some(last) = game.tricks.checked_sub(1).filter(|_| !self.edited.has_former_trick) else { return };
        let setting = Rule::Setting(game.settings.len());
        game.steps.iter_mut().for_each(|step| replace(&mut step.terms.req, &Rule::Trick(last), &setting));
        game.settings.push(false);
        (game.tricks, self.edited.has_former_trick) = (last, true);
    }

    fn setting(&mut self) {
        let which = self.below(self.edited.game.settings.len() + 1);
        match self.edited.game.settings.get_mut(which) {
            Some(on) => *on = !*on,
            None if self.edited.has_former_trick => {}
            None => self.edited.game.settings.push(true),
        }
    }

    fn start(&mut self) {
        self.edited.start = self.spot();
    }

    fn goal(&mut self) {
        let (has, hidden, spot, how) = (self.has(), self.hidden(), self.spot(), self.below(4));
        let game = &mut self.edited.game;
        match how {
            0 => game.goal = game.goal.clone().and(has),
            1 => game.goal = game.goal.clone().or(hidden),
            2 => game.goal = game.goal.clone().or(game.goal.clone().and(has)),
            _ => game.goal_at = Some(spot),
        }
    }

    fn context(&mut self) {
        let (which, spot) = (self.below(self.edited.game.variables.len().max(1)), self.spot());
        let Some(variable) = self.edited.game.variables.get_mut(which) else { return };
        match &mut variable.kind {
            Kind::Flag => variable.start = 1 - variable.start,
            Kind::Word { options } => variable.start = (variable.start + 1) % *options,
            Kind::Integer { max: Number::Const(max) } if spot % 2 == 0 => *max += 1,
            Kind::Integer { .. } => variable.start = (variable.start - 1).max(variable.start.min(1)),
            Kind::Spot => variable.start = spot as i16,
        }
    }

    fn item(&mut self) {
        let (item, how) = (self.below(self.edited.game.items.len()), self.below(3));
        let location = self.below(self.edited.game.locations.len().max(1));
        let game = &mut self.edited.game;
        match (how, game.locations.get_mut(location)) {
            (0, Some(held)) => *held = Some(item),
            (1, _) if !game.items[item].collect.is_empty() => _ = game.items[item].collect.pop(),
            _ => game.items[item].have = u8::from(game.items[item].have == 0),
        }
    }

    /// A spot that nothing leads to, with or without a way out.
    fn island(&mut self) {
        let (shore, island) = (self.spot(), self.edited.game.spots.len());
        self.edited.game.spots.push(Spot::default());
        if self.below(2) == 0 {
            self.exit(island, shore, Rule::Free);
        }
    }
}

fn replace(rule: &mut Rule, old: &Rule, new: &Rule) {
    match rule {
        _ if *rule == *old => *rule = new.clone(),
        Rule::Not(operand) => replace(operand, old, new),
        Rule::And(left, right) | Rule::Or(left, right) => {
            [left, right].into_iter().for_each(|one| replace(one, old, new))
        }
        _ => {}
    }
}
