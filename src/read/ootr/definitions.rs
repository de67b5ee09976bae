//! Lists what the normal, Master Quest and glitched files say, for `diff` to compare under all settings at once.

use std::path::Path;
use std::sync::Arc;

use hashbrown::HashMap;

use super::dialect;
use super::files::{self, Entry, Helpers, Region};
use super::items::key;
use super::syntax::{Expr, Form, Operator, Word, WordKind, is_name_character};
use super::tables::RANDOMIZER;
use super::version::{Difference, Version};
use crate::model::{Clause, Compare, Definition, Scope, Sources, Span};
use crate::read::Reading;
use crate::read::json::Document;

/// Each folder of world files, and how subjects are marked as its own.
const WORLDS: [(&str, &str); 2] = [("World", ""), ("Glitched World", " (glitched)")];

/// The helpers that the reader adds to rules of its own accord, with their arguments.
const ADDED: [(&str, &[&str]); 4] =
    [("can_play", &["Suns_Song"]), ("found_bombchus", &[]), ("has_bottle", &[]), ("guarantee_hint", &[])];

/// Limits that only a file which the reader would refuse can reach.
const MAX_DEPTH: usize = 256;
const MAX_WORK: usize = 5_000_000;

/// Opens the world files that are not open yet. One that cannot be made out gets no definitions.
pub fn list(folder: &Path, helper_file: &Document, helpers: &Helpers, reading: &mut Reading) -> Vec<Definition> {
    let mut lister = Lister { helpers, expanded: HashMap::new(), depth: 0, work: 0, is_cut: false, list: Vec::new() };
    for (world, mark) in WORLDS {
        let files = reading.files.list(&folder.join(world)).unwrap_or_default();
        let mut names: Vec<String> =
            files.iter().filter_map(|file| Some(file.file_name()?.to_str()?.to_owned())).collect();
        names.retain(|name| name.ends_with(".json") && !name.starts_with('.'));
        names.sort_unstable();
        for name in names {
            let Some(document) = dialect::open_logic(&folder.join(world).join(&name), reading) else { continue };
            let mut own = Reading::default();
            let regions = files::regions(&document, &mut own).filter(|_| !own.has_errors());
            let mark = format!("{mark}{}", if name.ends_with(" MQ.json") { " (Master Quest)" } else { "" });
            match regions {
                Some(regions) => regions.iter().for_each(|region| lister.region(region, &name, &mark)),
                None => lister.as_text(&format!("{world}/{name}"), &document),
            }
        }
    }
    for (name, arguments) in ADDED {
        let arguments: Vec<Name> = arguments.iter().map(|&text| (WordKind::Name, text.to_owned())).collect();
        if let Some(body) = helpers.get(name).and_then(|helper| helper.body.as_ref()) {
            let rule = lister.call(name, arguments).clause;
            lister.list.push(Definition::rule(format!("the helper {name}"), Scope::Game, Some(body.span), rule));
        }
    }
    if lister.is_cut {
        lister.as_text(super::HELPERS, helper_file);
    }
    lister.list.extend(randomizer(&reading.sources));
    lister.list
}

/// The version rises with nearly every commit, so it counts only by what the reader makes of it.
fn randomizer(sources: &Sources) -> Option<Definition> {
    let (file, source) =
        sources.files.iter_enumerated().find(|(_, file)| Path::new(&file.path).ends_with(RANDOMIZER))?;
    let mut table: serde_json::Map<String, serde_json::Value> = serde_json::from_str(&source.text).ok()?;
    let version: Version = serde_json::from_value(table.remove("version")?).ok()?;
    let differences: Vec<Difference> = Difference::ALL.into_iter().filter(|&one| version.has(one)).collect();
    let (span, value) =
        (Span { file, start: 0, end: 0 }, format!("{differences:?} {}", serde_json::Value::from(table)));
    Some(Definition::value(format!("the file {RANDOMIZER}"), Scope::Game, Some(span), value))
}

/// A word, with its helper's arguments put in.
type Name = (WordKind, String);

