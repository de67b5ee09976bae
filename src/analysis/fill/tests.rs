//! A game that is compiled once for every placement, against one that is compiled for each.

use super::template::{Case, Template};
use crate::analysis::dice::Dice;
use crate::analysis::withholding::Question;
use crate::flood::{Bit, Flood, Scenario};
use crate::model::Withholding;
use crate::play::WhatIf;
use crate::{Analyzer, Game, LoadOptions, Options};

/// Its items change the form, refill, pay, give another item, open a door and shut a way. The toll can be avoided only by a
/// player who shrinks on the Ledge, and then there are coins left for the Shop.
const GAME: &str = "
start: Yard
goal: {at: Tower, req: Crown}
context: {form: {options: [large, small]}, air: {max: 10, start: 10}, coins: {max: 50}}
collect: {Potion: \"^form = 'small'\", Bubble: ^air = 10, Purse: ^coins += 5, Casket: $collect(Crown)}
pool: {Potion: 1, Bubble: 1, Purse: 2, Casket: 1, Key: 1, Curse: 1}
spots:
  Yard:
    locations: {Well: , Shed: {req: not Curse}}
    exits: [{to: Ledge, req: \"^form == 'large'\"}, {to: Pool, price: {air: 6}}, {to: Cell, key: Key}]
  Ledge:
    locations: {Nest: , Toll: {event: Paid, price: {coins: 5}}}
    exits: [{to: Tower, req: \"Paid or ^form == 'small'\"}]
  Pool: {locations: {Clam: }, exits: [{to: Deep, price: {air: 6}}]}
  Deep: {locations: {Wreck: }, exits: [Yard]}
  Cell: {locations: {Cot: }, exits: [Yard]}
  Tower: {locations: {Shop: {price: {coins: 5}}, Roof: }}
";

/// Whether each location is visited, and then whether the game is won.
fn flooded(game: &Analyzer, what_if: &WhatIf) -> Vec<bool> {
    let mut scenario = Scenario { spent_first: game.spent_first(), ..Scenario::fresh(true) };
    scenario.suppose(what_if, &true);
    let flood = Flood::run(game.compiled(), &Bit, &scenario);
    game.graph.locations.indices().map(|location| flood.visited(location)).chain([*flood.won()]).collect()
}

#[test]
fn a_placement_floods_as_if_it_had_been_compiled() {
    let game = Game::parse("game.yaml", GAME, &LoadOptions::default()).unwrap();
    let analyzer = Analyzer::new(game, &Options::default()).unwrap();
    for withholding in [Withholding::StepRefused, Withholding::GivesNothing] {
        let mut blank = analyzer.graph.clone();
        blank.withholding = withholding;
        let template = Template::new(&analyzer, blank, false);
        let (pool, graph, mut placer, mut wins) = (&template.pool, template.blank(), template.placer(), 0);
        let questions = graph.items.indices().map(|item| Question::AtMost(item, 0));
        let questions = questions.chain(graph.locations.indices().map(Question::Empty));
        let what_ifs: Vec<WhatIf> = questions.map(Question::what_if).chain([WhatIf::default()]).collect();
        for seed in 0..300 {
            let mut cells = vec![None; pool.slots.len()];
            assert!(pool.scatter(&mut cells, |_| true, &mut Dice::new(seed, 0)).is_ok());
            let placed = placer.place(&cells);
            let compiled_anew = placed.with_graph(placed.graph.clone());
            for what_if in &what_ifs {
                assert_eq!(flooded(placed, what_if), flooded(&compiled_anew, what_if), "seed {seed}, {what_if:?}");
            }
            // The template's own flood knows less, and must allow no less.
            let (truth, lane) =
                (flooded(placed, &WhatIf::default()), template.flood(&[Case { cells: &cells, assumed: &[] }]));
            let mut slots = pool.slots.iter().zip(&lane.slots);
            assert!(slots.all(|(slot, reached)| reached.contains(0) || !truth[slot.index()]), "seed {seed}");
            assert!(lane.won.contains(0) || truth.last() == Some(&false), "seed {seed}");
            wins += usize::from(truth.last() == Some(&true));
        }
        assert!((30..270).contains(&wins), "{wins}");
    }
}
