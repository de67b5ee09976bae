use serde_json::Value;

use crate::scratch::with_files;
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

/// The dials are of no use, but each doubles the places that a proof of safety has to look at.
fn with_dials(dials: usize) -> String {
    let each = |line: &dyn Fn(usize) -> String, between: &str| (0..dials).map(line).collect::<Vec<_>>().join(between);
    format!(
        "start: Hall\ngoal: {{at: Gate}}\ncontext: {{{}}}\nspots:\n  Gate:\n  Hall: {{actions: {{{}}}, exits: [{{to: Gate, req: {}}}]}}",
        each(&|dial| format!("d{dial}: {{start: false}}"), ", "),
        each(&|dial| format!("Turn {dial}: {{do: ^d{dial} = not ^d{dial}}}"), ", "),
        each(&|dial| format!("^d{dial}"), " and "),
    )
}

#[test]
fn advice_is_tried_before_it_is_given() {
    let profile = |budget: &str| -> Value {
        let args = ["profile", "GRAPH", "--of", "softlock", "--budget", budget, "--json"];
        serde_json::from_str(&with_files(&with_dials(12), ("unused", ""), &args).stdout).unwrap()
    };
    let verdict =
        |budget: &str| with_files(&with_dials(12), ("unused", ""), &["softlock", "GRAPH", "--budget", budget]).status;
    let mut told = Vec::new();
    for (budget, larger) in [("1000", "4000"), ("4000", "16000"), ("16000", "64000"), ("64000", "256000")] {
        let (profile, is_open) = (profile(budget), verdict(budget) == 3);
        assert_eq!(profile["open"] == serde_json::json!(["the verdict"]), is_open);
        if is_open {
            let (advice, helps) = (profile["advice"][0].as_str().unwrap(), verdict(larger) != 3);
            assert!(advice.ends_with(if helps { "settles that." } else { "settles no more." }), "{advice}");
            told.push(helps);
        }
    }
    assert!(told.contains(&true) && told.contains(&false), "{told:?}");
}

#[test]
fn an_edit_that_costs_too_much_fails() {
    let old = with_dials(4);
    let status = |dials: usize| {
        let args = ["profile", "GRAPH", "--of", "softlock", "--against", "FILE", "--max-growth", "25"];
        with_files(&with_dials(dials), ("old.yaml", &old), &args).status
    };
    assert_eq!([status(3), status(4), status(8)], [0, 0, 1]);
}

#[test]
fn every_question_says_which_methods_did_its_work() {
    let game = "graphs/puzzles/brackets-after.yaml";
    for (question, method) in
        [("needs", "diagrams"), ("fill", "flood"), ("softlock", "dead ends"), ("diff", "diagrams")]
    {
        let against = if question == "diff" { &["--against", "graphs/puzzles/brackets-before.yaml"][..] } else { &[] };
        let profile = json(&[&["profile", game, "--of", question], against].concat());
        assert!(profile["methods"][method]["calls"].as_u64() > Some(0), "{question}: {}", profile["methods"]);
    }
}
