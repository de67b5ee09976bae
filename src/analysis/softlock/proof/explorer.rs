//! The graph of choices that cannot be undone, built as far as a question needs it.

use hashbrown::HashMap;
use index_vec::IndexVec;

use super::arena::{Arena, Exhausted, Rules, Way};
use super::chart::Chart;
use super::errands::Errands;
use super::focus::Focus;
use super::places::{InventoryId, PlaceId, Places};
use super::roles::{Stock, Trust};
use super::survey::Survey;
use crate::compile::Slot;
use crate::play::State;

index_vec::define_index_type! {
    pub struct NodeId = u32;
}

index_vec::define_index_type! {
    pub struct SurveyId = u32;
}

/// How many surveys may fail before their cost is held to that of the rest of the search.
const FREE_SURVEYS: usize = 16;

/// Which plays lead into a trap, and which lead out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stance {
    pub errs_by: Rules,
    pub wins_by: Rules,
}

impl Stance {
    pub const LOGIC: Self = Self { errs_by: Rules::Logic, wins_by: Rules::Logic };
    pub const TRICKS: Self = Self { errs_by: Rules::Tricks, wins_by: Rules::Tricks };

    pub fn widest(self) -> Rules {
        self.errs_by.max(self.wins_by)
    }

    /// What is allowed on the way in and on the way out alike. Only such steps may be treated as taking no decision.
    pub fn narrowest(self) -> Rules {
        self.errs_by.min(self.wins_by)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A zone: states with one inventory that can all be reached from each other.
    Zone,
    /// A zone under a survey, to which no errand leads.
    Away,
    /// All that errands reach from a survey's home, with every errand run.
    ///
    /// Running them at once loses no trap: a lost state can walk home and run them too, and is lost still; and a play
    /// that ran them first can copy every step that led to it.
    Home,
}

pub struct Node {
    pub kind: Kind,
    pub inventory: InventoryId,
    /// One of its places.
    pub place: PlaceId,
    pub survey: Option<SurveyId>,
    /// Whether a survey from here is yet to be tried.
    pub is_unsurveyed: bool,
    pub wins: bool,
    pub links: Vec<Link>,
    /// For a node at home, how it was first come to.
    pub basket: Option<Basket>,
    /// Whether it can win, once that is known.
    pub fate: Option<bool>,
}

/// A node at home, and the receipts of the purchases made since, in order of their slots. Purchases only help, so errands
/// end with the same inventory whichever came first, and need to be run for one order only.
type Basket = (NodeId, Box<[Slot]>);

/// A way out of a node.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub from: PlaceId,
    pub way: Way,
    /// Set for a purchase made from home.
    pub receipt: Option<Slot>,
    /// Unset until it is followed, and then `None` if the way is illegal.
    pub target: Option<Option<NodeId>>,
}

pub struct Explorer<'a> {
    pub arena: &'a Arena<'a>,
    pub stance: Stance,
    pub places: Places<'a>,
    pub chart: Chart<'a>,
    pub surveys: IndexVec<SurveyId, Survey>,
    pub nodes: IndexVec<NodeId, Node>,
    pub index: HashMap<(InventoryId, PlaceId, Kind), NodeId>,
    by_prospects: HashMap<Vec<u32>, NodeId>,
    by_basket: HashMap<Basket, NodeId>,
    won: Option<NodeId>,
    /// The survey that covers the start, and so every state.
    first_survey: Option<SurveyId>,
    failed_surveys: usize,
    /// The budget spent on them, and on zones.
    wasted: u64,
    pub walked: u64,
    /// Whether states with the same prospects share a node, which then says nothing of where they have been.
    pub merges: bool,
}

impl<'a> Explorer<'a> {
    pub fn new(arena: &'a Arena<'a>, stance: Stance) -> Self {
        let (surveys, nodes, index, by_prospects, by_basket) = Default::default();
        let (places, chart) = (Places::new(arena), Chart::new(arena, stance));
        let (won, first_survey, failed_surveys, wasted, walked) = Default::default();
        Self {
            arena,
            stance,
            places,
            chart,
            surveys,
            nodes,
            index,
            by_prospects,
            by_basket,
            won,
            first_survey,
            failed_surveys,
            wasted,
            walked,
            merges: true,
        }
    }

    pub fn root(&mut self) -> Result<NodeId, Exhausted> {
        self.node_of(&self.arena.start)
    }

    /// `state` must be one that the stance's rules can reach, with all that does not matter forgotten.
    pub fn node_of(&mut self, state: &State) -> Result<NodeId, Exhausted> {
        self.enter(state, self.first_survey)
    }

    /// Where link number `link` of `node` leads.
    pub fn follow(&mut self, node: NodeId, link: usize) -> Result<Option<NodeId>, Exhausted> {
        let Node { inventory, survey, ref links, .. } = self.nodes[node];
        let Link { from, way, receipt, target } = links[link];
        if let Some(target) = target {
            return Ok(target);
        }
        self.arena.spend(1)?;
        let basket = receipt.map(|receipt| {
            let (first, receipts) =
                self.nodes[node].basket.as_ref().map_or((node, &[][..]), |(first, made)| (*first, made));
            let (before, after) = receipts.split_at(receipts.partition_point(|&made| made < receipt));
            (first, [before, &[receipt], after].concat().into_boxed_slice())
        });
        let mut target = basket.as_ref().and_then(|basket| self.by_basket.get(basket).copied());
        if target.is_none() {
            let (next, new) = (self.arena.after(&self.places.state(inventory, from), way), self.nodes.next_idx());
            target = next.map(|next| self.enter(&next, survey)).transpose()?;
            if let (Some(basket), Some(target)) = (basket, target) {
                // An older node may stand for this state without having its inventory.
                if target == new {
                    self.nodes[target].basket = Some(basket.clone());
                }
                self.by_basket.insert(basket, target);
            }
        }
        self.nodes[node].links[link].target = Some(target);
        Ok(target)
    }

