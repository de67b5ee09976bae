//! A game that is ready for questions, and the work that they share.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};
use tracing::info_span;

use super::catalog::Catalog;
use super::options::{self, Options};
use super::origin::Origin;
use super::withholding::Supply;
use super::without_pickups::WithoutPickups;
use super::{Error, Game};
use crate::cancel;
use crate::compile::{CompileOptions, Compiled, compile_open};
use crate::flood::Lanes;
use crate::model::{Graph, ItemId, ItemKind, LocationId};
use crate::read::Problem;
use crate::solve::{Cache, Meter, Solver};

/// Answers questions about one game under one set of [`Options`]. It compiles the game once, so keep it to ask again.
pub struct Analyzer {
    /// The game as written, with the options applied.
    pub(crate) graph: Graph,
    pub(crate) lanes: Lanes,
    pub(crate) budget: u64,
    pub(crate) merge: bool,
    /// How long the game took to read.
    pub(super) reading: Duration,
    /// What it was made from, which a snapshot records.
    pub(super) inputs: Arc<(Arc<Origin>, Options)>,
    pool: Option<Arc<ThreadPool>>,
    compiled: OnceLock<Compiled>,
    cache: Cache,
    supply: OnceLock<Supply>,
    catalog: OnceLock<Arc<Catalog>>,
    pub(super) without_pickups: OnceLock<WithoutPickups>,
}

impl fmt::Debug for Analyzer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Analyzer").field("game", &self.graph.name).field("budget", &self.budget).finish_non_exhaustive()
    }
}

impl Analyzer {
    /// Applies `options` to the game. It fails if one of them names nothing in it.
    pub fn new(game: Game, options: &Options) -> Result<Self, Error> {
        let mut graph = game.graph;
        options::apply(options, &mut graph)?;
        let refusal = |message: String| Problem::error("unsupported", None, message);
        let lanes =
            Lanes::new(options.simd).ok_or_else(|| refusal(format!("this processor lacks {:?}", options.simd)))?;
        let pool = options.threads.map(|threads| ThreadPoolBuilder::new().num_threads(threads.get()).build());
        let pool =
            pool.transpose().map_err(|error| refusal(format!("cannot start the threads: {error}")))?.map(Arc::new);
        let (compiled, cache, supply, catalog, without_pickups) = Default::default();
        Ok(Self {
            graph,
            lanes,
            budget: options.budget,
            merge: options.merge,
            reading: game.reading,
            inputs: Arc::new((game.origin, options.clone())),
            pool,
            compiled,
            cache,
            supply,
            catalog,
            without_pickups,
        })
    }

    /// Compiles the game now, rather than for the first question that needs it.
    pub fn prepare(&self) {
        self.supply();
        self.compiled().relevant_scope(true);
        if !self.compiled().exact {
            self.compiled().relevant_scope(false);
            self.solver().step_facts();
        }
    }

    /// An analyzer for a changed copy of the graph, with the same budget and threads.
    pub(crate) fn with_graph(&self, graph: Graph) -> Self {
        let (compiled, cache, supply, catalog, without_pickups) = Default::default();
        Self {
            graph,
            inputs: self.inputs.clone(),
            pool: self.pool.clone(),
            compiled,
            cache,
            supply,
            catalog,
            without_pickups,
            ..*self
        }
    }

    /// The same, compiled once for every placement of the graph's pool in `locations`: see [`Analyzer::place`].
    pub(crate) fn with_open_locations(&self, graph: Graph, locations: Vec<LocationId>) -> Self {
        let analyzer = self.with_graph(graph);
        Self { compiled: analyzer.compile(locations).into(), ..analyzer }
    }

    /// A copy that shares the network, and can hold a placement of its own.
    pub(crate) fn duplicate(&self) -> Self {
        Self { compiled: self.compiled().duplicate().into(), ..self.with_graph(self.graph.clone()) }
    }

    /// Puts items of the pool in the open locations, in place of any that were there.
    pub(crate) fn place(&mut self, items: &[Option<ItemId>]) {
        let compiled = self.compiled.get_mut().expect("a game with open locations is compiled when it is made");
        compiled.place(items);
        self.graph.lay_out(&compiled.open_locations, items);
        (self.cache, self.supply, self.catalog, self.without_pickups) = Default::default();
    }

    pub(crate) fn compiled(&self) -> &Compiled {
        self.compiled.get_or_init(|| self.compile(Vec::new()))
    }

    fn compile(&self, open_locations: Vec<LocationId>) -> Compiled {
        let options = CompileOptions { merge: self.merge, keep_places: false, keep_steps: false };
        let compiled = info_span!("compile").in_scope(|| compile_open(&self.graph, open_locations, options));
        self.meter().add("compile", compiled.compile_cost() as u64);
        compiled
    }

    pub(crate) fn meter(&self) -> &Meter {
        &self.inputs.1.meter
    }

    pub(crate) fn solver(&self) -> Solver<'_> {
        self.solver_on(self.compiled(), &self.cache)
    }

    /// For this game as it was compiled with other options.
    pub(super) fn solver_on<'a>(&'a self, compiled: &'a Compiled, cache: &'a Cache) -> Solver<'a> {
        Solver { graph: &self.graph, compiled, lanes: &self.lanes, budget: self.budget, cache, meter: self.meter() }
    }

    pub(super) fn supply(&self) -> &Supply {
        self.supply.get_or_init(|| Supply::new(self.compiled()))
    }

    pub(super) fn catalog(&self) -> &Arc<Catalog> {
        self.catalog.get_or_init(|| Arc::new(Catalog::new(&self.graph)))
    }

    pub(super) fn spent_first(&self) -> &[u32] {
        let solver = self.solver();
        self.on_threads(|| solver.spent_first())
    }

    /// Runs `work` so that its parallel iterators keep to the threads that the user allowed.
    pub(crate) fn on_threads<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) if !cancel::is_monitored() => pool.install(work),
            _ => work(),
        }
    }

    /// Refuses a question whose answer depends on where items lie, if some are yet to be placed.
    pub(crate) fn check_placed(&self) -> Result<(), Error> {
        self.check_locks_placed()?;
        let unplaced: u64 = self.graph.pool.iter().map(|&(_, copies)| u64::from(copies)).sum();
        if unplaced == 0 {
            return Ok(());
        }
        let message = format!("{unplaced} of the pool's items are not placed yet");
        let help = "run `spotflood fill GRAPH --seed 1 --out FILE`, then ask again with `--placement FILE`";
        Err(Problem::error("unplaced-pool", None, message)
            .help("fill the game, and read it with that placement")
            .usage(help)
            .into())
    }

    pub(crate) fn check_locks_placed(&self) -> Result<(), Error> {
        let help = "run `spotflood design GRAPH --out FILE`, then ask again with `--placement FILE`";
        match self.graph.placement.locks[..] {
            [] => Ok(()),
            _ => Err(Problem::error("unplaced-pool", None, "the locks under `fill` are not placed yet")
                .help("design the game, and read it with that placement")
                .usage(help)
                .into()),
        }
    }

    /// The items that answers name.
    pub(crate) fn listed_items(&self) -> impl Iterator<Item = ItemId> + '_ {
        let (items, start) = (&self.graph.items, &self.graph.start);
        items.indices().filter(move |&item| match items[item].kind {
            ItemKind::Hidden | ItemKind::Bundle => false,
            ItemKind::Pickup | ItemKind::Event if !items[item].is_only_named => true,
            _ => start.have.iter().any(|&(own, copies)| own == item && copies > 0),
        })
    }
}
