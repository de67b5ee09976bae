//! The dependency chart: which item is needed for which, with the arrows that follow from others left out.

use std::collections::{BTreeMap, BTreeSet};

use index_vec::{IndexVec, index_vec};
use tracing::info_span;

use super::choices::{Choice, Choices, Holding};
use super::folding::Centre;
use super::{Arrow, ArrowKind, Mark, Node, NodeKind, Picture, distances, within_lines};
use crate::analysis::progression::opening_items;
use crate::analysis::{Analyzer, Answer, Error, Required, RequiredOptions, names};
use crate::model::{Graph, ItemId, ItemKind, LocationId};
use crate::read::Problem;

/// The most items that a chart has, unless the user asks for more.
const READABLE: usize = 48;
/// The most choices that are drawn for one item, in a chart of up to half that size. A larger one has room for one.
const CHOICES_DRAWN: usize = 3;
/// Copies past this are not told apart.
const MAX_COUNTED: u32 = 128;

/// The locations that hold each item.
type Sources = IndexVec<ItemId, BTreeSet<LocationId>>;

/// What a dependency chart shows.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ChartOptions {
    /// Every pickup and event that opens something, however many there are.
    pub all: bool,
    /// An item to keep to, with what it needs and what it opens.
    pub around: Option<String>,
    /// How many items to go from the one in `around`. By default, all the way.
    pub depth: Option<usize>,
}

impl Analyzer {
    /// The dependency chart, with items lying where they do. Every arrow is proved.
    pub fn chart(&self, options: &ChartOptions) -> Result<Picture, Error> {
        self.chart_of(options, &self.required(&RequiredOptions::default())?)
    }

    pub(crate) fn chart_of(&self, options: &ChartOptions, required: &Required) -> Result<Picture, Error> {
        let (graph, _span) = (&self.graph, info_span!("chart").entered());
        let centre = options.around.as_ref().map(|name| centre(graph, name)).transpose()?;
        let mut sources: Sources = index_vec![BTreeSet::new(); graph.items.len()];
        for (item, location) in graph.steps.iter().filter_map(|step| graph.item_of(step).zip(step.location())) {
            sources[item].insert(location);
        }
        let (items, lacks_events) = self.charted(options.all, centre, &sources, required);
        let counted = |&item: &ItemId| {
            let needed = required.required.get(&graph.items[item].name).copied().unwrap_or(1);
            (item, (sources[item].len() as u32).max(needed).min(MAX_COUNTED))
        };
        let counted: Vec<(ItemId, u32)> = items.iter().map(counted).collect();
        let choices = self.on_threads(|| Choices::new(self, &counted));

        let mut shown: Vec<bool> = choices.of.iter().map(Option::is_some).collect();
        let unreached = (0..items.len()).filter(|&item| !shown[item]).map(|item| graph.items[items[item]].name.clone());
        let unreached: Vec<String> = unreached.collect();
        let direct = |shown: &[bool]| -> Vec<Vec<Choice>> {
            (0..=items.len()).map(|target| choices.direct(target, &shown[..items.len()])).collect()
        };
        let is_required = |&item: &ItemId| required.required.contains_key(&graph.items[item].name);
        let is_crowded = !options.all && centre.is_none() && items.len() > READABLE && items.iter().any(is_required);
        if is_crowded {
            let wanted = items.iter().map(is_required).chain([true]).zip(&shown).map(|(wanted, shown)| wanted & shown);
            shown = with_alternatives(wanted.collect(), &direct(&shown));
        }
        let direct = direct(&shown);
        let left_out = match (lacks_events, is_crowded) {
            (true, true) => Some("Events, and most items that are not required,"),
            (true, false) => Some("Events"),
            (false, true) => Some("Most items that are not required"),
            (false, false) => None,
        };
        let centre = centre.and_then(|centre| items.iter().position(|&item| item == centre));
        if let Some(centre) = centre {
            shown = near(&direct, centre, options.depth);
        }

        let around = centre.map(|centre| format!(", around {}", graph.items[items[centre]].name)).unwrap_or_default();
        let mut picture = Picture { title: format!("{}: what opens what{around}", graph.name), ..Picture::default() };
        let node = |target: usize| match items.get(target) {
            Some(&item) => {
                let mark = (centre == Some(target)).then_some(Mark::Focus);
                Node { mark, ..item_node(graph, item, &sources[item], required) }
            }
            None => Node::new("Goal", NodeKind::Goal),
        };
        let is_cut = picture.add_items(&shown, &direct, node);
        picture.join_shared_needs();
        let notes = [
            (required.winnable == Answer::No).then(|| "The game cannot be won.".to_owned()),
            (!unreached.is_empty()).then(|| format!("No play finds {}.", within_lines(unreached, 6).join(", "))),
            left_out
                .map(|what| format!("{what} are left out, to keep this readable. `spotflood draw --all` shows them.")),
            is_cut.then(|| "Some items need further choices, which `spotflood implies` lists.".to_owned()),
            Some(match choices.widest {
                1 => "Every arrow is proved. There are too many items to look for choices among them.".to_owned(),
                widest => format!(
                    "Every arrow is proved. Choices among more than {widest} items, or among counts, are not drawn."
                ),
            }),
        ];
        picture.notes = notes.into_iter().flatten().chain(graph.assumptions.iter().cloned()).collect();
        Ok(picture)
    }