/// The parameters of the helper that is being expanded, with their arguments.
type Bindings<'b> = &'b [(&'b String, Name)];

#[derive(Clone)]
struct Expanded {
    clause: Arc<Clause>,
    /// Whether it names day, and night.
    times: [bool; 2],
}

struct Lister<'a> {
    helpers: &'a Helpers<'a>,
    expanded: HashMap<(String, Vec<Name>), Expanded>,
    depth: usize,
    work: usize,
    /// Whether a helper was left unexpanded at a limit.
    is_cut: bool,
    list: Vec<Definition>,
}

impl Lister<'_> {
    fn as_text(&mut self, name: &str, document: &Document) {
        let (span, text) = (document.span(&document.text[..0]), document.text.split_whitespace().collect::<Vec<_>>());
        self.list.push(Definition::value(format!("the file {name}"), Scope::Game, Some(span), text.join(" ")));
    }

    fn region(&mut self, region: &Region, file: &str, mark: &str) {
        let Region { name, dungeon, hint_area, times, savewarp, exits, locations, events } = region;
        let scope = |to: Option<&str>| Scope::Spot(name.text.to_string(), to.map(str::to_owned));
        let mut value = format!("in {file}");
        value.extend(times.iter().map(|time| format!(", time: {}", time.name())));
        for (key, field) in [("dungeon", dungeon), ("hint", hint_area), ("savewarp", savewarp)] {
            value.extend(field.iter().map(|field| format!(", {key}: {}", field.text)));
        }
        self.list.push(Definition::value(
            format!("the region {}{mark}", name.text),
            scope(None),
            Some(name.span),
            value,
        ));
        for exit in exits {
            self.entry(
                format!("{} ==> {}{mark}", name.text, exit.name.text),
                scope(Some(&exit.name.text)),
                exit,
                "an exit",
            );
        }
        for (entries, kind) in [(locations, "a location"), (events, "an event")] {
            for entry in entries {
                self.entry(format!("{} > {}{mark}", name.text, entry.name.text), scope(None), entry, kind);
            }
        }
    }

    /// That it is there counts too: `logic_rules=none` opens an exit whose rule is `False`.
    fn entry(&mut self, subject: String, scope: Scope, entry: &Entry, kind: &str) {
        if let Some(rule) = &entry.rule {
            let rule = self.whole(rule, &[]);
            self.list.push(Definition::rule(subject.clone(), scope.clone(), Some(entry.span), rule));
        }
        self.list.push(Definition::value(subject, scope, Some(entry.span), kind.to_owned()));
    }

    /// A rule that names both day and night means something else by them, even where one of them decides nothing.
    fn whole(&mut self, rule: &Expr, bindings: Bindings) -> Arc<Clause> {
        match self.clause(rule, bindings) {
            Expanded { clause, times: [true, true] } => Clause::Function("on any visit".to_owned(), clause).into(),
            Expanded { clause, .. } => clause,
        }
    }

    fn clause(&mut self, expr: &Expr, bindings: Bindings) -> Expanded {
        self.work += 1;
        let plain = |clause: Clause| Expanded { clause: clause.into(), times: [false; 2] };
        match &expr.form {
            Form::Word(word) => match substituted(word, bindings) {
                (WordKind::Name, name) => self.call(&name, Vec::new()),
                other => plain(count(&other, 1)),
            },
            Form::All(operands) | Form::Any(operands) => {
                self.depth += 1;
                let each: Vec<Expanded> = operands.iter().map(|operand| self.clause(operand, bindings)).collect();
                self.depth -= 1;
                let times = [0, 1].map(|time| each.iter().any(|one| one.times[time]));
                let join = if matches!(expr.form, Form::All(_)) { Clause::All } else { Clause::Any };
                Expanded { clause: join(each.into_iter().map(|one| one.clause).collect()).into(), times }
            }
            Form::Not(operand) => {
                let Expanded { clause, times } = self.clause(operand, bindings);
                Expanded { clause: Clause::Not(clause).into(), times }
            }
            Form::Compare(operator, sides) => plain(comparison(*operator, sides, bindings)),
            Form::Call(name, arguments) => match (&*substituted(name, bindings).1, &arguments[..]) {
                ("here", [rule]) => plain(Clause::Function("here".to_owned(), self.whole(rule, bindings))),
                ("at", [region, rule]) => {
                    plain(Clause::Function(format!("at {}", spelled(region, bindings)), self.whole(rule, bindings)))
                }
                (name, _) => match arguments.iter().map(|argument| word(argument, bindings)).collect() {
                    Some(arguments) => self.call(name, arguments),
                    None => plain(Clause::AtLeast(spelled(expr, bindings), 1)),
                },
            },
            Form::Tuple(members) => {
                plain(match members.iter().map(|one| word(one, bindings)).collect::<Vec<_>>()[..] {
                    [Some(ref item), Some((WordKind::Number, ref copies))] if let Ok(copies) = copies.parse() => {
                        count(item, copies)
                    }
                    _ => Clause::AtLeast(spelled(expr, bindings), 1),
                })
            }
            Form::Subscript(..) => plain(Clause::AtLeast(spelled(expr, bindings), 1)),
        }
    }

    /// A helper, or else whatever the reader takes the name for.
    fn call(&mut self, name: &str, arguments: Vec<Name>) -> Expanded {
        let times = [name == "at_day", matches!(name, "at_night" | "at_dampe_time")];
        let text = match &arguments[..] {
            [] => name.to_owned(),
            _ => format!("{name}({})", arguments.iter().map(quoted).collect::<Vec<_>>().join(", ")),
        };
        let helper = self.helpers.get(name).filter(|helper| helper.parameters.len() == arguments.len());
        let helper = helper.filter(|_| times == [false; 2] && !matches!(name, "True" | "False"));
        let is_within_limits = self.depth < MAX_DEPTH && self.work < MAX_WORK;
        self.is_cut |= helper.is_some() && !is_within_limits;
        let Some((helper, body)) = helper.filter(|_| is_within_limits).and_then(|one| Some((one, one.body.as_ref()?)))
        else {
            let clause = match &*text {
                "True" => Clause::All(Vec::new()),
                "False" => Clause::Any(Vec::new()),
                _ if arguments.is_empty() && is_capitalised(name) => count(&(WordKind::Name, text), 1),
                _ => Clause::AtLeast(text, 1),
            };
            return Expanded { clause: clause.into(), times };
        };
        let usage = (name.to_owned(), arguments);
        if let Some(known) = self.expanded.get(&usage) {
            return known.clone();
        }
        let bindings: Vec<_> = helper.parameters.iter().zip(usage.1.iter().cloned()).collect();
        self.depth += 1;
        let Expanded { clause, times } = self.clause(body, &bindings);
        self.depth -= 1;
        let expanded = Expanded { clause: Clause::Helper(text, clause).into(), times };
        self.expanded.entry(usage).or_insert(expanded).clone()
    }
}

