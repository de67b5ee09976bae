"""Finds what a world's `collect` does to the state, as functions of the copies held.

Most worlds only count each item under its own name. Others keep progressive items, money, aliases or objects of their
own. The real `collect` is run on each item alone and on the whole pool in random orders. Each *cell* that it changes is
then fitted, and the fit is tested on those orders. A cell that nothing fits is unknown, which matters only if it is read.
"""

import contextlib
import itertools
import math
import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from .algebra import is_whole
from .diagrams import Diagrams
from .heap import MISSING, Kind, store
from .values import PLAIN, Count, Unknown, identity

ORDERS = 4
STOPS = 12
# Copies beyond the game's own that are collected, to see how a counter goes on.
SPARE = 2
# The most combinations of counts that are tried for a cell which several items share.
MAX_COMBINATIONS = 600
MAX_DEPTH = 4
MAX_DENOMINATOR = 64

# A part of the state, by its number, and a key in it.
Cell = tuple[int, Any]
Reading = dict[Cell, Any]
Counts = list[int]


@dataclass
class Pickup:
    """The copies of an item that all do the same."""

    copies: list[Any]
    count: Count
    # What has changed after each number of copies, from none.
    effects: list[Reading]


def fields(part: Any) -> dict[Any, Any]:
    if isinstance(part, dict):
        return dict(dict.items(part))
    if isinstance(part, list | set):
        return {None: list(part)}
    slots = [name for base in type(part).__mro__ for name in vars(base).get("__slots__", ())]
    return {name: getattr(part, name) for name in slots if hasattr(part, name)} | getattr(part, "__dict__", {})


def own_parts(one: Any, other: Any, depth: int = MAX_DEPTH) -> Iterator[Any]:
    """The containers and objects in `one` that the same place in another fresh state does not share."""
    if one is other or type(one) is not type(other) or type(one) in PLAIN or callable(one) or isinstance(one, tuple):
        return
    yield one
    if depth > 0 and not isinstance(one, list | set):
        others = fields(other)
        for key, member in fields(one).items():
            yield from own_parts(member, others.get(key), depth - 1)


def fingerprint(value: Any, depth: int = 3) -> Any:
    """Equal for objects that hold the same."""
    if type(value) in PLAIN or isinstance(value, int) or value is MISSING:
        return value
    if depth == 0 or callable(value):
        return identity(value)
    if isinstance(value, list | tuple | set | frozenset):
        return tuple([fingerprint(member, depth - 1) for member in value])
    return type(value), *[(key, fingerprint(member, depth - 1)) for key, member in fields(value).items()]


class Collector:
    """Collects one player's items into a real state, and reads off what has changed."""

    def __init__(self, world: Any, state: Any, parts: list[Any]) -> None:
        """The first of `parts` is the player's `prog_items`."""
        self.world, self.state, self.parts = world, state, parts
        self.base = [fields(part) for part in parts]

    def collect(self, item: Any) -> None:
        self.world.collect(self.state, item)

    def initial(self, cell: Cell) -> Any:
        part, key = self.parts[cell[0]], cell[1]
        if key in self.base[cell[0]] or cell[0] == 0:
            return self.base[cell[0]].get(key, 0)
        factory = getattr(part, "default_factory", None)
        return factory() if factory else getattr(type(part), key, MISSING) if isinstance(key, str) else MISSING

    def changes(self) -> Reading:
        changed = {}
        for at, (part, base) in enumerate(zip(self.parts, self.base)):
            now = part if type(part) is Counter else fields(part)
            for key, value in now.items():
                old = base.get(key, MISSING)
                if value is old:
                    continue
                if value != base.get(key, 0) if at == 0 else fingerprint(value) != fingerprint(self.initial((at, key))):
                    changed[at, key] = value
            for key in base:
                if key not in now:
                    changed[at, key] = 0 if at == 0 else MISSING
        return changed

    def put(self, cell: Cell, value: Any) -> None:
        part = self.parts[cell[0]]
        if isinstance(part, list | set):
            store(part, Kind.CONTENTS, None, value)
        else:
            store(part, Kind.ENTRY if isinstance(part, dict) else Kind.ATTRIBUTE, cell[1], value)

    def reset(self) -> None:
        for at, (part, base) in enumerate(zip(self.parts, self.base)):
            now = fields(part)
            for key in now.keys() | base.keys():
                if now.get(key, MISSING) is not base.get(key, MISSING):
                    self.put((at, key), base.get(key, MISSING))

    def after(self, items: list[Any]) -> Reading:
        for item in items:
            self.collect(item)
        changed = self.changes()
        self.reset()
        return changed

    def alike(self, copies: list[Any]) -> list[list[Any]]:
        """The copies of one name, grouped by what each does alone."""
        groups: dict[Any, list[Any]] = {}
        for copy in copies:
            effect = {cell: fingerprint(value) for cell, value in self.after([copy]).items()} if len(copies) > 1 else {}
            groups.setdefault(frozenset(effect.items()), []).append(copy)
        return sorted(groups.values(), key=lambda group: -len(group))

    def pickup(self, copies: list[Any], count: Count) -> Pickup:
        effects: list[Reading] = [{}]
        for copy in copies:
            self.collect(copy)
            effects.append(self.changes())
        # A world need not allow for more copies than it has.
        with contextlib.suppress(Exception):
            for _ in range(SPARE):
                self.collect(copies[0])
                effects.append(self.changes())
        self.reset()
        return Pickup(copies, count, effects)


