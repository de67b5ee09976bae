//! Tricks, misc resources and versions: first from the seed, then from a settings file, then from the command line.

use hashbrown::HashMap;

use super::database::{Header, ResourceKind};
use super::games;
use super::resources::Catalogue;
use super::seed::Seed;
use crate::model::{Alternative, Graph, Setting, SettingId, Span, VarKind};
use crate::read::{LoadOptions, Problem, Reading, json, yaml};

const LEVELS: [&str; 6] = ["disabled", "beginner", "intermediate", "advanced", "expert", "ludicrous"];
const TOP_LEVEL: i32 = 5;
const KINDS: [ResourceKind; 3] = [ResourceKind::Tricks, ResourceKind::Misc, ResourceKind::Versions];
/// What can be set besides the header's resources.
const OWN_NAMES: [&str; 5] = ["max_energy", "damage_strictness", "layers", "minimal_logic", "ignore"];

pub struct Settings {
    /// By kind and place in the header.
    ids: HashMap<(ResourceKind, usize), SettingId>,
    pub max_energy: Option<i32>,
    pub damage_strictness: f64,
    pub layers: Vec<String>,
    /// Whether play starts with what Randovania's minimal logic supposes the player to have.
    pub minimal_logic: bool,
    /// The names of what is not read, and that the user has chosen to do without.
    pub ignored: Vec<String>,
}

/// A name and value from the user, and where in a settings file they are.
struct Choice {
    name: String,
    value: String,
    span: Option<Span>,
}

impl Settings {
    /// Adds the header's settings to `graph`, each at its final value.
    pub fn read(
        header: &Header,
        catalogue: &Catalogue,
        seed: Option<&Seed>,
        options: &LoadOptions,
        graph: &mut Graph,
        reading: &mut Reading,
    ) -> Result<Self, Problem> {
        let mut settings = Self {
            ids: HashMap::new(),
            max_energy: None,
            damage_strictness: 1.0,
            layers: Vec::new(),
            minimal_logic: false,
            ignored: Vec::new(),
        };
        for (kind, suffix) in KINDS.into_iter().zip(["trick", "misc", "version"]) {
            for (place, name) in catalogue.table(kind).keys().enumerate() {
                let taken = graph.settings.iter().any(|setting| setting.name == name);
                let name = if taken { format!("{name} ({suffix})") } else { name.to_owned() };
                let trick = (kind == ResourceKind::Tricks).then_some(TOP_LEVEL);
                let stored = if trick.is_some() { VarKind::Integer { max: None } } else { VarKind::Flag };
                settings
                    .ids
                    .insert((kind, place), graph.settings.push(Setting { name, kind: stored, value: 0, trick }));
            }
        }
        if let Some(seed) = seed {
            settings.follow_seed(seed, catalogue, graph, reading)?;
        }
        if let Some(level) = options.tricks {
            graph.choose_every_trick(trick_level("every trick", &level.to_string(), None)?);
        }
        let typed = options.set.iter().cloned().map(|(name, value)| Choice { name, value, span: None });
        for choice in file_choices(options, reading).into_iter().chain(typed) {
            if let Err(problem) = settings.choose(&choice, header, catalogue, graph) {
                reading.report(problem);
            }
        }
        if settings.minimal_logic && !seed.is_some_and(|seed| seed.preset.trick_level.minimal_logic) {
            let problem = Problem::error("bad-setting", None, "`minimal_logic` is for a seed that was made with it");
            return Err(problem
                .help("leave it out")
                .usage("leave it out, and give what the player holds with `--have`"));
        }
        if let Some(game) = games::find(&header.game).filter(|_| seed.is_none() && settings.layers.is_empty()) {
            settings.layers.extend(game.starter_layers.iter().map(|&layer| layer.to_owned()));
        }
        settings.layers.push("default".to_owned());
        reading.sources.alternatives.extend(settings.other_layers(header));
        Ok(settings)
    }

