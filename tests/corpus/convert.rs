use rayon::prelude::*;
use spotflood::{Analyzer, Game, LoadOptions, Options, RequiredOptions, Syntax};

use crate::corpus;

#[test]
#[ignore = "needs the corpus"]
fn a_converted_game_gives_the_same_answers() {
    let games = [
        ("logic-graph/AxiomVerge2", None),
        ("ootr/data", Some("ootr/seeds/entrances_full.json")),
        ("randovania/games/blank/logic_database", Some("randovania/seeds/blank/doors.rdvgame")),
        ("randovania/games/prime2/logic_database", Some("randovania/seeds/prime2/starter.rdvgame")),
    ];
    games.into_par_iter().for_each(|(graph, spoiler)| {
        let (mut load, mut asked, mut options) =
            (LoadOptions::default(), RequiredOptions::default(), Options::default());
        (load.spoiler, asked.locations) = (spoiler.map(corpus), spoiler.is_some());
        if spoiler.is_none() {
            // Searching this game twice over would take longer than all the rest.
            options.budget = 0;
        }
        let game = Game::load(corpus(graph), &load).unwrap();
        let copy = Game::parse("copy", &game.to_graph_file(Syntax::Yaml).unwrap(), &LoadOptions::default()).unwrap();
        let [original, copy] = [game, copy].map(|game| Analyzer::new(game, &options).unwrap());
        assert_eq!(original.required(&asked).unwrap(), copy.required(&asked).unwrap(), "{graph}");
        assert_eq!(original.reach(), copy.reach(), "{graph}");
    });
}
