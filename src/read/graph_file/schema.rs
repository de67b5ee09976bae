//! The JSON Schema of a graph file, from which editors complete and explain its keys.
//!
//! It knows the shape of the file. Whether names and rules make sense is for the reader to say.

use serde_json::{Map, Value as Json, json};

use super::{MAX_COUNT, MAX_NUMBER, VERSION, keys};

/// The JSON Schema (draft 7) of a graph file.
pub fn graph_file_schema() -> String {
    let mut schema = json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": "spotflood graph file"});
    for (key, value) in [
        ("type", json!("object")),
        ("required", json!(["start", "goal"])),
        ("additionalProperties", json!(false)),
        ("properties", properties(keys::TOP, top)),
        ("definitions", definitions()),
    ] {
        schema[key] = value;
    }
    format!("{schema:#}\n")
}

/// What a key holds, and what it means.
type Meaning = (Json, &'static str);

fn definitions() -> Json {
    let mut exit = object(keys::EXIT, step);
    exit["required"] = json!(["to"]);
    json!({
        "name": {"type": ["string", "number", "boolean"]},
        "names": either([named("name"), list(named("name"))]),
        "switch": either([json!({"type": "boolean"}), json!({"enum": ["yes", "no", "on", "off"]})]),
        "rule": {"type": ["string", "number", "boolean", "array"]},
        "amount": {"type": ["integer", "string"], "minimum": 0, "maximum": MAX_NUMBER},
        "counts": by_name(json!({"type": ["integer", "null"], "minimum": 0, "maximum": MAX_COUNT})),
        "inventory": either([named("counts"), named("name"), list(either([named("name"), named("counts")]))]),
        "price": by_name(either([named("amount"), object(keys::PRICE, step)])),
        "area": object(keys::AREA, place),
        "spot": object(keys::SPOT, place),
        "exit": either([named("name"), exit]),
        "action": object(keys::ACTION, step),
        "tricks": by_name(either([named("switch"), object(keys::TRICK, declaration)])),
    })
}

fn top(key: &str) -> Meaning {
    let default = |keys: &[&str]| by_name(either([named("name"), object(keys, declaration)]));
    let goal = object(&["at", "req"], step);
    match key {
        "$schema" => (json!({"type": "string"}), "Where an editor finds this schema."),
        "version" => (json!({"const": VERSION}), "The version of the file format."),
        "name" => (named("name"), "The game's title."),
        "start" => (named("name"), "The spot where play begins."),
        "goal" => (either([named("rule"), goal]), "What wins: a spot to be `at`, a `req` to meet, or both."),
        "have" => (named("inventory"), "Starting items: a mapping to counts, or a list for one each."),
        "settings" => (default(keys::WORD_SETTING), "Values that are fixed for a run, each with its default."),
        "tricks" => (either([named("inventory"), named("tricks")]), "Techniques that logic does not expect."),
        "context" => (by_name(object(keys::VARIABLE, declaration)), "Variables, which rules write as `^name`."),
        "helpers" => {
            (by_name(named("rule")), "Named rules (`$fly`), numbers (`$cost:num`) and effects (`$rest:action`).")
        }
        "collect" => (by_name(named("rule")), "For each item, an effect that runs with every copy gained."),
        "anywhere" => (by_name(named("action")), "Actions that can be taken at every spot."),
        "warps" => (by_name(named("action")), "As `anywhere`, but routes write these as warps."),
        "pool" => (named("inventory"), "Items that `spotflood fill` places in the empty locations."),
        "fill" => (object(keys::FILL, fill), "What is shuffled, and where it may go."),
        "items" => (by_name(words(&keys::ITEM_KINDS)), "The kind of each item, where its use would not tell."),
        "locks" => (by_name(object(keys::LOCK, step)), "Locks that several steps share."),
        "marks" => (named("names"), "Facts that `$visit` sets for good and `$visited` tests."),
        "data" => (default(&["options", "default", "spot", "area"]), "Constants that differ by spot, with defaults."),
        "health" => (named("name"), "The integer variable that `$harm` takes from."),
        "doing_without" => (json!({"enum": ["skip", "empty"]}), "Whether an item's location is skipped or is empty."),
        "not_modelled" => {
            (named("names"), "Ways to lose the real game that this file cannot show. It is then never called safe.")
        }
        "generated" => {
            (named("switch"), "Whether a program wrote the rules, so that `check` does not criticise their form.")
        }
        "never_given" => {
            (by_name(named("name")), "Names that the generator's rules ask for in vain, each with its source.")
        }
        "assumptions" => (named("names"), "Lines that every answer repeats."),
        _ => place(key),
    }
}

fn place(key: &str) -> Meaning {
    match key {
        "spots" => (by_name(named("spot")), "The places where the player can stand."),
        "areas" => (by_name(named("area")), "Groups of spots, such as floors and dungeons."),
        "exits" => (either([named("exit"), list(named("exit"))]), "The ways out of this spot."),
        "locations" => (by_name(either([named("name"), object(keys::LOCATION, step)])), "What can be taken once."),
        "actions" => (by_name(named("action")), "What can be done here any number of times."),
        "enter" => (named("rule"), "An effect that runs on every move in from outside."),
        "entering" => (named("rule"), "As `enter`, but `^position` is the spot left and `^newpos` the one entered."),
        "data" => (by_name(named("name")), "The value of each datum here."),
        "coord" => (json!({"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2}), "`[x, y]`."),
        _ => step(key),
    }
}

fn step(key: &str) -> Meaning {
    match key {
        "to" => (named("name"), "The spot to move to, or a spot variable such as `^save`."),
        "at" => (named("name"), "The spot to be at."),
        "req" => (named("rule"), "A rule that must hold, as in `Lamp and (Rope or Bomb{2})`."),
        "price" => (named("price"), "What is paid each time, as in `{coins: 20}`."),
        "first_price" => (named("price"), "What is paid the first time only."),
        "amount" => (named("amount"), "How much is paid."),
        "upfront" => (named("amount"), "The part that must be at hand under `--overdraft`."),
        "key" => (named("name"), "An item of which one is used up the first time, or several, as in `Key{3}`."),
        "count" => (named("amount"), "How many of this lock there are."),
        "lock" => (named("name"), "An entry of `locks`."),
        "do" => (named("rule"), "An effect, as in `^lever = true; ^coins += 5`."),
        "before" => (named("rule"), "An effect that runs before the price is paid."),
        "after" => (named("rule"), "An effect that runs after the move."),
        "or_stay" => (named("switch"), "Lets the step be taken while `to` holds no spot."),
        "millis" => (named("rule"), "How long the step takes, in whole milliseconds."),
        "seconds" => (named("rule"), "How long the step takes, in seconds. It adds to `millis`."),
        "name" => (named("name"), "The full name in answers and routes, if not the one in this file."),
        "source" => (named("name"), "The code that this was generated from, as `PATH:LINE` or `PATH:LINE: CODE`."),
        "both" => (named("switch"), "Whether the same exit also leads back."),
        "back" => (either([named("rule"), object(keys::TERMS, step)]), "A way back with a rule or terms of its own."),
        "saves" => (named("switch"), "Whether the game can be saved here, which `softlock` says of each trap."),
        "forced" => {
            (named("switch"), "Whether this must be taken before anything else is done here, if its `req` holds.")
        }
        "local" => (named("switch"), "Makes this a walk, which routes write as `Move to SPOT`."),
        "item" => (named("name"), "The pickup that lies here."),
        "event" => (named("name"), "The event that happens here. It is never shuffled."),
        "same_as" => (named("name"), "Makes this another way to the location `Spot > Name`."),
        "role" => (words(&keys::ROLES), "Whether answers list this as a check, as an event, or not at all."),
        _ => unreachable!("the schema has no `{key}`"),
    }
}

fn declaration(key: &str) -> Meaning {
    match key {
        "start" => (named("name"), "The first value. `true` or `false` makes a flag."),
        "default" => (named("name"), "The word that holds unless another is chosen."),
        "options" => (list(named("name")), "The words that this can hold."),
        "max" => (named("amount"), "The highest value."),
        "level" => (named("amount"), "The level that logic expects."),
        "spot" => (named("name"), "Makes this hold a spot, at first this one, or none if `null`."),
        "area" => (named("name"), "Makes this hold an area, at first this one, or none if `null`."),
        "clamp" => (named("switch"), "With `false`, the value has no maximum and may fall below 0."),
        "on_empty" => (named("action"), "The only step left while this is 0."),
        _ => unreachable!("the schema has no `{key}`"),
    }
}

fn fill(key: &str) -> Meaning {
    match key {
        "shuffle" => (named("names"), "Items that leave their locations and join the pool; `true` means all."),
        "shuffle_in" => (named("names"), "Places whose items join the pool."),
        "only_in" => (by_name(named("names")), "For each item, the places where it may go."),
        "fixed" => (named("names"), "Places that fill leaves as they are, even if they are empty."),
        "key_items" => (named("names"), "Items that count as progression even if no rule reads them."),
        "locks" => {
            (by_name(object(keys::LOOSE_LOCK, step)), "Locks for `design` to place, each a `key`, a `req` or both.")
        }
        "lockable" => (named("names"), "The exits that may take one of those locks, as `From ==> To`."),
        "filler_only" => (named("names"), "Places where nothing that opens anything may go."),
        _ => unreachable!("the schema has no `{key}`"),
    }
}

fn object(keys: &[&str], meaning: fn(&str) -> Meaning) -> Json {
    json!({"type": "object", "additionalProperties": false, "properties": properties(keys, meaning)})
}

fn properties(keys: &[&str], meaning: fn(&str) -> Meaning) -> Json {
    let property = |&key: &&str| {
        let (holds, description) = meaning(key);
        let mut property = optional(holds);
        property["description"] = description.into();
        (key.to_owned(), property)
    };
    keys.iter().map(property).collect::<Map<String, Json>>().into()
}

/// A mapping whose keys are the author's own names.
fn by_name(value: Json) -> Json {
    json!({"type": "object", "additionalProperties": optional(value)})
}

/// A key with nothing after it counts as left out.
fn optional(value: Json) -> Json {
    either([value, json!({"type": "null"})])
}

fn either<const N: usize>(choices: [Json; N]) -> Json {
    json!({"anyOf": choices[..]})
}

fn list(item: Json) -> Json {
    json!({"type": "array", "items": item})
}

fn named(definition: &str) -> Json {
    json!({"$ref": format!("#/definitions/{definition}")})
}

fn words<T>(choices: &[(&str, T)]) -> Json {
    json!({"enum": choices.iter().map(|(word, _)| *word).collect::<Json>()})
}
