//! Puts a diff into words, and leaves the layout open.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use crate::analysis::{Change, ChangeGroup, Diff, Direction, EditKind, Proof, RuleEdit, Shift};
use crate::render::formula::inventory;
use crate::render::snapshot::word;
use crate::render::text::{copies, count};

/// A rule is cut to about this many characters, around what differs.
const RULE_LENGTH: usize = 160;
/// How many words that both rules share are kept on each side of what differs.
const CONTEXT: usize = 5;

pub struct Outline {
    pub tone: Tone,
    pub verdict: String,
    pub detail: String,
    pub limits: Vec<String>,
    pub parts: Vec<Part>,
}

pub enum Tone {
    Good,
    Bad,
    Unsure,
}

pub enum Part {
    /// The parts after it hold under these settings. With a remark, there are none.
    Settings(String, &'static str),
    Finding(Finding),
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
    pub old: Option<String>,
    pub new: Option<String>,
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
    let mut parts = findings(diff);
    let idle = diff.idle_edits();
    let lists = [
        ("Whole game", verdicts(diff)),
        ("Required", shifts(&diff.required, |&n| if n == 0 { "optional".to_owned() } else { format!("{n} required") })),
        ("Placement", shifts(&diff.placement, |item| item.clone().unwrap_or_else(|| "nothing".to_owned()))),
        ("Starting items", shifts(&diff.start, u32::to_string)),
        ("Items to place", shifts(&diff.pool, u32::to_string)),
        ("Obtainable", shifts(&diff.obtainable, |&is| if is { "yes" } else { "no" }.to_owned())),
        ("Held before first gaining", diff.implies.iter().map(|(item, held)| (item.clone(), implied(held))).collect()),
        ("Access states", shifts(&diff.states, String::clone)),
        ("Edits with no effect found on any location or spot", idle.into_iter().map(row).collect()),
    ];
    parts.extend(
        lists.into_iter().filter(|(_, rows)| !rows.is_empty()).map(|(heading, rows)| Part::List(heading, rows)),
    );
    let mut limits = diff.limits.clone();
    for variation in &diff.variations {
        let set: Vec<String> = variation.set.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let remark = match &variation.diff {
            Diff { differs: true, .. } => "",
            Diff { proved: true, .. } => "nothing more differs.",
            _ => "no further difference was found.",
        };
        parts.push(Part::Settings(set.join(", "), remark));
        parts.extend(findings(&variation.diff));
        limits
            .extend(variation.diff.limits.iter().filter(|limit| !limits.contains(limit)).cloned().collect::<Vec<_>>());
    }
    let findings = parts.iter().filter_map(|part| if let Part::Finding(finding) = part { Some(finding) } else { None });
    let mut facts = findings.flat_map(|finding| &finding.effects).flat_map(|effect| &effect.facts);
    if facts.any(|(_, fact)| fact == "true" || fact == "false") {
        limits.push(
            "Formulas show only what differs: `true` is no further condition, and `false` no further way.".to_owned(),
        );
    }
    if !diff.unexercised.is_empty() {
        parts.push(Part::List("Edits that no comparison fully exercised", diff.unexercised.iter().map(row).collect()));
    }
    Outline { tone, verdict: verdict.to_owned(), detail, limits, parts }
}

fn headline(diff: &Diff) -> (Tone, &'static str, String) {
    if !diff.differs {
        return match diff.proof.filter(|_| diff.proved) {
            Some(proof) => {
                let reason = match proof {
                    Proof::SameSteps => "the steps mean the same one by one",
                    Proof::ExactFlood => "every place needs the same, and the flood is exact for both versions",
                    Proof::Search => "every place needs the same, and both versions have the same states",
                };
                let verdict = if diff.has_unseen_settings {
                    "No change in meaning under these settings."
                } else {
                    "No change in meaning."
                };
                (Tone::Good, verdict, format!("Proved: {reason}."))
            }
            None if diff.proof.is_some() => {
                let detail = "That is proved for the settings given, but more may differ under others.";
                (Tone::Unsure, "No difference found.", detail.to_owned())
            }
            None => {
                let detail = "Needs, placement, required items and implications were compared; more may differ.";
                (Tone::Unsure, "No difference found.", detail.to_owned())
            }
        };
    }
    let tally = |changes: &[Change], noun: &str| {
        let mut counts: BTreeMap<Direction, usize> = BTreeMap::new();
        changes.iter().for_each(|change| *counts.entry(change.change).or_default() += 1);
        let each = counts.into_iter().map(|(direction, number)| match direction {
            Direction::Both => format!("{} both looser and stricter", count(number, noun)),
            _ => format!("{} {}", count(number, noun), word(&direction)),
        });
        each.collect::<Vec<_>>()
    };
    let mut totals = [tally(&diff.changes, "location"), tally(&diff.spots, "spot")].concat();
    let elsewhere = diff.variations.iter().flat_map(|variation| &variation.diff.changes);
    let elsewhere = elsewhere.map(|change| &change.location).collect::<std::collections::BTreeSet<_>>().len();
    if diff.changes.is_empty() {
        totals.insert(0, "no location's needs differ".to_owned());
    }
    let others =
        if elsewhere > 0 { format!(" Under other settings: {}.", count(elsewhere, "location")) } else { String::new() };
    let proof = if diff.proved { "" } else { " More may differ." };
    (Tone::Bad, "The meaning changed:", format!("{}.{others}{proof}", totals.join(", ")))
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
        let facts = [
            ("was", change.old.as_ref().map(ToString::to_string)),
            ("now", change.new.as_ref().map(ToString::to_string)),
            ("witness", change.witness.as_ref().map(inventory)),
            ("lost with", change.lost_witness.as_ref().map(inventory)),
        ];
        let facts: Vec<_> = facts.into_iter().filter_map(|(label, fact)| Some((label, fact?))).collect();
        alike.entry((change.change, facts)).or_default().push(place);
    }
    let effect = |((direction, facts), places)| Effect { direction: word(&direction), places, facts };
    Finding {
        causes: group.causes.iter().copied().map(cause).collect(),
        effects: alike.into_iter().map(effect).collect(),
    }
}

