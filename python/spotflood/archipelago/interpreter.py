"""Runs Python's statements on every inventory at once.

Both arms of a test run, and their variables are merged. After a statement that leaves for only some inventories, the
rest runs in an arm of its own, so that `if not a: return False` followed by `return b` comes to `a and b`.
"""

import ast
import importlib
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from .calls import Frame
from .expressions import OPERATIONS, Expressions
from .operations import CONTAINERS
from .paths import Arm
from .source import Definition
from .values import Choice, Formula, Maybe, Truth, Unsupported

MAX_TURNS = 10_000

Variables = dict[str, Any]
Leaving = type[ast.Return | ast.Break | ast.Continue]
IN_PLACE = {operator.add: "extend", operator.or_: "update", operator.sub: "difference_update"}


@dataclass(slots=True)
class Exit:
    """When a statement does not go on to the next."""

    when: Truth
    # For each way of leaving: when it is taken, and the value that is returned or the variables at that moment.
    ways: dict[Leaving, tuple[Truth, Any]]


Step = Callable[[], Exit | None]


class Interpreter(Expressions):
    def body(self, node: Definition, frame: Frame) -> Any:
        if isinstance(node, ast.Lambda):
            return self.visit(node.body, frame)
        leaves = self.block(node.body, frame)
        return None if leaves is None else self.algebra.choose(leaves.when, leaves.ways[ast.Return][1], None)

    def block(self, statements: list[ast.stmt], frame: Frame) -> Exit | None:
        def step(statement: ast.stmt) -> Exit | None:
            frame.line = statement.lineno
            leaves: Exit | None = self.visit(statement, frame)
            return leaves

        if len(statements) == 1:
            return step(statements[0])
        return self.sequence(lambda it=statement: step(it) for statement in statements)  # type: ignore[misc]

    def sequence(self, steps: Iterable[Step]) -> Exit | None:
        opened: list[tuple[Exit, Formula, Arm]] = []
        last, is_dead = None, False
        try:
            for step in steps:
                leaves = step()
                when = False if leaves is None else self.simplified(leaves.when)
                if leaves is not None and when is True:
                    last = Exit(True, leaves.ways)
                    break
                if leaves is not None and isinstance(when, Formula):
                    opened.append((leaves, when, self.open(when, False)))
        except BaseException as error:
            try:
                if not opened or not isinstance(error, Exception):
                    raise
                self.rule_out(error, opened[-1][1])
                is_dead = True
            finally:
                if opened and not is_dead:
                    self.close(opened[0][2])
        for leaves, when, arm in reversed(opened):
            changes = self.close(arm)
            if is_dead:
                last, is_dead = Exit(True, leaves.ways), False
                continue
            if changes:
                self.heap.join(when, {}, changes)
            last = self._first(leaves, last)
        return last

    def _first(self, first: Exit, second: Exit | None) -> Exit:
        """The exits of two statements in a row."""
        if second is None:
            return first
        algebra, ways = self.algebra, dict(first.ways)
        for way, (when, payload) in second.ways.items():
            others = [algebra.negate(other) for kind, (other, _) in first.ways.items() if kind is not way]
            when = algebra.all([when, *others])
            if way in ways:
                earlier, own = ways[way]
                when, payload = algebra.any([earlier, when]), self._payload(way, earlier, own, payload)
            ways[way] = (when, payload)
        return Exit(algebra.any([first.when, second.when]), ways)

    def _payload(self, way: Leaving, test: Truth, then: Any, otherwise: Any) -> Any:
        return self.algebra.choose(test, then, otherwise) if way is ast.Return else self._merged(test, then, otherwise)

    def _merged(self, test: Truth, then: Variables, otherwise: Variables) -> Variables:
        """A variable that only one arm has set is read only after that arm, in code that runs."""
        merged = then | otherwise
        for name, value in then.items():
            if merged[name] is not value:
                merged[name] = self.algebra.choose(test, value, merged[name], is_running_total=True)
        return merged

    def fork(self, test: Truth, then: Step, otherwise: Step, frame: Frame) -> Exit | None:
        test = self.simplified(test)
        if isinstance(test, bool):
            return then() if test else otherwise()
        before = frame.variables

        def arm(step: Step) -> tuple[Exit | None, Variables]:
            frame.variables = dict(before)
            return step(), frame.variables

        leaves: Exit | None
        leaves, frame.variables = self.branch(test, lambda: arm(then), lambda: arm(otherwise), self._joined)
        return leaves

    def _joined(self, test: Formula, *arms: tuple[Exit | None, Variables]) -> tuple[Exit | None, Variables]:
        (one, its), (other, others) = [(leaves or Exit(False, {}), variables) for leaves, variables in arms]
        variables = others if one.when is True else its if other.when is True else self._merged(test, its, others)
        ways = {}
        for way in one.ways | other.ways:
            then, otherwise = one.ways.get(way, (False, None)), other.ways.get(way, (False, None))
            if way in one.ways and way in other.ways:
                payload = self._payload(way, test, then[1], otherwise[1])
            else:
                payload = then[1] if way in one.ways else otherwise[1]
            ways[way] = (self.algebra.either(test, then[0], otherwise[0]), payload)
        return Exit(self.algebra.either(test, one.when, other.when), ways) if ways else None, variables

    def _resume(self, leaves: Exit | None, way: Leaving, frame: Frame) -> Exit | None:
        """Goes on from where a `break` or a `continue` leads."""
        if leaves is None or way not in leaves.ways:
            return leaves
        ways = dict(leaves.ways)
        when, variables = ways.pop(way)
        frame.variables = variables if leaves.when is True else self._merged(when, variables, frame.variables)
        return Exit(self.algebra.any([when for when, _ in ways.values()]), ways) if ways else None

    def on_If(self, node: ast.If, frame: Frame) -> Exit | None:
        test = self.test(node.test, frame)
        return self.fork(test, lambda: self.block(node.body, frame), lambda: self.block(node.orelse, frame), frame)

    def on_For(self, node: ast.For, frame: Frame) -> Exit | None:
        def turn(member: Any) -> Exit | None:
            if type(member) is Maybe:
                return self.fork(member.test, lambda: turn(member.member), lambda: None, frame)
            self.assign(node.target, member, frame)
            return self._resume(self.block(node.body, frame), ast.Continue, frame)

        members = self.members(self.visit(node.iter, frame))
        turns: Iterator[Step] = (lambda it=member: turn(it) for member in members)  # type: ignore[misc]
        steps = itertools.chain(turns, [lambda: self._loop_else(node.orelse, frame)])
        return self._resume(self.sequence(steps), ast.Break, frame)

    def on_While(self, node: ast.While, frame: Frame) -> Exit | None:
        def finish() -> Exit | None:
            return self.sequence([lambda: self._loop_else(node.orelse, frame), lambda: self.on_Break(node, frame)])

        def turn() -> Exit | None:
            test = self.simplified(self.algebra.within_supply(self.test(node.test, frame)))
            if isinstance(test, Formula) and not self.diagrams.may_hold(self.algebra.all([*self.path[depth:], test])):
                test = False
            return self.fork(
                test, lambda: self._resume(self.block(node.body, frame), ast.Continue, frame), finish, frame
            )

        def give_up() -> None:
            raise Unsupported(f"it loops more than {MAX_TURNS} times")

        depth = len(self.path)
        return self._resume(self.sequence([*[turn] * MAX_TURNS, give_up]), ast.Break, frame)

    def _loop_else(self, statements: list[ast.stmt], frame: Frame) -> Exit | None:
        leaves = self.block(statements, frame)
        if leaves is not None and ast.Break in leaves.ways:
            raise Unsupported("it breaks out of a loop from the `else` of another")
        return leaves

    def on_Return(self, node: ast.Return, frame: Frame) -> Exit:
        return Exit(True, {ast.Return: (True, node.value and self.visit(node.value, frame))})

    def on_Break(self, node: ast.stmt, frame: Frame) -> Exit:
        return Exit(True, {ast.Break: (True, dict(frame.variables))})

    def on_Continue(self, node: ast.Continue, frame: Frame) -> Exit:
        return Exit(True, {ast.Continue: (True, dict(frame.variables))})

    def on_Pass(self, node: ast.stmt, frame: Frame) -> None:
        pass

    # An assertion that holds changes nothing, and one that fails would stop Archipelago itself.
    on_Assert = on_Pass

    def on_Expr(self, node: ast.Expr, frame: Frame) -> None:
        self.visit(node.value, frame)

    def on_Assign(self, node: ast.Assign, frame: Frame) -> None:
        value = self.visit(node.value, frame)
        for target in node.targets:
            self.assign(target, value, frame)

    def on_AnnAssign(self, node: ast.AnnAssign, frame: Frame) -> None:
        if node.value is not None:
            self.assign(node.target, self.visit(node.value, frame), frame)

    def on_AugAssign(self, node: ast.AugAssign, frame: Frame) -> None:
        old, operand, operation = (
            self.visit(node.target, frame),
            self.visit(node.value, frame),
            OPERATIONS[type(node.op)],
        )

        def updated(old: Any) -> Any:
            if not isinstance(old, CONTAINERS):
                return self.operate(operation, old, operand)
            is_plain = type(old) is list or type(old) is set
            self.mutate(
                old,
                IN_PLACE[operation] if is_plain and operation in IN_PLACE else f"__i{operation.__name__.strip('_')}__",
                [operand],
                {},
            )
            return old

        is_spread = isinstance(old, Choice) and not self.is_numeric(old)
        self.assign(node.target, self.spread(old, updated) if is_spread else updated(old), frame)

    def on_FunctionDef(self, node: ast.FunctionDef, frame: Frame) -> None:
        function = self.on_Lambda(node, frame)
        for decorator in reversed(node.decorator_list):
            function = self.call(self.visit(decorator, frame), [function], {})
        frame.variables[node.name] = function

    def on_Import(self, node: ast.Import, frame: Frame) -> None:
        for alias in node.names:
            module = importlib.import_module(alias.name) if alias.asname else __import__(alias.name)
            frame.variables[alias.asname or alias.name.partition(".")[0]] = module

    def on_ImportFrom(self, node: ast.ImportFrom, frame: Frame) -> None:
        names = [alias.name for alias in node.names]
        module = __import__(node.module or "", frame.function.__globals__, None, names, node.level)
        frame.variables.update({alias.asname or alias.name: getattr(module, alias.name) for alias in node.names})

    def on_Raise(self, node: ast.Raise, frame: Frame) -> None:
        if node.exc is None:
            raise Unsupported("it raises an exception again")
        raise self.visit(node.exc, frame)

    def on_Try(self, node: ast.Try, frame: Frame) -> Exit | None:
        """An exception gets here only if it is raised for every inventory that has come this far: see `rule_out`."""
        try:
            leaves = self._handled(node, frame)
        except Exception:
            self.block(node.finalbody, frame)
            raise
        if self.block(node.finalbody, frame) is not None:
            raise Unsupported("it leaves from a `finally`")
        return leaves

    def _handled(self, node: ast.Try, frame: Frame) -> Exit | None:
        caught: Exception | None = None
        self.handlers += bool(node.handlers)
        try:
            leaves = self.block(node.body, frame)
        except Exception as error:
            caught = error
        finally:
            self.handlers -= bool(node.handlers)
        if caught is None:
            return self.sequence([lambda: leaves, lambda: self.block(node.orelse, frame)])
        for handler in node.handlers:
            if handler.type is None or isinstance(caught, self.visit(handler.type, frame)):
                frame.variables.update({handler.name: caught} if handler.name else {})
                return self.block(handler.body, frame)
        raise caught
