//! The native module of the Python package. It converts arguments and answers, and decides nothing.
//!
//! `spotflood/_native.pyi` has the types and the documentation of everything here.

mod analyzer;
mod call;
mod game;
mod player;
mod reach;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the `spotflood` command, and returns its exit status.
#[pyfunction]
fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| spotflood::cli::run(arguments))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<game::Game>()?;
    module.add_class::<analyzer::Analyzer>()?;
    module.add_class::<player::Player>()?;
    module.add_class::<reach::Inventory>()?;
    module.add_class::<reach::Reached>()?;
    module.add_function(wrap_pyfunction!(command, module)?)
}
