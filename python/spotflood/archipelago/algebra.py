"""Builds formulas and whole numbers, simplifying where that is cheap. Nothing here changes a meaning."""

import itertools
import math
from collections.abc import Iterable
from typing import Any, TypeVar

from .values import (
    AtLeast,
    Branch,
    Choice,
    Count,
    Extreme,
    Formula,
    InReach,
    Junction,
    Not,
    Number,
    Oracle,
    Quotient,
    Sum,
    Symbolic,
    Truth,
    Unsupported,
    Whole,
    identity,
    key_of,
)

Node = TypeVar("Node", bound=Symbolic)
Terms = dict[int, tuple[Number | Formula, int]]

# The most values of one number that are listed.
MAX_VALUES = 5000
# A number with no more values than this is listed in full, even past what the game's copies come to.
FEW_VALUES = 32
# A longer junction stays one operand of another, so that it stays shared.
MAX_FLATTENED = 8
# A loop that adds up and leaves early tests each partial sum. Up to this many in a junction are compared, to drop those.
MAX_COMPARED = 3


def is_whole(value: Any) -> bool:
    return type(value) is int or type(value) is bool or isinstance(value, Number | Formula)


def is_truth(value: Any) -> bool:
    return type(value) is bool or isinstance(value, Formula)


def bounds(value: Whole | Formula) -> tuple[float, float, float]:
    if isinstance(value, Number):
        return value.low, value.high, value.top
    return (0, 1, 1) if isinstance(value, Formula) else (value, value, value)