    /// The items that play can find and that open something, by name. Says whether the events had to be left out.
    fn charted(
        &self,
        all: bool,
        centre: Option<ItemId>,
        sources: &Sources,
        required: &Required,
    ) -> (Vec<ItemId>, bool) {
        let (graph, opens) = (&self.graph, opening_items(self.compiled()));
        let is_owned = |item: ItemId| {
            graph.start.have.iter().chain(&graph.start.held).any(|&(own, copies)| own == item && copies > 0)
        };
        // One that lies nowhere may still be given by an effect.
        let is_found = |item: ItemId| {
            !sources[item].is_empty() || (required.required.contains_key(&graph.items[item].name) && !is_owned(item))
        };
        let mut items: Vec<ItemId> = self.listed_items().filter(|&item| opens[item] && is_found(item)).collect();
        let count = items.len();
        items.retain(|&item| all || count <= READABLE || graph.items[item].kind == ItemKind::Pickup);
        let lacks_events = items.len() < count;
        items.extend(centre.filter(|centre| !items.contains(centre)));
        items.sort_by_key(|&item| &graph.items[item].name);
        (items, lacks_events)
    }
}

/// The item to draw around. `--around` takes a place too, but only for the map.
fn centre(graph: &Graph, typed: &str) -> Result<ItemId, Problem> {
    names::item(graph, typed).map_err(|problem| {
        let Ok(place) = Centre::find(graph, typed) else { return problem };
        let for_map = format!("to draw around the place `{}`, add `--map`", place.name(graph));
        let lines: Vec<String> = [for_map].into_iter().chain(problem.help.clone()).collect();
        problem.usage(lines.join("\n"))
    })
}

/// Adds to `shown`, while there is room, the alternatives in the first choice of each.
fn with_alternatives(mut shown: Vec<bool>, direct: &[Vec<Choice>]) -> Vec<bool> {
    let own = direct.iter().zip(&shown).filter(|(_, shown)| **shown);
    let choices: Vec<&Choice> = own.filter_map(|(choices, _)| choices.iter().find(|choice| choice.len() > 1)).collect();
    for choice in choices {
        if shown.iter().filter(|&&shown| shown).count() < READABLE {
            choice.iter().for_each(|&(item, _)| shown[item] = true);
        }
    }
    shown
}

