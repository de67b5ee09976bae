//! The functions that rules may call without a helper defining them.

use super::super::items::key;
use super::super::modes::{Age, Time};
use super::super::spoiler::{Quest, Trial};
use super::super::syntax::{Expr, Form, Word, WordKind};
use super::{Clock, Reads, Rules, Scope};
use crate::model::{RuleId, Span, SpotId};
use crate::read::{Problem, suggest};

/// Each with the number of arguments that it takes.
const BUILTINS: [(&str, usize); 15] = [
    ("here", 1),
    ("at", 2),
    ("at_day", 0),
    ("at_night", 0),
    ("at_dampe_time", 0),
    ("has_bottle", 0),
    ("has_hearts", 1),
    ("has_stones", 1),
    ("has_medallions", 1),
    ("has_dungeon_rewards", 1),
    ("has_ocarina_buttons", 1),
    ("has_all_notes_for_song", 1),
    ("had_night_start", 0),
    ("can_live_dmg", 1),
    ("region_has_shortcuts", 1),
];

const UNKNOWN_BUILTIN: &str = "if a fork defines it in Python, write what it means as a helper in `LogicHelpers.json`. Only its first use is shown";

const BUTTONS: [(char, &str); 5] = [
    ('A', "Ocarina_A_Button"),
    ('<', "Ocarina_C_left_Button"),
    ('^', "Ocarina_C_up_Button"),
    ('v', "Ocarina_C_down_Button"),
    ('>', "Ocarina_C_right_Button"),
];

pub fn outranks_helpers(name: &str) -> bool {
    matches!(name, "here" | "at" | "at_day" | "at_night" | "at_dampe_time")
}

