//! Checks the logic-graph reader and play against what logic-graph's own compiled games recorded.

use std::collections::BTreeSet;
use std::path::PathBuf;

use hashbrown::HashMap;
use serde_json::{Value as Json, json};

use super::eval::Eval;
use super::{Play, State, WhatIf};
use crate::model::{
    AreaId, Graph, ItemId, NONE, Part, Rule, RuleId, SpotId, Step, StepId, StepKind, Value, ValueId, VarKind, Variable,
};
use crate::read::{LoadOptions, Reading, camel_case, load};

const GAMES: [&str; 2] = ["sample", "AxiomVerge2"];

fn corpus() -> PathBuf {
    crate::corpus_folder::path().join("logic-graph")
}

fn expected(game: &str, file: &str) -> Vec<Json> {
    let text = std::fs::read_to_string(corpus().join(format!("expected/{game}-{file}"))).unwrap();
    serde_json::Deserializer::from_str(&text).into_iter().map(Result::unwrap).collect()
}

fn read(game: &str, set: Vec<(String, String)>) -> Graph {
    let mut reading = Reading::default();
    let graph = load(&corpus().join(game), &LoadOptions { set, ..LoadOptions::default() }, &mut reading);
    Graph { overdraft: true, ..graph.unwrap_or_else(|| panic!("{:#?}", reading.problems)) }
}

fn entries(json: &Json) -> impl Iterator<Item = (&String, &Json)> {
    json.as_object().into_iter().flatten()
}

fn texts(json: &Json) -> impl Iterator<Item = &str> {
    json.as_array().into_iter().flatten().map(|text| text.as_str().unwrap())
}

fn spot(graph: &Graph, name: &Json) -> SpotId {
    graph.spots.position(|spot| name == spot.name.as_str()).unwrap_or_else(|| panic!("no spot {name}"))
}

fn item(graph: &Graph, name: &str) -> ItemId {
    graph.items.position(|item| item.name == name).unwrap_or_else(|| panic!("no item {name}"))
}

fn encode(graph: &Graph, variable: &Variable, value: &Json) -> i32 {
    match &variable.kind {
        _ if value.is_null() => NONE,
        VarKind::Flag => value.as_bool().unwrap().into(),
        VarKind::Integer { .. } => value.as_i64().unwrap() as i32,
        VarKind::Word(words) => words.iter().position(|word| value == word.as_str()).unwrap() as i32,
        VarKind::Spot => spot(graph, value).to_value(),
        VarKind::Area => graph.areas.position(|area| value == area.name.as_str()).map(AreaId::to_value).unwrap(),
    }
}

fn apply_changes(graph: &Graph, record: &Json, state: &mut State) {
    if let Some(name) = record.get("pos") {
        state.position = spot(graph, name);
    }
    for (name, value) in entries(&record["vars"]) {
        let var = graph.variables.position(|variable| variable.name == *name).unwrap();
        state.values[var] = encode(graph, &graph.variables[var], value);
    }
    for (name, count) in entries(&record["items"]) {
        state.counts[item(graph, name)] = count.as_u64().unwrap() as u32;
    }
    for name in texts(&record["visited"]) {
        state.flags.insert(graph.locations.iter().find(|location| location.name == name).unwrap().flag.index());
    }
}

/// A step's kind and name as the records have them, but with a warp's name in CamelCase.
fn label(graph: &Graph, step: &Step) -> (String, String) {
    let after = |name: &str, mark: &str| name.rsplit(mark).next().unwrap().to_string();
    let (kind, name) = match step.kind {
        StepKind::Local => ("local", after(&graph.spots[graph.destination_of(step).unwrap()].name, " > ")),
        StepKind::Exit => ("exit", after(&step.name, " ==> ")),
        StepKind::Location { .. } => ("location", after(&step.name, " > ")),
        StepKind::Action if step.from.is_some() => ("action", after(&step.name, " > ")),
        StepKind::Action => ("global", step.name.clone()),
        StepKind::Warp => ("warp", step.name.clone()),
    };
    (kind.into(), name)
}

fn recorded_label(kind: &str, name: &str) -> (String, String) {
    (kind.into(), if kind == "warp" { camel_case(name) } else { name.into() })
}

