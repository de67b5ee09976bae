"""Runs both arms of a test that depends on the inventory, and merges what they did."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .algebra import Algebra
from .diagrams import Diagrams
from .heap import Changes, Heap, Mark
from .values import AtLeast, Formula, Junction, Not, Oracle, Truth, Unsupported

# The most arms that one rule may run.
MAX_ARMS = 20_000

DEAD: Any = object()


class Split(BaseException):
    """Asks the innermost call that began before `moment` to start again, once for each outcome of `test`."""

    def __init__(self, test: Formula, moment: int) -> None:
        self.test, self.moment = test, moment


@dataclass(slots=True)
class Arm:
    mark: Mark
    path: int
    assumed: int


class Paths:
    def __init__(self, oracle: Oracle) -> None:
        self.algebra = Algebra(oracle)
        self.diagrams = Diagrams(self.algebra)
        self.heap = Heap(self.algebra)
        # The tests of all open arms.
        self.path: list[Truth] = []
        # What those say of each formula, and the range of each number. A call whose result is to be remembered starts
        # with none, so that the result holds for every caller.
        self.known: dict[int, Any] = {}
        self.assumed: list[tuple[dict[int, Any], int, Any]] = []
        # Counts the proofs that used the tests of all open arms. A result that rests on one must not be remembered.
        self.path_uses = 0
        self.arms_left = MAX_ARMS
        # How many interpreted `try` statements could catch an exception now.
        self.handlers = 0

    def simplified(self, test: Truth) -> Truth:
        """True or false if the open arms plainly decide it."""
        if isinstance(test, bool) or not self.known:
            return test
        outcome = self._outcome(test, 2)
        return test if outcome is None else outcome

    def _outcome(self, test: Formula, depth: int) -> bool | None:
        outcome: bool | None = self.known.get(test.id)
        if outcome is not None:
            return outcome
        if isinstance(test, Not):
            outcome = self._outcome(test.operand, depth)
            return None if outcome is None else not outcome
        if isinstance(test, AtLeast) and test.number.id in self.known:
            low, high = self.known[test.number.id]
            return True if test.least <= low else False if test.least > high else None
        if isinstance(test, Junction) and depth > 0:
            outcomes = {self._outcome(part, depth - 1) for part in test.operands}
            return not test.is_all if (not test.is_all) in outcomes else None if None in outcomes else test.is_all
        return None

    def _assume(self, test: Formula, holds: bool) -> None:
        def note(key: int, fact: Any) -> None:
            self.assumed.append((self.known, key, self.known.get(key)))
            self.known[key] = fact

        if isinstance(test, Not):
            self._assume(test.operand, not holds)
        elif isinstance(test, AtLeast):
            low, high = self.known.get(test.number.id, (-math.inf, math.inf))
            note(test.number.id, (max(low, test.least), high) if holds else (low, min(high, test.least - 1)))
        else:
            note(test.id, holds)
            if test.opposite is not None:
                note(test.opposite.id, not holds)
            if isinstance(test, Junction) and test.is_all == holds:
                for part in test.operands:
                    self._assume(part, holds)

    def open(self, test: Formula, holds: bool) -> Arm:
        self.arms_left -= 1
        if self.arms_left < 0:
            raise Unsupported("it has too many paths")
        arm = Arm(self.heap.open(), len(self.path), len(self.assumed))
        self.path.append(test if holds else self.algebra.negate(test))
        self._assume(test, holds)
        return arm

    def close(self, arm: Arm) -> Changes:
        """Also closes the arms that were opened after it."""
        del self.path[arm.path :]
        while len(self.assumed) > arm.assumed:
            known, key, fact = self.assumed.pop()
            if fact is None:
                del known[key]
            else:
                known[key] = fact
        return self.heap.undo(arm.mark)

    def rule_out(self, error: Exception, test: Formula, also: Truth = True) -> None:
        """Returns if no inventory takes the path on which `error` was raised. `test` is the last that led there."""
        if self.handlers:
            raise Split(test, self.heap.tick()) from error
        if self.diagrams.may_hold(self.algebra.all([*self.path, also])):
            raise Unsupported(f"for some inventories it raises {error!r:.100}") from error
        self.path_uses += 1

    def run(self, test: Formula, holds: bool, work: Callable[[], Any]) -> tuple[Any, Changes]:
        """What `work` gives in one arm, or `DEAD` if no inventory gets there, and what it changes."""
        arm = self.open(test, holds)
        try:
            result = work()
        except Exception as error:
            self.rule_out(error, test)
            result = DEAD
        finally:
            changes = self.close(arm)
        return result, changes

    def unless(self, test: Truth, holds: bool, work: Callable[[], Any], other: Any) -> Any:
        """`branch` for where one arm is a plain value: `work` runs where `test` comes out as `holds`."""
        test = self.simplified(test)
        if isinstance(test, bool):
            return work() if test is holds else other
        result, changes = self.run(test, holds, work)
        if result is DEAD:
            return other
        if changes:
            self.heap.join(test, *((changes, {}) if holds else ({}, changes)))
        return self.algebra.choose(test, result, other) if holds else self.algebra.choose(test, other, result)

    def branch(
        self,
        test: Truth,
        then: Callable[[], Any],
        otherwise: Callable[[], Any],
        merge: Callable[[Formula, Any, Any], Any] | None = None,
    ) -> Any:
        test = self.simplified(test)
        if isinstance(test, bool):
            return then() if test else otherwise()
        (one, its_changes), (other, other_changes) = self.run(test, True, then), self.run(test, False, otherwise)
        if one is DEAD and other is DEAD:
            raise ArithmeticError("no inventory gets here")
        if one is DEAD or other is DEAD:
            self.heap.redo(other_changes if one is DEAD else its_changes)
            return other if one is DEAD else one
        if its_changes or other_changes:
            self.heap.join(test, its_changes, other_changes)
        return (merge or self.algebra.choose)(test, one, other)
