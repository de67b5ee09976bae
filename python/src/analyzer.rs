//! `spotflood.Analyzer`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping, PyString};
use spotflood::{
    CheckOptions, Diff, FillOptions, ImpliesOptions, NeedsOptions, Options, PlaythroughOptions, RequiredOptions,
    SoftlockOptions, WhyOptions, WinQuery,
};

use crate::call::{Data, Effort, data, from_data, raised};
use crate::game::{Game, assignments};
use crate::player::Player;
use crate::reach::{Inventory, Reached, inventory_of};

pub struct Shared {
    pub analyzer: spotflood::Analyzer,
    pub effort: Effort,
    /// Made once, so that listing what an inventory reaches allocates no strings.
    pub location_names: Vec<Py<PyString>>,
}

#[pyclass(frozen, module = "spotflood")]
pub struct Analyzer {
    shared: Arc<Shared>,
    game: Py<Game>,
    options: Options,
    has_reached: AtomicBool,
}

#[pymethods]
#[expect(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]
impl Analyzer {
    #[new]
    #[pyo3(signature = (game, *, have = None, without = Vec::new(), start = None, after = None, context = None,
        avoid = Vec::new(), goal = None, overdraft = false, budget = None, threads = None, progress = None))]
    fn new(
        py: Python<'_>,
        game: Py<Game>,
        have: Option<&Bound<'_, PyMapping>>,
        without: Vec<String>,
        start: Option<String>,
        after: Option<PathBuf>,
        context: Option<&Bound<'_, PyAny>>,
        avoid: Vec<String>,
        goal: Option<String>,
        overdraft: bool,
        budget: Option<u64>,
        threads: Option<NonZeroUsize>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let mut options = Options::default();
        options.have = have.map(|have| have.items()?.extract()).transpose()?.unwrap_or_default();
        options.context = context.map(assignments).transpose()?.unwrap_or_default();
        (options.without, options.start, options.after, options.avoid) = (without, start, after, avoid);
        (options.goal, options.overdraft, options.budget) = (goal, overdraft, budget.unwrap_or(options.budget));
        let (effort, read) = (Effort { threads, progress }, &game.get().0);
        let analyzer = effort.run(py, || spotflood::Analyzer::new(read.clone(), &options))?;
        let location_names = analyzer.locations().iter().map(|it| PyString::new(py, &it.name).unbind()).collect();
        Ok(Self {
            shared: Arc::new(Shared { analyzer, effort, location_names }),
            game,
            options,
            has_reached: false.into(),
        })
    }

    fn items(&self, py: Python<'_>) -> Data {
        data(py, &self.shared.analyzer.items())
    }

    fn locations(&self, py: Python<'_>) -> Data {
        data(py, &self.shared.analyzer.locations())
    }

    fn spots(&self) -> Vec<String> {
        self.shared.analyzer.spots()
    }

    fn tricks(&self, py: Python<'_>) -> Data {
        data(py, &self.shared.analyzer.tricks())
    }

    #[pyo3(signature = (items = None))]
    fn inventory(&self, items: Option<&Bound<'_, PyAny>>) -> PyResult<Inventory> {
        Ok(Inventory { items: inventory_of(&self.shared, items)?, shared: self.shared.clone() })
    }

    #[pyo3(signature = (inventory = None))]
    fn reach(&self, py: Python<'_>, inventory: Option<&Bound<'_, PyAny>>) -> PyResult<Reached> {
        let inventory = inventory_of(&self.shared, inventory)?;
        if !self.has_reached.load(Ordering::Acquire) {
            // The first call compiles the game, which must not start threads that outlive it, or a fork would hang.
            self.shared.effort.run(py, || Ok(self.shared.analyzer.reach_each(&[])))?;
            self.has_reached.store(true, Ordering::Release);
        }
        let answer = py.detach(|| self.shared.analyzer.reach_with(&inventory));
        Ok(Reached { answer, shared: self.shared.clone() })
    }

    fn reach_each(&self, py: Python<'_>, inventories: &Bound<'_, PyAny>) -> PyResult<Vec<Reached>> {
        let each =
            |items: PyResult<Bound<'_, PyAny>>| py.check_signals().and(inventory_of(&self.shared, Some(&items?)));
        let inventories: Vec<spotflood::Inventory> = inventories.try_iter()?.map(each).collect::<PyResult<_>>()?;
        let answers = self.shared.effort.run(py, || Ok(self.shared.analyzer.reach_each(&inventories)))?;
        Ok(answers.into_iter().map(|answer| Reached { answer, shared: self.shared.clone() }).collect())
    }

    #[pyo3(signature = (**query))]
    fn can_win(&self, py: Python<'_>, query: Option<&Bound<'_, PyDict>>) -> Data {
        let query: WinQuery = query.map(|query| from_data(query)).transpose()?.unwrap_or_default();
        self.ask(py, |analyzer| analyzer.can_win(&query))
    }

    fn can_win_each(&self, py: Python<'_>, queries: &Bound<'_, PyAny>) -> Data {
        let queries: Vec<WinQuery> = queries.try_iter()?.map(|query| from_data(&query?)).collect::<PyResult<_>>()?;
        self.ask(py, |analyzer| analyzer.can_win_each(&queries))
    }

    fn play(&self) -> PyResult<Player> {
        Player::new(self.shared.clone()).map_err(raised)
    }

    #[pyo3(signature = (*, smallest = false))]
    fn playthrough(&self, py: Python<'_>, smallest: bool) -> Data {
        let mut options = PlaythroughOptions::default();
        options.smallest = smallest;
        self.ask(py, |analyzer| analyzer.playthrough(&options))
    }

    #[pyo3(signature = (*, locations = false, implications = false))]
    fn required(&self, py: Python<'_>, locations: bool, implications: bool) -> Data {
        let mut options = RequiredOptions::default();
        (options.locations, options.implications) = (locations, implications);
        self.ask(py, |analyzer| analyzer.required(&options))
    }

    fn needs(&self, py: Python<'_>, target: &str) -> Data {
        self.ask(py, |analyzer| analyzer.needs(target, &NeedsOptions::default()))
    }

    fn implies(&self, py: Python<'_>, item: &str) -> Data {
        self.ask(py, |analyzer| analyzer.implies(item, &ImpliesOptions::default()))
    }

    #[pyo3(signature = (target = None))]
    fn why(&self, py: Python<'_>, target: Option<&str>) -> Data {
        self.ask(py, |analyzer| analyzer.why(target, &WhyOptions::default()))
    }

    fn replay(&self, py: Python<'_>, route: Vec<String>) -> Data {
        self.ask(py, |analyzer| analyzer.replay_text("<route>", &route.join("\n")))
    }

    fn spheres(&self, py: Python<'_>) -> Data {
        self.ask(py, spotflood::Analyzer::spheres)
    }

    fn softlock(&self, py: Python<'_>) -> Data {
        self.ask(py, |analyzer| analyzer.softlock(&SoftlockOptions::default()))
    }

    #[pyo3(signature = (seed, *, shuffle = false, allow_softlocks = false))]
    fn fill(&self, py: Python<'_>, seed: u64, shuffle: bool, allow_softlocks: bool) -> Data {
        let mut options = FillOptions::default();
        (options.shuffle, options.allow_softlocks) = (shuffle, allow_softlocks);
        self.ask(py, |analyzer| analyzer.fill(seed, &options))
    }

    #[pyo3(signature = (*, allow = Vec::new()))]
    fn check(&self, py: Python<'_>, allow: Vec<String>) -> Data {
        let mut check = CheckOptions::default();
        check.allow = allow;
        self.ask(py, |_| self.game.get().0.clone().check(&self.options, &check))
    }

    fn diff(&self, py: Python<'_>, new: &Game) -> Data {
        self.ask(py, |_| Diff::between(&self.game.get().0.clone().into(), &new.0.clone().into(), &self.options))
    }

    fn __repr__(&self) -> String {
        format!("<spotflood.Analyzer of {:?}>", self.game.get().0.name())
    }
}

impl Analyzer {
    fn ask<T: Send + serde::Serialize>(
        &self,
        py: Python<'_>,
        question: impl FnOnce(&spotflood::Analyzer) -> Result<T, spotflood::Error> + Send,
    ) -> Data {
        self.shared.effort.ask(py, || question(&self.shared.analyzer))
    }
}
