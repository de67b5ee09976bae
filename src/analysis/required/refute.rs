//! Floods every what-if at once, a lane each, to find those that cannot win.

use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};

use super::status::QuestionStatus;
use crate::analysis::Answer;
use crate::analysis::withholding::{Question, Supply};
use crate::flood::{
    Alignment, Bit, FEW_LANES, Flood, LANES, LaneSet, LaneSetOf, LanesOf, NARROW, Scenario, steps_used,
};
use crate::model::ItemId;
use crate::play::MAX_COPIES;
use crate::solve::Solver;

/// For each watched item that might be gained, the copies of others that any play holds when it first gains one.
pub type Implied = IndexVec<ItemId, Option<Vec<(ItemId, u32)>>>;

pub struct Refuter<'a> {
    pub solver: Solver<'a>,
    pub supply: &'a Supply,
    /// The items whose implications are wanted.
    pub watched: &'a [ItemId],
    /// Whether to leave refillables out.
    pub coarse: bool,
}

/// What one win of the flood does without. No lane need ask about that.
struct Spared {
    /// For each item, a cap with which it wins.
    enough: IndexVec<ItemId, u32>,
    locations: FixedBitSet,
}

/// With no more batches than this, finding what is spared takes about as long as it saves.
const FEW_BATCHES: usize = 2;

/// A batch's lanes that win, and those that gain each watched item. The lane after the first batch supposes nothing.
struct BatchResult {
    won: LaneSet,
    gained: Vec<LaneSet>,
}

/// The most questions in one batch.
const BATCH: usize = LANES - 1;

/// A question, and the status that it bears on.
type Lane = (usize, Question);

