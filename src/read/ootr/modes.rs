//! Age and time of day, as context variables and the free steps that change them.
//!
//! The randomizer searches from the root once for each age, and assumes that the player can always get back there. So
//! a warp leads to the root from anywhere, and the age is chosen there. The time is unknown until the player waits
//! somewhere that it passes. It then lasts, through the warp too, until the age is chosen again or an exit is taken
//! that cannot carry it.

use super::map::Map;
use super::settings::Settings;
use crate::model::{
    Compare, Effect, EffectId, Exprs, Graph, RuleId, SpotId, Step, StepKind, Value, ValueId, VarId, VarKind, Variable,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Age {
    Child,
    Adult,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Time {
    Unknown,
    Day,
    Night,
}

impl Age {
    pub const ALL: [Self; 2] = [Self::Child, Self::Adult];

    pub fn name(self) -> &'static str {
        ["child", "adult"][self as usize]
    }
}

impl Time {
    pub fn name(self) -> &'static str {
        ["unknown", "day", "night"][self as usize]
    }
}

/// The two variables, which all worlds share.
#[derive(Clone, Copy)]
pub struct Variables {
    age: VarId,
    /// Absent when no world tracks it.
    time: Option<VarId>,
}

impl Variables {
    pub fn declare<'a>(graph: &mut Graph, mut worlds: impl Iterator<Item = &'a Settings> + Clone) -> Self {
        let mut variable = |name: &str, options: &[&str], start: i32| {
            let kind = VarKind::Word(options.iter().map(|&option| option.to_owned()).collect());
            graph.variables.push(Variable { name: name.to_owned(), kind, start, span: None })
        };
        let first_age = worlds.clone().next().map_or(Age::Child, starting_age);
        let age = variable("age", &Age::ALL.map(Age::name), first_age as i32);
        let times = [Time::Unknown, Time::Day, Time::Night].map(Time::name);
        Self { age, time: worlds.any(Settings::tracks_time).then(|| variable("time", &times, Time::Unknown as i32)) }
    }

    /// The effect of starting to play a world.
    pub fn start(self, exprs: &mut Exprs, settings: &Settings) -> EffectId {
        let age = assign(exprs, self.age, starting_age(settings) as i32);
        let time = self.time.map(|time| assign(exprs, time, Time::Unknown as i32));
        exprs.sequence([age].into_iter().chain(time))
    }
}

fn starting_age(settings: &Settings) -> Age {
    if settings.word("starting_age") == "adult" { Age::Adult } else { Age::Child }
}

/// Adds the warp that leads from anywhere to `root`.
pub fn add_savewarp(graph: &mut Graph, root: ValueId) {
    graph.add_step(Step { to: Some(root), ..Step::new(StepKind::Warp, "Savewarp".to_owned(), None) });
}

/// Age and time as one world has them.
#[derive(Clone, Copy)]
pub struct Modes {
    age: VarId,
    /// Absent when the settings let every rule assume whichever time it likes.
    time: Option<VarId>,
}

impl Modes {
    pub fn declare(graph: &mut Graph, variables: Variables, map: &Map, root: SpotId, settings: &Settings) -> Self {
        let Variables { age, time } = variables;
        let modes = Self { age, time: time.filter(|_| settings.tracks_time()) };
        for choice in Age::ALL {
            let effects =
                [assign(&mut graph.exprs, age, choice as i32), modes.set_time(&mut graph.exprs, Time::Unknown)];
            let effect = graph.exprs.sequence(effects);
            add_action(graph, root, &format!("Play as {}", choice.name()), effect);
        }
        for (spot, region) in map.regions().filter(|_| modes.tracks_time()) {
            for &time in region.times {
                let effect = modes.set_time(&mut graph.exprs, time);
                add_action(graph, spot, &format!("Wait for {}", time.name()), effect);
            }
        }
        modes
    }

    pub fn tracks_time(self) -> bool {
        self.time.is_some()
    }

    pub fn is_age(self, exprs: &mut Exprs, age: Age) -> RuleId {
        equals(exprs, self.age, age as i32)
    }

    pub fn is_time(self, exprs: &mut Exprs, time: Time) -> RuleId {
        self.time.map_or(RuleId::TRUE, |variable| equals(exprs, variable, time as i32))
    }

    pub fn set_time(self, exprs: &mut Exprs, time: Time) -> EffectId {
        self.time.map_or(EffectId::NOTHING, |variable| assign(exprs, variable, time as i32))
    }
}

fn equals(exprs: &mut Exprs, variable: VarId, option: i32) -> RuleId {
    let value = exprs.value(Value::Var(variable));
    exprs.compare(value, Compare::Eq, option)
}

fn assign(exprs: &mut Exprs, variable: VarId, option: i32) -> EffectId {
    let value = exprs.constant(option);
    exprs.effect(Effect::Assign(variable, value))
}

fn add_action(graph: &mut Graph, spot: SpotId, what: &str, effect: EffectId) {
    let name = format!("{} > {what}", graph.spots[spot].name);
    graph.add_step(Step { effect, span: graph.spots[spot].span, ..Step::new(StepKind::Action, name, Some(spot)) });
}
