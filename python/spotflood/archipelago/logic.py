"""Turns every rule of a multiworld into a formula."""

import linecache
import os
import sys
from dataclasses import dataclass
from typing import Any

from .. import Error
from .diagrams import Depth
from .interpreter import Interpreter
from .names import Names
from .source import Line
from .state import Unfitted, all_items, symbolic_state
from .values import AtLeast, Formula, InReach, Junction, Not, Sum, Truth, Unsupported, identity


class Refused(Error):
    """A world cannot be exported, or its export does not agree with Archipelago. Nothing has been written."""


@dataclass
class Rule:
    # What a message calls it.
    subject: str
    player: int
    function: Any
    formula: Truth
    line: Line | None


class Logic:
    def __init__(self, multiworld: Any) -> None:
        self.multiworld, self.names = multiworld, Names(multiworld)
        self.core_file = sys.modules[type(multiworld).__module__].__file__ or ""
        self.root = os.path.dirname(os.path.abspath(self.core_file))
        self.run = Interpreter(self._is_shared)
        # The names that rules ask for in vain, by player, with where that is first done.
        self.missing: dict[tuple[int, str], Line | None] = {}
        try:
            self.state = symbolic_state(multiworld, self.run, self.names, self._note_missing)
        except Unfitted as error:
            raise self.refusal(error.player, "its `collect`", None, error.reason) from error
        self.origins = [world.get_region(world.origin_region_name) for world in multiworld.worlds.values()]
        self.regions: list[Any] = []
        self.known_regions: set[int] = set()
        # By the identity of the entrance or the location.
        self.rules: dict[int, Rule] = {}
        self.by_function: dict[int, Rule] = {}
        self.seen: set[int] = set()
        self.locations = list(multiworld.get_locations())

        for region in [*self.origins, *multiworld.get_regions(), *[it.parent_region for it in self.locations]]:
            self._add_region(region)
        for region in self.regions:
            self._check_region(region)
        for location in self.locations:
            self.rules[identity(location)] = self._of_spot("location", location)
        self.goals = [
            self._translate("the completion condition", player, multiworld.completion_condition[player])
            for player in range(1, multiworld.players + 1)
        ]
        # The list grows, since a region that was never registered is found only by an exit or a rule.
        for region in self.regions:
            for entrance in self.exits(region):
                self._add_region(entrance.connected_region)
                self.rules[identity(entrance)] = self._of_spot("entrance", entrance)

    def exits(self, region: Any) -> list[Any]:
        return [entrance for entrance in region.exits if entrance.connected_region is not None]

    def path(self, line: Line) -> str:
        """From the root of the checkout, where it lies there."""
        path = os.path.abspath(line.path)
        return (
            os.path.relpath(path, self.root).replace(os.sep, "/") if path.startswith(self.root + os.sep) else line.path
        )

    def refusal(self, player: int, subject: str, line: Line | None, reason: str) -> Refused:
        world = self.multiworld.worlds[player]
        whose = f" ({self.multiworld.get_player_name(player)})" if self.multiworld.players > 1 else ""
        where = f"\n  {self.path(line)}:{line.number}: {line.text()}" if line else ""
        return Refused(f"cannot export {world.game}{whose}: {subject}: {reason}{where}")

    def never_given(self) -> dict[str, Line | None]:
        """Less the names that the world knows, but has left out of this seed, and those that rules cache under."""
        known = {(item.player, item.name) for item in all_items(self.multiworld)}
        written = {(step[1], step[2]) for step in self.run.heap.versions}
        return {
            self.names.with_player(name, player): line
            for (player, name), line in self.missing.items()
            if (player, name) not in known
            and name not in self.multiworld.worlds[player].item_name_to_id
            and (identity(self.state.prog_items[player]), name) not in written
        }

    def _is_shared(self, path: str) -> bool:
        relative = self.path(Line(path, 0))
        is_core = relative.startswith(("worlds/generic/", "rule_builder/")) or relative in (
            "worlds/AutoWorld.py",
            "Options.py",
            "Utils.py",
        )
        return is_core or path == self.core_file or path.startswith("<")

    def _note_missing(self, player: int, name: Any) -> None:
        """Points at where the name is spelt, if that is in one of the files that are running."""
        if not isinstance(name, str) or (player, name) in self.missing:
            return
        lines = self.run.lines()
        self.missing[player, name] = lines[0] if lines else None
        if name in self.multiworld.worlds[player].item_name_to_id:
            return
        for line in lines:
            texts = enumerate(linecache.getlines(line.path), 1)
            spelt = [number for number, text in texts if f'"{name}"' in text or f"'{name}'" in text]
            if spelt:
                self.missing[player, name] = Line(line.path, min(spelt, key=lambda number: abs(number - line.number)))
                return

    def _add_region(self, region: Any) -> None:
        if identity(region) not in self.known_regions:
            self.known_regions.add(identity(region))
            self.regions.append(region)

    def _is_overridden(self, spot: Any) -> bool:
        return sum("can_reach" in vars(base) for base in type(spot).__mro__) > 1 or "can_reach" in vars(spot)

    def _check_region(self, region: Any) -> None:
        if self._is_overridden(region):
            code = region.can_reach.__code__
            reason = "it has a `can_reach` of its own, so its exits do not say when it is in reach"
            raise self.refusal(
                region.player, f"the region `{region.name}`", Line(code.co_filename, code.co_firstlineno), reason
            )

    def _of_spot(self, kind: str, spot: Any) -> Rule:
        function = spot.can_reach if self._is_overridden(spot) else spot.access_rule
        return self._translate(f"the rule of the {kind} `{spot.name}`", spot.player, function)

    def _translate(self, subject: str, player: int, function: Any) -> Rule:
        run = self.run
        if known := self.by_function.get(identity(function)):
            return Rule(subject, player, function, known.formula, known.line)
        try:
            formula = run.diagrams.without_negations(run.rule(function, self.state, player))
            if isinstance(formula, Formula) and formula.falls:
                # Where an item does harm, the engine is exact only on tests of single items.
                formula = run.diagrams.attempt(formula, Depth.SUMS)
            self._inspect(formula)
        except (Unsupported, RecursionError) as error:
            reason = "it nests too deeply" if isinstance(error, RecursionError) else str(error)
            raise self.refusal(player, subject, next(iter(run.lines()), run.first_line), reason) from error
        return self.by_function.setdefault(identity(function), Rule(subject, player, function, formula, run.first_line))

    def _inspect(self, formula: Truth) -> None:
        """Takes in the regions that `formula` asks about, and refuses what the engine would only approximate."""
        if isinstance(formula, bool) or formula.id in self.seen:
            return
        self.seen.add(formula.id)
        parts: list[Any] = []
        if isinstance(formula, InReach):
            self._add_region(formula.region)
        elif isinstance(formula, Junction):
            parts += formula.operands
        elif isinstance(formula, Not) and isinstance(formula.operand, InReach):
            raise Unsupported("it asks that a region is out of reach, so its answer depends on the order of the search")
        elif formula.falls and not (isinstance(formula, Not) and formula.size == 1):
            raise Unsupported("it could not be proved that more items never make it fail")
        elif isinstance(formula, AtLeast) and isinstance(formula.number, Sum):
            parts += [term for term, _ in formula.number.terms if isinstance(term, Formula)]
        for part in parts:
            self._inspect(part)
