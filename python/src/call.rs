//! What every call shares: errors, answers as plain data, and long work that Ctrl-C can stop.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

pyo3::import_exception!(spotflood, Error);

pub type Data = PyResult<Py<PyAny>>;

/// `spotflood.Error`, with the mistakes as data.
pub fn raised(error: spotflood::Error) -> PyErr {
    Python::attach(|py| match data(py, &error.findings()) {
        Ok(findings) => Error::new_err((error.to_string(), findings)),
        Err(other) => other,
    })
}

/// The same dicts and lists that the command's JSON would parse to.
pub fn data(py: Python<'_>, answer: &impl Serialize) -> Data {
    let text = serde_json::to_string(answer).map_err(|error| Error::new_err(error.to_string()))?;
    Ok(py.import("json")?.call_method1("loads", (text,))?.unbind())
}

/// `value` as JSON, in which any mapping counts as a dict.
pub fn json(value: &Bound<'_, PyAny>) -> PyResult<String> {
    let py = value.py();
    let options = pyo3::types::PyDict::new(py);
    options.set_item("default", py.get_type::<pyo3::types::PyDict>())?;
    options.set_item("ensure_ascii", false)?;
    options.set_item("indent", 1)?;
    py.import("json")?.call_method("dumps", (value,), Some(&options))?.extract()
}

pub fn from_data<T: DeserializeOwned>(value: &Bound<'_, PyAny>) -> PyResult<T> {
    let parsed: serde_json::Result<serde_json::Value> = serde_json::from_str(&json(value)?);
    parsed.and_then(serde_json::from_value).map_err(|error| Error::new_err(error.to_string()))
}

/// How long calls are run.
#[derive(Default)]
pub struct Effort {
    pub threads: Option<NonZeroUsize>,
    pub progress: Option<Py<PyAny>>,
}

impl Effort {
    /// Runs `work` without the GIL. An exception from a signal handler or from `progress` stops it.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> Result<T, spotflood::Error> + Send,
    ) -> PyResult<T> {
        let observe = |progress: spotflood::Progress| {
            let outcome = Python::attach(|py| {
                py.check_signals()?;
                let report = |callback: &Py<PyAny>| callback.call1(py, (progress.work, progress.elapsed.as_secs_f64()));
                self.progress.as_ref().map(report).transpose()
            });
            outcome.err().map_or(ControlFlow::Continue(()), ControlFlow::Break)
        };
        py.detach(|| spotflood::monitor(self.threads, work, observe))?.map_err(raised)
    }

    pub fn ask<T: Send + Serialize>(
        &self,
        py: Python<'_>,
        question: impl FnOnce() -> Result<T, spotflood::Error> + Send,
    ) -> Data {
        data(py, &self.run(py, question)?)
    }
}
