//! Turns the exits, events and locations of each region into steps.

use hashbrown::HashMap;

use super::checks::{Check, Placement};
use super::files::{Entry, Name};
use super::modes::Time;
use super::rules::{Clock, Rules};
use super::tables::{LocationRow, STALE, Tables};
use crate::model::{EffectId, ItemId, ItemKind, LocationId, LocationRole, RuleId, Span, SpotId, Step, StepKind};
use crate::read::Problem;

/// A check that holds another player's item.
pub struct Gift {
    pub location: LocationId,
    pub player: usize,
    /// The item's place in the table.
    pub row: usize,
}

/// Adds every region's steps. Returns the table's rows for the checks among them, and the checks that are left empty
/// for another world's item.
pub fn add<'a, 't: 'a>(rules: &mut Rules<'a>, tables: &'t Tables, root: SpotId) -> (Vec<&'t LocationRow>, Vec<Gift>) {
    let (map, placement) = (rules.map, Placement::new(rules.seed));
    let mut steps =
        Steps { rules, tables, root, placement, checks: Vec::new(), gifts: Vec::new(), check_spans: HashMap::new() };
    for (spot, region) in map.regions() {
        steps.exits(spot);
        for event in &region.events {
            let item = steps.rules.items.find(&event.name.text);
            steps.automatic(format!("{} > {}", region.name.text, event.name.text), item, event, spot);
        }
        for location in &region.locations {
            steps.location(location, spot);
        }
    }
    steps.report_unused_placements();
    (steps.checks, steps.gifts)
}

struct Steps<'r, 'a, 't> {
    rules: &'r mut Rules<'a>,
    tables: &'t Tables,
    root: SpotId,
    placement: Placement<'a>,
    gifts: Vec<Gift>,
    checks: Vec<&'t LocationRow>,
    check_spans: HashMap<&'a str, Span>,
}

impl<'a, 't: 'a> Steps<'_, 'a, 't> {
    fn exits(&mut self, from: SpotId) {
        let rules = &mut *self.rules;
        let (map, region) = (rules.map, rules.map.region(from));
        let mut ways: Vec<(SpotId, RuleId, EffectId, Span)> = Vec::new();
        for (exit, &target) in region.exits.iter().zip(map.targets(from)) {
            let ordinary = rules.entry(exit, from, Clock::Ordinary);
            let carried = if rules.modes.tracks_time() { rules.entry(exit, from, Clock::Carried) } else { ordinary };
            let Some(to) = target else { continue };
            ways.push((to, carried, EffectId::NOTHING, exit.span));
            // Sun's Song opens the way, but the time beyond is then not to be relied on.
            if ordinary != carried {
                ways.push((to, ordinary, rules.modes.set_time(&mut rules.graph.exprs, Time::Unknown), exit.span));
            }
        }
        if let (Some(to), Some(savewarp)) = (map.savewarp(from), &region.savewarp) {
            ways.push((to, RuleId::TRUE, EffectId::NOTHING, savewarp.span));
        }
        let mut numbers: HashMap<SpotId, u32> = HashMap::new();
        for (to, req, effect, span) in ways {
            let number = numbers.entry(to).and_modify(|number| *number += 1).or_insert(1);
            let name = format!("{} ==> {} ({number})", region.name.text, map.region(to).name.text);
            let to = Some(rules.graph.exprs.constant(to.to_value()));
            rules.graph.add_step(Step {
                req,
                effect,
                to,
                span: Some(span),
                ..Step::new(StepKind::Exit, name, Some(from))
            });
        }
    }

    fn location(&mut self, entry: &'a Entry<'a>, region: SpotId) {
        let Name { text: name, span } = &entry.name;
        let Some(row) = self.tables.locations.get(&**name) else {
            let problem = Problem::error("unknown-location", *span, format!("the location table has no `{name}`"));
            let help = "if it is new in LocationList.py, run `spotflood tables CHECKOUT` again";
            self.rules
                .reading
                .report(problem.suggesting(name, self.tables.locations.keys().map(String::as_str)).help(help));
            self.rules.entry(entry, region, Clock::Ordinary);
            return;
        };
        if matches!(row.kind.as_str(), "Drop" | "Event") {
            let item = row.vanilla_item.as_ref().and_then(|item| self.item(item, name, *span));
            return self.automatic(
                format!("{} > {name}", self.rules.map.region(region).name.text),
                item,
                entry,
                region,
            );
        }
        if let Some(first) = self.check_spans.insert(name, *span) {
            let sources = &self.rules.reading.sources;
            let message =
                format!("location `{name}` is already defined at {}:{}", sources.path(first), sources.line(first));
            self.rules.reading.report(Problem::error("duplicate-name", *span, message));
        }
        self.checks.push(row);
        let item = self.placement.item(name, row).and_then(|item| self.item(item, name, *span));
        self.check(&Check { name, row, item, region, span: *span }, entry);
    }

