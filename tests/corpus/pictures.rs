use spotflood::{LoadOptions, MapOptions, Options};

use crate::{analyzer, corpus};

#[test]
#[ignore = "needs the corpus"]
fn large_games_fold_to_a_readable_map() {
    let mut seed = LoadOptions::default();
    seed.spoiler = Some(corpus("ootr/seeds/default.json"));
    for (game, load, area) in
        [("logic-graph/AxiomVerge2", LoadOptions::default(), "Amagi"), ("ootr/data", seed, "Forest Temple")]
    {
        let analyzer = analyzer(game, &load, &Options::default());
        for around in [None, Some(area.to_owned())] {
            let mut options = MapOptions::default();
            options.around = around;
            let map = analyzer.map(&options).unwrap();
            let (nodes, svg) = (serde_json::json!(map)["nodes"].as_array().unwrap().len(), map.svg().unwrap());
            assert!(options.around.is_some() || svg.contains("data-goal"), "{game}: the goal is not marked");
            assert!((5..=60).contains(&nodes) && svg.matches("data-node").count() == nodes, "{game}: {nodes} nodes");
        }
    }
}
