use serde_json::Value;

use crate::{json, run};

#[test]
fn all_but_the_times_is_the_same_on_every_run() {
    let mut profile = json(&["profile", "graphs/tidewrack.yaml"]);
    let fields = profile.as_object_mut().unwrap();
    let phases: Vec<String> = fields.shift_remove("phases").unwrap().as_object().unwrap().keys().cloned().collect();
    assert_eq!(phases, ["load", "flood", "route", "prove", "report"]);
    fields.retain(|field, _| field != "reading" && field != "simd");
    fields.values_mut().filter_map(Value::as_array_mut).for_each(|list| list.truncate(2));
    insta::with_settings!({snapshot_path => "../../snapshots", prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!("profile", format!("{profile:#}"));
    });
}

#[test]
fn a_trace_has_a_span_for_each_phase() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("trace.json");
    let run = run(&["profile", "graphs/puzzles/pit.yaml", "--trace", path.to_str().unwrap()]);
    assert!(run.stdout.contains("Advice"), "{}", run.stderr);
    let events: Vec<Value> = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    for phase in ["read", "compile", "flood", "search"] {
        assert!(events.iter().any(|event| event["name"] == phase && event["ph"] == "B"), "{phase}");
    }
}