    pub fn id(&self, kind: ResourceKind, place: usize) -> SettingId {
        self.ids[&(kind, place)]
    }

    /// Each layer that is off, and then all layers together, since a connection can need two at once.
    fn other_layers(&self, header: &Header) -> Vec<Alternative> {
        let all: Vec<&str> = header.layers.iter().map(|layer| &**layer).collect();
        let is_off = |layer: &&&str| !self.layers.iter().any(|active| active == **layer);
        let mut choices: Vec<String> = all.iter().filter(is_off).map(|&layer| layer.to_owned()).collect();
        if choices.len() > 1 {
            choices.push(all.join(","));
        }
        let files: Vec<String> = header.regions.iter().map(|file| file.to_string()).collect();
        let alternative = |layers| Alternative { set: vec![("layers".into(), layers)], files: files.clone() };
        choices.into_iter().map(alternative).collect()
    }

    fn follow_seed(
        &mut self,
        seed: &Seed,
        catalogue: &Catalogue,
        graph: &mut Graph,
        reading: &Reading,
    ) -> Result<(), Problem> {
        for (name, level) in seed.preset.trick_level.specific_levels.iter() {
            let level = trick_level(&format!("`{name}`"), level, json::span(level, reading))?;
            // Presets keep the levels of tricks that the logic has since dropped.
            if let Ok(place) = catalogue.find(ResourceKind::Tricks, name, reading) {
                graph.settings[self.id(ResourceKind::Tricks, place)].value = level;
            }
        }
        if seed.preset.trick_level.minimal_logic {
            graph.choose_every_trick(TOP_LEVEL);
        }
        let misc = seed.options.chosen(seed.options.game.misc, reading)?;
        for (place, name) in catalogue.resources.misc.keys().enumerate() {
            graph.settings[self.id(ResourceKind::Misc, place)].value = misc.contains(&name).into();
        }
        for (place, (_, version)) in catalogue.resources.versions.iter().enumerate() {
            let played = *version.long_name == *seed.options.game.version;
            graph.settings[self.id(ResourceKind::Versions, place)].value = played.into();
        }
        self.damage_strictness = seed.preset.damage_strictness;
        self.layers.extend(seed.options.chosen(seed.options.game.layers, reading)?.into_iter().map(str::to_owned));
        Ok(())
    }

    fn choose(
        &mut self,
        choice: &Choice,
        header: &Header,
        catalogue: &Catalogue,
        graph: &mut Graph,
    ) -> Result<(), Problem> {
        let (name, value, span) = (choice.name.trim(), choice.value.trim(), choice.span);
        let bad = |wanted: &str| Problem::error("bad-setting", span, format!("`{name}` takes {wanted}, not `{value}`"));
        match &*name.to_lowercase() {
            "max_energy" => {
                let energy = value.parse().ok().filter(|&energy: &i32| energy > 0);
                self.max_energy = Some(energy.ok_or_else(|| bad("a whole number above 0"))?);
            }
            "damage_strictness" => {
                let factor = value.parse().ok().filter(|factor: &f64| factor.is_finite() && *factor >= 0.0);
                self.damage_strictness = factor.ok_or_else(|| bad("a factor such as 1.5"))?;
            }
            "layers" => {
                let known: Vec<&str> = header.layers.iter().map(|layer| &**layer).collect();
                for layer in value.split(',').map(str::trim) {
                    let found = known.iter().find(|known| known.eq_ignore_ascii_case(layer));
                    self.layers.push(found.ok_or_else(|| bad(&format!("some of {}", known.join(", "))))?.to_string());
                }
            }
            "minimal_logic" => self.minimal_logic = flag(value).ok_or_else(|| bad("0 or 1"))?,
            "ignore" => self.ignored.extend(value.split(',').map(|name| name.trim().to_owned())),
            _ => {
                let id = self.named(name, span, catalogue, graph)?;
                let chosen = match graph.settings[id].trick {
                    Some(_) => trick_level(&format!("`{name}`"), value, span)?,
                    None => flag(value).ok_or_else(|| bad("0 or 1"))?.into(),
                };
                graph.choose_setting(id, chosen);
            }
        }
        Ok(())
    }

