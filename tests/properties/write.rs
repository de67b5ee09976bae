//! Writes a [`Game`] as a graph file.

use crate::game::{Back, Effect, Game, Kind, NOWHERE, Number, Place, Role, Rule, Step, Terms};

pub fn yaml(game: &Game) -> String {
    let mut out = String::from("start: S0\n");
    let mut goal: Vec<String> = game.goal_at.iter().map(|spot| format!("at: S{spot}")).collect();
    if game.goal != Rule::Free || goal.is_empty() {
        goal.push(format!("req: \"{}\"", rule(game, &game.goal)));
    }
    out += &format!("goal: {}\n", braces(goal));
    if game.tricks > 0 {
        let tricks: Vec<String> = (0..game.tricks).map(|trick| format!("trick{trick}")).collect();
        out += &format!("tricks: [{}]\n", tricks.join(", "));
    }
    let items = || game.items.iter().enumerate().map(|(id, item)| (game.item_name(id), item));
    // The twin runs the effects of starting items in the order of their numbers, and that goes for `--have` too.
    let may_start = |id: usize| game.items[id].have > 0 || game.locations.contains(&Some(id));
    let ordered: Vec<usize> =
        (0..game.items.len()).filter(|&id| !game.items[id].collect.is_empty() && may_start(id)).collect();
    if ordered.len() > 1 {
        let kind = |id: usize| if game.items[id].is_event { "event" } else { "pickup" };
        out += &section("items", ordered.iter().map(|&id| format!("{}: {}", game.item_name(id), kind(id))));
    }
    let have = items().filter(|(_, item)| item.have > 0).map(|(name, item)| format!("{name}: {}", item.have));
    out += &section("have", have);
    out += &section("settings", game.settings.iter().enumerate().map(|(id, on)| format!("option{id}: {on}")));
    out += &section("context", (0..game.variables.len()).map(|id| format!("v{id}: {}", variable(game, id))));
    let helpers = game.helpers.iter().enumerate().map(|(id, body)| format!("$helper{id}: \"{}\"", rule(game, body)));
    out += &section("helpers", helpers);
    let collect = items().filter(|(_, item)| !item.collect.is_empty());
    out += &section("collect", collect.map(|(name, item)| format!("{name}: \"{}\"", effects(game, &item.collect))));
    let anywhere = game.steps.iter().enumerate().filter(|(_, s)| s.at.is_none() && matches!(s.role, Role::Action));
    out += &section("anywhere", anywhere.map(|(id, step)| format!("A{id}: {}", braces(fields(game, step)))));
    out + &places(game, None)
}

/// The spots and areas that lie directly in `area`.
fn places(game: &Game, area: Option<usize>) -> String {
    let spots = (0..game.spots.len()).filter(|&id| game.spots[id].area == area);
    let areas = (0..game.areas.len()).filter(|&id| game.areas[id].parent == area);
    let inner =
        |id: usize| format!("Area{id}:\n{}", indent(&(enter(game, &game.areas[id].enter) + &places(game, Some(id)))));
    section("spots", spots.map(|id| format!("S{id}:\n{}", indent(&spot(game, id)))))
        + &section("areas", areas.map(inner))
}

