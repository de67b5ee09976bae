//! `spotflood.Inventory` and `spotflood.Reached`.

use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyMapping, PyString};

use crate::analyzer::Shared;
use crate::call::{Error, raised};

#[pyclass(module = "spotflood")]
pub struct Inventory {
    pub items: spotflood::Inventory,
    pub shared: Arc<Shared>,
}

#[pyclass(frozen, module = "spotflood")]
pub struct Reached {
    pub answer: spotflood::Reached,
    pub shared: Arc<Shared>,
}

/// From an `Inventory`, a mapping of names to counts, or names that each stand for one copy.
pub fn inventory_of(shared: &Arc<Shared>, items: Option<&Bound<'_, PyAny>>) -> PyResult<spotflood::Inventory> {
    let mut inventory = shared.analyzer.inventory([]).map_err(raised)?;
    let Some(items) = items else { return Ok(inventory) };
    let mut add = |name: Bound<'_, PyAny>, copies: i64| {
        let name = name.cast::<PyString>()?.to_str()?;
        let copies = copies.try_into().map_err(|_| Error::new_err(format!("{copies} is no count of `{name}`")))?;
        inventory.add(name, copies).map_err(raised)
    };
    if let Ok(counts) = items.cast::<PyDict>() {
        counts.iter().try_for_each(|(name, copies)| add(name, copies.extract()?))?;
    } else if let Ok(made) = items.cast::<Inventory>() {
        let made = made.try_borrow()?;
        if !Arc::ptr_eq(&made.shared, shared) {
            return Err(Error::new_err("this inventory was made by another analyzer"));
        }
        return Ok(made.items.clone());
    } else if items.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err("an inventory is a mapping or a list of names, not one name"));
    } else if let Ok(counts) = items.cast::<PyMapping>() {
        counts.keys()?.iter().try_for_each(|name| add(name.clone(), counts.get_item(name)?.extract()?))?;
    } else {
        items.try_iter()?.try_for_each(|name| add(name?, 1))?;
    }
    Ok(inventory)
}

#[pymethods]
impl Inventory {
    #[pyo3(signature = (item, copies = 1))]
    fn add(&mut self, item: &str, copies: u32) -> PyResult<()> {
        self.items.add(item, copies).map_err(raised)
    }

    fn remove(&mut self, item: &str) -> PyResult<()> {
        self.items.remove(item).map_err(raised)
    }

    fn __repr__(&self) -> String {
        format!("<spotflood.Inventory {:?}>", self.items)
    }
}

#[pymethods]
impl Reached {
    #[getter]
    fn locations<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let names: Vec<&Py<PyString>> =
            self.answer.location_indices().map(|at| &self.shared.location_names[at]).collect();
        PyList::new(py, names)
    }

    #[getter]
    fn spots(&self) -> Vec<&str> {
        self.answer.spots().collect()
    }

    #[getter]
    fn goal(&self) -> bool {
        self.answer.has_goal()
    }

    fn has_spot(&self, spot: &str) -> PyResult<bool> {
        self.answer.has_spot(spot).map_err(raised)
    }

    fn __contains__(&self, location: &str) -> PyResult<bool> {
        self.answer.has_location(location).map_err(raised)
    }

    fn __repr__(&self) -> String {
        let (reached, all) = (self.answer.location_indices().count(), self.shared.location_names.len());
        format!("<spotflood.Reached {reached} of {all} locations>")
    }
}
