//! Looks up the names in a route.

use hashbrown::HashMap;

use crate::analysis::names;
use crate::model::{Graph, ItemId, Span, SpotId, Step, StepId, StepKind, Verb, one_line};
use crate::play::WhatIf;
use crate::read::{Instruction, Order, Problem, Reading, RouteLine};

/// Past this many unknown names, the route is most likely for another game.
const MAX_MISTAKES: usize = 20;

/// A route whose names are all known.
#[derive(Debug, Default)]
pub struct Script {
    pub what_if: WhatIf,
    pub lines: Vec<(Span, Aim)>,
    /// Lines that collect an item which the game lacks. logic-graph lets them stand, since the location decides.
    pub doubts: Vec<Problem>,
}

/// What one line asks for.
#[derive(Debug)]
pub enum Aim {
    Spot {
        spot: SpotId,
        way: Option<usize>,
    },
    /// Any one of `steps`, which share a name.
    Step {
        steps: Vec<StepId>,
        way: Option<usize>,
        item: Option<ItemId>,
        lands: Option<SpotId>,
    },
}

/// Things by their names as route text spells them.
struct Index<T> {
    what: &'static str,
    by_name: HashMap<String, Vec<T>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Match {
    Exact,
    /// In another case, or a unique part.
    Loose,
}

impl<T: Copy> Index<T> {
    fn new(what: &'static str, named: impl IntoIterator<Item = (T, String)>) -> Self {
        let mut by_name: HashMap<String, Vec<T>> = HashMap::new();
        named.into_iter().for_each(|(thing, name)| by_name.entry(name).or_default().push(thing));
        Self { what, by_name }
    }

    fn find(&self, typed: &str, how: Match) -> Result<&[T], Problem> {
        let name = match how {
            _ if self.by_name.contains_key(typed) => typed,
            Match::Exact => return Err(Problem::error("unknown-name", None, "")),
            Match::Loose => {
                names::find(typed, self.what, self.by_name.keys().map(|name| (name.as_str(), name.as_str())))?
            }
        };
        Ok(&self.by_name[name])
    }
}

/// Everything that a route can name. Build it once for many routes.
pub struct Directory<'g> {
    graph: &'g Graph,
    spots: Index<SpotId>,
    items: Index<ItemId>,
    steps: HashMap<Verb, Index<StepId>>,
}