fn spot(game: &Game, spot: usize) -> String {
    let (mut exits, mut locations, mut actions) = (Vec::new(), Vec::new(), Vec::new());
    for (id, step) in game.steps.iter().enumerate().filter(|(_, step)| step.at == Some(spot)) {
        let mut fields = fields(game, step);
        match &step.role {
            Role::Exit(back) => {
                fields.extend(match back {
                    Back::None => step.key.map(|_| "both: false".to_owned()),
                    Back::Same => step.key.is_none().then(|| "both: true".to_owned()),
                    Back::Own(own) => Some(format!("back: {}", braces(terms(game, own)))),
                });
                exits.push(format!("- {}", braces(fields)));
            }
            &Role::Visit(location) => {
                let first = game.first_visit(location).expect("this step visits it");
                fields.extend(match game.locations[location] {
                    _ if first != id => Some(format!("same_as: {}", game.visit_name(first))),
                    Some(item) if game.items[item].is_event => Some(format!("event: {}", game.item_name(item))),
                    Some(item) => Some(format!("item: {}", game.item_name(item))),
                    None => None,
                });
                locations.push(format!("L{id}: {}", braces(fields)));
            }
            Role::Action | Role::OnEmpty(_) => actions.push(format!("A{id}: {}", braces(fields))),
        }
    }
    let sections = [section("exits", exits), section("locations", locations), section("actions", actions)];
    enter(game, &game.spots[spot].enter) + &sections.concat()
}

fn variable(game: &Game, id: usize) -> String {
    let start = game.variables[id].start;
    let mut parts = match &game.variables[id].kind {
        Kind::Flag => vec![format!("start: {}", start == 1)],
        &Kind::Word { options } => {
            let words: Vec<String> = (0..options).map(|word| format!("w{word}")).collect();
            vec![format!("options: [{}]", words.join(", ")), format!("start: w{start}")]
        }
        Kind::Integer { max } => vec![format!("max: \"{}\"", number(game, max)), format!("start: {start}")],
        Kind::Spot if start == NOWHERE => vec!["spot: null".to_owned()],
        Kind::Spot => vec![format!("spot: S{start}")],
    };
    let on_empty = game.steps.iter().find(|step| matches!(step.role, Role::OnEmpty(empty) if empty == id));
    parts.extend(on_empty.map(|step| format!("on_empty: {}", braces(fields(game, step)))));
    braces(parts)
}

fn fields(game: &Game, step: &Step) -> Vec<String> {
    let mut fields: Vec<String> = Vec::from_iter(step.to.map(|to| match to {
        Place::Spot(spot) => format!("to: S{spot}"),
        Place::Variable(id) => format!("to: ^v{id}"),
    }));
    fields.extend(terms(game, &step.terms));
    fields.extend(step.key.map(|key| match step.more_keys {
        0 => format!("key: {}", game.item_name(key)),
        more => format!("key: \"{}{{{}}}\"", game.item_name(key), more + 1),
    }));
    fields.extend(price("first_price", &step.first_price));
    fields
}

fn terms(game: &Game, terms: &Terms) -> Vec<String> {
    let req = (terms.req != Rule::Free).then(|| format!("req: \"{}\"", rule(game, &terms.req)));
    let run = (!terms.effects.is_empty()).then(|| format!("do: \"{}\"", effects(game, &terms.effects)));
    [req, price("price", &terms.price), run].into_iter().flatten().collect()
}

fn price(field: &str, parts: &[(usize, i16)]) -> Option<String> {
    let amounts = parts.iter().map(|(id, amount)| format!("v{id}: {amount}")).collect();
    (!parts.is_empty()).then(|| format!("{field}: {}", braces(amounts)))
}

fn enter(game: &Game, run: &[Effect]) -> String {
    if run.is_empty() { String::new() } else { format!("enter: \"{}\"\n", effects(game, run)) }
}

