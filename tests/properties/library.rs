//! Questions to a game that is compiled once get the answers that compiling it again would.

use std::cell::Cell;
use std::collections::BTreeMap;

use spotflood::{Answer, Player, WinQuery};

use crate::game::Role;
use crate::generate::MAX_STATES;
use crate::laws::{Case, holds_for};
use crate::twin::{Move, Suppose, Twin};

/// Up to three copies of each pickup, by the twin's numbers.
fn inventory(case: &Case<'_>, salt: u64) -> Vec<(usize, u8)> {
    let dice = (case.seed + 1000 * salt).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let placed: std::collections::BTreeSet<usize> =
        case.game.named_locations().iter().filter_map(|&(location, _)| case.game.locations[location]).collect();
    let pickups = placed.into_iter().filter(|&item| !case.game.items[item].is_event);
    pickups.map(|item| (item, (dice >> (16 + 2 * item) & 3) as u8)).collect()
}

#[test]
fn an_inventory_reaches_all_that_a_play_does_alone_or_in_a_batch() {
    let looser = Cell::new(0);
    holds_for(120, |case| {
        let (analyzer, game) = (case.analyzer(|_| {}), case.game);
        let held: Vec<Vec<(usize, u8)>> = (0..3).map(|salt| inventory(case, salt)).collect();
        let named = |held: &Vec<(usize, u8)>| -> Vec<(String, u32)> {
            held.iter().map(|&(item, copies)| (game.item_name(item), copies.into())).collect()
        };
        let made = |held| analyzer.inventory(named(held).iter().map(|(name, copies)| (&**name, *copies))).unwrap();
        let inventories: Vec<_> = held.iter().map(made).collect();
        for ((held, inventory), in_batch) in held.iter().zip(&inventories).zip(analyzer.reach_each(&inventories)) {
            let reached = analyzer.reach_with(inventory);
            assert!(reached.locations().eq(in_batch.locations()) && reached.spots().eq(in_batch.spots()));
            assert_eq!(reached.has_goal(), in_batch.has_goal());

            // Both are upper bounds, and only counts beyond the game's own copies make this one the looser.
            let again = case.analyzer(|options| options.have = named(held)).reach();
            if reached.spots().count() > again.spots.len() {
                looser.set(looser.get() + 1);
            }
            let mut holding = game.clone();
            held.iter().for_each(|&(item, copies)| holding.items[item].have += copies);
            let is_check = |&location: &usize| game.locations[location].is_none_or(|item| !game.items[item].is_event);
            let empty = (0..game.locations.len()).filter(is_check).fold(0, |empty, location| empty | 1 << location);
            let twin = Twin::new(&holding).supposing(Suppose { empty, ..Suppose::default() });
            let Some(graph) = twin.explore(4 * MAX_STATES) else { continue };
            assert!(graph.states.iter().all(|state| reached.has_spot(&format!("S{}", state.spot)).unwrap()));
            assert!(reached.has_goal() || graph.shortest_win().is_none());
            for &(taken, _) in graph.moves.iter().flatten() {
                if let Role::Visit(location) = game.steps[taken.step].role {
                    let name = game.visit_name(game.first_visit(location).unwrap());
                    assert!(reached.has_location(&name).unwrap(), "{name} is left out");
                }
            }
        }
    });
    assert!(looser.get() <= 3, "{} inventories reach more than `reach` says", looser.get());
}

#[test]
fn a_query_is_answered_exactly() {
    holds_for(150, |case| {
        let (analyzer, game) = (case.analyzer(|_| {}), case.game);
        let (mut query, mut holding, mut suppose) = (WinQuery::default(), game.clone(), Suppose::default());
        let held = inventory(case, 0);
        for &(item, copies) in held.iter().step_by(3) {
            query.have.insert(game.item_name(item), copies.into());
            holding.items[item].have += copies;
        }
        suppose.at_most = held.get(1).copied();
        query.at_most = suppose.at_most.iter().map(|&(item, copies)| (game.item_name(item), copies.into())).collect();
        for (location, name) in game.named_locations().into_iter().skip(case.seed as usize % 5).step_by(5) {
            query.empty.push(name);
            suppose.empty |= 1 << location;
        }
        query.route = case.seed % 2 == 0;
        let Some(graph) = Twin::new(&holding).supposing(suppose).explore(4 * MAX_STATES) else { return };
        let (answer, wins) = (analyzer.can_win(&query).unwrap(), graph.shortest_win().is_some());
        assert_eq!((answer.winnable, answer.route.is_some()), (Answer::from(Some(wins)), wins && query.route));
    });
}

#[test]
fn a_player_stands_only_where_the_twin_can() {
    holds_for(100, |case| {
        let analyzer = case.analyzer(|_| {});
        let mut player = Player::new(&analyzer).unwrap();
        // The twin's states that the steps so far may have led to.
        let mut states = vec![0];
        for turn in 0..12 {
            let (legal, refused): (Vec<_>, Vec<_>) = player.choices().into_iter().partition(|it| it.refusal.is_none());
            refused.into_iter().for_each(|choice| assert_eq!(player.take(&choice.name).err(), choice.refusal));
            // The twin has a move for an `on_empty` that does nothing.
            let is_chosen = |taken: &&(Move, usize)| !matches!(case.game.steps[taken.0.step].role, Role::OnEmpty(_));
            let chosen = legal.iter().filter(|choice| !choice.name.starts_with("Out of")).count();
            assert!(states.iter().any(|&state| case.graph.moves[state].iter().filter(is_chosen).count() == chosen));
            let Some(choice) = legal.get((case.seed as usize + 7 * turn) % legal.len().max(1)) else { break };
            player.take(&choice.name).unwrap();
            let is_alike = |&state: &usize| {
                let (state, game) = (&case.graph.states[state], case.game);
                let held = (0..game.items.len()).filter(|&item| state.counts[item] > 0);
                let held: BTreeMap<String, u32> =
                    held.map(|it| (game.item_name(it), state.counts[it].into())).collect();
                format!("S{}", state.spot) == player.spot() && held == player.items()
            };
            states =
                states.iter().flat_map(|&state| &case.graph.moves[state]).map(|it| it.1).filter(is_alike).collect();
            states.sort_unstable();
            states.dedup();
            assert!(states.iter().any(|&state| case.graph.wins[state] == player.has_won()));
        }
    });
}