impl<'g> Directory<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        let named = graph.steps.indices().filter(|&step| graph.steps[step].kind != StepKind::Local);
        let mut spelled: Vec<(StepId, (Verb, String))> = named.map(|step| (step, graph.spelling(step))).collect();
        let mut aliases = Vec::new();
        for (id, (verb, name)) in &spelled {
            let step = &graph.steps[*id];
            match verb {
                // `A ==> B` is any of the exits from A to B.
                Verb::Exit => {
                    aliases.extend(name.rsplit_once(" (").map(|(stem, _)| (*id, (Verb::Exit, stem.to_owned()))))
                }
                // Graph files do not tell warps from actions.
                Verb::Do if step.from.is_none() && step.to.is_some() => {
                    let ending = if name.to_lowercase().ends_with("warp") { "" } else { "warp" };
                    aliases.push((*id, (Verb::Warp, format!("{name}{ending}"))));
                }
                _ => {}
            }
        }
        spelled.extend(aliases);
        let index = |(verb, what): (Verb, &'static str)| {
            let own = spelled.iter().filter(|(_, (other, _))| *other == verb);
            (verb, Index::new(what, own.map(|(step, (_, name))| (*step, name.clone()))))
        };
        let kinds = [(Verb::Exit, "exit"), (Verb::Visit, "location"), (Verb::Do, "action"), (Verb::Warp, "warp")];
        Self {
            graph,
            spots: Index::new("spot", names::spots(graph).map(|(spot, name)| (spot, one_line(name)))),
            items: Index::new("item", graph.items.iter_enumerated().map(|(id, item)| (id, one_line(&item.name)))),
            steps: kinds.into_iter().map(index).collect(),
        }
    }

    /// The steps of this kind that `typed` stands for.
    pub fn steps(&self, verb: Verb, typed: &str) -> Result<&[StepId], Problem> {
        self.steps[&verb].find(&one_line(typed), Match::Loose)
    }

    /// Reports each line that names something unknown, and leaves it out.
    pub fn script(&self, lines: &[RouteLine], reading: &mut Reading) -> Script {
        let (mut script, mut mistakes) = (Script::default(), 0);
        for line in lines {
            let Err(problem) = self.add(line, &mut script) else { continue };
            reading.report(Problem { span: Some(line.span), ..problem });
            mistakes += 1;
            if mistakes == MAX_MISTAKES {
                let message = format!("gave up on the route after {MAX_MISTAKES} mistakes; is it for this game?");
                reading.report(Problem::error("limit", line.span, message));
                break;
            }
        }
        script
    }

    fn add(&self, line: &RouteLine, script: &mut Script) -> Result<(), Problem> {
        let readings = line.readings();
        let mut likeliest: Option<Problem> = None;
        for how in [Match::Exact, Match::Loose] {
            // A ` # ` is part of a name only if that is spelled exactly.
            if let Some(uncommented) = line.uncommented().filter(|_| how == Match::Loose) {
                return self.add(&uncommented, script);
            }
            for instruction in &readings {
                match self.add_as(instruction, how, line.span, script) {
                    Ok(()) => return Ok(()),
                    Err(problem) if how == Match::Loose => _ = likeliest.get_or_insert(problem),
                    Err(_) => {}
                }
            }
        }
        let advice = || self.whereabouts(line).or_else(|| line.forms().map(String::from));
        likeliest.map_or(Ok(()), |problem| Err(Problem { help: problem.help.or_else(advice), ..problem }))
    }

    /// For a line that names an item, with no location or a wrong one: the lines that would collect its item.
    fn whereabouts(&self, line: &RouteLine) -> Option<String> {
        const LISTED: usize = 3;
        let item = self.items.find(line.collects()?, Match::Loose).ok()?[0];
        let sources = self.graph.steps.iter().filter(|step| self.graph.item_of(step) == Some(item));
        let spelled = |step: &Step| format!("* Collect {} from {}", self.graph.items[item].name, step.name);
        let lines: Vec<String> = sources.take(LISTED).map(spelled).collect();
        (!lines.is_empty()).then(|| format!("write, for instance:\n{}", lines.join("\n")))
    }

    fn add_as(&self, instruction: &Instruction, how: Match, span: Span, script: &mut Script) -> Result<(), Problem> {
        match instruction {
            Instruction::Step(order) => {
                let aim = self.aim(order, how).or_else(|problem| {
                    let without_item = Order { item: None, ..order.clone() };
                    let aim = self
                        .aim(&without_item, how)
                        .ok()
                        .filter(|_| how == Match::Loose)
                        .ok_or_else(|| problem.clone())?;
                    script.doubts.push(Problem { span: Some(span), ..problem });
                    Ok::<Aim, Problem>(aim)
                })?;
                script.lines.push((span, aim));
            }
            _ if !script.lines.is_empty() => {
                return Err(Problem::error("route-syntax", None, "a what-if must come before the first step"));
            }
            Instruction::AtMost(copies, item) => script.what_if.at_most.push((self.items.find(item, how)?[0], *copies)),
            Instruction::Empty(location) => {
                let steps = self.steps[&Verb::Visit].find(location, how)?;
                script.what_if.empty.extend(self.graph.steps[steps[0]].location());
            }
        }
        Ok(())
    }

    fn aim(&self, order: &Order, how: Match) -> Result<Aim, Problem> {
        let spot = |name: &String| self.spots.find(name, how).map(|spots| spots[0]);
        let Some(index) = self.steps.get(&order.verb) else {
            return Ok(Aim::Spot { spot: spot(&order.name)?, way: order.way });
        };
        Ok(Aim::Step {
            steps: index.find(&order.name, how)?.to_vec(),
            way: order.way,
            item: order.item.as_ref().map(|item| self.items.find(item, how).map(|items| items[0])).transpose()?,
            lands: order.lands.as_ref().map(spot).transpose()?,
        })
    }
}
