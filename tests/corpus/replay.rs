use std::collections::BTreeMap;

use serde_json::Value;
use spotflood::{Analyzer, LoadOptions, Options};

use crate::{analyzer, corpus, expected};

const GAME: &str = "logic-graph/AxiomVerge2";

fn under(settings: &Value) -> Analyzer {
    let (mut load, mut options) = (LoadOptions::default(), Options::default());
    load.settings = settings.as_str().map(|file| corpus(&format!("{GAME}/{file}")));
    options.overdraft = true;
    analyzer(GAME, &load, &options)
}

/// `items` as logic-graph stores them: only those that it tracks, and some as a flag.
fn as_stored(items: &BTreeMap<String, u32>) -> Value {
    let limits = &expected("logic-graph/expected/AxiomVerge2-symbols.json")["tracked_items"];
    let stored = |(item, &count): (&String, &u32)| Some((item.clone(), if limits.get(item)? == 1 { 1 } else { count }));
    items.iter().filter_map(stored).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn routes_with_gaps_replay_as_in_logic_graph() {
    let records = expected("logic-graph/expected/AxiomVerge2-routes.json");
    let records = records["replays"].as_array().unwrap();
    assert_eq!(records.len(), 24);
    let mut analyzers: BTreeMap<String, Analyzer> = BTreeMap::new();
    for record in records {
        let analyzer = analyzers.entry(record["settings"].to_string()).or_insert_with(|| under(&record["settings"]));
        let path = corpus(&format!("{GAME}/{}", record["route"].as_str().unwrap()));
        let (replay, text) = (analyzer.replay(&path).unwrap(), std::fs::read_to_string(&path).unwrap());
        let is_step = |line: &&str| !line.trim().is_empty() && !line.trim().starts_with('#');
        let failed_step = replay.line.map(|line| text.lines().take(line - 1).filter(is_step).count());
        assert_eq!(
            serde_json::json!([replay.legal, failed_step, replay.wins, as_stored(&replay.items)]),
            serde_json::json!([record["replays"], record["failed_step"], record["wins"], record["items"]]),
            "{} under {}: {:?}",
            record["route"],
            record["settings"],
            replay.reason,
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn spelled_out_routes_end_as_in_logic_graph_and_are_written_back_alike() {
    let records = expected("logic-graph/expected/AxiomVerge2-routes.json");
    for record in records["expanded"].as_array().unwrap() {
        let path = corpus(&format!("logic-graph/expected/{}", record["file"].as_str().unwrap()));
        let analyzer = under(&record["settings"]);
        let replay = analyzer.replay(&path).unwrap();
        assert!(replay.legal && replay.filled == 0, "{replay}");
        assert_eq!(
            serde_json::json!([replay.route.steps().len(), replay.wins, replay.duration_ms, replay.spot]),
            serde_json::json!([record["steps"], record["wins"], record["ms"], record["end"]["pos"]]),
        );
        let context = serde_json::to_value(&replay.context).unwrap();
        record["end"]["vars"].as_object().unwrap().iter().for_each(|(name, value)| assert_eq!(&context[name], value));
        assert_eq!(analyzer.replay_text("written.txt", &replay.route.to_string()).unwrap(), replay);
    }
}
