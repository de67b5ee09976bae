"""Checks an export: our engine and Archipelago must reach the same locations with each of many inventories."""

import operator
import random
from collections import Counter
from typing import Any

from .. import Analyzer, Reached
from .logic import Logic, Refused, Rule
from .state import is_event, unplaced
from .values import AtLeast, Count, Formula, InReach, Junction, Not, Sum, Truth, identity

# How many random inventories are cut from one shuffle of the pool.
RUN = 4
# And how many that lack only a few items grow out of each other.
STEPS_BACK = 3


def inventories(logic: Logic, analyzer: Analyzer, number: int) -> list[list[Any]]:
    """Random inventories test deep rules weakly, so a third each lie along a playthrough and lack only a few items."""
    dice, names = random.Random(0), logic.names
    placed = [it for it in logic.locations if it.item is not None and it.item.advancement and not is_event(it)]
    loose = [item for item in unplaced(logic.multiworld) if item.advancement]
    pool = sorted([location.item for location in placed] + loose, key=names.item)
    kinds: dict[int, list[str]] = {}
    for name, player in {names.item(item): item.player for item in pool}.items():
        kinds.setdefault(player, []).append(name)

    chosen, third = [dice.sample(pool, len(pool)), []], (number - 2) // 3
    if not loose:
        sphere = {name: at for at, layer in enumerate(analyzer.spheres()) for name in layer}
        order = sorted(dice.sample(placed, len(placed)), key=lambda it: sphere.get(names.location(it), len(sphere)))
        chosen += [[it.item for it in order[: len(order) * at // (third + 1)]] for at in range(1, third + 1)]
    named = [(item, names.item(item)) for item in dice.sample(pool, len(pool))]
    for _ in range(third // STEPS_BACK):
        # Each player lacks a few kinds of item, and gets them back one by one.
        lacking = [dice.sample(own, min(len(own), STEPS_BACK)) for own in kinds.values()]
        turn = {name: at for own in lacking for at, name in enumerate(own, 1)}
        held: list[Any] = []
        for at in range(STEPS_BACK):
            held = held + [item for item, name in named if turn.get(name, 0) == at]
            chosen.append(held)
    while len(chosen) < number:
        # Thin inventories reach little, so the sizes lean high.
        shuffled, densities = dice.sample(pool, len(pool)), sorted([dice.random() ** 0.5 for _ in range(RUN)])
        chosen += [shuffled[: int(density * len(pool))] for density in densities]
    return chosen[:number]


def check(logic: Logic, analyzer: Analyzer, number: int) -> None:
    multiworld, names = logic.multiworld, logic.names
    events = [location for location in logic.locations if is_event(location)]
    samples = inventories(logic, analyzer, number)
    answers = analyzer.reach_each([Counter(map(names.item, items)) for items in samples])
    # Locations of one region that have the very same rule are asked about once.
    alike: dict[tuple[int, int], tuple[Any, list[str]]] = {}
    for location in logic.locations:
        key = (identity(location.parent_region), identity(logic.rules[identity(location)].function))
        alike.setdefault(key, (location, []))[1].append(names.location(location))
    is_monotone = not any(rule.formula.falls for rule in logic.rules.values() if isinstance(rule.formula, Formula))
    state, held = None, list[Any]()
    for items, ours in zip(samples, answers):
        # An inventory that only adds to the last goes on from its state, which saves most of the sweep.
        if state is None or not is_monotone or len(items) < len(held) or any(map(operator.is_not, held, items)):
            state, held = type(multiworld.state)(multiworld), []
        for item in items[len(held) :]:
            state.collect(item, True)
        held = items
        state.sweep_for_advancements(events)
        theirs = {name for location, called in alike.values() if location.can_reach(state) for name in called}
        if theirs != set(ours.locations) or ours.goal != bool(multiworld.has_beaten_game(state)):
            raise _blame(logic, state, items, ours, theirs)


def _blame(logic: Logic, state: Any, items: list[Any], ours: Reached, theirs: set[str]) -> Refused:
    """Finds the rule at the root of a difference."""
    multiworld, names = logic.multiworld, logic.names
    starting = [item for own in multiworld.precollected_items.values() for item in own]
    held = Counter(map(names.item, [*items, *starting, *[location.item for location in state.advancements]]))
    known: dict[int, bool] = {}

    def holds(formula: Truth) -> bool:
        if isinstance(formula, bool):
            return formula
        if formula.id not in known:
            if isinstance(formula, Junction):
                known[formula.id] = (all if formula.is_all else any)([holds(part) for part in formula.operands])
            elif isinstance(formula, AtLeast):
                known[formula.id] = value(formula.number) >= formula.least
            elif isinstance(formula, InReach):
                known[formula.id] = bool(formula.region.can_reach(state))
            else:
                assert isinstance(formula, Not)
                known[formula.id] = not holds(formula.operand)
        return known[formula.id]

    def value(number: Any) -> int:
        if isinstance(number, Sum):
            return sum([value(term) * weight for term, weight in number.terms])
        return held[number.item] if isinstance(number, Count) else holds(number)

    def refusal(rule: Rule, reason: str) -> Refused:
        own = Counter(item.name for item in items if item.player == rule.player)
        listed = ", ".join(f"{name}={count}" for name, count in sorted(own.items())) or "nothing"
        listed = listed if len(listed) < 200 else f"{own.total()} items"
        return logic.refusal(rule.player, rule.subject, rule.line, f"with {listed}, {reason}")

    exits = [it for region in logic.regions if region.can_reach(state) for it in logic.exits(region)]
    spots = exits + [location for location in logic.locations if location.parent_region.can_reach(state)]
    rules = [logic.rules[identity(spot)] for spot in spots] + logic.goals
    for rule in rules:
        if (expected := bool(rule.function(state))) != holds(rule.formula):
            return refusal(rule, f"it {'holds' if expected else 'fails'} in Archipelago, but not as it was exported")
    for entrance in exits:
        if entrance.access_rule(state) and not entrance.connected_region.can_reach(state):
            reason = "it holds, but Archipelago never tries it again. It may lack `register_indirect_condition`"
            return refusal(logic.rules[identity(entrance)], reason)
    differing = theirs ^ set(ours.locations)
    suspects = [rule for rule in rules if isinstance(rule.formula, Formula) and rule.formula.falls]
    suspects += [logic.rules[identity(it)] for it in logic.locations if names.location(it) in differing]
    return refusal([*suspects, *logic.goals][0], "Archipelago and the engine do not reach the same locations")
