//! The options that every question takes, and how they change the game that is asked about.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::inventory::check_copies;
use super::names::{self, Target};
use super::{Error, replay};
use crate::compile::Usage;
use crate::flood::Simd;
use crate::model::{
    Compare, Effect, FlagId, Graph, ItemId, LocationRole, NONE, Rule, RuleId, Step, StepId, StepKind, Value, VarId,
    VarKind,
};
use crate::read::Problem;
use crate::solve::Meter;

/// What to suppose about a game, and how hard to work. A name may differ in case, or be a unique part of the full one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Starting items, besides the game's own.
    pub have: Vec<(String, u32)>,
    /// Items that can never be had.
    pub without: Vec<String>,
    /// The spot to start at.
    pub start: Option<String>,
    /// A route file, to ask from where it ends. It is played with `have` and `start`, and before `without`, `context`
    /// and `avoid` apply.
    pub after: Option<PathBuf>,
    /// Starting values of context variables.
    pub context: Vec<(String, String)>,
    /// Exits, actions and warps that may not be used.
    pub avoid: Vec<String>,
    /// An item, location or spot in place of the game's goal, or `all` to add every location and spot to it.
    pub goal: Option<String>,
    /// Lets a step start with only the flat part of its price at hand, as logic-graph does.
    pub overdraft: bool,
    /// The most states that one search may look at. With 0, only the flood runs.
    pub budget: u64,
    /// By default, rayon's global pool is used. No answer depends on this, nor on the two options below.
    pub threads: Option<NonZeroUsize>,
    /// The vector instructions to flood with.
    pub simd: Simd,
    /// Whether to simplify rules and merge spots before flooding.
    pub merge: bool,
    pub(crate) meter: Meter,
}

impl Options {
    pub(crate) const BUDGET: u64 = 1_000_000;
}

impl Default for Options {
    fn default() -> Self {
        Self {
            have: Vec::new(),
            without: Vec::new(),
            start: None,
            after: None,
            context: Vec::new(),
            avoid: Vec::new(),
            goal: None,
            overdraft: false,
            budget: Self::BUDGET,
            threads: None,
            simd: Simd::Auto,
            merge: true,
            meter: Meter::default(),
        }
    }
}

/// Returns every mistake in the options.
pub fn apply(options: &Options, graph: &mut Graph) -> Result<(), Error> {
    graph.overdraft |= options.overdraft;
    let mut outcomes: Vec<Result<(), Problem>> = Vec::new();
    outcomes.extend(options.have.iter().map(|(item, copies)| have(graph, item, *copies)));
    outcomes.extend(options.start.iter().map(|spot| names::spot(graph, spot).map(|spot| graph.start.spot = spot)));
    outcomes.extend(options.goal.iter().map(|name| goal(graph, name)));
    if let Some(route) = options.after.as_ref().filter(|_| outcomes.iter().all(Result::is_ok)) {
        replay::start_after(graph, route)?;
    }
    outcomes.extend(options.without.iter().map(|item| one_item(graph, item).map(|item| graph.without.push(item))));
    outcomes.extend(options.context.iter().map(|(var, value)| context(graph, var, value)));
    outcomes.extend(options.avoid.iter().map(|step| avoid(graph, step)));
    let problems: Vec<Problem> = outcomes.into_iter().filter_map(Result::err).collect();
    if problems.is_empty() { Ok(()) } else { Err(problems.into()) }
}

fn one_item(graph: &Graph, typed: &str) -> Result<ItemId, Problem> {
    names::item(graph, typed).map_err(|problem| match problem.help {
        None if typed.contains(',') => problem.help("name one item at a time, and repeat the option"),
        None if typed.contains('{') => problem.usage("give a count as in `--have Bomb=3`"),
        _ => problem,
    })
}

fn have(graph: &mut Graph, typed: &str, copies: u32) -> Result<(), Problem> {
    let item = one_item(graph, typed)?;
    check_copies(typed, copies)?;
    graph.start.have.push((item, copies));
    Ok(())
}

fn context(graph: &mut Graph, name: &str, typed: &str) -> Result<(), Problem> {
    let variables = graph.variables.iter_enumerated().map(|(var, variable)| (var, variable.name.as_str()));
    let var = names::find(name.trim().trim_start_matches('^'), "context variable", variables)?;
    graph.variables[var].start = context_value(graph, var, typed)?;
    Ok(())
}

