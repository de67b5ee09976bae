//! Warns of a `WITHIN` whose list mixes spots, areas and regions. It is read as logic-graph's README says: within any of
//! the places, or with `NOT` within none. Its compiler joins the tests of such a list wrongly in three cases.

use crate::read::rule::{Expr, Form};

/// Each list in `expr` that the compiler gets wrong, with what it makes of it.
pub fn miscompiled<'e>(expr: &'e Expr, is_in_and: bool, found: &mut Vec<(&'e Expr, &'static str)>) {
    if let Form::Within { subject, place, negated } = &expr.form
        && mixes_levels(place)
    {
        match (subject, negated) {
            (None, true) => found.push((expr, "asks only that the player be outside those of one kind")),
            (None, false) if is_in_and => {
                found.push((expr, "leaves out its brackets, so that `and` binds to one kind only"))
            }
            (Some(_), false) => found.push((expr, "asks for all of them at once")),
            _ => {}
        }
    }
    expr.parts(|part| miscompiled(part, matches!(expr.form, Form::All(_)), found));
}

fn mixes_levels(list: &Expr) -> bool {
    let Form::Tuple(places) = &list.form else { return false };
    let level = |place: &Expr| if let Form::Place(name) = &place.form { Some(name.matches('>').count()) } else { None };
    let levels: Vec<usize> = places.iter().filter_map(level).collect();
    levels.iter().any(|&level| level != levels[0])
}
