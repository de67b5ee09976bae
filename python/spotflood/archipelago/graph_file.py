"""Writes a multiworld's logic as a graph file, in JSON. The text does not depend on the order in which rules were read."""

import functools
import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from typing import Any

from .logic import Logic, Rule
from .source import Line
from .state import is_event, unplaced
from .values import AtLeast, Count, Formula, InReach, Junction, Not, Sum, Truth, identity

START = "(start)"
# A formula that is used twice becomes a helper if its text is longer than this.
MAX_REPEATED = 100
# And so does any that is longer than this, since a helper counts as one part against the limit on a rule.
MAX_INLINE = 4000
# The parser limits how far one rule's own text nests.
MAX_NESTING = 20
MAX_QUOTED = 200


class RuleWriter:
    def __init__(self, logic: Logic, formulas: Iterable[Truth]) -> None:
        self.logic = logic
        self.uses: Counter[int] = Counter()
        # The text of each formula and sum, and how far that nests.
        self.texts: dict[int, tuple[str, int]] = {}
        self.helpers: dict[str, str] = {}
        pending: list[Any] = [formula for formula in formulas if isinstance(formula, Formula)]
        while pending:
            part = pending.pop()
            self.uses[part.id] += 1
            if self.uses[part.id] == 1:
                pending += part.operands if isinstance(part, Junction) else []
                pending += [part.number] if isinstance(part, AtLeast) else []
                pending += [term for term, _ in part.terms] if isinstance(part, Sum) else []

    def rule(self, formula: Truth) -> str:
        if isinstance(formula, bool):
            return str(formula).lower()
        text = self._text(formula)[0]
        return text[1:-1] if isinstance(formula, Junction) and text.startswith("(") else text

    def _text(self, part: Formula | Sum) -> tuple[str, int]:
        if part.id not in self.texts:
            text, nesting = self._sum(part) if isinstance(part, Sum) else self._formula(part)
            if nesting > MAX_NESTING or len(text) > (MAX_REPEATED if self.uses[part.id] > 1 else MAX_INLINE):
                name = "$h" + hashlib.sha256(text.encode()).hexdigest()[:12]
                self.helpers[name + (":num" if isinstance(part, Sum) else "")] = text
                text, nesting = name, 0
            self.texts[part.id] = (text, nesting)
        return self.texts[part.id]

    def _formula(self, formula: Formula) -> tuple[str, int]:
        if isinstance(formula, InReach):
            return f"$reached(`{self.logic.names.region(formula.region)}`)", 1
        if isinstance(formula, Not):
            return f"not {self._text(formula.operand)[0]}", 1
        if isinstance(formula, Junction):
            parts = sorted([self._text(operand) for operand in formula.operands])
            joined = (" and " if formula.is_all else " or ").join([text for text, _ in parts])
            return f"({joined})", 1 + max([nesting for _, nesting in parts])
        assert isinstance(formula, AtLeast)
        if isinstance(formula.number, Count):
            return quoted(formula.number.item) + (f"{{{formula.least}}}" if formula.least > 1 else ""), 0
        conditions = [(term, weight) for term, weight in formula.number.terms if isinstance(term, Formula)]
        if len(conditions) == 1:
            # The engine counts two conditions or more, but would take one as a choice that can go either way.
            algebra, (condition, weight) = self.logic.run.algebra, conditions[0]
            rest = algebra.sum([(formula.number, 1), (condition, -weight)])
            helped = algebra.all([condition, algebra.at_least(rest, formula.least - weight)])
            either = algebra.any([helped, algebra.at_least(rest, formula.least)])
            assert isinstance(either, Formula)
            return self._text(either)
        text, nesting = self._text(formula.number)
        return f"{text} >= {formula.least}", nesting

    def _sum(self, number: Sum) -> tuple[str, int]:
        parts = []
        for term, weight in number.terms:
            if isinstance(term, Formula):
                text, nesting = self._text(term)
                parts.append((f"({weight} IF {text} ELSE 0)", nesting + 1))
            else:
                assert isinstance(term, Count)
                parts.append((f"{f'{weight} * ' if weight > 1 else ''}$count({quoted(term.item)})", 1))
        parts.sort()
        # A sum nests once for each term, so a long one is added up in groups.
        while True:
            groups = [parts[at : at + 4] for at in range(0, len(parts), 4)]
            parts = [(f"({' + '.join([it[0] for it in group])})", 1 + max([it[1] for it in group])) for group in groups]
            if len(parts) == 1:
                return parts[0]


