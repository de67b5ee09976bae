"""Decision diagrams over counts, with any value at a leaf.

They do two jobs. Arithmetic that is no sum is worked out leaf by leaf. And an `if` with an `else` leaves a negation in
most rules that it is used in, though more items never hurt: a diagram proves that, and is written back without one.

A variable is a count, a sum, or a formula that is taken as a whole. Variables are taken to be free of each other, so
what holds of a diagram holds of its formula, but a negation may stay until the formula is opened further.
"""

import operator
from collections.abc import Callable
from enum import IntEnum
from typing import Any

from .algebra import Algebra
from .values import AtLeast, Choice, Count, Formula, Junction, Not, Number, Sum, Table, Truth, Unsupported, key_of

# The most nodes that are visited in one attempt to remove negations, in one piece of arithmetic, and in one rule.
MAX_ATTEMPT = 150_000
MAX_STEPS = 400_000
MAX_RULE_STEPS = 1_500_000
# A formula of up to this many tests is always opened.
SMALL = 6
LEAF = 1 << 60


class Depth(IntEnum):
    """How far a formula is opened."""

    NEGATIONS = 0
    JUNCTIONS = 1
    SUMS = 2


class TooLarge(Unsupported):
    pass


class Diagram:
    """`children[n]` applies from `cuts[n - 1]` up to `cuts[n]`. A leaf has neither, but a value."""

    __slots__ = ("rank", "cuts", "children", "value")

    def __init__(self, rank: int, cuts: tuple[int, ...], children: tuple["Diagram", ...], value: Any = None) -> None:
        self.rank, self.cuts, self.children, self.value = rank, cuts, children, value


Known = dict[tuple[Diagram, Diagram], Diagram]