/// Checks one `step` record, and takes the step. `stored` is the most copies of each item that the records show.
fn check_step(play: &Play, record: &Json, state: &mut State, stored: &[u32], at: &str) {
    let graph = play.graph;
    let legal: Vec<StepId> = play.candidates(state.position).filter(|&step| play.check(state, step).is_ok()).collect();
    let ours: BTreeSet<_> = legal.iter().map(|&step| label(graph, &graph.steps[step])).collect();
    let theirs =
        entries(&record["legal"]).flat_map(|(kind, names)| texts(names).map(|name| recorded_label(kind, name)));
    assert_eq!(ours, theirs.collect(), "{at}");
    assert_eq!(ours.len(), legal.len(), "{at}");

    let taken = recorded_label(record["take"][0].as_str().unwrap(), record["take"][1].as_str().unwrap());
    let step = legal.into_iter().find(|&step| label(graph, &graph.steps[step]) == taken).unwrap();
    assert_eq!(record["ms"], play.millis(state, step), "{at}");
    let bill = play.check(state, step).unwrap();
    let paid: Vec<Json> = bill.iter().map(|&(var, amount)| json!([graph.variables[var].name, amount])).collect();
    assert_eq!(paid, Vec::from_iter(record.get("paid").cloned()), "{at}");

    let mut wanted = state.clone();
    apply_changes(graph, record, &mut wanted);
    play.take(state, step).unwrap();
    for item in graph.items.indices() {
        let [ours, theirs] = [&*state, &wanted].map(|state| state.counts[item].min(stored[item.index()]));
        assert_eq!(ours, theirs, "{at}: {}", graph.items[item].name);
    }
    assert_eq!((state.position, &state.values), (wanted.position, &wanted.values), "{at}");
    assert!(state.flags == wanted.flags, "{at}");
}

#[test]
#[ignore = "needs the corpus"]
fn every_recorded_step_is_played_alike() {
    for (game, recorded_steps) in GAMES.into_iter().zip([1_500, 13_000]) {
        let (records, symbols) = (expected(game, "steps.jsonl"), expected(game, "symbols.json").remove(0));
        let mut by_rules: HashMap<String, Graph> = HashMap::new();
        let (mut line, mut steps) = (0, 0);
        for walk in records.chunk_by(|_, next| next["op"] != "start") {
            let settings = &walk[0]["settings"];
            let variants =
                entries(&settings["rules"]).map(|(rule, name)| (rule.clone(), name.as_str().unwrap().into()));
            let graph = by_rules.entry(settings["rules"].to_string()).or_insert_with(|| read(game, variants.collect()));
            for setting in &mut graph.settings {
                let value = &settings[&setting.name];
                setting.value = value.as_bool().map_or_else(|| value.as_i64().unwrap() as i32, i32::from);
            }
            let limits = graph.items.iter().map(|item| symbols["tracked_items"][&item.name].as_u64().unwrap_or(0));
            let stored: Vec<u32> = limits.map(|limit| if limit > 1 { u32::MAX } else { limit as u32 }).collect();
            let play = Play::new(graph, &WhatIf::default());
            let (mut state, mut won) = (play.start(), false);
            for record in walk {
                line += 1;
                let at = format!("{game}-steps.jsonl line {line}");
                if record["op"] == "step" {
                    check_step(&play, record, &mut state, &stored, &at);
                    steps += 1;
                } else {
                    apply_changes(graph, record, &mut state);
                }
                won = record["won"].as_bool().unwrap_or(won);
                assert_eq!(play.wins(&state), won, "{at}");
            }
        }
        assert_eq!(steps, recorded_steps);
    }
}

/// The first-match conditions of a chain of `If`s.
fn conditions(graph: &Graph, value: ValueId) -> Vec<RuleId> {
    let Value::If(rule, _, otherwise) = graph.exprs[value] else { return Vec::new() };
    [rule].into_iter().chain(conditions(graph, otherwise)).collect()
}

