"""What Python's operators, attributes and containers do when a value depends on the inventory."""

import math
import numbers
import operator
from collections import deque
from collections.abc import Callable, Iterable
from types import FunctionType, GeneratorType
from typing import Any

from .algebra import is_truth, is_whole
from .diagrams import Depth
from .heap import Kind
from .paths import Paths, Split
from .values import PLAIN, Choice, Formula, Maybe, Number, Symbolic, Table, Truth, Unknown, identity, key_of

Operation = Callable[[Any, Any], Any]

MIRRORED: dict[Operation, Operation] = {
    operator.lt: operator.gt,
    operator.le: operator.ge,
    operator.gt: operator.lt,
    operator.ge: operator.le,
    operator.eq: operator.eq,
    operator.ne: operator.ne,
}
CONTAINERS = (list, dict, set, deque)


class Undecided(BaseException):
    """Native code asked for the outcome of a test. It is run again for each."""

    def __init__(self, test: Formula) -> None:
        self.test = test


class Failure:
    """A leaf of a table at which the arithmetic raised."""

    def __init__(self, error: Exception) -> None:
        self.error = error


class Queried:
    """A container of the state whose members depend on the inventory."""

    def __init__(self, holds: Callable[[Any], Truth], candidates: Callable[[], Iterable[Any]]) -> None:
        self.holds, self.candidates = holds, candidates

    def __contains__(self, member: Any) -> bool:
        return bool(self.holds(member))

    def __iter__(self) -> Any:
        return iter([member for member in self.candidates() if member in self])