class Diagrams:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.variables: list[Number | Formula] = []
        self.ranks: dict[int, int] = {}
        self.nodes: dict[Any, Diagram] = {}
        self.false, self.true = self.leaf(False), self.leaf(True)
        self.joined: tuple[Known, Known] = ({}, {})
        self.implied: dict[tuple[Diagram, Diagram], bool] = {}
        self.of_formulas: dict[tuple[int, Depth], Diagram] = {}
        self.of_values: dict[tuple[int, Depth], Diagram] = {}
        self.too_large: set[tuple[int, Depth]] = set()
        self.formulas: dict[Diagram, Truth] = {self.false: False, self.true: True}
        self.cleaned: dict[int, Truth] = {}
        self.steps, self.limit, self.rule_limit = 0, MAX_STEPS, MAX_RULE_STEPS

    def begin_rule(self) -> None:
        self.rule_limit = self.steps + MAX_RULE_STEPS

    def allow(self, steps: int = MAX_STEPS) -> None:
        """Begins a piece of work."""
        self.limit = min(self.steps + steps, self.rule_limit)

    def leaf(self, value: Any) -> Diagram:
        key = (LEAF, key_of(value))
        return self.nodes.get(key) or self.nodes.setdefault(key, Diagram(LEAF, (), (), value))

    def node(self, rank: int, cuts: list[int] | tuple[int, ...], children: list[Diagram]) -> Diagram:
        if any(map(operator.is_, children, children[1:])):
            kept = [at for at in range(len(cuts)) if children[at] is not children[at + 1]]
            if not kept:
                return children[0]
            cuts, children = [cuts[at] for at in kept], [children[0], *[children[at + 1] for at in kept]]
        key = (rank, tuple(cuts), tuple(children))
        return self.nodes.get(key) or self.nodes.setdefault(key, Diagram(*key))

    def test(self, variable: Number | Formula, least: int) -> Diagram:
        if variable.id not in self.ranks:
            self.ranks[variable.id] = len(self.variables)
            self.variables.append(variable)
        return self.node(self.ranks[variable.id], [least], [self.false, self.true])

    def align(self, left: Diagram, right: Diagram) -> tuple[int, tuple[int, ...], list[tuple[Diagram, Diagram]]]:
        """The first variable of either, its cuts, and what the two are in each range."""
        self.steps += 1
        if self.steps > self.limit:
            raise (TooLarge if self.steps <= self.rule_limit else Unsupported)("its arithmetic has too many cases")
        if left.rank < right.rank:
            return left.rank, left.cuts, [(child, right) for child in left.children]
        if right.rank < left.rank:
            return right.rank, right.cuts, [(left, child) for child in right.children]
        if left.cuts == right.cuts:
            return left.rank, left.cuts, list(zip(left.children, right.children))
        cuts, pairs, one, other = sorted({*left.cuts, *right.cuts}), [(left.children[0], right.children[0])], 0, 0
        for cut in cuts:
            one += one < len(left.cuts) and left.cuts[one] == cut
            other += other < len(right.cuts) and right.cuts[other] == cut
            pairs.append((left.children[one], right.children[other]))
        return left.rank, tuple(cuts), pairs

    def apply(self, operation: Callable[[Any, Any], Any], left: Diagram, right: Diagram, known: Known) -> Diagram:
        result = known.get((left, right))
        if result is None:
            if left.rank == right.rank == LEAF:
                result = self.leaf(operation(left.value, right.value))
            elif right.rank == LEAF and not known:
                result = self.map(lambda value: operation(value, right.value), left)
            else:
                rank, cuts, pairs = self.align(left, right)
                result = self.node(rank, cuts, [self.apply(operation, one, other, known) for one, other in pairs])
            known[left, right] = result
        return result

    def map(self, operation: Callable[[Any], Any], diagram: Diagram) -> Diagram:
        known: dict[Diagram, Diagram] = {}

        def mapped(part: Diagram) -> Diagram:
            if part.rank == LEAF:
                known[part] = self.leaf(operation(part.value))
            else:
                known[part] = self.node(part.rank, part.cuts, [known.get(it) or mapped(it) for it in part.children])
            return known[part]

        return mapped(diagram)

    def join(self, is_all: bool, left: Diagram, right: Diagram) -> Diagram:
        if left.rank == LEAF or right.rank == LEAF or left is right:
            leaf, other = (left, right) if left.rank == LEAF else (right, left)
            return other if leaf.value is is_all else leaf
        known = self.joined[is_all]
        result = known.get((left, right))
        if result is None:
            rank, cuts, pairs = self.align(left, right)
            result = known[left, right] = self.node(rank, cuts, [self.join(is_all, one, other) for one, other in pairs])
        return result

    def implies(self, premise: Diagram, conclusion: Diagram) -> bool:
        if premise is conclusion or premise is self.false or conclusion is self.true:
            return True
        if premise is self.true or conclusion is self.false:
            return False
        result = self.implied.get((premise, conclusion))
        if result is None:
            result = True
            for one, other in self.align(premise, conclusion)[2]:
                if not self.implies(one, other):
                    result = False
                    break
            self.implied[premise, conclusion] = result
        return result

    def select(self, test: Diagram, then: Diagram, otherwise: Diagram) -> Diagram:
        marked = self.apply(lambda holds, value: (value,) if holds else None, test, then, {})
        return self.apply(lambda mark, value: value if mark is None else mark[0], marked, otherwise, {})

    def leaves(self, diagram: Diagram) -> list[Any]:
        parts, seen = [diagram], {diagram}
        for part in parts:
            for child in part.children:
                if child not in seen:
                    seen.add(child)
                    parts.append(child)
        return [part.value for part in parts if part.rank == LEAF]

    # From values

    def of_formula(self, formula: Truth, depth: Depth) -> Diagram:
        if isinstance(formula, bool):
            return self.leaf(formula)
        key = (formula.id, depth)
        if key not in self.of_formulas:
            self.of_formulas[key] = self._of_formula(formula, depth)
        return self.of_formulas[key]

    def _of_formula(self, formula: Formula, depth: Depth) -> Diagram:
        if isinstance(formula, Not) or (not formula.rises and isinstance(formula, Junction)):
            return self.map(lambda holds: not holds, self.of_formula(self.algebra.negate(formula), depth))
        if isinstance(formula, AtLeast):
            if isinstance(formula.number, Count) or (depth < Depth.SUMS and not formula.falls):
                return self.test(formula.number, formula.least)
            return self._of_sum(formula.number, formula.least, depth)
        if isinstance(formula, Junction) and (formula.falls or formula.size <= SMALL or depth > Depth.NEGATIONS):
            parts = sorted([self.of_formula(part, depth) for part in formula.operands], key=lambda part: -part.rank)
            result = parts[0]
            for part in parts[1:]:
                result = self.join(formula.is_all, part, result)
            return result
        return self.test(formula, 1)

    def _of_sum(self, number: Sum, least: int, depth: Depth) -> Diagram:
        """Adds the terms up one at a time, and forgets a total as soon as the rest cannot change the outcome."""
        parts = []
        for term, weight in number.terms:
            if isinstance(term, Count) and all([other > 0 for _, other in number.terms]):
                copies = range(1, -(-least // weight) + 1)
                self.test(term, 1)
                part = self.node(self.ranks[term.id], list(copies), [self.leaf(it) for it in [0, *copies]])
            else:
                part = self.of_value(term, depth)
            parts.append((part, weight, sorted([value * weight for value in self.leaves(part)])))
        parts.sort(key=lambda part: -part[0].rank)
        low, high = sum([part[2][0] for part in parts]), sum([part[2][-1] for part in parts])
        total = self.leaf(0)
        for part, weight, values in parts:
            low, high = low - values[0], high - values[-1]

            def add(so_far: int | bool, value: int) -> int | bool:
                if isinstance(so_far, bool):
                    return so_far
                so_far += value * weight
                return True if so_far + low >= least else False if so_far + high < least else so_far

            total = self.apply(add, total, part, {})
        return total

    def of_value(self, value: Any, depth: Depth = Depth.NEGATIONS) -> Diagram:
        if isinstance(value, Table):
            diagram: Diagram = value.diagram
            return diagram
        if isinstance(value, Formula):
            return self.of_formula(value, depth)
        if not isinstance(value, Number | Choice):
            return self.leaf(value)
        key = (value.id, depth)
        if key not in self.of_values:
            if isinstance(value, Choice):
                sides = self.of_value(value.then, depth), self.of_value(value.otherwise, depth)
                result = self.select(self.of_formula(value.test, depth), *sides)
            else:
                values = self.algebra.values(value)
                tests = [self.of_formula(self.algebra.at_least(value, least), depth) for least in values[1:]]
                result = self._ladder(tests, values)
            self.of_values[key] = result
        return self.of_values[key]

    def _ladder(self, tests: list[Diagram], values: list[int]) -> Diagram:
        """The value after the last test that holds."""
        if not tests:
            return self.leaf(values[0])
        half = len(tests) // 2
        above, below = (
            self._ladder(tests[half + 1 :], values[half + 1 :]),
            self._ladder(tests[:half], values[: half + 1]),
        )
        return self.select(tests[half], above, below)

    # To values

    def formula(self, diagram: Diagram) -> Truth:
        """A range keeps its upper end only if the formula can fail again above it, and likewise its lower end."""
        if diagram in self.formulas:
            return self.formulas[diagram]
        algebra, variable, children = self.algebra, self.variables[diagram.rank], diagram.children
        tests = [variable if isinstance(variable, Formula) else algebra.at_least(variable, it) for it in diagram.cuts]
        first_rising, last_falling = len(tests), 0
        while first_rising > 0 and self.implies(children[first_rising - 1], children[first_rising]):
            first_rising -= 1
        while last_falling < first_rising and self.implies(children[last_falling + 1], children[last_falling]):
            last_falling += 1
        ranges = []
        for at, child in enumerate(children):
            above = True if at <= last_falling else tests[at - 1]
            below = True if at >= first_rising else algebra.negate(tests[at])
            ranges.append(algebra.all([above, below, self.formula(child)]))
        return self.formulas.setdefault(diagram, algebra.any(ranges))

    def value(self, diagram: Diagram) -> Any:
        if diagram.rank == LEAF:
            return diagram.value
        if all([type(leaf) is bool for leaf in self.leaves(diagram)]):
            return self.formula(diagram)
        return self.algebra.make(Table, (Table, diagram), diagram=diagram)

    def as_choice(self, table: Table) -> Any:
        self.allow()
        *others, result = self.leaves(table.diagram)
        for leaf in reversed(others):
            test = self.formula(self.map(lambda value: value is leaf, table.diagram))
            result = self.algebra.choose(test, leaf, result)
        return result

    # Proofs

    def attempt(self, formula: Formula, depth: Depth) -> Truth:
        """The same formula as its diagram writes it, or as it is if that is too much work."""
        if (formula.id, depth) not in self.too_large:
            self.allow(MAX_ATTEMPT)
            try:
                return self.formula(self.of_formula(formula, depth))
            except TooLarge:
                self.too_large.add((formula.id, depth))
        return formula

    def may_hold(self, formula: Truth) -> bool:
        """False only if it is proved that no inventory makes it hold."""
        return formula is not False and (
            formula is True or all(self.attempt(formula, depth) is not False for depth in Depth)
        )

    def without_negations(self, formula: Truth) -> Truth:
        """An equivalent formula, which has no negation if it is proved that more items never make it fail."""
        if isinstance(formula, bool) or not (formula.rises and formula.falls):
            return formula
        if formula.id not in self.cleaned:
            self.cleaned[formula.id] = self._without_negations(formula)
        return self.cleaned[formula.id]

    def _without_negations(self, formula: Formula) -> Truth:
        algebra, result = self.algebra, formula
        if isinstance(formula, Junction):
            rebuilt = algebra.join(formula.is_all, [self.without_negations(part) for part in formula.operands])
        elif isinstance(formula, AtLeast) and isinstance(formula.number, Sum):
            terms = formula.number.terms
            parts = [(self.without_negations(it) if isinstance(it, Formula) else it, weight) for it, weight in terms]
            rebuilt = algebra.at_least(algebra.sum(parts), formula.least)
        else:
            rebuilt = algebra.negate(self.without_negations(algebra.negate(formula)))
        if isinstance(rebuilt, bool) or not (rebuilt.rises and rebuilt.falls):
            return rebuilt
        result = rebuilt
        for depth in Depth:
            attempt = self.attempt(result, depth)
            if isinstance(attempt, bool) or not (attempt.rises and attempt.falls):
                return attempt
            if attempt is result and (result.id, depth) in self.too_large:
                break
        return result