class Fitter:
    def __init__(self, collector: Collector, pickups: list[Pickup], diagrams: Diagrams) -> None:
        self.collector, self.pickups, self.diagrams, self.algebra = collector, pickups, diagrams, diagrams.algebra
        dice = random.Random(0)
        pool = [(at, copy) for at, pickup in enumerate(pickups) for copy in pickup.copies]
        self.orders = [dice.sample(pool, len(pool)) for _ in range(ORDERS)]
        self.samples: list[tuple[Counts, Reading]] = []
        for order in self.orders:
            stops = {len(order), *dice.sample(range(1, len(order) + 1), min(STOPS, len(order)))}
            self.samples += [(list(counts), collector.changes()) for at, counts in self._along(order) if at in stops]
        # The pickups that change each cell on their own.
        self.feeders: dict[Cell, list[int]] = {cell: [] for _, reading in self.samples for cell in reading}
        for at, pickup in enumerate(pickups):
            for cell in {cell: None for effect in pickup.effects for cell in effect}:
                self.feeders.setdefault(cell, []).append(at)
        self.fitted: dict[Cell, Any] = {}

    def _along(self, order: list[tuple[int, Any]]) -> Iterator[tuple[int, Counts]]:
        counts = [0] * len(self.pickups)
        for step, (at, copy) in enumerate(order, 1):
            self.collector.collect(copy)
            counts[at] += 1
            yield step, counts
        self.collector.reset()

    def install(self) -> None:
        """Puts a symbolic value in each cell that collecting changes."""
        for cell in self.feeders:
            if (value := self._from_feeders(cell)) is not MISSING:
                self.fitted[cell] = value
        others = {cell: self._follower(cell) for cell in self.feeders if cell not in self.fitted}
        others = {cell: self._listed(cell) if value is MISSING else value for cell, value in others.items()}
        for cell, value in (self.fitted | others).items():
            if value is MISSING or cell[1] is None:
                what = "a list or a set" if cell[1] is None else f"`{cell[1]}`"
                value = Unknown(f"it reads {what} in the state, which is no plain function of the items held")
            self.collector.put(cell, [value] if cell[1] is None else value)

    def _agrees(self, cell: Cell, predict: Callable[[Counts], Any]) -> bool:
        initial = self.collector.initial(cell)
        predicted, seen = [predict(it) for it, _ in self.samples], [it.get(cell, initial) for _, it in self.samples]
        return (
            predicted == seen if type(initial) in PLAIN else [*map(fingerprint, predicted)] == [*map(fingerprint, seen)]
        )

    def _from_feeders(self, cell: Cell) -> Any:
        """The sum, or else the greatest, of what each item would give alone."""
        initial, algebra = self.collector.initial(cell), self.algebra
        tables = {at: [effect.get(cell, initial) for effect in self.pickups[at].effects] for at in self.feeders[cell]}
        kinds = {type(value) for table in tables.values() for value in table} | {type(initial)}
        if not kinds <= {int, bool, float}:
            return MISSING
        # Halves and quarters add up exactly, so they are counted as whole numbers of the smallest.
        scale = max([float(value).as_integer_ratio()[1] for table in [[initial], *tables.values()] for value in table])
        if scale > MAX_DENOMINATOR:
            return MISSING
        initial, tables = int(initial * scale), {at: [int(it * scale) for it in table] for at, table in tables.items()}
        gains = []
        for at, table in tables.items():
            count, is_linear = self.pickups[at].count, len({more - less for less, more in zip(table, table[1:])}) == 1
            gains.append(
                algebra.sum([(count, table[1] - table[0])]) if is_linear else self._gain(count, dict(enumerate(table)))
            )
        if self._agrees(
            cell, lambda counts: (initial + sum([it[counts[at]] - initial for at, it in tables.items()])) / scale
        ):
            total = algebra.sum([(initial, 1), *[(gain, 1) for gain in gains]])
        elif tables and self._agrees(cell, lambda counts: max([it[counts[at]] for at, it in tables.items()]) / scale):
            total = algebra.sum([(initial, 1), (algebra.extreme(True, gains), 1)])
        else:
            return MISSING
        if scale > 1:
            self.diagrams.begin_rule()
            self.diagrams.allow()
            return self.diagrams.value(self.diagrams.map(lambda value: value / scale, self.diagrams.of_value(total)))
        return algebra.at_least(total, 1) if kinds == {bool} else total

    def _gain(self, number: Any, table: dict[int, int]) -> Any:
        """How much more the table has at `number` than at its first key."""
        rows = sorted(table.items())
        steps = [(key, value - before) for (_, before), (key, value) in zip(rows, rows[1:]) if value != before]
        if len(steps) < 2 or any([gain < 0 for _, gain in steps]):
            return self.algebra.sum([(self.algebra.at_least(number, key), gain) for key, gain in steps])
        # In this form a test of the cell comes to one test of the number.
        gain, result = 0, 0
        for key, more in steps:
            gain += more
            result = self.algebra.choose(self.algebra.at_least(number, key), gain, result)
        return result

    def _trace(self, cells: list[Cell]) -> Iterator[tuple[int, list[Any]]]:
        """Along each order: the pickup that was collected, or -1 at the start, and what the cells then hold."""
        collector, initial = self.collector, [self.collector.initial(cell) for cell in cells]
        for order in self.orders:
            yield -1, initial
            for step, _ in self._along(order):
                parts = [collector.parts[cell[0]] for cell in cells]
                tables = [part if isinstance(part, dict) else fields(part) for part in parts]
                yield order[step - 1][0], [it.get(cell[1], old) for it, cell, old in zip(tables, cells, initial)]

    def _follower(self, cell: Cell) -> Any:
        """A function of another cell, as a percentage is of a total. Every value of that one must have been seen."""
        if type(self.collector.initial(cell)) is not int:
            return MISSING
        leaders = [other for other, value in self.fitted.items() if is_whole(value)]
        for leader in sorted(leaders, key=lambda other: -len(self.feeders[other]))[:3]:
            table: dict[int, int] = {}
            rows = [row for _, row in self._trace([leader, cell])]
            is_function = all([type(value) is int and table.setdefault(key, value) == value for key, value in rows])
            if is_function and len(table) == max(table) - min(table) + 1 and len(rows) >= 2 * len(table):
                leading = self.algebra.whole(self.fitted[leader])
                return self.algebra.sum([(table[min(table)], 1), (self._gain(leading, table), 1)])
        return MISSING

    def _listed(self, cell: Cell) -> Any:
        """Its value for every combination of the few items that change it."""
        involved, before = set(self.feeders[cell]), None
        for at, (value,) in self._trace([cell]):
            involved.update([at] if at >= 0 and fingerprint(value) != before else [])
            before = fingerprint(value)
        members = sorted(involved)
        ranges = [range(len(self.pickups[at].copies) + 1) for at in members]
        if math.prod(map(len, ranges)) > MAX_COMBINATIONS:
            return MISSING
        initial, table, distinct = self.collector.initial(cell), {}, dict[Any, Any]()
        for counts in itertools.product(*ranges):
            items = [copy for at, count in zip(members, counts) for copy in self.pickups[at].copies[:count]]
            value = self.collector.after(items).get(cell, initial)
            table[counts] = distinct.setdefault(fingerprint(value), value)
        if MISSING in distinct or not self._agrees(cell, lambda counts: table[tuple([counts[at] for at in members])]):
            return MISSING

        def choice(chosen: tuple[int, ...]) -> Any:
            if len(chosen) == len(members):
                return table[chosen]
            count = self.pickups[members[len(chosen)]].count
            options = [choice((*chosen, copies)) for copies in ranges[len(chosen)]]
            result = options[0]
            for copies in range(1, len(options)):
                if options[copies] is not options[copies - 1]:
                    result = self.algebra.choose(self.algebra.at_least(count, copies), options[copies], result)
            return result

        self.algebra.has_capped = True
        return choice(())
