"""The built-in functions that rules use on symbolic values, said in terms of formulas and sums.

Each takes the interpreter and then the call's arguments, and gives `NotImplemented` to have the real one called.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any

from .algebra import is_whole
from .heap import MISSING
from .operations import Operations, Queried
from .values import Choice, Formula, Maybe, Number, Symbolic, Table, Unsupported

MODELS: dict[Any, Callable[..., Any]] = {}


def model(*functions: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    def register(implementation: Callable[..., Any]) -> Callable[..., Any]:
        MODELS.update(dict.fromkeys(functions, implementation))
        return implementation

    return register


def each(run: Operations, members: Any, work: Callable[[Any], list[Any]]) -> list[Any]:
    """Joins the lists that `work` gives for the members that are there."""
    results = []
    for member in run.members(members):
        results += only_if(run, member.test, lambda: work(member.member)) if type(member) is Maybe else work(member)
    return results


def only_if(run: Operations, test: Any, work: Callable[[], list[Any]]) -> list[Any]:
    members: list[Any] = run.branch(test, work, list, lambda when, then, _: run.heap.only_if(when, then))
    return members


@model(any)
def _any(run: Operations, members: Any) -> Any:
    return run.algebra.any([run.algebra.all([test, run.truth(it)]) for test, it in run.guarded(members)])


@model(all)
def _all(run: Operations, members: Any) -> Any:
    algebra = run.algebra
    return algebra.all([algebra.any([algebra.negate(test), run.truth(it)]) for test, it in run.guarded(members)])


@model(sum)
def _sum(run: Operations, members: Any, start: Any = 0) -> Any:
    pairs = run.guarded(members)
    if is_whole(start) and all([is_whole(it) for _, it in pairs]):
        return run.algebra.sum([(start, 1), *[(run.algebra.choose(test, it, 0, True), 1) for test, it in pairs]])
    for test, member in pairs:
        start = run.algebra.choose(test, run.operate(operator.add, start, member), start, True)
    return start


@model(len)
def _len(run: Operations, value: Any) -> Any:
    if isinstance(value, Choice | Queried) or run.is_partial(value):
        return run.algebra.sum([(test, 1) for test, _ in run.guarded(value)])
    return NotImplemented


def _extreme(is_max: bool, run: Operations, *arguments: Any, key: Any = None, default: Any = MISSING) -> Any:
    pairs = run.guarded(arguments[0] if len(arguments) == 1 else arguments)
    certain = [member for test, member in pairs if test is True]
    if not certain:
        members = run.heap.born([it for test, member in pairs for it in run.heap.only_if(test, [member])])
        keywords = {"key": key} if default is MISSING else {"key": key, "default": default}
        is_neutral = is_max and key is None and type(default) is int
        if not (
            is_neutral and all([is_whole(it) and run.operate(operator.ge, it, default) is True for _, it in pairs])
        ):
            return run.native(max if is_max else min, members, **keywords)
        certain, pairs = [default], [(True, default), *pairs]
    if key is None and all([is_whole(member) for _, member in pairs]):
        values = [run.algebra.choose(test, member, certain[0]) for test, member in pairs]
        if all([isinstance(value, bool | Formula) for value in values]):
            return run.algebra.join(not is_max, values)
        return run.algebra.extreme(is_max, values)
    best = certain[0]
    for test, member in pairs:
        if member is best:
            continue
        if key is None and test is True and run.is_numeric(member) and run.is_numeric(best):
            best = run.tabulate(max if is_max else min, best, member)
            continue
        ranks = [it if key is None else run.call(key, [it], {}) for it in (member, best)]
        is_better = run.truth(run.operate(operator.gt if is_max else operator.lt, *ranks))
        best = run.algebra.choose(run.algebra.all([test, is_better]), member, best)
    return best


MODELS[max], MODELS[min] = functools.partial(_extreme, True), functools.partial(_extreme, False)


@model(bool, operator.truth)
def _bool(run: Operations, value: Any = False) -> Any:
    return run.truth(value)


@model(int)
def _int(run: Operations, value: Any = 0, *base: Any) -> Any:
    return run.algebra.whole(value) if is_whole(value) else NotImplemented


@model(isinstance)
def _isinstance(run: Operations, value: Any, kinds: Any) -> Any:
    if isinstance(value, Choice):
        return run.spread(value, lambda one: _isinstance(run, one, kinds))
    if isinstance(value, Table):
        return NotImplemented
    return isinstance(True if isinstance(value, Formula) else 0 if isinstance(value, Number) else value, kinds)


@model(getattr)
def _getattr(run: Operations, owner: Any, name: Any, default: Any = MISSING) -> Any:
    if isinstance(name, Symbolic):
        return run.spread(name, lambda one: _getattr(run, owner, one, default))
    try:
        return run.attribute(owner, name)
    except AttributeError:
        if default is MISSING:
            raise
        return default


@model(setattr)
def _setattr(run: Operations, owner: Any, name: str, value: Any) -> None:
    run.set_attribute(owner, name, value)


@model(range)
def _range(run: Operations, *ends: Any) -> Any:
    start, stop = (0, *ends) if len(ends) == 1 else ends[:2]
    if len(ends) > 2 or type(start) is not int or not isinstance(stop, Number):
        return NotImplemented
    steps = range(start, run.algebra.values(stop)[-1])
    return run.heap.born([it for at in steps for it in run.heap.only_if(run.algebra.at_least(stop, at + 1), [at])])


@model(list, iter)
def _list(run: Operations, members: Any = ()) -> Any:
    return run.heap.born(list(run.members(members)))


@model(tuple)
def _tuple(run: Operations, members: Any = ()) -> Any:
    listed = _list(run, members)
    return listed if run.is_partial(listed) else tuple(listed)


@model(set)
def _set(run: Operations, members: Any = ()) -> Any:
    return run.as_set(list(run.members(members)))


@model(next)
def _next(run: Operations, members: Any, default: Any = MISSING) -> Any:
    """Iterators are lists here, which this uses up from the front."""
    if type(members) is not list:
        raise Unsupported("it calls `next` on an iterator that it did not make")
    if default is not MISSING:
        return run.branch(run.truth(members), lambda: _next(run, members), lambda: default)
    if not members:
        raise StopIteration
    return run.mutate(members, "pop", [0], {})


@model(map)
def _map(run: Operations, function: Any, *columns: Any) -> Any:
    rows = columns[0] if len(columns) == 1 else run.native(lambda *settled: list(zip(*settled)), *columns)
    return run.heap.born(each(run, rows, lambda row: [run.call(function, [row] if len(columns) == 1 else [*row], {})]))


@model(filter)
def _filter(run: Operations, function: Any, members: Any) -> Any:
    def kept(member: Any) -> list[Any]:
        return run.heap.only_if(run.truth(member if function is None else run.call(function, [member], {})), [member])

    return run.heap.born(each(run, members, kept))


@model(functools.reduce)
def _reduce(run: Operations, function: Any, members: Any, *start: Any) -> Any:
    (is_there, result), *pairs = [(True, it) for it in start] + run.guarded(members)
    if is_there is not True:
        return NotImplemented
    for test, member in pairs:
        result = run.branch(test, lambda: run.call(function, [result, member], {}), lambda: result)
    return result


for _operation in "add sub mul and_ or_ lt le gt ge eq ne".split():
    MODELS[getattr(operator, _operation)] = functools.partial(
        lambda operation, run, left, right: run.operate(operation, left, right), getattr(operator, _operation)
    )