/// The names of items and events are, and those of settings and tricks are not.
fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// An item is the same whether it is written bare or in quotes.
fn count(item: &Name, copies: u32) -> Clause {
    let name = if is_capitalised(&item.1) { key(&item.1).into_owned() } else { format!("({})", quoted(item)) };
    Clause::AtLeast(name, copies)
}

fn comparison(operator: Operator, sides: &[Expr; 2], bindings: Bindings) -> Clause {
    let [left, right] = sides.each_ref().map(|side| spelled(side, bindings));
    let is_spelling =
        |side: &Expr| matches!(word(side, bindings), Some((WordKind::Name, name)) if is_capitalised(&name));
    let test = |sign: &str| Clause::AtLeast(format!("{left} {sign} {right}"), 1);
    match operator {
        // This is how `can_use(item)` tells which item it was given.
        Operator::Order(Compare::Eq) if sides.iter().all(is_spelling) => {
            if left == right {
                Clause::All(Vec::new())
            } else {
                Clause::Any(Vec::new())
            }
        }
        Operator::Order(Compare::Eq) => test("=="),
        Operator::Order(Compare::Ne) => test("!="),
        Operator::Order(Compare::Lt) => test("<"),
        Operator::Order(Compare::Le) => test("<="),
        Operator::Order(Compare::Gt) => test(">"),
        Operator::Order(Compare::Ge) => test(">="),
        Operator::In => test("in"),
        Operator::NotIn => Clause::Not(test("in").into()),
    }
}

fn word(expr: &Expr, bindings: Bindings) -> Option<Name> {
    if let Form::Word(word) = &expr.form { Some(substituted(word, bindings)) } else { None }
}

/// Helpers are macros: a parameter stands for its argument as written, even as a word inside quotes.
fn substituted(word: &Word, bindings: Bindings) -> Name {
    let argument = |name: &str| bindings.iter().find(|(parameter, _)| *parameter == name).map(|(_, argument)| argument);
    match (word.kind, argument(&word.text)) {
        (WordKind::Name, Some(argument)) => argument.clone(),
        (WordKind::Quoted, _) => {
            let pieces = word.text.split_inclusive(|character| !is_name_character(character)).flat_map(|piece| {
                let (name, rest) = piece.split_at(piece.trim_end_matches(|last| !is_name_character(last)).len());
                [argument(name).map_or(name, |(_, text)| text), rest]
            });
            (WordKind::Quoted, pieces.collect())
        }
        _ => (word.kind, word.text.to_string()),
    }
}

fn quoted((kind, text): &Name) -> String {
    if *kind == WordKind::Quoted { format!("'{text}'") } else { text.clone() }
}

/// A text that only expressions of the same meaning have.
fn spelled(expr: &Expr, bindings: Bindings) -> String {
    let each =
        |exprs: &[Expr], joint: &str| exprs.iter().map(|one| spelled(one, bindings)).collect::<Vec<_>>().join(joint);
    let name = |word: &Word| quoted(&substituted(word, bindings));
    match &expr.form {
        Form::Word(word) => name(word),
        Form::All(operands) => format!("({})", each(operands, " and ")),
        Form::Any(operands) => format!("({})", each(operands, " or ")),
        Form::Not(operand) => format!("not {}", spelled(operand, bindings)),
        Form::Compare(operator, sides) => format!("({})", comparison(*operator, sides, bindings)),
        Form::Tuple(members) => format!("({})", each(members, ", ")),
        Form::Call(function, arguments) => format!("{}({})", name(function), each(arguments, ", ")),
        Form::Subscript(table, index) => format!("{}[{}]", table.text, spelled(index, bindings)),
    }
}
