//! Every arrow of a dependency chart against every play.

use serde_json::Value;
use spotflood::{ChartOptions, Options};

use crate::{generate, load};

/// Whether what a chart draws into `node` holds, given the count of each item.
fn is_met(chart: &Value, node: usize, count: &impl Fn(&str) -> u8) -> bool {
    let mut each = chart["arrows"].as_array().unwrap().iter().filter(|arrow| arrow["to"] == node).map(|arrow| {
        let from = arrow["from"].as_u64().unwrap() as usize;
        let least = arrow["label"].as_str().unwrap().strip_prefix('×').map_or(1, |least| least.parse().unwrap());
        match chart["nodes"][from]["kind"].as_str().unwrap() {
            "or" | "and" => is_met(chart, from, count),
            _ => count(chart["nodes"][from]["name"].as_str().unwrap()) >= least,
        }
    });
    if chart["nodes"][node]["kind"] == "or" { each.any(|met| met) } else { each.all(|met| met) }
}

#[test]
fn no_play_gains_an_item_without_what_the_chart_says_it_needs() {
    let (mut arrows, mut choices) = (0, 0);
    for seed in 0..150 {
        let (game, graph) = generate::game(seed);
        let chart = load::analyzer(&game, &Options::default()).chart(&ChartOptions::default()).unwrap();
        let chart = serde_json::to_value(chart).unwrap();
        let item = |name: &str| (0..game.items.len()).find(|&item| game.item_name(item) == name);
        for (index, node) in chart["nodes"].as_array().unwrap().iter().enumerate() {
            choices += usize::from(node["kind"] == "or");
            let Some(own) = item(node["name"].as_str().unwrap()) else { continue };
            let holding = graph.states.iter().map(|state| state.counts);
            let gained: hashbrown::HashSet<_> =
                holding.filter(|counts| counts[own] > graph.states[0].counts[own]).collect();
            for counts in gained {
                assert!(is_met(&chart, index, &|name| counts[item(name).unwrap()]), "seed {seed}: {node}");
            }
        }
        arrows += chart["arrows"].as_array().unwrap().len();
    }
    assert!(arrows > 150 && choices > 0, "{arrows} arrows and {choices} choices test too little");
}