/// `value` when, of the rules that it chooses by, only `holding` holds.
fn supposing(graph: &Graph, value: ValueId, holding: Option<RuleId>) -> i32 {
    match graph.exprs[value] {
        Value::If(rule, then, otherwise) => {
            supposing(graph, if Some(rule) == holding { then } else { otherwise }, holding)
        }
        _ => graph.exprs.as_constant(value).unwrap(),
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_recorded_edge_has_its_time_and_price() {
    for game in GAMES {
        let graph = read(game, Vec::new());
        let on_foot = Play::new(&graph, &WhatIf::default()).start();
        let mut equipped = on_foot.clone();
        equipped.counts.iter_mut().for_each(|count| *count = 1);
        let (mut locals, mut priced) = (0, 0);
        for record in expected(game, "edges.jsonl") {
            let to = Some(spot(&graph, &record["to"]));
            if record["kind"] == "local" {
                locals += 1;
                let mut steps = graph.spots[spot(&graph, &record["from"])].steps.iter().map(|&step| &graph.steps[step]);
                let step = steps.find(|step| step.kind == StepKind::Local && graph.destination_of(step) == to).unwrap();
                for (movement, state) in
                    [("base", &on_foot), ("water", &equipped)].into_iter().take(if game == "sample" { 1 } else { 2 })
                {
                    let eval = Eval::new(&graph, state);
                    assert_eq!(
                        eval.holds(step.req).then(|| eval.millis(&step.timing)),
                        record["ms"][movement].as_i64(),
                        "{record}"
                    );
                }
                assert_eq!(step.req == RuleId::TRUE, texts(&record["needs"]).count() == 0, "{record}");
                continue;
            }
            priced += 1;
            let step = graph.steps.iter().find(|step| record["id"] == step.name.as_str()).unwrap();
            let [price] = step.prices[..] else { panic!("{record}") };
            assert_eq!(graph.destination_of(step), to, "{record}");
            assert_eq!(record["currency"], graph.variables[price.currency].name.as_str(), "{record}");
            assert_eq!(record["gate"], supposing(&graph, price.upfront.unwrap(), None), "{record}");
            // A last penalty that changes nothing leaves no trace in the model.
            let whens = conditions(&graph, step.timing.millis);
            let penalties = record["penalties"].as_array().into_iter().flatten().enumerate();
            for (holding, case) in
                penalties.map(|(index, case)| (whens.get(index).copied(), case)).chain([(None, &record)])
            {
                assert_eq!(case["ms"], supposing(&graph, step.timing.millis, holding), "{record}");
                assert_eq!(case["price"], supposing(&graph, price.amount, holding), "{record}");
            }
        }
        let counts = expected(game, "counts.json").remove(0);
        assert_eq!([&counts["local_edges"], &counts["movement_priced"]], [locals, priced]);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn counts_are_the_same() {
    for game in GAMES {
        let (graph, counts) = (read(game, Vec::new()), expected(game, "counts.json").remove(0));
        let steps = |wanted: fn(&Step) -> bool| graph.steps.iter().filter(|step| wanted(step)).count();
        let regions = graph.areas.iter().filter(|area| area.parent.is_none()).count();
        for (key, count) in [
            ("regions", regions),
            ("areas", graph.areas.len() - regions),
            ("spots", graph.spots.len()),
            ("locations", steps(|step| step.location().is_some())),
            ("locations_with_destination", steps(|step| step.location().is_some() && step.to.is_some())),
            ("canon_locations", graph.locations.len()),
            ("exits", steps(|step| step.kind == StepKind::Exit)),
            ("local_edges", steps(|step| step.kind == StepKind::Local)),
            ("local_edges_needing_a_movement", steps(|step| step.kind == StepKind::Local && step.req != RuleId::TRUE)),
            ("movement_priced", steps(|step| step.prices.iter().any(|price| price.upfront.is_some()))),
            ("actions", steps(|step| step.kind == StepKind::Action)),
            ("global_actions", steps(|step| step.kind == StepKind::Action && step.from.is_none())),
            ("warps", steps(|step| step.kind == StepKind::Warp)),
            ("items", graph.items.len()),
            ("tracked_context_variables", graph.variables.len() + 1),
            ("settings", graph.settings.len()),
        ] {
            assert_eq!(counts[key], count, "{game}: {key}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn symbols_are_the_same() {
    for game in GAMES {
        let (graph, symbols) = (read(game, Vec::new()), expected(game, "symbols.json").remove(0));
        assert_eq!(graph.start.spot, spot(&graph, &symbols["start"]));
        for variable in &graph.variables {
            let theirs = &symbols["variables"][&variable.name];
            assert!(theirs.is_object(), "{}", variable.name);
            assert_eq!(variable.start, encode(&graph, variable, &theirs["default"]), "{}", variable.name);
            if let VarKind::Word(words) = &variable.kind {
                assert_eq!(
                    words.iter().map(String::as_str).collect::<BTreeSet<_>>(),
                    texts(&theirs["values"]).collect()
                );
            }
        }
        entries(&symbols["tracked_items"]).for_each(|(name, _)| _ = item(&graph, name));
        let untracked: Vec<ItemId> = texts(&symbols["untracked_items"]).map(|name| item(&graph, name)).collect();
        for part in graph.exprs.parts(graph.steps.iter().flat_map(|step| graph.conditions_of(step))) {
            assert!(
                !matches!(part, Part::Rule(rule) if matches!(graph.exprs[rule], Rule::Has(item, _) if untracked.contains(&item)))
            );
        }
        let warps = graph.steps.iter().filter(|step| step.kind == StepKind::Warp).map(|step| step.name.as_str());
        assert_eq!(
            warps.collect::<BTreeSet<_>>(),
            entries(&symbols["warps"]).map(|(_, name)| name.as_str().unwrap()).collect()
        );
        let shared = graph.locations.iter().filter(|location| location.steps.len() > 1);
        let groups: BTreeSet<BTreeSet<&str>> = shared
            .map(|location| location.steps.iter().map(|&step| graph.steps[step].name.as_str()).collect())
            .collect();
        let theirs = symbols["shared_canon_groups"].as_array().unwrap().iter().map(|group| texts(group).collect());
        assert_eq!(groups, theirs.collect());
    }
}
