//! What the file calls each thing. Other formats allow names that a rule could not spell, or would confuse.

use hashbrown::HashSet;
use index_vec::IndexVec;

use crate::model::{AreaId, DatumId, FlagId, Graph, LocationId, LockId, SettingId, SpotId, StepId, StepKind, VarId};
use crate::read::is_bare_name;

pub struct Names {
    pub areas: IndexVec<AreaId, String>,
    pub spots: IndexVec<SpotId, String>,
    /// The key of each location, action and warp in its mapping. Empty for exits.
    pub steps: IndexVec<StepId, String>,
    /// The step whose entry says what the location holds.
    pub main_steps: IndexVec<LocationId, Option<StepId>>,
    /// A location's `Spot > Key`, or the name of a mark.
    pub flags: IndexVec<FlagId, String>,
    pub marks: Vec<FlagId>,
    pub locks: IndexVec<LockId, String>,
    pub settings: IndexVec<SettingId, String>,
    pub variables: IndexVec<VarId, String>,
    pub data: IndexVec<DatumId, String>,
}

impl Names {
    pub fn new(graph: &Graph) -> Self {
        let mut places = Namespace::default();
        let spots: IndexVec<SpotId, String> = graph.spots.iter().map(|spot| places.place(&spot.name, "spot")).collect();
        let areas = graph.areas.iter().map(|area| places.place(&area.name, "area")).collect();
        let steps: IndexVec<StepId, String> =
            graph.steps.indices().map(|step| places.key(graph, step, &spots)).collect();

        let main_steps: IndexVec<LocationId, Option<StepId>> = (graph.locations.iter())
            .map(|location| {
                let unlike = |&step: &StepId| {
                    (graph.item_of(&graph.steps[step]) != location.item, graph.steps[step].name != location.name)
                };
                location.steps.iter().copied().min_by_key(unlike)
            })
            .collect();
        let mut flags: IndexVec<FlagId, Option<String>> = graph.flags.iter().map(|_| None).collect();
        for (location, &step) in graph.locations.iter().zip(&main_steps) {
            flags[location.flag] =
                step.and_then(|step| Some(format!("{} > {}", spots[graph.steps[step].from?], steps[step])));
        }
        let mut lock_names = Namespace::default();
        let locks: IndexVec<LockId, String> =
            graph.locks.iter().map(|lock| lock_names.place(&lock.name, "lock")).collect();
        for (lock, name) in graph.locks.iter().zip(&locks) {
            flags[lock.flag] = Some(name.clone());
        }
        let marks = flags.indices().filter(|&flag| flags[flag].is_none()).collect();
        let named = flags.into_iter().zip(&graph.flags);
        let flags = named.map(|(name, own)| name.unwrap_or_else(|| places.place(own, "mark"))).collect();

        let mut bare = Namespace(graph.items.iter().map(|item| item.name.clone()).collect());
        let mut references = Namespace(["position", "newpos"].map(String::from).into());
        Self {
            settings: graph.settings.iter().map(|setting| bare.word(&setting.name, "setting")).collect(),
            variables: graph.variables.iter().map(|variable| references.word(&variable.name, "variable")).collect(),
            data: graph.data.iter().map(|datum| references.word(&datum.name, "datum")).collect(),
            areas,
            spots,
            steps,
            main_steps,
            flags,
            marks,
            locks,
        }
    }
}

/// The names that are taken.
#[derive(Default)]
struct Namespace(HashSet<String>);

impl Namespace {
    /// A name that can stand in backquotes.
    fn place(&mut self, name: &str, kind: &str) -> String {
        let name = plain(name);
        self.first_free("", &name, |number| format!("{name} ({kind}{number})"))
    }

    /// A name that can stand alone in a rule.
    fn word(&mut self, name: &str, kind: &str) -> String {
        let parts = name.split(|next: char| !next.is_alphanumeric() && next != '_').filter(|part| !part.is_empty());
        let name = parts.collect::<Vec<&str>>().join("_");
        let name = if is_bare_name(&name) { name } else { format!("{kind}_{name}") };
        self.first_free("", &name, |number| format!("{name}_{kind}{number}"))
    }

    /// The key of a step that is listed by name.
    fn key(&mut self, graph: &Graph, step: StepId, spots: &IndexVec<SpotId, String>) -> String {
        let step = &graph.steps[step];
        if matches!(step.kind, StepKind::Local | StepKind::Exit) {
            return String::new();
        }
        let own = step.from.and_then(|from| step.name.strip_prefix(&graph.spots[from].name)?.strip_prefix(" > "));
        let is_spot = step.from.is_some_and(|from| graph.spots[from].name == step.name);
        let key = plain(own.unwrap_or(if is_spot { "Here" } else { &step.name }));
        let owner = step.from.map_or_else(|| " > ".to_owned(), |from| format!("{} > ", spots[from]));
        self.first_free(&owner, &key, |number| format!("{key} (step{number})"))
    }

    fn first_free(&mut self, prefix: &str, wanted: &str, instead: impl Fn(&str) -> String) -> String {
        let numbers = [String::new()].into_iter().chain((2..).map(|number: u64| number.to_string()));
        let mut candidates = [wanted.to_owned()].into_iter().chain(numbers.map(|number| instead(&number)));
        candidates.find(|name| !name.is_empty() && self.0.insert(format!("{prefix}{name}"))).unwrap_or_default()
    }
}

fn plain(name: &str) -> String {
    name.replace('`', "'").replace("==>", "to").trim().to_owned()
}