    pub fn state_of(&self, node: NodeId) -> State {
        self.places.state(self.nodes[node].inventory, self.nodes[node].place)
    }

    fn enter(&mut self, state: &State, survey: Option<SurveyId>) -> Result<NodeId, Exhausted> {
        let place = self.places.place(state)?;
        match survey {
            Some(survey) => self.enter_surveyed(state, place, survey),
            None => self.enter_zone(state, place),
        }
    }

    fn enter_zone(&mut self, state: &State, place: PlaceId) -> Result<NodeId, Exhausted> {
        let key = (self.places.inventory(state)?, place, Kind::Zone);
        let known = self.index.get(&key).copied();
        if let Some(node) = known.filter(|&node| !self.nodes[node].is_unsurveyed) {
            return Ok(node);
        }
        let node = match (self.survey(state, place)?, known) {
            (Some(survey), _) => self.enter_surveyed(state, place, survey)?,
            (None, Some(node)) => node,
            (None, None) => self.add_zones(state, key, None)?,
        };
        self.nodes[node].is_unsurveyed = false;
        self.index.insert(key, node);
        Ok(node)
    }

    fn survey(&mut self, state: &State, home: PlaceId) -> Result<Option<SurveyId>, Exhausted> {
        let arena = self.arena;
        let is_affordable = self.failed_surveys < FREE_SURVEYS || 2 * self.wasted <= self.walked;
        if arena.trust == Trust::Nothing || arena.roles.goal.reads_tricks || arena.has_ended(state) || !is_affordable {
            return Ok(None);
        }
        let before = arena.left();
        let survey = Survey::of(&mut self.chart, &mut self.places, home, &arena.roles.stock(state))?;
        if survey.is_none() {
            self.failed_surveys += 1;
            self.wasted += before - arena.left();
        }
        let survey = survey.map(|survey| self.surveys.push(survey));
        self.first_survey = self.first_survey.or(survey.filter(|_| *state == arena.start));
        Ok(survey)
    }

    fn enter_surveyed(&mut self, state: &State, place: PlaceId, survey: SurveyId) -> Result<NodeId, Exhausted> {
        let mut stock = self.arena.roles.stock(state);
        let errands = Errands::run(&self.chart, self.surveys[survey].home, &mut stock, &[])?;
        // If errands from home win, then so can every state from here on.
        if errands.wins {
            return self.add_won(state, place, survey);
        }
        if errands.reach(place) {
            return self.enter_home(state.clone(), &stock, &errands, survey);
        }
        let key = (self.places.inventory(state)?, place, Kind::Away);
        match self.index.get(&key) {
            Some(&node) => Ok(node),
            None => self.add_zones(state, key, Some((survey, &errands))),
        }
    }

    /// The one node for all states that errands win from.
    fn add_won(&mut self, state: &State, place: PlaceId, survey: SurveyId) -> Result<NodeId, Exhausted> {
        if let Some(won) = self.won {
            return Ok(won);
        }
        let (kind, inventory, survey) = (Kind::Home, self.places.inventory(state)?, Some(survey));
        let won = Node {
            kind,
            inventory,
            place,
            survey,
            is_unsurveyed: false,
            wins: true,
            basket: None,
            links: Vec::new(),
            fate: None,
        };
        Ok(*self.won.insert(self.nodes.push(won)))
    }

    fn enter_home(
        &mut self,
        mut state: State,
        stock: &Stock,
        errands: &Errands,
        survey: SurveyId,
    ) -> Result<NodeId, Exhausted> {
        let arena = self.arena;
        arena.roles.restock(&mut state, stock);
        let place = PlaceId::new(errands.reached.minimum().unwrap_or_default());
        let key = (self.places.inventory(&state)?, place, Kind::Home);
        if let Some(&node) = self.index.get(&key) {
            return Ok(node);
        }
        arena.tally(|shortcuts| shortcuts.harmless += errands.gains);
        let focus = Focus { chart: &self.chart, survey: &self.surveys[survey], stock, errands };
        let prospects = if self.merges { focus.prospects()? } else { None };
        if let Some(&node) = prospects.as_ref().and_then(|prospects| self.by_prospects.get(prospects)) {
            arena.tally(|shortcuts| shortcuts.merged += 1);
            self.index.insert(key, node);
            return Ok(node);
        }
        let choices = focus.choices()?;
        let edges = choices.iter().map(|&edge| &self.chart.edges[edge]);
        let node = self.nodes.push(Node {
            kind: Kind::Home,
            inventory: key.0,
            place,
            survey: Some(survey),
            is_unsurveyed: false,
            wins: false,
            basket: None,
            links: edges
                .map(|edge| Link { from: edge.from, way: edge.way, receipt: focus.purchase(edge), target: None })
                .collect(),
            fate: None,
        });
        self.by_prospects.extend(prospects.map(|prospects| (prospects, node)));
        self.index.insert(key, node);
        Ok(node)
    }
}
