//! Proves that a player can never be stranded: whatever they do from here on, errands lead home or to a win.
//!
//! The proof is by induction on steps. More inventory never takes an errand away, so only a move can break the claim.
//! It does not if errands from where it lands, with only what the player must have by then, win or reach a place that
//! the player must have been at before.
//!
//! Errands pool what different walks collect, but the claim then holds of real play too. A player who runs errands for
//! as long as they lead anywhere new ends up where every errand can be walked back, and there pooling adds nothing.

use hashbrown::HashMap;
use indexmap::IndexMap;
use petgraph::algo::dominators;
use petgraph::graph::{DiGraph, NodeIndex};
use smallvec::SmallVec;

use super::arena::Exhausted;
use super::chart::{Chart, Edge};
use super::errands::Errands;
use super::need::NeedId;
use super::outlook::{Cases, Outlook};
use super::places::{PlaceId, Places};
use super::roles::Stock;
use crate::compile::Slot;

/// What holds of every state that can be reached from one.
pub struct Survey {
    pub home: PlaceId,
    /// Over the edges that might ever be taken.
    pub outlook: Outlook,
    /// Whether errands from home also lead back to wherever the player is, so that their place never matters.
    pub is_round: bool,
    /// By the flag of its lock.
    pub doors: IndexMap<Slot, Door>,
    /// The keys and purses that might be spent.
    pub currencies: Vec<Slot>,
}

/// A lock that takes a key.
pub struct Door {
    pub key: Slot,
    /// The guards of keys of its kind that are held, or are an errand away, once it is open. `None` if errands then win.
    pub refunds: Option<Vec<Slot>>,
}

type Gains = SmallVec<[(Slot, u32); 2]>;

/// What a player must have on taking each edge.
struct Musts<'a> {
    stock: &'a Stock,
    marks: Vec<Slot>,
    /// For each group of marks, and each edge, the marks without which it might be taken.
    taken: Vec<Vec<Cases>>,
    /// What is sure to be gained along with a mark.
    bundles: HashMap<Slot, Gains>,
}

impl Survey {
    pub fn of(
        chart: &mut Chart<'_>,
        places: &mut Places<'_>,
        home: PlaceId,
        stock: &Stock,
    ) -> Result<Option<Self>, Exhausted> {
        let Some(edges) = chart.around(places, home)? else { return Ok(None) };
        let (chart, all) = (&*chart, Outlook::new(chart, edges));
        let taken = all.flood(chart, home, stock, |_| 0)?;
        let outlook = Outlook::new(
            chart,
            all.edges.iter().zip(taken).filter(|(_, taken)| *taken != 0).map(|(&edge, _)| edge).collect(),
        );
        let edges = || outlook.edges.iter().map(|&edge| &chart.edges[edge]);
        // Errands do not notice a win that could be lost again.
        let is_plain = |place: PlaceId| chart.needs.lasts(chart.goal_at(place));
        if !is_plain(home) || !edges().all(|edge| edge.to.is_some_and(is_plain)) {
            return Ok(None);
        }
        let musts = Musts::new(chart, &outlook, home, stock)?;
        if !none_strands(chart, &outlook, home, &musts)? {
            return Ok(None);
        }
        let can_be_repeated = |edge: &Edge| edge.is_tame && edge.guard.is_none() && chart.needs.lasts(edge.need);
        let is_round = edges().all(|edge| edge.to == Some(edge.from) || can_be_repeated(edge));
        let mut currencies: Vec<Slot> = edges().flat_map(|edge| &edge.costs).map(|&(currency, _)| currency).collect();
        currencies.sort_unstable();
        currencies.dedup();
        let doors = doors(chart, &outlook, &musts, is_round)?;
        Ok(Some(Self { home, outlook, is_round, doors, currencies }))
    }
}

