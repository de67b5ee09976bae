//! Puts a diff into words, and leaves the layout open.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, IndexSet};

use super::marking::{Marked, marked};
use crate::analysis::{Answer, Change, ChangeGroup, Diff, Direction, EditKind, Impact, Proof, RuleEdit, Shift};
use crate::render::formula::inventory;
use crate::render::text::Tone;
use crate::render::text::word;
use crate::render::text::{copies, count};

pub struct Outline {
    pub tone: Tone,
    pub verdict: String,
    pub detail: String,
    pub limits: Vec<String>,
    pub parts: Vec<Part>,
}

pub enum Part {
    /// The parts after it hold under these settings.
    Settings(String),
    Finding(Finding),
    /// Edits that no finding has.
    Edits(&'static str, Vec<Cause>),
    List(&'static str, Vec<(String, String)>),
    Route(&'static str, String),
}

pub struct Finding {
    pub causes: Vec<Cause>,
    pub effects: Vec<Effect>,
}

pub struct Cause {
    /// `file:line`.
    pub place: Option<String>,
    pub subject: String,
    /// What else is known of it, in our own words.
    pub remark: Option<String>,
    /// The settings under which a player comes to it.
    pub set: Option<String>,
    pub old: Option<Marked>,
    pub new: Option<Marked>,
}

/// The places that changed in just the same way.
pub struct Effect {
    pub direction: String,
    pub places: Vec<String>,
    /// Each with its label.
    pub facts: Vec<(&'static str, String)>,
}

pub fn of(diff: &Diff) -> Outline {
    let (tone, verdict, detail) = headline(diff);
    let lists = [
        ("Renamed", diff.renamed.iter().map(|(old, new)| (old.clone(), format!("-> {new}"))).collect()),
        ("Whole game", verdicts(diff)),
        ("Points of no return", returns(diff)),
        ("Required", shifts(&diff.required, |&n| if n == 0 { "optional".to_owned() } else { format!("{n} required") })),
        ("Hard and logic marks", shifts(&diff.marks, word)),
        ("Placement", shifts(&diff.placement, |item| item.clone().unwrap_or_else(|| "nothing".to_owned()))),
        ("Starting items", shifts(&diff.start, u32::to_string)),
        ("Items to place", shifts(&diff.pool, u32::to_string)),
        ("Obtainable", shifts(&diff.obtainable, |&is| if is { "yes" } else { "no" }.to_owned())),
        ("Held before first gaining", diff.implies.iter().map(|(item, held)| (item.clone(), implied(held))).collect()),
        ("Access states", shifts(&diff.states, String::clone)),
    ];
    let mut parts = findings(diff);
    parts.extend(
        lists.into_iter().filter(|(_, rows)| !rows.is_empty()).map(|(heading, rows)| Part::List(heading, rows)),
    );
    let varied: Vec<_> = diff.variations.iter().filter(|variation| variation.diff.has_effect).collect();
    let (mut limits, mut causes) = (diff.limits.clone(), Vec::new());
    let mut later = Vec::new();
    for variation in &varied {
        later.push(Part::Settings(assignments(&variation.set)));
        later.extend(findings(&variation.diff));
        later.extend(variation.diff.softlock.map(|_| Part::List("Whole game", verdicts(&variation.diff))));
        if !variation.diff.points_of_no_return.is_empty() {
            later.push(Part::List("Points of no return", returns(&variation.diff)));
        }
        for limit in &variation.diff.limits {
            if !limits.contains(limit) {
                limits.push(limit.clone());
            }
        }
    }
    for diff in varied.iter().map(|variation| &variation.diff).chain([diff]) {
        causes.extend(diff.groups().into_iter().flat_map(|group| group.causes).map(|edit| (&edit.subject, edit.line)));
    }
    let rest = diff.edits.iter().filter(|edit| !causes.contains(&(&edit.subject, edit.line)));
    let (harmless, others): (Vec<&RuleEdit>, Vec<_>) = rest.partition(|edit| edit.impact == Impact::Harmless);
    let heading = if causes.is_empty() { "Edits" } else { "Other edits" };
    for (heading, edits) in
        [(heading, others), ("Harmless edits", harmless)].into_iter().filter(|(_, edits)| !edits.is_empty())
    {
        let listed =
            |edit: &RuleEdit| Cause { set: (!edit.set.is_empty()).then(|| assignments(&edit.set)), ..cause(edit) };
        parts.push(Part::Edits(heading, edits.into_iter().map(listed).collect()));
    }
    parts.append(&mut later);
    let findings = parts.iter().filter_map(|part| if let Part::Finding(finding) = part { Some(finding) } else { None });
    let mut facts = findings.flat_map(|finding| &finding.effects).flat_map(|effect| &effect.facts);
    if facts.any(|(label, _)| ONE_SIDED.contains(label)) {
        limits.push("Formulas leave out what both versions ask for.".to_owned());
    }
    if varied.iter().map(|variation| &variation.diff).chain([diff]).any(|diff| !diff.ways_out.is_empty()) {
        limits.push("Ways out are those of the room, for a player who finds nothing in it.".to_owned());
    }
    Outline { tone, verdict: verdict.to_owned(), detail, limits, parts }
}

pub fn assignments(set: &BTreeMap<String, String>) -> String {
    set.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(", ")
}

/// It holds nothing from the game's files.
fn headline(diff: &Diff) -> (Tone, &'static str, String) {
    let edits = count(diff.edits.len(), "edit");
    match (diff.differs, diff.has_effect, diff.proof) {
        _ if diff.presence == Some(EditKind::Added) => {
            (Tone::Unsure, "The game was added.", "There is nothing to compare it with.".to_owned())
        }
        _ if diff.presence.is_some() => {
            (Tone::Bad, "The game was removed.", "There is nothing to compare it with.".to_owned())
        }
        (false, _, Some(Proof::HarmlessEdits)) => {
            (Tone::Good, "No change in meaning.", format!("Proved for all settings: {edits} that no play can tell."))
        }
        (false, _, Some(_)) => (
            Tone::Good,
            "No change in meaning.",
            "Proved for all settings: the steps mean the same one by one.".to_owned(),
        ),
        (false, _, None) => (
            Tone::Unsure,
            "No difference found in the stored answers.",
            "The steps were not compared, so more may differ.".to_owned(),
        ),
        (true, false, _) => {
            (Tone::Unsure, "The logic changed:", format!("{edits}. No effect was shown, and none was ruled out."))
        }
        (true, true, Some(Proof::SameSteps | Proof::HarmlessEdits)) => (
            Tone::Unsure,
            "Only names changed:",
            format!("{}. All else is proved to mean the same.", count(diff.renamed.len(), "rename")),
        ),
        (true, true, _) if !diff.changes_answers() => {
            let renames = count(diff.renamed.len(), "rename");
            (
                Tone::Unsure,
                "The logic changed:",
                format!("{renames}, {edits}. No other effect was shown, and none was ruled out."),
            )
        }
        (true, true, _) => {
            let given = effects(&[diff]);
            let others = effects(&diff.variations.iter().map(|variation| &variation.diff).collect::<Vec<_>>());
            let mut detail = match (given.is_empty(), others.is_empty()) {
                (_, true) => format!("{}.", given.join(", ")),
                (true, false) => format!("under other settings, {}.", others.join(", ")),
                (false, false) => format!("{}. Under other settings: {}.", given.join(", "), others.join(", ")),
            };
            let is_open = |edit: &RuleEdit| edit.impact == Impact::Unknown;
            detail += if diff.proved && !diff.edits.iter().any(is_open) { "" } else { " More may differ." };
            (Tone::Bad, "The meaning changed:", detail)
        }
    }
}

/// What changed in any of `diffs`, the gravest first.
fn effects(diffs: &[&Diff]) -> Vec<String> {
    let mut effects: IndexSet<String> = IndexSet::new();
    for diff in diffs {
        effects.extend(diff.winnable.map(|shift| match shift.new {
            Answer::Yes => "the game can now be won".to_owned(),
            _ => "the game can no longer be won".to_owned(),
        }));
        let verdict = diff.softlock.filter(|_| diff.winnable.is_none());
        effects.extend(
            verdict.map(|shift| format!("{} becomes {}", word(&shift.old), word(&shift.new)).replace('_', " ")),
        );
    }
    type Changes = fn(&Diff) -> &[Change];
    let kinds: [(&str, Changes); 2] = [("location", |diff| &diff.changes), ("spot", |diff| &diff.spots)];
    for (noun, changes) in kinds {
        let mut places: BTreeMap<Direction, BTreeSet<&String>> = BTreeMap::new();
        for change in diffs.iter().flat_map(|diff| changes(diff)) {
            places.entry(change.change).or_default().insert(&change.location);
        }
        effects.extend(
            places.into_iter().map(|(way, places)| format!("{} {}", count(places.len(), noun), direction(way))),
        );
    }
    for (way, noun) in [(Direction::Stricter, "new dead end"), (Direction::Looser, "dead end")] {
        let changes = diffs.iter().flat_map(|diff| &diff.ways_out).filter(|change| change.change == way);
        let spots: BTreeSet<&String> = changes.map(|change| &change.location).collect();
        let opened = if way == Direction::Looser { " with a new way out" } else { "" };
        if !spots.is_empty() {
            effects.insert(count(spots.len(), noun) + opened);
        }
    }
    for diff in diffs {
        let added = diff.points_of_no_return.values().filter(|shift| shift.new).count();
        effects.extend(diff.goal.iter().map(|goal| format!("the goal {}", direction(goal.change))));
        let tallies = [
            (added, "new point", " of no return"),
            (diff.points_of_no_return.len() - added, "point", " of no return gone"),
            (diff.renamed.len(), "rename", ""),
            (diff.required.len(), "item", " required more or less"),
            (diff.marks.len(), "hard or logic mark", ""),
            (diff.placement.len(), "location", " holding something else"),
            (diff.start.len(), "starting item", ""),
            (diff.pool.len(), "item", " of the pool"),
            (diff.obtainable.len(), "item", " newly in or out of reach"),
            (diff.implies.len(), "item", " with other prerequisites"),
            (diff.states.len(), "access state", ""),
        ];
        effects
            .extend(tallies.iter().filter(|tally| tally.0 > 0).map(|&(number, noun, what)| count(number, noun) + what));
        effects.extend(
            diff.play
                .iter()
                .map(|play| format!("a play that only the {} version has", if play.is_new { "new" } else { "old" })),
        );
    }
    effects.into_iter().collect()
}

fn direction(direction: Direction) -> String {
    if direction == Direction::Both { "both looser and stricter".to_owned() } else { word(&direction) }
}

fn findings(diff: &Diff) -> Vec<Part> {
    let mut groups = diff.groups();
    groups.sort_by_key(|group| group.locations.is_empty());
    let plays = diff.play.iter().map(|play| {
        let heading = if play.is_new {
            "Only the new version can end up where this play does, holding the same"
        } else {
            "Only the old version can end up where this play does, holding the same"
        };
        Part::Route(heading, play.route.to_string())
    });
    groups.iter().map(finding).map(Part::Finding).chain(plays).collect()
}

fn finding(group: &ChangeGroup<'_>) -> Finding {
    let locations = group.goal.iter().chain(&group.locations).map(|change| (change.location.clone(), change));
    let spots = group.spots.iter().map(|change| (format!("{} (spot)", change.location), change));
    let mut alike: IndexMap<_, Vec<String>> = IndexMap::new();
    for (place, change) in locations.chain(spots) {
        let mut facts = formulas(change);
        facts.extend(change.witness.as_ref().map(|held| ("witness", inventory(held))));
        facts.extend(change.lost_witness.as_ref().map(|held| ("lost with", inventory(held))));
        alike.entry((change.change, facts)).or_default().push(place);
    }
    let effect = |((direction, facts), places)| Effect { direction: word(&direction), places, facts };
    Finding {
        causes: group.causes.iter().copied().map(cause).collect(),
        effects: alike.into_iter().map(effect).chain(group.ways_out.iter().map(|change| way_out(change))).collect(),
    }
}

/// The labels of a formula that stands alone, since nothing is left of the other once what they share is taken away.
const ONE_SIDED: [&str; 4] = ["new way", "lost way", "new need", "lost need"];

fn formulas(change: &Change) -> Vec<(&'static str, String)> {
    let [new_way, lost_way, new_need, lost_need] = ONE_SIDED;
    let [old, new] = [&change.old, &change.new].map(|formula| formula.as_ref().map(ToString::to_string));
    let alone = match (old.as_deref(), new.as_deref()) {
        (Some("false"), Some("true")) => Some((new_way, "with nothing more")),
        (Some("true"), Some("false")) => Some((lost_way, "with nothing more")),
        (Some("false"), Some(new)) => Some((new_way, new)),
        (Some(old), Some("false")) => Some((lost_way, old)),
        (Some("true"), Some(new)) => Some((new_need, new)),
        (Some(old), Some("true")) => Some((lost_need, old)),
        _ => None,
    };
    match alone {
        Some((label, formula)) => vec![(label, formula.to_owned())],
        None => old.map(|old| ("was", old)).into_iter().chain(new.map(|new| ("now", new))).collect(),
    }
}

pub fn way_out(change: &Change) -> Effect {
    let (direction, label) =
        if change.change == Direction::Looser { ("way out", "frees") } else { ("dead end", "strands") };
    let mut facts = match (&change.old, &change.new) {
        (None, Some(new)) => vec![("out by", new.to_string())],
        _ => formulas(change),
    };
    facts.extend(change.witness.as_ref().map(|held| (label, format!("a player with {}", inventory(held)))));
    Effect { direction: direction.to_owned(), places: vec![change.location.clone()], facts }
}

fn returns(diff: &Diff) -> Vec<(String, String)> {
    let told = |is_final: bool| {
        if is_final { "no way leads back any more" } else { "a way leads back now, or the step is gone" }
    };
    diff.points_of_no_return.iter().map(|(step, shift)| (step.clone(), told(shift.new).to_owned())).collect()
}

fn cause(edit: &RuleEdit) -> Cause {
    let remark = match edit.edit {
        EditKind::Changed if edit.also.is_empty() => edit.change.map(direction),
        EditKind::Changed => Some(format!("its {} changed", edit.also.join(" and "))),
        other => Some(word(&other)),
    };
    let rules = [&edit.old, &edit.new]
        .map(|rule| rule.as_deref().filter(|&rule| edit.edit == EditKind::Changed || rule != "true"));
    let [old, new] = marked(rules);
    let place = edit.file.as_ref().zip(edit.line).map(|(file, line)| format!("{file}:{line}"));
    Cause { place, subject: edit.subject.clone(), remark, set: None, old, new }
}

fn arrow<T>(shift: &Shift<T>, shown: impl Fn(&T) -> String) -> String {
    format!("{} -> {}", shown(&shift.old), shown(&shift.new))
}

fn shifts<T>(shifts: &BTreeMap<String, Shift<T>>, shown: impl Fn(&T) -> String) -> Vec<(String, String)> {
    shifts.iter().map(|(name, shift)| (name.clone(), arrow(shift, &shown))).collect()
}

fn verdicts(diff: &Diff) -> Vec<(String, String)> {
    let winnable = diff.winnable.iter().map(|shift| ("can be won".to_owned(), arrow(shift, word)));
    winnable.chain(diff.softlock.iter().map(|shift| ("softlock verdict".to_owned(), arrow(shift, word)))).collect()
}

fn implied(held: &BTreeMap<String, Shift<u32>>) -> String {
    let each = [("now also", true), ("no longer", false)].into_iter().filter_map(|(lead, is_more)| {
        let own = held.iter().filter(|(_, shift)| (shift.new > shift.old) == is_more);
        let items: Vec<String> = own.map(|(item, shift)| copies(item, shift.old.max(shift.new))).collect();
        (!items.is_empty()).then(|| format!("{lead} {}", items.join(", ")))
    });
    each.collect::<Vec<_>>().join("; ")
}