impl<'a> Rules<'a> {
    pub(super) fn builtin(&mut self, name: &Word<'a>, arguments: &[Expr<'a>], scope: Scope<'_, 'a>) -> RuleId {
        let settings = &self.seed.settings;
        match (&*name.text, arguments) {
            ("here", [rule]) => {
                self.reads |= Reads::REGION;
                self.at(scope.region, rule, scope)
            }
            ("at", [region, rule]) => {
                let region = self.region(region, scope);
                self.at(region.unwrap_or(scope.region), rule, scope)
            }
            ("at_day" | "at_night" | "at_dampe_time", [ignored, ..]) => {
                if self.reported.insert(name.span) {
                    let message = format!("the randomizer ignores what stands in brackets after `{}`", name.text);
                    self.reading.report(
                        Problem::warning("wrong-arguments", ignored.span, message).help("is an `and` missing?"),
                    );
                }
                self.builtin(name, &[], scope)
            }
            ("at_night", []) if scope.clock == Clock::NightBySong => {
                self.reads |= Reads::REGION;
                let word = |text: &'a str| Word { kind: WordKind::Name, text: text.into(), span: name.span };
                let song = Expr { form: Form::Word(word("Suns_Song")), span: name.span };
                self.call(&word("can_play"), &[song], scope)
            }
            ("at_day", []) => self.time_or_song(Time::Day, name.span, scope),
            ("at_night", []) => self.time_or_song(Time::Night, name.span, scope),
            ("at_dampe_time", []) => self.time(Time::Night, name.span, scope),
            ("has_bottle", []) => {
                // A second letter comes as an empty bottle.
                let ways = [self.items.of_groups(&mut self.graph.exprs, &["bottle"], 1), self.holds("Rutos_Letter", 2)];
                self.graph.exprs.any(ways)
            }
            ("has_hearts", [hearts]) => {
                let pieces = self.amount(hearts, scope).saturating_sub(3).saturating_mul(4);
                self.holds("Piece_of_Heart", pieces)
            }
            ("has_stones", [count]) => self.of_groups(&["stone"], count, scope),
            ("has_medallions", [count]) => self.of_groups(&["medallion"], count, scope),
            ("has_dungeon_rewards", [count]) => self.of_groups(&["stone", "medallion"], count, scope),
            ("has_ocarina_buttons", [count]) => self.of_groups(&["ocarina_button"], count, scope),
            ("has_all_notes_for_song", [song]) => {
                self.argument(song, scope).map_or(RuleId::FALSE, |song| self.notes(&song.text, song.span))
            }
            ("had_night_start", []) => RuleId::from_bool(matches!(
                settings.word("starting_tod"),
                "sunset" | "evening" | "midnight" | "witching-hour"
            )),
            ("can_live_dmg", [hearts]) => {
                let hearts = self.number(hearts, scope).unwrap_or(0.0);
                let multiplier = settings.word("damage_multiplier");
                RuleId::from_bool(multiplier != "ohko" && (multiplier != "quadruple" || hearts < 0.75))
            }
            ("region_has_shortcuts", [region]) => {
                let region = self.region(region, scope);
                RuleId::from_bool(
                    region.is_some_and(|region| settings.lists("dungeon_shortcuts", self.area_name(region))),
                )
            }
            (other, _) => match BUILTINS.iter().find(|(known, _)| *known == other) {
                Some(&(_, wanted)) => self.wrong_count(name, wanted, arguments.len()),
                None => self.unknown_name(name),
            },
        }
    }

    pub(super) fn subscript(&mut self, table: &Word<'a>, index: &Expr<'a>, scope: Scope<'_, 'a>) -> RuleId {
        let rows: Vec<(&str, bool)> = match &*table.text {
            "skipped_trials" => {
                self.seed.trials.iter().map(|(name, trial)| (&**name, *trial == Trial::Inactive)).collect()
            }
            "dungeon_mq" => self.seed.dungeons.iter().map(|(name, quest)| (&**name, *quest == Quest::Mq)).collect(),
            other => {
                let problem = Problem::error("unknown-name", table.span, format!("there is no table `{other}`"));
                return self.mistake(table.span, |_| problem.suggesting(other, ["skipped_trials", "dungeon_mq"]));
            }
        };
        let Some(Word { text, span, .. }) = self.argument(index, scope) else { return RuleId::FALSE };
        match rows.iter().find(|(name, _)| key(name) == key(&text)) {
            Some(&(_, holds)) => RuleId::from_bool(holds),
            None => self.mistake(span, |_| {
                let problem = Problem::error("unknown-name", span, format!("`{}` has no `{text}`", table.text));
                problem.suggesting(&text, rows.iter().map(|&(name, _)| name))
            }),
        }
    }

    pub(super) fn unknown_name(&mut self, word: &Word<'a>) -> RuleId {
        let Word { text, span, .. } = word;
        // A fork's own built-in may stand in a hundred rules, and one message about it is enough.
        let first = if text.starts_with(char::is_uppercase) {
            *span
        } else {
            *self.unknown.entry_ref(&**text).or_insert(*span)
        };
        self.mistake(first, |rules| {
            let (id, what) = if text.starts_with(char::is_uppercase) {
                ("unknown-item", "item, event or helper")
            } else {
                ("unknown-name", "helper, setting or trick")
            };
            let known = (rules.helpers.keys().map(String::as_str))
                .chain(rules.items.keys())
                .chain(rules.tricks.keys().copied())
                .chain(rules.seed.settings.names())
                .chain(rules.seed.derived.iter().map(|&(name, _)| name))
                .chain(BUILTINS.map(|(name, _)| name));
            let known: Vec<&str> = known.collect();
            if known.contains(&&**text) {
                return Problem::error("wrong-type", *span, format!("`{text}` cannot be used in this way"));
            }
            let problem = Problem::error(id, *span, format!("there is no {what} `{text}`"));
            match suggest(text, known) {
                Some(meant) => problem.meaning(meant),
                None if id == "unknown-name" => problem.help(UNKNOWN_BUILTIN),
                None => problem,
            }
        })
    }

    /// A whole number, written out or held by a setting.
    pub(super) fn amount(&mut self, expr: &Expr<'a>, scope: Scope<'_, 'a>) -> u32 {
        self.number(expr, scope).map_or(0, |number| number.ceil() as u32)
    }

    fn number(&mut self, expr: &Expr<'a>, scope: Scope<'_, 'a>) -> Option<f64> {
        let word = self.argument(expr, scope)?;
        let number = match word.kind {
            WordKind::Number => word.text.parse().ok(),
            WordKind::Name => self.setting(&word.text).and_then(serde_json::Value::as_f64),
            WordKind::Quoted => None,
        };
        if number.is_none() {
            self.mistake(word.span, |rules| {
                let message = format!("`{}` is not a number, or a setting that holds one", word.text);
                let others = rules.seed.settings.names().filter(|&name| name != word.text);
                Problem::error("wrong-type", word.span, message).suggesting(&word.text, others)
            });
        }
        number
    }

    fn region(&mut self, expr: &Expr<'a>, scope: Scope<'_, 'a>) -> Option<SpotId> {
        let Word { text, span, .. } = self.argument(expr, scope)?;
        self.map
            .find(&text)
            .ok_or_else(|| self.mistake(span, |rules| rules.map.unknown(&text, span, rules.reading)))
            .ok()
    }

    fn at(&mut self, region: SpotId, rule: &Expr<'a>, scope: Scope<'_, 'a>) -> RuleId {
        let lowered = self.whole(rule, Scope { region, clock: Clock::Ordinary, any_visit: false, ..scope });
        self.once_met(region, lowered, rule.span)
    }

    fn of_groups(&mut self, groups: &[&str], count: &Expr<'a>, scope: Scope<'_, 'a>) -> RuleId {
        let count = self.amount(count, scope);
        self.items.of_groups(&mut self.graph.exprs, groups, count)
    }

    fn notes(&mut self, song: &str, span: Span) -> RuleId {
        if key(song) == "Scarecrow_Song" {
            return self.items.of_groups(&mut self.graph.exprs, &["ocarina_button"], 2);
        }
        let Some((_, notes)) = self.seed.songs.iter().find(|(known, _)| key(known) == key(song)) else {
            return self.error("wrong-type", span, format!("`{song}` is not a song"));
        };
        // Before 7.1.138 there are no buttons to find.
        let buttons =
            BUTTONS.iter().filter(|(note, button)| notes.contains(*note) && self.items.find(button).is_some());
        let buttons: Vec<&str> = buttons.map(|&(_, button)| button).collect();
        let buttons: Vec<RuleId> = buttons.into_iter().map(|button| self.holds(button, 1)).collect();
        self.graph.exprs.all(buttons)
    }

    fn time_or_song(&mut self, time: Time, span: Span, scope: Scope<'_, 'a>) -> RuleId {
        let now = self.time(time, span, scope);
        if scope.clock == Clock::Carried || !self.modes.tracks_time() {
            return now;
        }
        let song = [self.holds("Ocarina", 1), self.holds("Suns_Song", 1), self.notes("Suns_Song", span)];
        let song = self.graph.exprs.all(song);
        self.graph.exprs.any([now, song])
    }

    fn time(&mut self, time: Time, span: Span, scope: Scope<'_, 'a>) -> RuleId {
        self.reads |= if time == Time::Day { Reads::DAY } else { Reads::NIGHT };
        let now = self.modes.is_time(&mut self.graph.exprs, time);
        if !scope.any_visit || !self.modes.tracks_time() {
            return now;
        }
        let by_age = Age::ALL.map(|age| {
            let is_age = self.modes.is_age(&mut self.graph.exprs, age);
            let visit = self.graph.exprs.all([is_age, now]);
            let visited = self.once_met(scope.region, visit, span);
            self.graph.exprs.all([is_age, visited])
        });
        self.graph.exprs.any(by_age)
    }
}