fn none_strands(chart: &Chart<'_>, outlook: &Outlook, home: PlaceId, musts: &Musts<'_>) -> Result<bool, Exhausted> {
    let moves = || {
        let edges = outlook.edges.iter().map(|&edge| &chart.edges[edge]).enumerate();
        edges.filter_map(|(index, edge)| Some((index, edge, edge.to.filter(|&to| to != edge.from)?)))
    };
    let node = |place: PlaceId| NodeIndex::new(place.index());
    let ends = moves().map(|(_, edge, to)| (edge.from, to)).chain([(home, home)]);
    let passed = dominators::simple_fast(
        &DiGraph::<(), ()>::from_edges(ends.map(|(from, to)| (node(from), node(to)))),
        node(home),
    );
    let mut was_at = fixedbitset::FixedBitSet::with_capacity(chart.extent());
    for (index, edge, to) in moves() {
        was_at.clear();
        was_at.extend(passed.dominators(node(edge.from)).into_iter().flatten().map(NodeIndex::index));
        if !was_at.contains(to.index()) {
            let (mut stock, known) = musts.after(chart, index, edge);
            if !Errands::until(chart, to, &mut stock, &known, |place| was_at.contains(place.index()))?.wins {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

fn doors(
    chart: &Chart<'_>,
    outlook: &Outlook,
    musts: &Musts<'_>,
    is_round: bool,
) -> Result<IndexMap<Slot, Door>, Exhausted> {
    let mut doors: IndexMap<Slot, Door> = IndexMap::new();
    for (index, edge) in outlook.edges.iter().map(|&edge| &chart.edges[edge]).enumerate() {
        let key = edge.costs.iter().find(|&&(currency, _)| chart.arena.roles.slots.is_item(currency));
        let (Some(lock), Some(to), Some(&(key, _))) = (edge.opens, edge.to, key) else { continue };
        let door = doors.entry(lock).or_insert(Door { key, refunds: None });
        if !is_round {
            door.refunds = Some(Vec::new());
            continue;
        }
        let (mut stock, known) = musts.after(chart, index, edge);
        if !Errands::run(chart, to, &mut stock, &known)?.wins {
            let gives_key = |mark: &Slot| musts.bundles[mark].iter().any(|&(slot, _)| slot == key);
            let refunds = door.refunds.get_or_insert_with(|| musts.marks.iter().copied().filter(gives_key).collect());
            refunds.retain(|&mark| stock[mark] > 0);
        }
    }
    Ok(doors)
}

impl<'a> Musts<'a> {
    fn new(chart: &Chart<'_>, outlook: &Outlook, home: PlaceId, stock: &'a Stock) -> Result<Self, Exhausted> {
        let slots = &chart.arena.roles.slots;
        let mut bundles: HashMap<Slot, Gains> = HashMap::new();
        for edge in outlook.edges.iter().map(|&edge| &chart.edges[edge]) {
            for &(mark, _) in edge.gains.iter().filter(|&&(slot, _)| slots.is_mark(slot) && stock[slot] == 0) {
                // Items are credited to the guard alone, or they would be counted twice.
                let items =
                    edge.gains.iter().copied().filter(|&(slot, _)| slots.is_item(slot) && edge.guard == Some(mark));
                let items: Gains = items.collect();
                bundles.entry(mark).and_modify(|sure| sure.retain(|gain| items.contains(gain))).or_insert(items);
            }
        }
        let mut marks: Vec<Slot> = bundles.keys().copied().collect();
        marks.sort_unstable();
        let without = |group: &[Slot]| {
            let case = |&(slot, _): &(Slot, u32)| group.binary_search(&slot).map_or(0, |case| 1 << case);
            outlook.flood(chart, home, stock, |edge| edge.gains.iter().map(case).fold(0, |all, one: Cases| all | one))
        };
        let taken = marks.chunks(Cases::BITS as usize).map(without).collect::<Result<_, _>>()?;
        Ok(Self { stock, marks, taken, bundles })
    }

    /// The least that a player has, and the needs that hold, once they have taken the outlook's edge number `index`.
    fn after(&self, chart: &Chart<'_>, index: usize, edge: &Edge) -> (Stock, Vec<NeedId>) {
        let (mut stock, mut known) = (self.stock.clone(), Vec::new());
        for (group, taken) in self.marks.chunks(Cases::BITS as usize).zip(&self.taken) {
            for (_, mark) in group.iter().enumerate().filter(|&(case, _)| taken[index] & 1 << case == 0) {
                stock[*mark] = 1;
                self.bundles[mark].iter().for_each(|&(item, copies)| stock[item] = stock[item].saturating_add(copies));
            }
        }
        chart.needs.learn(edge.need, &mut known);
        (stock, known)
    }
}