def quoted(item: str) -> str:
    return f'"{item}"' if "'" in item else f"'{item}'"


def write(logic: Logic, assumptions: list[str]) -> str:
    multiworld, names = logic.multiworld, logic.names
    goal = logic.run.algebra.all([rule.formula for rule in logic.goals])
    writer = RuleWriter(logic, [goal, *[rule.formula for rule in logic.rules.values()]])

    @functools.cache
    def source(line: Line) -> str:
        return f"{logic.path(line)}:{line.number}: {line.text()[:MAX_QUOTED]}"

    def terms(rule: Rule) -> dict[str, str]:
        req = {} if rule.formula is True else {"req": writer.rule(rule.formula)}
        return req | ({"source": source(rule.line)} if rule.line else {})

    spots: dict[str, dict[str, Any]] = {names.region(region): {} for region in logic.regions}
    for region in logic.regions:
        for entrance in logic.exits(region):
            named = {
                "to": names.region(entrance.connected_region),
                "name": names.with_player(entrance.name, entrance.player),
            }
            spots[names.region(region)].setdefault("exits", []).append(named | terms(logic.rules[identity(entrance)]))
    start = names.region(logic.origins[0])
    if len(logic.origins) > 1:
        start = names.unique("region", START)
        spots[start] = {"exits": [names.region(origin) for origin in logic.origins]}

    pool = Counter([names.item(item) for item in unplaced(multiworld) if item.advancement])
    have = Counter(
        [names.item(it) for items in multiworld.precollected_items.values() for it in items if it.advancement]
    )
    items = dict.fromkeys([*pool, *have], "pickup")
    fill: dict[str, list[str]] = {"fixed": [], "filler_only": []}
    for location in logic.locations:
        spot, name = names.region(location.parent_region), names.location(location)
        entry, is_fixed = {"name": name}, is_event(location) or location.address is None
        if location.item is not None:
            item = entry["item"] = names.item(location.item)
            items[item] = "event" if is_fixed and items.get(item) != "pickup" else "pickup"
        if is_fixed:
            entry["role"] = "event"
        elif location.locked or getattr(location.progress_type, "name", None) == "EXCLUDED":
            fill["fixed" if location.locked else "filler_only"].append(f"{spot} > {name}")
        spots[spot].setdefault("locations", {})[name] = entry | terms(logic.rules[identity(location)])

    games = sorted({world.game for world in multiworld.worlds.values()})
    document = {
        "version": 1,
        "name": games[0] if multiworld.players == 1 else f"A multiworld of {multiworld.players} players",
        "generated": True,
        "assumptions": assumptions,
        "doing_without": "empty",
        "start": start,
        "goal": {"req": writer.rule(goal)},
        "warps": {"Restart": {"to": start}},
        "have": dict(sorted(have.items())),
        "pool": dict(sorted(pool.items())),
        "items": dict(sorted(items.items())),
        "never_given": {name: source(line) for name, line in sorted(logic.never_given().items()) if line},
        "fill": {key: places for key, places in fill.items() if places},
        "helpers": dict(sorted(writer.helpers.items())),
        "spots": spots,
    }
    return _lines({key: value for key, value in document.items() if value}, 4) + "\n"


def _lines(value: Any, depth: int, indent: str = "") -> str:
    """JSON that has a line for each member, as far as `depth`."""
    if depth == 0 or not value or not isinstance(value, dict | list):
        return _encode(value)
    inner = indent + " "
    if isinstance(value, list):
        return "[\n" + ",\n".join([inner + _lines(it, depth - 1, inner) for it in value]) + f"\n{indent}]"
    members = [f"{inner}{_encode(key)}: {_lines(it, depth - 1, inner)}" for key, it in value.items()]
    return "{\n" + ",\n".join(members) + f"\n{indent}}}"


_encode = json.JSONEncoder(ensure_ascii=False).encode