fn rule(game: &Game, written: &Rule) -> String {
    let operand = |operand: &Rule| match operand {
        Rule::Has(..) | Rule::Setting(_) | Rule::Trick(_) | Rule::Helper(_) => rule(game, operand),
        _ => format!("({})", rule(game, operand)),
    };
    match written {
        Rule::Free => "true".to_owned(),
        &Rule::Has(item, 1) => game.item_name(item),
        &Rule::Has(item, copies) => format!("{}{{{copies}}}", game.item_name(item)),
        Rule::Setting(id) => format!("option{id}"),
        Rule::Trick(id) => format!("trick{id}"),
        Rule::Helper(id) => format!("$helper{id}"),
        &Rule::Is(id, value) => match game.variables[id].kind {
            Kind::Flag => format!("{}^v{id}", if value == 1 { "" } else { "not " }),
            _ => format!("^v{id} == {}", literal(game, id, value)),
        },
        Rule::Compare(left, sign, right) => format!("{} {sign} {}", number(game, left), number(game, right)),
        &Rule::Visited(location) => game
            .first_visit(location)
            .map_or("false".to_owned(), |step| format!("$visited(`{}`)", game.visit_name(step))),
        Rule::Within(area) => format!("WITHIN `Area{area}`"),
        Rule::Not(inner) => format!("not {}", operand(inner)),
        Rule::And(left, right) => format!("{} and {}", operand(left), operand(right)),
        Rule::Or(left, right) => format!("{} or {}", operand(left), operand(right)),
        Rule::If(test, then, otherwise) => choice(rule(game, test), rule(game, then), rule(game, otherwise)),
    }
}

fn number(game: &Game, written: &Number) -> String {
    match written {
        Number::Const(value) => value.to_string(),
        Number::Variable(id) => format!("^v{id}"),
        &Number::Count(item) => format!("$count({})", game.item_name(item)),
        &Number::PerCopy(base, each, item) => format!("{base} + {each} * $count({})", game.item_name(item)),
        Number::Arith(left, sign, right) => format!("(({}) {sign} ({}))", number(game, left), number(game, right)),
        Number::Min(left, right) => format!("$min({}, {})", number(game, left), number(game, right)),
        Number::Max(left, right) => format!("$max({}, {})", number(game, left), number(game, right)),
        Number::If(test, then, otherwise) => choice(rule(game, test), number(game, then), number(game, otherwise)),
    }
}

fn effects(game: &Game, run: &[Effect]) -> String {
    let effect = |effect: &Effect| match effect {
        &Effect::Put(id, value) => format!("^v{id} = {}", literal(game, id, value)),
        Effect::Mark(id) => format!("^v{id} = ^position"),
        Effect::Set(id, value) => format!("^v{id} = {}", number(game, value)),
        Effect::Raise(id, value) => format!("^v{id} += {}", number(game, value)),
        Effect::Lower(id, value) => format!("^v{id} -= {}", number(game, value)),
        Effect::Swap(left, right) => format!("SWAP ^v{left}, ^v{right}"),
        Effect::If(test, then, otherwise) if otherwise.is_empty() => {
            format!("IF ({}) {{ {} }}", rule(game, test), effects(game, then))
        }
        Effect::If(test, then, otherwise) => choice(rule(game, test), effects(game, then), effects(game, otherwise)),
        &Effect::Visit(location) => {
            game.first_visit(location).map_or("$pass".to_owned(), |step| format!("$visit(`{}`)", game.visit_name(step)))
        }
        &Effect::AddItem(item) => format!("$add_item({})", game.item_name(item)),
        &Effect::Collect(item) => format!("$collect({})", game.item_name(item)),
    };
    run.iter().map(effect).collect::<Vec<String>>().join("; ")
}

fn literal(game: &Game, variable: usize, value: i16) -> String {
    match game.variables[variable].kind {
        Kind::Flag => (value == 1).to_string(),
        Kind::Word { .. } => format!("'w{value}'"),
        Kind::Integer { .. } => value.to_string(),
        Kind::Spot if value == NOWHERE => "$default".to_owned(),
        Kind::Spot => format!("`S{value}`"),
    }
}

fn choice(test: String, then: String, otherwise: String) -> String {
    format!("IF ({test}) {{ {then} }} ELSE {{ {otherwise} }}")
}

fn braces(fields: Vec<String>) -> String {
    format!("{{{}}}", fields.join(", "))
}

fn section(key: &str, entries: impl IntoIterator<Item = String>) -> String {
    let body: String = entries.into_iter().map(|entry| indent(&entry)).collect();
    if body.is_empty() { body } else { format!("{key}:\n{body}") }
}

fn indent(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}