class Algebra:
    def __init__(self, oracle: Oracle) -> None:
        self.oracle = oracle
        self.nodes: dict[Any, Any] = {}
        self.thresholds: dict[tuple[int, int], Truth] = {}
        # Tests that tell which of two numbers is the greater, so that a choice by one is a minimum or a maximum.
        self.orderings: set[tuple[int, Any, Any]] = set()
        self.gaps: dict[tuple[int, int], float] = {}
        self.listed: dict[int, list[int]] = {}
        # Whether some number was listed only as far as the game's copies go.
        self.has_capped = False

    def make(self, kind: type[Node], key: Any, **fields: Any) -> Node:
        node: Node | None = self.nodes.get(key)
        if node is None:
            node = self.nodes[key] = kind()
            node.id, node.oracle = len(self.nodes), self.oracle
            for name, value in fields.items():
                setattr(node, name, value)
        return node

    # Formulas

    def in_reach(self, region: Any) -> InReach:
        return self.make(
            InReach, (InReach, identity(region)), region=region, rises=True, falls=False, size=1, opposite=None
        )

    def negate(self, formula: Truth) -> Truth:
        if isinstance(formula, bool):
            return not formula
        if formula.opposite is None:
            if isinstance(formula, Junction):
                opposite = self._junction(not formula.is_all, [self.negate(part) for part in formula.operands])
            else:
                fields = dict(operand=formula, rises=formula.falls, falls=formula.rises, size=formula.size)
                opposite = self.make(Not, (Not, formula.id), **fields)
            formula.opposite, opposite.opposite = opposite, formula
        return formula.opposite

    def all(self, operands: Iterable[Truth]) -> Truth:
        return self.join(True, operands)

    def any(self, operands: Iterable[Truth]) -> Truth:
        return self.join(False, operands)

    def join(self, is_all: bool, operands: Iterable[Truth]) -> Truth:
        parts: dict[int, Formula] = {}
        for operand in operands:
            if isinstance(operand, bool):
                if operand != is_all:
                    return operand
            elif type(operand) is Junction and operand.is_all == is_all and len(operand.operands) <= MAX_FLATTENED:
                parts.update([(part.id, part) for part in operand.operands])
            else:
                parts[operand.id] = operand
        if len(parts) < 2:
            return next(iter(parts.values()), is_all)
        if not any([part.rises for part in parts.values()]):
            return self.negate(self.join(not is_all, [self.negate(part) for part in parts.values()]))
        kept: dict[int, Formula] = {}
        for part in parts.values():
            if part.opposite is not None and part.opposite.id in parts:
                return not is_all
            if type(part) is AtLeast:
                # Of two tests of one number, one makes the other needless.
                other = kept.get(part.number.id)
                if not isinstance(other, AtLeast) or (part.least > other.least) == is_all:
                    kept[part.number.id] = part
            elif (
                type(part) is not Junction or part.is_all == is_all or not any([it.id in parts for it in part.operands])
            ):
                kept[part.id] = part
        sums = [key for key, part in kept.items() if type(part) is AtLeast and type(part.number) is Sum]
        for strong, weak in itertools.permutations(sums, 2) if 1 < len(sums) <= MAX_COMPARED else ():
            if strong in kept and weak in kept and self.plainly_implies(kept[strong], kept[weak]):
                del kept[weak if is_all else strong]
        return next(iter(kept.values())) if len(kept) == 1 else self._junction(is_all, list(kept.values()))

    def _junction(self, is_all: bool, operands: list[Any]) -> Formula:
        operands.sort(key=lambda part: part.id)
        key = (is_all, *[part.id for part in operands])
        known: Formula | None = self.nodes.get(key)
        if known is not None:
            return known
        rises, falls = any([part.rises for part in operands]), any([part.falls for part in operands])
        size = min(sum([part.size for part in operands]), 1 << 30)
        fields = dict(is_all=is_all, operands=tuple(operands), rises=rises, falls=falls, size=size, opposite=None)
        return self.make(Junction, key, **fields)

    def either(self, test: Formula, then: Truth, otherwise: Truth) -> Truth:
        """`then if test else otherwise`, with no negation where its form shows that none is needed."""
        if then is otherwise:
            return then
        if then is True or then is test:
            return self.any([test, otherwise])
        if otherwise is False or otherwise is test:
            return self.all([test, then])
        opposite = self.negate(test)
        if then is False or then is opposite:
            return self.all([opposite, otherwise])
        if otherwise is True or otherwise is opposite:
            return self.any([opposite, then])
        if self.plainly_implies(otherwise, then):
            return self.any([otherwise, self.all([test, then])])
        if self.plainly_implies(then, otherwise):
            return self.any([then, self.all([opposite, otherwise])])
        return self.any([self.all([test, then]), self.all([opposite, otherwise])])

    def plainly_implies(self, premise: Formula, conclusion: Formula) -> bool:
        def operands(formula: Formula, is_all: bool) -> set[int]:
            is_such = isinstance(formula, Junction) and formula.is_all == is_all
            return {part.id for part in (formula.operands if is_such else [formula])}  # type: ignore[attr-defined]

        if isinstance(premise, AtLeast) and isinstance(conclusion, AtLeast):
            if premise.number is conclusion.number or isinstance(premise.number, Count):
                return premise.number is conclusion.number and premise.least >= conclusion.least
            pair = (premise.number.id, conclusion.number.id)
            if pair not in self.gaps:
                self.gaps[pair] = self._least_gap(premise.number, conclusion.number)
            return self.gaps[pair] >= conclusion.least - premise.least
        return operands(conclusion, True) <= operands(premise, True) or (
            operands(premise, False) <= operands(conclusion, False)
        )

    def within_supply(self, test: Truth) -> Truth:
        """`test`, if no more copies are held than the game has. It ends a loop that counts them down."""
        if isinstance(test, Junction) and test.size <= MAX_FLATTENED:
            return self.join(test.is_all, [self.within_supply(operand) for operand in test.operands])
        if isinstance(test, AtLeast) and test.least > test.number.top:
            self.has_capped = True
            return False
        return test

    def _least_gap(self, smaller: Sum, larger: Count | Sum) -> float:
        """A lower bound on `larger - smaller`."""
        weights = {term.id: weight for term, weight in larger.terms} if isinstance(larger, Sum) else {larger.id: 1}
        if min(weights.values()) < 0:
            return -math.inf
        lacking = [(term, weight) for term, weight in smaller.terms if weight > weights.get(term.id, 0)]
        return -sum([bounds(term)[1] * (weight - weights.get(term.id, 0)) for term, weight in lacking])

    # Numbers

    def count(self, item: str, copies: int) -> Count:
        return self.make(Count, (Count, item), item=item, low=0, high=math.inf, top=copies)

    def sum(self, parts: Iterable[tuple[Whole | Formula, int]]) -> Whole:
        """The sum of each value times its weight."""
        constant = 0
        terms: Terms = {}
        for value, factor in parts:
            if isinstance(value, int):
                constant += value * factor
                continue
            if isinstance(value, Formula) and not value.rises:
                constant, value, factor = constant + factor, self.negate(value), -factor
            inner = value.terms if isinstance(value, Sum) else [(value, 1)]
            constant += value.constant * factor if isinstance(value, Sum) else 0
            for term, weight in inner:
                assert not isinstance(term, int)
                terms[term.id] = (term, weight * factor + (terms[term.id][1] if term.id in terms else 0))
        return self._sum(constant, [terms[key] for key in sorted(terms) if terms[key][1]])

    def _sum(self, constant: int, terms: list[tuple[Number | Formula, int]]) -> Whole:
        if not terms:
            return constant
        if constant == 0 and len(terms) == 1 and terms[0][1] == 1 and isinstance(terms[0][0], Number):
            return terms[0][0]
        key = (Sum, constant, *[(term.id, weight) for term, weight in terms])
        known: Sum | None = self.nodes.get(key)
        if known is not None:
            return known
        low = high = top = float(constant)
        for term, weight in terms:
            least, most, supplied = bounds(term)
            low += weight * (least if weight > 0 else most)
            high += weight * (most if weight > 0 else least)
            top += weight * (supplied if weight > 0 else least)
        return self.make(Sum, key, constant=constant, terms=tuple(terms), low=low, high=high, top=top)

    def whole(self, value: Whole | Formula) -> Whole:
        return value if isinstance(value, Number) else self.sum([(value, 1)])

    def extreme(self, is_max: bool, values: Iterable[Whole | Formula]) -> Whole:
        pick, operands = max if is_max else min, list[Whole]()
        for value in map(self.whole, values):
            operands += value.operands if isinstance(value, Extreme) and value.is_max == is_max else [value]
        constants = [operand for operand in operands if isinstance(operand, int)]
        low, high, top = [pick(column) for column in zip(*map(bounds, operands))]
        if low == high:
            return int(low)
        kept: list[Whole] = list({it.id: it for it in operands if isinstance(it, Number)}.values())
        if constants and pick(constants) != pick([bounds(it)[0 if is_max else 1] for it in kept]):
            kept.append(pick(constants))
        if len(kept) == 1:
            return kept[0]
        key = (Extreme, is_max, *map(key_of, kept))
        return self.make(Extreme, key, is_max=is_max, operands=tuple(kept), low=low, high=high, top=top)

    def quotient(self, dividend: Number, divisor: int) -> Whole:
        low, high, top = [it if math.isinf(it) else it // divisor for it in bounds(dividend)]
        if divisor == 1 or low == high:
            return dividend if divisor == 1 else int(low)
        key = (Quotient, dividend.id, divisor)
        return self.make(Quotient, key, dividend=dividend, divisor=divisor, low=low, high=high, top=top)

    def at_least(self, number: Whole, least: int) -> Truth:
        if isinstance(number, int):
            return number >= least
        if least <= number.low or least > number.high:
            return least <= number.low
        key = (number.id, least)
        if key not in self.thresholds:
            self.thresholds[key] = self._at_least(number, least)
        return self.thresholds[key]

    def exceeds(self, left: Whole | Formula, right: Whole | Formula, margin: int) -> Truth:
        """`left >= right + margin`, where the margin is 0 or 1."""
        if isinstance(right, int):
            test = self.at_least(self.whole(left), right + margin)
        else:
            test = self.at_least(self.sum([(left, 1), (right, -1)]), margin)
        self.orderings.add((identity(test), key_of(left), key_of(right)))
        return test

    def _at_least(self, number: Number, least: int) -> Truth:
        if isinstance(number, Extreme):
            return self.join(not number.is_max, [self.at_least(operand, least) for operand in number.operands])
        if isinstance(number, Quotient):
            return self.at_least(number.dividend, least * number.divisor)
        if isinstance(number, Branch):
            return self.either(number.test, self.at_least(number.then, least), self.at_least(number.otherwise, least))
        if isinstance(number, Sum):
            return self._sum_at_least(number, least)
        return self.make(
            AtLeast,
            (AtLeast, number.id, least),
            number=number,
            least=least,
            rises=True,
            falls=False,
            size=1,
            opposite=None,
        )

    def _sum_at_least(self, number: Sum, least: int) -> Truth:
        terms = number.terms
        if number.constant:
            return self.at_least(self._sum(0, list(terms)), least - number.constant)
        if all([weight < 0 for _, weight in terms]):
            return self.negate(self.at_least(self.sum([(number, -1)]), 1 - least))
        unit = math.gcd(*[weight for _, weight in terms])
        if unit > 1:
            return self.at_least(self._sum(0, [(term, weight // unit) for term, weight in terms]), -(-least // unit))
        if len(terms) == 1:
            assert isinstance(terms[0][0], Formula)
            return terms[0][0]
        if not all([isinstance(term, Count | Formula) for term, _ in terms]):
            return self.at_least(self.sum([(self.in_steps(term), weight) for term, weight in terms]), least)
        if all([weight > 0 for _, weight in terms]):
            if all([weight >= least for _, weight in terms]):
                return self.any([it if isinstance(it, Formula) else self.at_least(it, 1) for it, _ in terms])
            if number.high - min([weight for _, weight in terms]) < least:
                return self.all([term for term, _ in terms if isinstance(term, Formula)])
        signs = [(term.rises, term.falls) if isinstance(term, Formula) else (True, False) for term, _ in terms]
        signs = [pair if weight > 0 else pair[::-1] for pair, (_, weight) in zip(signs, terms)]
        rises, falls = [any(column) for column in zip(*signs)]
        size = min(sum([term.size if isinstance(term, Formula) else 1 for term, _ in terms]), 1 << 30)
        fields = dict(number=number, least=least, rises=rises, falls=falls, size=size, opposite=None)
        return self.make(AtLeast, (AtLeast, number.id, least), **fields)

    def in_steps(self, number: Number | Formula) -> Whole | Formula:
        """The same number as a sum of counts and formulas."""
        if isinstance(number, Count | Formula):
            return number
        values = self.values(number)
        steps = [(self.at_least(number, value), value - below) for below, value in zip(values, values[1:])]
        return self.sum([(values[0], 1), *steps])

    def values(self, number: Whole | Formula) -> list[int]:
        """All that `number` can be, and perhaps more, lowest first. A count goes as far as the game's copies do."""
        if not isinstance(number, Number):
            return [0, 1] if isinstance(number, Formula) else [number]
        if number.id not in self.listed:
            self.listed[number.id] = sorted(self._values(number))
        return self.listed[number.id]

    def _values(self, number: Number) -> Iterable[int]:
        if isinstance(number, Branch):
            return {*self.values(number.then), *self.values(number.otherwise)}
        if isinstance(number, Sum):
            totals = {number.constant}
            for term, weight in number.terms:
                totals = {total + value * weight for total in totals for value in self.values(term)}
                if len(totals) > MAX_VALUES:
                    raise Unsupported(f"it does more than add to a number that has over {MAX_VALUES} values")
            return totals
        if number.high - number.low <= FEW_VALUES:
            return range(int(number.low), int(number.high) + 1)
        if isinstance(number, Quotient):
            return {value // number.divisor for value in self.values(number.dividend)}
        if isinstance(number, Extreme):
            listed = [self.values(operand) for operand in number.operands]
            low, high = [(max if number.is_max else min)([it[end] for it in listed]) for end in (0, -1)]
            return {value for values in listed for value in values if low <= value <= high}
        self.has_capped = True
        return range(int(number.top) + 1)

    # Any value

    def choose(self, test: Truth, then: Any, otherwise: Any, is_running_total: bool = False) -> Any:
        """`then if test else otherwise`. For a running total, what one side adds to the other becomes terms of a sum."""
        if isinstance(test, bool) or then is otherwise:
            return otherwise if test is False else then
        if isinstance(then, Choice) and (then.test is test or then.test is test.opposite):
            return self.choose(test, then.then if then.test is test else then.otherwise, otherwise, is_running_total)
        if isinstance(otherwise, Choice) and (otherwise.test is test or otherwise.test is test.opposite):
            rest = otherwise.otherwise if otherwise.test is test else otherwise.then
            return self.choose(test, then, rest, is_running_total)
        if is_truth(then) and is_truth(otherwise):
            return self.either(test, then, otherwise)
        if is_whole(then) and is_whole(otherwise):
            return self._choose_number(test, self.whole(then), self.whole(otherwise), is_running_total)
        if type(then) is tuple and type(otherwise) is tuple and len(then) == len(otherwise):
            return tuple([self.choose(test, one, other) for one, other in zip(then, otherwise)])
        keys = key_of(then), key_of(otherwise)
        if keys[0] == keys[1]:
            return then
        # With one test for each distinct value, a long run of early returns stays small.
        if isinstance(otherwise, Choice) and key_of(otherwise.then) == keys[0]:
            return self.choose(self.any([test, otherwise.test]), then, otherwise.otherwise)
        if isinstance(then, Choice) and key_of(then.otherwise) == keys[1]:
            return self.choose(self.all([test, then.test]), then.then, otherwise)
        return self.make(Choice, (Choice, test.id, *keys), test=test, then=then, otherwise=otherwise)

    def _choose_number(self, test: Formula, then: Whole, otherwise: Whole, is_running_total: bool) -> Whole:
        for says, first, second in ((test, then, otherwise), (test.opposite, otherwise, then)):
            for is_max, pair in ((True, (first, second)), (False, (second, first))):
                if (identity(says), *map(key_of, pair)) in self.orderings:
                    return self.extreme(is_max, pair)
        if not test.rises:
            opposite = self.negate(test)
            assert isinstance(opposite, Formula)
            test, then, otherwise = opposite, otherwise, then
        if is_running_total or (isinstance(then, int) and isinstance(otherwise, int)):
            gain = self.sum([(then, 1), (otherwise, -1)])
            if isinstance(gain, int):
                return self.sum([(otherwise, 1), (test, gain)])
            terms = gain.terms if isinstance(gain, Sum) else [(gain, 1)]
            constant = gain.constant if isinstance(gain, Sum) else 0
            if constant >= 0 and all([weight > 0 for _, weight in terms]):
                gated = [(self._only_if(test, term), weight) for term, weight in terms]
                return self.sum([(otherwise, 1), (test, constant), *gated])
        return self._branch(test, then, otherwise)

    def _only_if(self, test: Formula, term: Number | Formula) -> Whole | Formula:
        if isinstance(term, Formula):
            return self.all([test, term])
        return term if term.low >= 0 and self.at_least(term, 1) is test else self._branch(test, term, 0)

    def _branch(self, test: Formula, then: Whole, otherwise: Whole) -> Whole:
        if key_of(then) == key_of(otherwise):
            return then
        (low, high, top), other = bounds(then), bounds(otherwise)
        fields = dict(low=min(low, other[0]), high=max(high, other[1]), top=max(top, other[2]))
        key = (Branch, test.id, key_of(then), key_of(otherwise))
        return self.make(Branch, key, test=test, then=then, otherwise=otherwise, **fields)
