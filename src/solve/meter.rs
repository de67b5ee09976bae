//! Keeps count of the work that each method does, for `profile`.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use serde::Serialize;

use super::Strategy;

/// Its copies share one count. By default it counts nothing.
#[derive(Clone, Debug, Default)]
pub struct Meter(Option<Arc<Mutex<Readings>>>);

#[derive(Debug, Default)]
pub struct Readings {
    pub methods: BTreeMap<&'static str, Effort>,
    pub searches: Vec<Search>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Effort {
    pub calls: u64,
    /// In states, or what takes about as long.
    pub work: u64,
}

/// One query that took more than the bounds or a replay.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Search {
    pub states: u64,
    pub what_if: String,
    pub wins: Option<bool>,
    pub strategy: Strategy,
}

impl Meter {
    pub fn counting() -> Self {
        Self(Some(Arc::default()))
    }

    pub fn add(&self, method: &'static str, work: u64) {
        self.update(|readings| {
            let effort = readings.methods.entry(method).or_default();
            (effort.calls, effort.work) = (effort.calls + 1, effort.work.saturating_add(work));
        });
    }

    pub(super) fn add_search(&self, search: impl FnOnce() -> Search) {
        self.update(|readings| readings.searches.push(search()));
    }

    /// What has been counted since the last call.
    pub fn take(&self) -> Readings {
        let mut taken = Readings::default();
        self.update(|readings| std::mem::swap(readings, &mut taken));
        taken
    }

    fn update(&self, change: impl FnOnce(&mut Readings)) {
        if let Some(readings) = &self.0 {
            change(&mut readings.lock().expect("no update panics"));
        }
    }
}
