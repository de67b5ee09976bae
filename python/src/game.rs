//! `spotflood.Game`.

use std::path::PathBuf;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyMapping};
use spotflood::{LoadOptions, Syntax};

use crate::call::{Effort, json};

#[pyclass(frozen, module = "spotflood")]
pub struct Game(pub spotflood::Game);

#[pymethods]
impl Game {
    #[staticmethod]
    #[pyo3(signature = (path, **options))]
    fn load(py: Python<'_>, path: PathBuf, options: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let options = load_options(options)?;
        Effort::default().run(py, || spotflood::Game::load(path, &options)).map(Self)
    }

    #[staticmethod]
    #[pyo3(signature = (text, file_name = "graph.yaml", **options))]
    fn parse(py: Python<'_>, text: &str, file_name: &str, options: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let options = load_options(options)?;
        Effort::default().run(py, || spotflood::Game::parse(file_name, text, &options)).map(Self)
    }

    #[staticmethod]
    #[pyo3(signature = (graph, **options))]
    fn build(py: Python<'_>, graph: &Bound<'_, PyAny>, options: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        Self::parse(py, &json(graph)?, "graph.json", options)
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    #[getter]
    fn warnings(&self) -> String {
        self.0.warnings().to_string()
    }

    fn to_graph_file(&self, py: Python<'_>) -> PyResult<String> {
        Effort::default().run(py, || self.0.to_graph_file(Syntax::Yaml))
    }

    fn __repr__(&self) -> String {
        format!("<spotflood.Game {:?}>", self.0.name())
    }
}

fn load_options(given: Option<&Bound<'_, PyDict>>) -> PyResult<LoadOptions> {
    let mut options = LoadOptions::default();
    for (key, value) in given.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
        match (key.extract::<&str>()?, content(&value)?) {
            ("spoiler", Some(content)) => options.set_spoiler(content),
            ("spoiler", None) => options.spoiler = Some(value.extract()?),
            ("placement", Some(content)) => options.set_placement(content),
            ("placement", None) => options.placement = Some(value.extract()?),
            ("settings", Some(content)) => options.set_settings(content),
            ("settings", None) => options.settings = Some(value.extract()?),
            ("set", _) => options.set = assignments(&value)?,
            ("tricks", _) => options.tricks = Some(value.extract()?),
            ("tables", _) => options.tables = Some(value.extract()?),
            (other, _) => return Err(PyTypeError::new_err(format!("unexpected keyword argument '{other}'"))),
        }
    }
    Ok(options)
}

/// The content of a file, unless `value` is its path.
fn content(value: &Bound<'_, PyAny>) -> PyResult<Option<Vec<u8>>> {
    if let Ok(bytes) = value.cast::<PyBytes>() {
        return Ok(Some(bytes.as_bytes().to_vec()));
    }
    value.cast::<PyMapping>().ok().map(|_| json(value).map(String::into_bytes)).transpose()
}

/// Names and values, each value as the command line would spell it.
pub fn assignments(mapping: &Bound<'_, PyAny>) -> PyResult<Vec<(String, String)>> {
    let pairs: Vec<(String, Bound<'_, PyAny>)> = mapping.cast::<PyMapping>()?.items()?.extract()?;
    let spelled = |(name, value): (String, Bound<'_, PyAny>)| match value.cast::<PyBool>() {
        Ok(flag) => Ok((name, flag.is_true().to_string())),
        Err(_) => Ok((name, value.str()?.to_string())),
    };
    pairs.into_iter().map(spelled).collect()
}