class Operations(Paths):
    def __init__(self) -> None:
        super().__init__(self)
        self.getters: dict[tuple[type, str], Any] = {}

    def call(self, function: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        raise NotImplementedError

    # Native code

    def decide(self, value: Any) -> bool:
        test = self.simplified(self.truth(value))
        if isinstance(test, Formula):
            raise Undecided(test)
        return test

    def settle(self, value: Any) -> Any:
        """The plain value in the case that is being run."""
        if isinstance(value, Formula):
            return self.decide(value)
        if isinstance(value, Choice):
            return self.settle(value.then if self.decide(value.test) else value.otherwise)
        if isinstance(value, Table):
            return self.settle(self.diagrams.as_choice(value))
        if isinstance(value, Number):
            values = self.algebra.values(value)
            while len(values) > 1:
                half = len(values) // 2
                values = values[half:] if self.decide(self.algebra.at_least(value, values[half])) else values[:half]
            return values[0]
        return tuple([self.settle(member) for member in value]) if type(value) is tuple else self.settle_members(value)

    def settle_members(self, value: Any) -> Any:
        if not self.is_partial(value):
            return value
        members = [
            it.member if type(it) is Maybe else it for it in value if type(it) is not Maybe or self.decide(it.test)
        ]
        return set(members) if type(value) is set else members

    def is_partial(self, value: Any) -> bool:
        return identity(value) in self.heap.births and type(value) in (list, set) and Maybe in map(type, value)

    def native(self, function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        """Calls code that is not interpreted, once for each outcome of the tests that it makes."""
        try:
            result = function(*map(self.settle_members, arguments), **keywords)
            # A generator would make its tests later, when nothing could run it again.
            return self.heap.born(list(result)) if type(result) is GeneratorType else result
        except Undecided as undecided:
            test = undecided.test

        def again() -> Any:
            return self.native(function, *arguments, **keywords)

        return self.branch(test, again, again)

    def spread(self, value: Any, work: Callable[[Any], Any]) -> Any:
        """Runs `work` on each plain value that `value` can be."""
        if isinstance(value, Choice):
            return self.branch(value.test, lambda: work(value.then), lambda: work(value.otherwise))
        return self.native(lambda: work(self.settle(value)))

    def tabulate(self, operation: Operation, left: Any, right: Any) -> Any:
        """Works a pure operation out for every pair of values."""
        diagrams, failures = self.diagrams, list[Failure]()

        def attempt(one: Any, other: Any) -> Any:
            try:
                return operation(one, other)
            except Exception as error:
                failures.append(Failure(error))
                return failures[0]

        diagrams.allow()
        result = diagrams.apply(attempt, diagrams.of_value(left), diagrams.of_value(right), {})
        if failures:
            fails = diagrams.formula(diagrams.map(lambda value: value is failures[0], result))
            if isinstance(fails, bool) or self.simplified(fails) is True:
                raise failures[0].error
            if self.simplified(fails) is not False:
                self.rule_out(failures[0].error, fails, fails)
            diagrams.allow()
            other = next(value for value in diagrams.leaves(result) if value is not failures[0])
            result = diagrams.map(lambda value: other if value is failures[0] else value, result)
        if any([isinstance(leaf, Symbolic) for leaf in diagrams.leaves(result)]):
            return diagrams.as_choice(self.algebra.make(Table, (Table, result), diagram=result))
        return diagrams.value(result)

    # Operators

    def special(self, value: Any, name: str) -> FunctionType | None:
        """A special method that has to be interpreted, since the object may hold symbolic values."""
        method = getattr(type(value), name, None) if identity(value) in self.heap.births else None
        return method if type(method) is FunctionType else None

    def truth(self, value: Any) -> Truth:
        if type(value) is bool or isinstance(value, Formula):
            return value
        algebra = self.algebra
        result: Truth
        if isinstance(value, Number):
            result = algebra.any([algebra.at_least(value, 1), algebra.negate(algebra.at_least(value, 0))])
        elif isinstance(value, Choice):
            result = self.spread(value, self.truth)
        elif isinstance(value, Table):
            result = self.tabulate(lambda leaf, _: bool(leaf), value, None)
        elif self.is_partial(value):
            result = algebra.any([it.test if type(it) is Maybe else True for it in value])
        elif method := self.special(value, "__bool__"):
            result = self.truth(self.call(method, [value], {}))
        else:
            result = bool(value) if type(value) in PLAIN else self.native(bool, value)
        return result

    def operate(self, operation: Operation, left: Any, right: Any) -> Any:
        if type(left) in PLAIN and type(right) in PLAIN:
            return operation(left, right)
        if not isinstance(left, Symbolic) and not isinstance(right, Symbolic):
            return self._operate_on_objects(operation, left, right)
        # Options and enumerations stand for their numbers.
        left, right = [
            int(it) if isinstance(it, numbers.Integral) and type(it) not in PLAIN else it for it in (left, right)
        ]
        result = self._linear(operation, left, right)
        if result is not NotImplemented:
            return result
        if isinstance(left, Choice) and not self.is_numeric(left):
            return self.spread(left, lambda one: self.operate(operation, one, right))
        if isinstance(right, Choice) and not self.is_numeric(right):
            return self.spread(right, lambda other: self.operate(operation, left, other))
        for side in (left, right):
            if isinstance(side, Unknown):
                side.refuse()
        if identity(left) in self.heap.births or identity(right) in self.heap.births:
            return self._operate_on_objects(operation, left, right)
        return self.tabulate(operation, left, right)

    def is_numeric(self, value: Any) -> bool:
        if isinstance(value, Choice):
            return (value.id, Depth.NEGATIONS) in self.diagrams.of_values or (
                self.is_numeric(value.then) and self.is_numeric(value.otherwise)
            )
        return type(value) is float or isinstance(value, Table) or is_whole(value)

    def _operate_on_objects(self, operation: Operation, left: Any, right: Any) -> Any:
        name = f"__{operation.__name__.strip('_')}__"
        if method := self.special(left, name):
            result = self.call(method, [left, right], {})
            if result is not NotImplemented:
                return result
        if operation is operator.add and type(left) is list and type(right) is list:
            return self.heap.born(left + right)
        result = self.native(operation, left, right)
        return self.heap.born(result) if isinstance(result, CONTAINERS) else result

    def _linear(self, operation: Operation, left: Any, right: Any) -> Any:
        """The result as a formula or a number, where it is one."""
        algebra = self.algebra
        if operation in MIRRORED and is_whole(right) and type(left) is float:
            operation, left, right = MIRRORED[operation], right, left
        if operation in MIRRORED and is_whole(left) and type(right) is float and math.isfinite(right):
            if right != int(right) and operation in (operator.eq, operator.ne):
                return operation is operator.ne
            right = math.ceil(right) if operation in (operator.ge, operator.lt) else math.floor(right)
        if not (is_whole(left) and is_whole(right)):
            return NotImplemented
        if is_truth(left) and is_truth(right):
            if operation in (operator.and_, operator.mul, operator.or_):
                return algebra.join(operation is not operator.or_, [left, right])
            if operation in (operator.eq, operator.ne, operator.xor):
                same = algebra.choose(left, right, algebra.negate(right))
                return same if operation is operator.eq else algebra.negate(same)
        if operation in MIRRORED:
            return self._compare(operation, left, right)
        if operation is operator.add or operation is operator.sub:
            return algebra.sum([(left, 1), (right, 1 if operation is operator.add else -1)])
        if operation is operator.mul:
            for one, other in ((left, right), (right, left)):
                if isinstance(one, int):
                    return algebra.sum([(other, int(one))])
            for one, other in ((left, right), (right, left)):
                if isinstance(one, Formula):
                    return algebra.choose(one, other, 0, True)
        if operation is operator.floordiv and isinstance(left, Number) and type(right) is int and right > 0:
            return algebra.quotient(left, right)
        return NotImplemented

    def _compare(self, operation: Operation, left: Any, right: Any) -> Truth:
        algebra = self.algebra
        if isinstance(left, int):
            operation, left, right = MIRRORED[operation], right, left
        if operation is operator.eq or operation is operator.ne:
            equal = algebra.all([algebra.exceeds(left, right, 0), algebra.negate(algebra.exceeds(left, right, 1))])
            return equal if operation is operator.eq else algebra.negate(equal)
        above = algebra.exceeds(left, right, int(operation is operator.gt or operation is operator.le))
        return above if operation is operator.ge or operation is operator.gt else algebra.negate(above)

    def identical(self, left: Any, right: Any) -> Any:
        if isinstance(right, Symbolic) and not isinstance(left, Symbolic):
            left, right = right, left
        if left is right or not isinstance(left, Symbolic):
            return left is right
        if isinstance(left, Choice):
            return self.spread(left, lambda one: self.identical(one, right))
        if isinstance(right, Choice):
            return self.identical(right, left)
        if isinstance(left, Table):
            return self.tabulate(operator.is_, left, right)
        return is_whole(right) and self.operate(operator.eq, left, right)

    def contains(self, container: Any, member: Any) -> Any:
        if isinstance(container, Choice):
            return self.spread(container, lambda one: self.contains(one, member))
        if isinstance(member, Choice):
            return self.spread(member, lambda one: self.contains(container, one))
        if hasattr(type(container), "holds") or isinstance(container, Queried):
            return container.holds(member)
        is_sequence = type(container) in (list, tuple, set)
        if is_sequence and (isinstance(member, Symbolic) or self.is_partial(container)):
            pairs = self.guarded(container)
            return self.algebra.any(
                [self.algebra.all([test, self.truth(self.operate(operator.eq, it, member))]) for test, it in pairs]
            )
        if isinstance(member, Symbolic):
            return self.tabulate(operator.contains, container, member)
        return self.native(operator.contains, container, member)

    # Attributes and members

    def usable(self, value: Any) -> Any:
        """`value`, unless it is a container that two arms left in different states."""
        if (self.heap.unmerged or self.heap.incomplete) and (conflict := self.heap.conflict(value)):
            raise Split(*conflict)
        return value

    def attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Symbolic):
            return self.spread(owner, lambda one: self.attribute(one, name))
        key = (type(owner), name)
        if key not in self.getters:
            found = next((vars(base)[name] for base in key[0].__mro__ if name in vars(base)), None)
            self.getters[key] = found.fget if type(found) is property else None
        getter = self.getters[key]
        return self.usable(getattr(owner, name) if getter is None else self.call(getter, [owner], {}))

    def set_attribute(self, owner: Any, name: str, value: Any) -> None:
        if isinstance(owner, Symbolic):
            self.spread(owner, lambda one: self.set_attribute(one, name, value))
        elif type(found := getattr(type(owner), name, None)) is property:
            self.call(found.fset, [owner, value], {})
        else:
            self.heap.write(owner, Kind.ATTRIBUTE, name, value)

    def entry(self, owner: Any, key: Any) -> Any:
        if isinstance(owner, Symbolic):
            return self.spread(owner, lambda one: self.entry(one, key))
        if isinstance(key, Choice):
            return self.spread(key, lambda one: self.entry(owner, one))
        if isinstance(key, Symbolic) and not self.is_partial(owner):
            return self.tabulate(operator.getitem, owner, key)
        if method := self.special(owner, "__getitem__"):
            return self.call(method, [owner, key], {})
        if type(key) in PLAIN and isinstance(owner, dict):
            return self.usable(owner[key])
        if type(key) is slice and type(owner) is list:
            return self.native(lambda whole: self.heap.born(whole[key]), owner)
        return self.usable(self.native(operator.getitem, owner, key))

    def set_entry(self, owner: Any, key: Any, value: Any) -> None:
        if isinstance(owner, Symbolic):
            self.spread(owner, lambda one: self.set_entry(one, key, value))
        elif isinstance(key, Symbolic):
            self.spread(key, lambda one: self.set_entry(owner, one, value))
        elif type(key) is slice or self.is_partial(owner):
            self.mutate(owner, "__setitem__", [key, value], {})
        elif type(key) is tuple:
            self.native(lambda: self.heap.write(owner, Kind.ENTRY, self.settle(key), value))
        else:
            self.heap.write(owner, Kind.ENTRY, key, value)

    def mutate(self, owner: Any, method: str, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        """Calls a method that changes a list, a dict, a set or a deque."""
        if type(owner) is list and method in ("append", "extend"):
            added = arguments if method == "append" else list(self.members(arguments[0]))
            if identity(owner) in self.heap.births or not any([type(it) is Maybe for it in added]):
                self.heap.will_change(owner, Kind.CONTENTS)
                return owner.extend(added)
        if type(owner) is set and method == "add" and type(arguments[0]) in PLAIN:
            self.heap.will_change(owner, Kind.CONTENTS)
            return owner.add(arguments[0])

        def change(settled: Any, *others: Any) -> Any:
            # The copy makes any test first, so that the container is never left half changed.
            trial = settled.copy()
            if others and isinstance(trial, set | dict):
                others = (self.settle(others[0]), *others[1:])
            result = getattr(trial, method)(*others, **keywords)
            self.heap.write(owner, Kind.CONTENTS, None, list(trial.items() if isinstance(trial, dict) else trial))
            return result

        return self.native(change, owner, *arguments)

    def members(self, value: Any) -> Iterable[Any]:
        """What iterating gives, some of it perhaps as a `Maybe`."""
        if isinstance(value, Table):
            value = self.diagrams.as_choice(value)
        if isinstance(value, Choice):
            test = self.simplified(value.test)
            sides = [(test, value.then), (self.algebra.negate(test), value.otherwise)]
            lists = [self.heap.only_if(when, list(self.members(side))) for when, side in sides if when is not False]
            return [member for members in lists for member in members]
        if isinstance(value, Queried):
            return [it for member in value.candidates() for it in self.heap.only_if(value.holds(member), [member])]
        members: Iterable[Any] = self.usable(value)
        if type(value) is set and self.is_partial(value):
            tests: dict[Any, Truth] = {}
            for test, member in self.guarded(list(value)):
                tests[member] = self.algebra.any([test, tests.get(member, False)])
            return [it for member, test in tests.items() for it in self.heap.only_if(test, [member])]
        return members

    def guarded(self, value: Any) -> list[tuple[Truth, Any]]:
        """Each member, and when it is there."""
        return [(it.test, it.member) if type(it) is Maybe else (True, it) for it in self.members(value)]

    def as_set(self, members: list[Any]) -> Any:
        def settled(member: Any) -> Any:
            return Maybe(member.test, self.settle(member.member)) if type(member) is Maybe else self.settle(member)

        return self.native(lambda: self.heap.born({settled(member) for member in members}))

    def key(self, value: Any) -> Any:
        """By which to remember a call with this argument. `None` if the rule made it, and so may change it."""
        if type(value) is tuple:
            keys = [self.key(member) for member in value]
            return None if None in keys else (tuple, *keys)
        if isinstance(value, Choice):
            return None if self.key(value.then) is None or self.key(value.otherwise) is None else identity(value)
        return None if identity(value) in self.heap.births else key_of(value)