    fn check(&mut self, check: &Check, entry: &Entry<'a>) {
        let rules = &mut *self.rules;
        let by_song =
            check.row.kind == "GS Token" && rules.seed.settings.is_on("logic_no_night_tokens_without_suns_song");
        let written = rules.entry(entry, check.region, if by_song { Clock::NightBySong } else { Clock::Ordinary });
        let conditions = self.placement.conditions(check, rules);
        let (from, req) = if self.placement.is_skipped(check, rules) {
            (self.root, RuleId::TRUE)
        } else {
            (check.region, rules.graph.exprs.all([written].into_iter().chain(conditions)))
        };
        if let Some((item, player)) = check.item.zip(self.placement.recipient(check.name)) {
            self.gifts.push(Gift { location: rules.graph.locations.next_idx(), player, row: rules.items.place(item) });
            return self.visit(check.name.to_owned(), LocationRole::Check, None, from, req, entry.span);
        }
        if let Some(item) = check.item.filter(|&item| rules.graph.items[item].kind == ItemKind::Resource) {
            rules.graph.items[item].kind = ItemKind::Pickup;
        }
        self.visit(check.name.to_owned(), LocationRole::Check, check.item, from, req, entry.span);
    }

    fn automatic(&mut self, name: String, item: Option<ItemId>, entry: &Entry<'a>, region: SpotId) {
        let req = self.rules.entry(entry, region, Clock::Ordinary);
        if let Some(item) = item {
            self.rules.graph.items[item].kind = ItemKind::Event;
        }
        self.visit(name, LocationRole::Automatic, item, region, req, entry.span);
    }

    fn visit(&mut self, name: String, role: LocationRole, item: Option<ItemId>, from: SpotId, req: RuleId, span: Span) {
        let location = self.rules.graph.add_location(name.clone(), role, item);
        let step = Step::new(StepKind::Location { location, instead: None }, name, Some(from));
        self.rules.graph.add_step(Step { req, span: Some(span), ..step });
    }

    /// The item called `name`, which the log or the table puts at `location`.
    fn item(&mut self, name: &str, location: &str, span: Span) -> Option<ItemId> {
        let items = self.rules.items;
        // Only the table's items are the same in every world.
        let item =
            items.find(name).filter(|&item| items.row(item).is_some() || self.placement.recipient(location).is_none());
        if item.is_none() {
            let spoiler = self.rules.seed.spoiler.as_ref();
            let logged = spoiler.filter(|spoiler| spoiler.locations.iter().any(|(check, _)| check == location));
            let span = logged.map_or(span, |spoiler| spoiler.find("locations", &[location, name]));
            let problem = Problem::error(
                "unknown-item",
                span,
                format!("`{location}` holds `{name}`, which is not in the item table"),
            );
            let known = self.tables.items.iter().map(|(name, _)| name.as_str());
            self.rules.reading.report(problem.suggesting(name, known).help(STALE));
        }
        item
    }

    fn report_unused_placements(&mut self) {
        let Some(spoiler) = &self.rules.seed.spoiler else { return };
        let placed = spoiler.locations.iter().map(|(name, _)| ("locations", name));
        let listed = placed.chain(spoiler.skipped.iter().map(|(name, _)| (":skipped_locations", name)));
        let (unloaded, unknown): (Vec<_>, Vec<_>) = listed
            .filter(|(_, name)| !self.check_spans.contains_key(name.as_str()))
            .partition(|(_, name)| self.tables.locations.contains_key(*name));
        for (section, name) in unknown {
            let span = spoiler.find(section, &[name]);
            let problem = Problem::error("unknown-location", span, format!("the location table has no `{name}`"));
            self.rules
                .reading
                .report(problem.suggesting(name, self.tables.locations.keys().map(String::as_str)).help(STALE));
        }
        // An edit to the logic may take a location away, and what that does to the game is worth an answer.
        if let [(section, name), others @ ..] = &unloaded[..] {
            let others = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            let message = format!("the log places items at checks that are in no loaded region: `{name}`{others}");
            self.rules.reading.report(Problem::warning("unknown-location", spoiler.find(section, &[name]), message));
        }
    }
}