/// The value of `var` that a user means by `typed`.
pub fn context_value(graph: &Graph, var: VarId, typed: &str) -> Result<i32, Problem> {
    let (variable, typed) = (&graph.variables[var], typed.trim().trim_matches(['\'', '`']));
    let what = format!("value of `^{}` called", variable.name);
    let value = match &variable.kind {
        VarKind::Flag => names::find(typed, &what, [(0, "false"), (1, "true")])?,
        VarKind::Word(words) => names::find(typed, &what, (0..).zip(words.iter().map(String::as_str)))?,
        VarKind::Spot | VarKind::Area if ["none", "null", "spotid::none"].contains(&typed.to_lowercase().as_str()) => {
            NONE
        }
        VarKind::Spot => names::spot(graph, typed)?.to_value(),
        VarKind::Area => {
            names::find(typed, "area", graph.areas.iter_enumerated().map(|(id, area)| (id, area.name.as_str())))?
                .to_value()
        }
        VarKind::Integer { max } => {
            let most = max.and_then(|max| graph.exprs.as_constant(max)).unwrap_or(i32::MAX);
            typed.parse().ok().filter(|value| (0..=most).contains(value)).ok_or_else(|| {
                let message =
                    format!("`^{}` is a whole number from 0 to {most}, so it cannot be `{typed}`", variable.name);
                Problem::error("wrong-type", None, message)
            })?
        }
    };
    Ok(value)
}

/// `A ==> B` stands for every way from A to B, and `A ==> B (2)` for the second alone.
fn avoid(graph: &mut Graph, typed: &str) -> Result<(), Problem> {
    let ends = |(id, step): (StepId, &Step)| {
        let (from, to) = (step.from?, graph.fixed_destination(id)?);
        matches!(step.kind, StepKind::Exit | StepKind::Local)
            .then(|| format!("{} ==> {}", graph.spots[from].name, graph.spots[to].name))
    };
    let pairs: Vec<Option<String>> = graph.steps.iter_enumerated().map(ends).collect();
    let is_numbered = typed.trim_end().ends_with(')');
    let spellings: Vec<(usize, &str)> = (graph.steps.iter().zip(&pairs).enumerate())
        .filter(|(_, (step, _))| step.location().is_none())
        .flat_map(|(index, (step, pair))| {
            let own = Some(step.name.as_str()).filter(|name| {
                !name.is_empty() && (is_numbered || pair.as_ref().is_none_or(|pair| !name.starts_with(pair.as_str())))
            });
            own.into_iter().chain(pair.as_deref()).map(move |name| (index, name))
        })
        .collect();
    let meant = names::find(typed, "exit, action or warp", spellings.iter().map(|&(_, name)| (name, name)))?;
    let avoided: Vec<usize> = spellings.iter().filter(|&&(_, name)| name == meant).map(|&(index, _)| index).collect();
    avoided.into_iter().for_each(|index| graph.steps[index].req = RuleId::FALSE);
    Ok(())
}

fn goal(graph: &mut Graph, typed: &str) -> Result<(), Problem> {
    let met = if typed == "all" { everything(graph) } else { rule_for(graph, names::target(graph, typed)?) };
    graph.goal = graph.exprs.all([graph.alive, met]);
    Ok(())
}

/// The goal that holds once an item is held, a location is visited, or the player stands at a spot.
pub fn rule_for(graph: &mut Graph, target: Target) -> RuleId {
    match target {
        Target::Item(item) => graph.exprs.rule(Rule::Has(item, 1)),
        Target::Location(location) => graph.exprs.rule(Rule::Flag(graph.locations[location].flag)),
        Target::Spot(spot) => {
            let position = graph.exprs.value(Value::Position);
            graph.exprs.compare(position, Compare::Eq, spot.to_value())
        }
    }
}

/// The game's goal, with every location visited and every spot entered.
fn everything(graph: &mut Graph) -> RuleId {
    let mut flags = Vec::new();
    // A flag on entry makes every way in a collecting step, so spots that a location vouches for go without.
    let mut vouched_for = vec![false; graph.spots.len()];
    vouched_for[graph.start.spot.index()] = true;
    // A flag that the start or an effect sets says nothing of where the player has been.
    let usage = Usage::new(graph);
    let is_set_afar = |flag: FlagId| {
        graph.start.flags.contains(&flag) || usage.all.visits.binary_search(&usage.slots.flag(flag)).is_ok()
    };
    for location in graph.locations.iter().filter(|location| location.role != LocationRole::Automatic) {
        flags.push(location.flag);
        if let [only] = location.steps[..]
            && !is_set_afar(location.flag)
            && let Some(spot) = graph.steps[only].from
        {
            vouched_for[spot.index()] = true;
        }
    }
    for spot in graph.spots.iter_mut().zip(vouched_for).filter(|(_, vouched)| !vouched).map(|(spot, _)| spot) {
        let flag = graph.flags.push(spot.name.clone());
        let mark = graph.exprs.effect(Effect::Visit(flag));
        spot.on_entry = graph.exprs.sequence([spot.on_entry, mark]);
        flags.push(flag);
    }
    let visits: Vec<RuleId> = flags.into_iter().map(|flag| graph.exprs.rule(Rule::Flag(flag))).collect();
    graph.exprs.all(visits.into_iter().chain([graph.goal]))
}