    /// The setting that a user means: by short name, by long name, in any case, or by a part that only it has and
    /// that starts where a word does.
    fn named(
        &self,
        name: &str,
        span: Option<Span>,
        catalogue: &Catalogue,
        graph: &Graph,
    ) -> Result<SettingId, Problem> {
        let mut names: Vec<(SettingId, [&str; 2])> = Vec::new();
        for kind in KINDS {
            for (place, (_, resource)) in catalogue.table(kind).iter().enumerate() {
                let id = self.id(kind, place);
                names.push((id, [&graph.settings[id].name, &resource.long_name]));
            }
        }
        let lower = name.to_lowercase();
        let distance = |both: &[&str; 2]| {
            let lowered = both.map(str::to_lowercase);
            let is_part = both.iter().any(|known| crate::read::has_part(known, &lower));
            [both[0] == name, lowered.contains(&lower), is_part].iter().position(|&fits| fits)
        };
        if let Some(least) = names.iter().filter_map(|(_, both)| distance(both)).min() {
            let matches: Vec<_> = names.iter().filter(|(_, both)| distance(both) == Some(least)).collect();
            if let [&(id, _)] = matches[..] {
                return Ok(id);
            }
            let options: Vec<String> = matches.iter().map(|(_, [short, _])| format!("`{short}`")).collect();
            let message = format!("`{name}` could be any of {}", options.join(", "));
            return Err(Problem::error("ambiguous-name", span, message));
        }
        let short: Vec<&str> = names.iter().map(|(_, [short, _])| *short).chain(OWN_NAMES).collect();
        Err(Problem::error("unknown-setting", span, format!("there is no trick or setting `{name}`"))
            .suggesting(name, names.iter().flat_map(|(_, both)| *both).chain(OWN_NAMES))
            .help(format!("this game has {}", short.join(", "))))
    }
}

fn flag(value: &str) -> Option<bool> {
    match &*value.to_lowercase() {
        "0" | "disabled" => Some(false),
        "1" | "enabled" => Some(true),
        other => yaml::Node::parse_boolean(other),
    }
}

fn trick_level(what: &str, value: &str, span: Option<Span>) -> Result<i32, Problem> {
    let word = LEVELS.iter().position(|level| level.eq_ignore_ascii_case(value)).map(|level| level as i32);
    word.or_else(|| value.parse().ok().filter(|level| (0..=TOP_LEVEL).contains(level))).ok_or_else(|| {
        let message = format!("{what} takes a level from 0 to {TOP_LEVEL}, not `{value}`");
        Problem::error("bad-setting", span, message).help(format!("the levels are also called {}", LEVELS.join(", ")))
    })
}

/// A settings file is one YAML or JSON mapping of what `--set` takes.
fn file_choices(options: &LoadOptions, reading: &mut Reading) -> Vec<Choice> {
    let file = options.settings.as_ref().and_then(|path| reading.open(path));
    let Some(document) = file.and_then(|file| yaml::document(file, reading)) else { return Vec::new() };
    let entries = document.map("a settings file", reading);
    if let Some(entry) = entries.entry("configuration") {
        let problem = Problem::error("wrong-format", entry.key.span, "a Randovania preset is not a settings file");
        reading.report(
            problem
                .help("generate a game from it, and read that as the seed")
                .usage("generate a game from it and pass that with `--spoiler`"),
        );
        return Vec::new();
    }
    let choice = |entry: &yaml::Entry| {
        let values = entry.value.one_or_many().iter().map(|value| value.text("a setting", reading));
        let value = values.collect::<Option<Vec<&str>>>()?.join(",");
        Some(Choice { name: entry.name().to_owned(), value, span: Some(entry.key.span) })
    };
    entries.iter().filter_map(choice).collect()
}
