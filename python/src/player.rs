//! `spotflood.Player`.

use std::ops::Deref;
use std::sync::Arc;

use pyo3::prelude::*;

use crate::analyzer::Shared;
use crate::call::{Data, data};

pyo3::import_exception!(spotflood, IllegalStep);

struct Owner(Arc<Shared>);

impl Deref for Owner {
    type Target = spotflood::Analyzer;

    fn deref(&self) -> &spotflood::Analyzer {
        &self.0.analyzer
    }
}

#[pyclass(module = "spotflood")]
pub struct Player {
    play: spotflood::Player<Owner>,
    shared: Arc<Shared>,
}

impl Player {
    pub fn new(shared: Arc<Shared>) -> Result<Self, spotflood::Error> {
        Ok(Self { play: spotflood::Player::new(Owner(shared.clone()))?, shared })
    }
}

#[pymethods]
impl Player {
    fn choices(&self, py: Python<'_>) -> Data {
        data(py, &self.play.choices())
    }

    fn take(&mut self, py: Python<'_>, name: &str) -> PyResult<()> {
        match self.play.take(name) {
            Ok(()) => Ok(()),
            Err(refusal) => Err(IllegalStep::new_err((name.to_owned(), data(py, &refusal)?))),
        }
    }

    fn undo(&mut self) -> bool {
        self.play.undo()
    }

    fn can_win(&self, py: Python<'_>) -> Data {
        self.shared.effort.ask(py, || Ok(self.play.can_win()))
    }

    #[getter]
    fn spot(&self) -> &str {
        self.play.spot()
    }

    #[getter]
    fn items(&self, py: Python<'_>) -> Data {
        data(py, &self.play.items())
    }

    #[getter]
    fn context(&self, py: Python<'_>) -> Data {
        data(py, &self.play.context())
    }

    #[getter]
    fn won(&self) -> bool {
        self.play.has_won()
    }

    #[getter]
    fn route(&self) -> Vec<String> {
        self.play.route().lines().to_vec()
    }
}