fn cause(edit: &RuleEdit) -> Cause {
    let remark = match edit {
        RuleEdit { edit: EditKind::Added, .. } => " (added)",
        RuleEdit { edit: EditKind::Removed, .. } => " (removed)",
        _ => "",
    };
    let [old, new] = [&edit.old, &edit.new].map(|rule| rule.as_deref().map(|rule| Vec::from_iter(rule.split(' '))));
    let (before, after) = (old.clone().unwrap_or_default(), new.clone().unwrap_or_default());
    let head = before.iter().zip(&after).take_while(|(one, other)| one == other).count();
    let tail =
        before[head..].iter().rev().zip(after[head..].iter().rev()).take_while(|(one, other)| one == other).count();
    let is_long = [&edit.old, &edit.new].into_iter().flatten().any(|rule| rule.len() > RULE_LENGTH);
    let shortened = |words: Vec<&str>| {
        let [skipped, dropped] = [head, tail].map(|shared| if is_long { shared.saturating_sub(CONTEXT) } else { 0 });
        let mut length = 0;
        let fits = |word: &&&str| {
            length += word.len() + 1;
            length <= 2 * RULE_LENGTH
        };
        let kept: Vec<&str> = words[skipped..words.len() - dropped].iter().take_while(fits).copied().collect();
        let dots = |is_cut: bool| is_cut.then_some("...");
        let is_cut = skipped + kept.len() < words.len();
        dots(skipped > 0).into_iter().chain(kept).chain(dots(is_cut)).collect::<Vec<_>>().join(" ")
    };
    let place = edit.file.as_ref().zip(edit.line).map(|(file, line)| format!("{file}:{line}"));
    Cause { place, subject: format!("{}{remark}", edit.subject), old: old.map(shortened), new: new.map(shortened) }
}

fn row(edit: &RuleEdit) -> (String, String) {
    match cause(edit) {
        Cause { place: Some(place), subject, .. } => (place, subject),
        Cause { subject, .. } => (subject, String::new()),
    }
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
