//! Key counts and repairs.

use spotflood::{Edit, Verdict};

use super::brute::Plays;
use super::dungeons;
use crate::game::{Back, Game, Place, Role, Rule, Step};
use crate::replay::exit_name;
use crate::twin::{Move, Twin};

fn name(game: &Game, taken: Move) -> String {
    match (&game.steps[taken.step].role, game.steps[taken.step].at) {
        (Role::Exit(_), _) => exit_name(game, taken),
        (Role::Visit(_), _) => game.visit_name(taken.step),
        (_, Some(spot)) => format!("S{spot} > A{}", taken.step),
        (_, None) => format!("A{}", taken.step),
    }
}

#[test]
fn a_door_demands_one_key_more_than_can_be_spent_elsewhere() {
    let mut above_one = 0;
    for case in dungeons(300).filter(|case| !case.everything) {
        let game = &case.game;
        let mut endless = game.clone();
        endless.goal = Rule::Has(0, 99);
        let Some(plays) = Plays::of(&endless, false) else { continue };
        let doors = case.ask(|options| options.keys = true).keys.unwrap();
        let keyed: Vec<usize> = (0..game.steps.len()).filter(|&step| game.steps[step].key.is_some()).collect();
        assert_eq!(doors.len(), keyed.len());
        let exit = game.goal_at.filter(|_| game.goal == Rule::Free).map(Place::Spot);
        for &door in &keyed {
            let leads_out = |taken: Move| exit.is_some() && Twin::new(game).course(taken).unwrap().2 == exit;
            let depths = plays.depths(0, |_, edge| edge.taken.step != door && !leads_out(edge.taken));
            let kind = keyed
                .iter()
                .filter(|&&other| game.steps[other].key == game.steps[door].key)
                .fold(0, |all: u64, other| all | 1 << other);
            let spent = plays
                .states
                .iter()
                .zip(depths)
                .filter_map(|((state, _), depth)| depth.map(|_| (state.opened & kind).count_ones()));
            let told =
                doors.iter().find(|told| told.door == name(game, Move { step: door, backwards: false })).unwrap();
            assert_eq!(told.keys, spent.max().map(|spent| spent + 1), "{}\n{}", told.door, case.show());
            assert!(told.keys_anywhere >= told.keys, "{}\n{}", told.door, case.show());
            above_one += usize::from(told.keys > Some(1));
        }
    }
    assert!(above_one > 100, "{above_one}");
}

/// Makes an edit as its author would.
fn edit(game: &mut Game, edit: &Edit) {
    let spot = |name: &str| name[1..].parse::<usize>().unwrap();
    let item = |game: &Game, name: &str| (0..game.items.len()).find(|&item| game.item_name(item) == name).unwrap();
    match edit {
        Edit::Move { from, to, .. } => {
            let [from, to] =
                [from, to].map(|name| game.named_locations().into_iter().find(|(_, known)| known == name).unwrap().0);
            game.locations.swap(from, to);
        }
        Edit::AddKey { item: key, spot: at, .. } => {
            game.locations.push(Some(item(game, key)));
            game.steps.push(Step {
                role: Role::Visit(game.locations.len() - 1),
                at: Some(spot(at)),
                ..Step::default()
            });
        }
        Edit::Guard { step, item: wanted, copies, .. } => {
            let has = Rule::Has(item(game, wanted), *copies as u8);
            let mut moves =
                (0..game.steps.len()).flat_map(|step| [false, true].map(|backwards| Move { step, backwards }));
            let taken =
                moves.find(|&taken| Twin::new(game).course(taken).is_some() && name(game, taken) == *step).unwrap();
            let terms = match &mut game.steps[taken.step] {
                Step { role: Role::Exit(Back::Own(terms)), .. } if taken.backwards => terms,
                step => &mut step.terms,
            };
            terms.req = terms.req.clone().and(has);
        }
        Edit::WayBack { from, to, .. } => {
            let (at, to) = (Some(spot(from)), Some(Place::Spot(spot(to))));
            game.steps.push(Step { role: Role::Exit(Back::None), at, to, ..Step::default() });
        }
        Edit::Warp { to, .. } => game.steps.push(Step { to: Some(Place::Spot(spot(to))), ..Step::default() }),
        _ => unreachable!(),
    }
}

#[test]
fn every_repair_works() {
    let (mut faulty, mut repaired, mut kinds) = (0, 0, hashbrown::HashSet::new());
    for case in dungeons(120).filter(|case| case.plays.verdict() != Verdict::Safe) {
        let fixes = case.ask(|options| options.fix = true).fixes.unwrap();
        let is_whole = |verdict: Verdict| {
            matches!(verdict, Verdict::Safe | Verdict::NeedsTricks) && verdict != case.plays.verdict()
        };
        (faulty, repaired) = (faulty + 1, repaired + usize::from(fixes.iter().any(|fix| is_whole(fix.verdict))));
        for fix in &fixes {
            let mut game = case.game.clone();
            // A new exit renumbers the ways back that guards go by.
            let (exits, others): (Vec<&Edit>, Vec<&Edit>) =
                fix.edits.iter().partition(|one| matches!(one, Edit::WayBack { .. }));
            others.into_iter().chain(exits).for_each(|one| edit(&mut game, one));
            kinds.extend(fix.edits.iter().map(std::mem::discriminant));
            let Some(plays) = Plays::of(&game, case.everything) else { continue };
            assert_eq!(plays.verdict(), fix.verdict, "{fix:?}\n{}", case.show());
            // Partial repairs are never mixed with whole ones, and leave a game that can be won.
            assert!(
                is_whole(fix.verdict) == is_whole(fixes[0].verdict) && plays.wins_in_logic[0],
                "{fix:?}\n{}",
                case.show()
            );
        }
    }
    println!("{repaired} of {faulty} repaired");
    assert!(kinds.len() == 5 && repaired * 2 > faulty, "{repaired} of {faulty}");
}