impl Picture {
    /// Says whether any choices were left out.
    fn add_items(&mut self, shown: &[bool], direct: &[Vec<Choice>], node: impl Fn(usize) -> Node) -> bool {
        let targets: Vec<usize> = (0..shown.len()).filter(|&target| shown[target]).collect();
        self.nodes = targets.iter().map(|&target| node(target)).collect();
        let arrow = |&(item, least): &Holding, to: usize, kind: ArrowKind| {
            let label = if least > 1 { format!("×{least}") } else { String::new() };
            Arrow { label, ..Arrow::new(targets.partition_point(|&target| target < item), to, kind) }
        };
        let room = if targets.len() <= READABLE / 2 { CHOICES_DRAWN } else { 1 };
        let (mut gates, mut is_cut): (BTreeMap<&Choice, usize>, bool) = Default::default();
        for (to, &target) in targets.iter().enumerate() {
            let drawable = direct[target].iter().filter(|choice| choice.iter().all(|&(item, _)| shown[item]));
            let (needed, open): (Vec<&Choice>, Vec<&Choice>) = drawable.partition(|choice| choice.len() == 1);
            self.arrows.extend(needed.iter().map(|choice| arrow(&choice[0], to, ArrowKind::Needed)));
            is_cut |= open.len() > room;
            for choice in open.into_iter().take(room) {
                let gate = *gates.entry(choice).or_insert_with(|| {
                    let gate = self.nodes.len();
                    self.nodes.push(Node::new("or", NodeKind::Or));
                    self.arrows.extend(choice.iter().map(|holding| arrow(holding, gate, ArrowKind::Alternative)));
                    gate
                });
                self.arrows.push(Arrow::new(gate, to, ArrowKind::Needed));
            }
        }
        is_cut
    }
}

/// Whether each target is within `depth` before or after `centre`, or is another alternative in a choice on the way.
fn near(direct: &[Vec<Choice>], centre: usize, depth: Option<usize>) -> Vec<bool> {
    let pairs = || {
        direct.iter().enumerate().flat_map(|(to, choices)| choices.iter().flatten().map(move |&(from, _)| (from, to)))
    };
    let within = |distances: Vec<Option<usize>>| -> Vec<bool> {
        distances
            .iter()
            .map(|distance| distance.is_some_and(|distance| distance <= depth.unwrap_or(usize::MAX)))
            .collect()
    };
    let after = within(distances(direct.len(), centre, pairs()));
    let before = within(distances(direct.len(), centre, pairs().map(|(from, to)| (to, from))));
    let mut shown: Vec<bool> = before.iter().zip(&after).map(|(before, after)| before | after).collect();
    let onward = (0..direct.len()).filter(|&target| after[target]).flat_map(|target| &direct[target]);
    for choice in onward.filter(|choice| choice.iter().any(|&(item, _)| after[item])) {
        choice.iter().for_each(|&(item, _)| shown[item] = true);
    }
    shown
}

fn item_node(graph: &Graph, item: ItemId, sources: &BTreeSet<LocationId>, required: &Required) -> Node {
    let name = &graph.items[item].name;
    let kind = match (required.required.contains_key(name), required.undecided.contains(name)) {
        (true, _) => NodeKind::Required,
        (_, true) => NodeKind::Undecided,
        _ if required.winnable == Answer::No => NodeKind::Place,
        _ => NodeKind::Optional,
    };
    let region = |&location: &LocationId| {
        let spot = graph.locations[location].steps.iter().find_map(|&step| graph.steps[step].from)?;
        Some(graph.areas_of(spot).last().map_or(&graph.spots[spot].name, |area| &graph.areas[area].name))
    };
    let regions: BTreeSet<&String> = sources.iter().filter_map(region).collect();
    let facts = [
        (graph.items[item].kind == ItemKind::Event).then(|| "event".to_owned()),
        (sources.len() > 1).then(|| format!("first of {}", sources.len())),
        regions.first().filter(|_| regions.len() == 1).map(|region| region.to_string()),
    ];
    let facts: Vec<String> = facts.into_iter().flatten().collect();
    Node {
        details: (!facts.is_empty()).then(|| facts.join(", ")).into_iter().collect(),
        members: sources.iter().map(|&location| graph.locations[location].name.clone()).collect(),
        ..Node::new(name, kind)
    }
}