impl Refuter<'_> {
    /// Tries each open question, and for an item each higher cap for as long as that makes a difference. `None` if the game
    /// cannot be won at all.
    pub fn refute(&self, statuses: &mut [QuestionStatus]) -> Option<Implied> {
        let mut implied: Implied = index_vec![None; self.solver.compiled.graph.items.len()];
        let open = statuses.iter().enumerate().filter(|(_, status)| status.wins == Answer::Unknown);
        let mut next: Vec<Lane> =
            open.map(|(index, status)| (index, status.question)).filter(|lane| self.is_worth_a_lane(lane.1)).collect();
        let is_long = self.watched.is_empty() && next.len() > FEW_BATCHES * BATCH;
        let spared = is_long.then(|| self.spared(&next)).flatten();
        let mut ends = spared.as_ref().map_or(&self.supply.copies, |spared| &spared.enough).clone();
        for status in statuses.iter() {
            if let Question::AtMost(item, _) = status.question {
                ends[item] = ends[item].min(status.enough);
            }
        }
        let ends = &ends;
        next.retain(|&(_, question)| match question {
            Question::AtMost(item, copies) => copies < ends[item],
            Question::Empty(location) => {
                spared.as_ref().is_none_or(|spared| !spared.locations.contains(location.index()))
            }
        });
        loop {
            let lanes = self.widen(&next, ends);
            let batches = batches(&lanes);
            let outcomes = self.flood_each(&batches);

            if !outcomes[0].won.contains(batches[0].len()) {
                return None;
            }
            for (&item, _) in
                self.watched.iter().zip(&outcomes[0].gained).filter(|(_, gained)| gained.contains(batches[0].len()))
            {
                implied[item].get_or_insert_default();
            }
            next.clear();
            for (batch, outcome) in batches.into_iter().zip(outcomes) {
                for (lane, &(index, question)) in batch.iter().enumerate() {
                    let loses = !outcome.won.contains(lane);
                    // Where copies may be harmful, a cap that loses proves nothing about a lower one.
                    let holds_for_lower = || self.supply.is_monotone(self.solver.compiled, statuses[index].question);
                    if loses && (statuses[index].question == question || holds_for_lower()) {
                        statuses[index].refute(question);
                    }
                    next.pop_if(|last| last.0 == index);
                    if let Question::AtMost(item, copies) = question
                        && self.imply(item, copies, lane, &outcome, &mut implied) | loses
                    {
                        next.push((index, Question::AtMost(item, copies + 1)));
                    }
                }
            }
            next.retain(|&(_, question)| self.is_worth_a_lane(question));
            // Without implications to read off each cap, a count that one round does not find is large, and is bisected.
            if self.watched.is_empty() {
                let large =
                    next.extract_if(.., |&mut (_, question)| self.supply.is_monotone(self.solver.compiled, question));
                let large = large.map(|(index, _)| index).collect();
                self.bisect(statuses, large, ends);
            }
            if next.is_empty() {
                let unbounded = (0..statuses.len()).filter(|&index| {
                    statuses[index].question.cap() >= MAX_COPIES
                        && self.supply.is_monotone(self.solver.compiled, statuses[index].question)
                });
                let unbounded = unbounded.collect();
                self.bisect(statuses, unbounded, ends);
                return Some(implied);
            }
        }
    }

    /// The steps that a win uses are only a guess at what it needs, so it is flooded again with all else withheld at once.
    fn spared(&self, lanes: &[Lane]) -> Option<Spared> {
        let (compiled, graph) = (self.solver.compiled, &self.solver.compiled.graph);
        let mut scenario = Scenario { coarse: self.coarse, ..self.solver.scenario(true) };
        let mut spared = Spared {
            enough: index_vec![0; graph.items.len()],
            locations: FixedBitSet::with_capacity(graph.locations.len()),
        };
        spared.locations.insert_range(..);
        let mut steps = steps_used(compiled, &scenario)?;
        steps.sort_unstable();
        steps.dedup();
        for step in steps.into_iter().map(|step| &graph.steps[step]) {
            step.location().into_iter().for_each(|location| spared.locations.remove(location.index()));
            graph.item_of(step).into_iter().for_each(|item| spared.enough[item] += 1);
        }
        for &(item, copies) in &graph.start.have {
            spared.enough[item] = spared.enough[item].saturating_add(copies);
        }
        for (enough, &all) in spared.enough.iter_mut().zip(&self.supply.copies) {
            *enough = if all == u32::MAX { all } else { all.min(*enough) };
        }
        for &(_, question) in lanes {
            match question {
                Question::AtMost(item, _) => scenario.at_most.push((item, spared.enough[item], true)),
                Question::Empty(at) if spared.locations.contains(at.index()) => scenario.empty.push((at, true)),
                Question::Empty(_) => {}
            }
        }
        Flood::run(compiled, &Bit, &scenario).won().then_some(spared)
    }

    /// Raises each of these questions to the lowest cap with which the flood wins, trying many caps at a time.
    fn bisect(&self, statuses: &mut [QuestionStatus], open: Vec<usize>, ends: &IndexVec<ItemId, u32>) {
        let item =
            |status: &QuestionStatus| if let Question::AtMost(item, _) = status.question { Some(item) } else { None };
        // With each question, its item and a cap that is not known to lose.
        let mut open: Vec<(usize, ItemId, u32)> =
            open.into_iter().filter_map(|index| item(&statuses[index]).map(|item| (index, item, ends[item]))).collect();
        loop {
            open.retain(|&(index, _, end)| statuses[index].question.cap() < end);
            // Each copy that is gained is counted against every cap, so a few rounds of few caps are quicker than one of many.
            let lanes = (open.len() * (FEW_LANES - 1)).min(BATCH);
            let Some(width) = (lanes as u64).checked_div(open.len() as u64).map(|width| width.max(1)) else { return };
            let caps = |(place, &(index, item, end)): (usize, &(usize, ItemId, u32))| {
                let (least, span) = (statuses[index].question.cap(), u64::from(end - statuses[index].question.cap()));
                let width = width.min(span);
                (1..=width).map(move |part| (place, Question::AtMost(item, least + (span * part / (width + 1)) as u32)))
            };
            let lanes: Vec<Lane> = open.iter().enumerate().flat_map(caps).collect();
            let batches: Vec<&[Lane]> = lanes.chunks(BATCH).collect();
            for (batch, outcome) in batches.iter().zip(self.flood_each(&batches)) {
                for (lane, &(place, question)) in batch.iter().enumerate() {
                    let (index, _, end) = &mut open[place];
                    if outcome.won.contains(lane) {
                        *end = question.cap().min(*end)
                    } else {
                        statuses[*index].refute(question)
                    }
                }
            }
        }
    }

    /// A what-if that withholds nothing which the win depends on floods as the plain game does. In an exact game, that is
    /// the proof that it wins.
    #[inline]
    fn is_worth_a_lane(&self, question: Question) -> bool {
        let scope = self.solver.compiled.relevant_scope(self.coarse);
        let may_lose = || match question {
            Question::AtMost(item, _) => scope.items.contains(item.index()),
            Question::Empty(location) => scope.locations.contains(location.index()),
        };
        (!self.watched.is_empty() || may_lose())
            && !self.supply.is_harmless(self.solver.compiled, question)
            && !matches!(question, Question::AtMost(_, MAX_COPIES..))
    }

    /// Adds each item's next few caps, as far as the last batch has lanes to spare. If one more batch holds them all, it
    /// adds all, since that batch can run beside the others and a second round cannot.
    fn widen(&self, next: &[Lane], ends: &IndexVec<ItemId, u32>) -> Vec<Lane> {
        let caps = |&(_, question): &Lane, width: u32| match question {
            Question::AtMost(item, copies) => width.min(ends[item].saturating_sub(copies)),
            Question::Empty(_) => 1,
        };
        let lanes = |width: u32| next.iter().map(|lane| caps(lane, width) as usize).sum::<usize>();
        let (capacity, widths) = (next.len().next_multiple_of(BATCH), (2..BATCH as u32).collect::<Vec<u32>>());
        let is_whole = self.solver.compiled.exact && lanes(u32::MAX) <= capacity + BATCH;
        let width =
            if is_whole { u32::MAX } else { 1 + widths.partition_point(|&width| lanes(width) <= capacity) as u32 };
        let higher = |&(index, question): &Lane, more: u32| match question {
            Question::AtMost(item, copies) => (index, Question::AtMost(item, copies + more)),
            Question::Empty(_) => (index, question),
        };
        let is_needed = |&(_, question): &Lane| match question {
            Question::AtMost(item, cap) if is_whole && self.watched.is_empty() => {
                !self.supply.is_redundant(item, cap, ends[item])
            }
            _ => true,
        };
        next.iter()
            .flat_map(|lane| (0..caps(lane, width)).map(move |more| higher(lane, more)))
            .filter(is_needed)
            .collect()
    }

    /// This thread takes the first batch itself, since waking another takes a good part of a flood's time.
    fn flood_each(&self, batches: &[&[Lane]]) -> Vec<BatchResult> {
        let mut outcomes: Vec<Option<BatchResult>> = batches.iter().map(|_| None).collect();
        rayon::in_place_scope(|scope| {
            let mut jobs = outcomes.iter_mut().zip(batches);
            let own = jobs.next();
            jobs.for_each(|(outcome, batch)| scope.spawn(move |_| *outcome = Some(self.flood(batch, batch.len()))));
            own.into_iter().for_each(|(outcome, batch)| *outcome = Some(self.flood(batch, batch.len() + 1)));
        });
        outcomes.into_iter().flatten().collect()
    }

    /// Lanes past the batch suppose nothing. With none of those, a batch whose lanes all lose stops where the last of them does.
    fn flood(&self, batch: &[Lane], width: usize) -> BatchResult {
        if width <= FEW_LANES {
            self.flood_in(&NARROW, batch, width)
        } else if width <= LANES / 2 {
            self.flood_in(&self.solver.lanes.halved(), batch, width)
        } else {
            self.flood_in(self.solver.lanes, batch, width)
        }
    }

    fn flood_in<const WORDS: usize, A: Alignment>(
        &self,
        lanes: &LanesOf<WORDS, A>,
        batch: &[Lane],
        width: usize,
    ) -> BatchResult {
        let mut scenario = self.solver.scenario(LaneSetOf::first(width));
        (scenario.coarse, scenario.until_won) = (self.coarse, self.watched.is_empty());
        scenario.relevant_only = scenario.until_won;
        scenario.at_most.reserve(batch.len());
        scenario.empty.reserve(batch.len());
        for (lane, &(_, question)) in batch.iter().enumerate() {
            match question {
                Question::AtMost(item, copies) => scenario.at_most.push((item, copies, LaneSetOf::only(lane))),
                Question::Empty(location) => scenario.empty.push((location, LaneSetOf::only(lane))),
            }
        }
        self.solver.meter.add("flood", self.solver.compiled.flood_cost() as u64);
        let flood = Flood::run(self.solver.compiled, lanes, &scenario);
        BatchResult {
            won: flood.won().widened(),
            gained: self.watched.iter().map(|&item| flood.gained(item).widened()).collect(),
        }
    }

    /// Notes the watched items that cannot be gained with only `copies` of `item`, and says whether there were any.
    fn imply(&self, item: ItemId, copies: u32, lane: usize, outcome: &BatchResult, implied: &mut Implied) -> bool {
        let mut any = false;
        for (&watched, gained) in self.watched.iter().zip(&outcome.gained) {
            if let Some(implied) = implied[watched].as_mut().filter(|_| watched != item && !gained.contains(lane)) {
                implied.push((item, copies + 1));
                any = true;
            }
        }
        any
    }
}

/// A lane that caps an item often reaches things later than the rest, which makes its batch flood them again. One that
/// empties a location seldom does. So caps share a batch, as narrow as holds them. `lanes` has the caps first.
fn batches(lanes: &[Lane]) -> Vec<&[Lane]> {
    if lanes.len() < LANES / 2 {
        return vec![lanes];
    }
    let items = lanes.partition_point(|lane| matches!(lane.1, Question::AtMost(..)));
    // A few locations join the items, if both batches are then half as wide.
    let split = if lanes.len() <= BATCH { items.max(lanes.len() - LANES / 2) } else { items };
    let (items, locations) = lanes.split_at(split);
    let kinds = [items, locations].into_iter().filter(|lanes| !lanes.is_empty());
    kinds.flat_map(|lanes| lanes.chunks(lanes.len().div_ceil(lanes.len().div_ceil(BATCH)))).collect()
}
