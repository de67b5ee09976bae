"""Writes that a rule makes to objects: undone after each arm of a symbolic branch, and merged where the arms join."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from enum import Enum
from typing import Any

from .algebra import Algebra
from .values import Choice, Formula, Maybe, identity, key_of

MISSING: Any = object()


class Kind(Enum):
    ATTRIBUTE = 0
    ENTRY = 1
    # All the members of a container, which one of its methods changes.
    CONTENTS = 2


# For each cell that an arm wrote: its owner, its kind, its key and its last value.
Changes = dict[tuple[int, Kind, Any], tuple[Any, Kind, Any, Any]]


@dataclass(slots=True)
class Mark:
    """A moment to go back to."""

    log: int
    clock: int
    floor: int
    version: int


def read(owner: Any, kind: Kind, key: Any) -> Any:
    if kind is Kind.CONTENTS:
        return list(dict.items(owner) if isinstance(owner, dict) else owner)
    if kind is Kind.ATTRIBUTE:
        is_slot = hasattr(getattr(type(owner), key, None), "__set__")
        return getattr(owner, key, MISSING) if is_slot else vars(owner).get(key, MISSING)
    return dict.get(owner, key, MISSING) if isinstance(owner, dict) else owner[key]


def store(owner: Any, kind: Kind, key: Any, value: Any) -> None:
    if kind is Kind.CONTENTS:
        owner.clear()
        if isinstance(owner, dict):
            for name, member in value:
                owner[name] = member
        else:
            (owner.extend if isinstance(owner, list | deque) else owner.update)(value)
    elif kind is Kind.ATTRIBUTE:
        base: Any = type if isinstance(owner, type) else object
        if value is MISSING:
            base.__delattr__(owner, key)
        else:
            base.__setattr__(owner, key, value)
    elif value is MISSING:
        (dict if isinstance(owner, Counter) else type(owner)).__delitem__(owner, key)
    else:
        owner[key] = value


class Heap:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.log: list[tuple[Any, Kind, Any, Any]] = []
        # When each object that this rule made was made. All others are older than any moment.
        self.births: dict[int, tuple[int, Any]] = {}
        self.clock = 0
        # The objects of a world's own that this rule has written to.
        self.written: set[int] = set()
        # An object that is younger than this ends with the present arm or call, so its writes need no log.
        self.floor = 0
        # Containers that two arms left too different to merge, with the test between those and when they joined.
        self.unmerged: dict[int, tuple[Formula, int]] = {}
        # The same for dicts in which only one arm set a key. They are whole again once the other paths have set it too.
        self.incomplete: dict[int, tuple[Formula, int]] = {}
        # The parts of the collection state, and a number for each way in which rules have changed them.
        self.of_state: set[int] = set()
        self.versions: dict[Any, tuple[int, Any]] = {}
        self.version = 0

    def end_rule(self) -> None:
        for table in (self.births, self.written, self.unmerged, self.incomplete):
            table.clear()

    def tick(self) -> int:
        self.clock += 1
        return self.clock

    def born(self, made: Any) -> Any:
        self.births[identity(made)] = (self.tick(), made)
        return made

    def is_older(self, owner: Any, moment: int) -> bool:
        birth = self.births.get(identity(owner))
        return birth is None or birth[0] <= moment

    def write(self, owner: Any, kind: Kind, key: Any, value: Any) -> None:
        old = self.will_change(owner, kind, key)
        # A new entry in a plain dict is taken for a cache, which changes no result.
        if identity(owner) in self.of_state and (old is not MISSING or isinstance(owner, Counter)):
            step = (self.version, identity(owner), key_of(key), key_of(value))
            self.version = self.versions.setdefault(step, (len(self.versions) + 1, value))[0]
        store(owner, kind, key, value)

    def will_change(self, owner: Any, kind: Kind, key: Any = None) -> Any:
        if not self.is_older(owner, self.floor):
            return MISSING
        old = read(owner, kind, key)
        if identity(owner) not in self.births and identity(owner) not in self.of_state:
            self.written.add(identity(owner))
        self.log.append((owner, kind, key, old))
        return old

    def open(self) -> Mark:
        mark = Mark(len(self.log), self.clock, self.floor, self.version)
        self.floor = self.clock
        return mark

    def keep(self, mark: Mark) -> None:
        self.floor = mark.floor

    def undo(self, mark: Mark) -> Changes:
        """Puts the objects that were there at `mark` back as they were, and returns what had changed."""
        changes: Changes = {}
        if len(self.log) > mark.log:
            entries = [entry for entry in self.log[mark.log :] if self.is_older(entry[0], mark.clock)]
            del self.log[mark.log :]
            wholly = {identity(owner) for owner, kind, _, _ in entries if kind is Kind.CONTENTS}
            for owner, kind, key, _ in entries:
                kind, key = (Kind.CONTENTS, None) if identity(owner) in wholly and kind is Kind.ENTRY else (kind, key)
                if (identity(owner), kind, key) not in changes:
                    changes[identity(owner), kind, key] = (owner, kind, key, read(owner, kind, key))
            for entry in reversed(entries):
                store(*entry)
        self.floor, self.version = mark.floor, mark.version
        return changes

    def redo(self, changes: Changes) -> None:
        for change in changes.values():
            self.write(*change)

    def join(self, test: Formula, then: Changes, otherwise: Changes) -> None:
        for cell, (owner, kind, key, _) in (then | otherwise).items():
            old = read(owner, kind, key)
            sides = [side[cell][3] if cell in side else old for side in (then, otherwise)]
            if kind is Kind.CONTENTS:
                merged = self._merged_contents(test, owner, old, sides)
            else:
                sides = [self._default(owner, kind, key) if side is MISSING else side for side in sides]
                is_whole = sides[0] is not MISSING and sides[1] is not MISSING
                if not is_whole and kind is Kind.ENTRY and identity(owner) in self.births:
                    self.incomplete[identity(owner)], is_whole = (test, self.tick()), True
                merged = self.algebra.choose(test, sides[0], sides[1], True) if is_whole else MISSING
                if not is_whole and old is MISSING and identity(owner) not in self.births:
                    # One arm began a cache in an object that outlives the rule. It is forgotten.
                    continue
            if merged is MISSING:
                self.unmerged[identity(owner)] = (test, self.tick())
            else:
                self.write(owner, kind, key, merged)

    def conflict(self, owner: Any) -> tuple[Formula, int] | None:
        """The test and the moment at which arms left `owner` in states that cannot be told in one."""

        def may_lack(value: Any) -> bool:
            return may_lack(value.then) or may_lack(value.otherwise) if isinstance(value, Choice) else value is MISSING

        if identity(owner) in self.incomplete and any(map(may_lack, dict.values(owner))):
            return self.incomplete[identity(owner)]
        return self.unmerged.get(identity(owner))

    def _default(self, owner: Any, kind: Kind, key: Any) -> Any:
        if kind is Kind.ENTRY and (isinstance(owner, Counter) or getattr(owner, "default_factory", None) is int):
            return 0
        if isinstance(owner, defaultdict) and identity(owner) in self.of_state and owner.default_factory is not None:
            return owner.default_factory()
        return MISSING

    def _merged_contents(self, test: Formula, owner: Any, old: list[Any], sides: list[list[Any]]) -> Any:
        """The members of a list or a set that this rule made, if the arms did no more than add to it."""

        def extends(side: list[Any], start: list[Any]) -> bool:
            return len(side) >= len(start) and all([key_of(one) == key_of(other) for one, other in zip(side, start)])

        if len(sides[0]) == len(sides[1]) and extends(*sides):
            return sides[0]
        if type(owner) is set and identity(owner) in self.births and all([owner.issubset(side) for side in sides]):
            added = [[member for member in side if member not in owner] for side in sides]
        elif type(owner) is list and identity(owner) in self.births and all([extends(side, old) for side in sides]):
            added = [side[len(old) :] for side in sides]
        else:
            return MISSING
        return old + self.only_if(test, added[0]) + self.only_if(self.algebra.negate(test), added[1])

    def only_if(self, test: Any, members: list[Any]) -> list[Any]:
        pairs = [(self.algebra.all([test, it.test]), it.member) if type(it) is Maybe else (test, it) for it in members]
        return [member if when is True else Maybe(when, member) for when, member in pairs if when is not False]
