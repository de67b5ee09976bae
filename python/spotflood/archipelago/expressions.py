"""Evaluates Python's expressions."""

import ast
import builtins
import operator
from collections.abc import Callable
from typing import Any

from .calls import Calls, Closure, Frame
from .models import each, only_if
from .operations import Operation
from .source import Definition
from .values import Formula, Maybe, Symbolic, Truth, Unsupported, identity

OPERATIONS: dict[type[ast.AST], Operation] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.MatMult: operator.matmul,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
CONVERSIONS: dict[int, Callable[[Any], Any]] = {ord("s"): str, ord("r"): repr, ord("a"): ascii, -1: lambda it: it}


class Expressions(Calls):
    def __init__(self, is_shared: Callable[[str], bool]) -> None:
        super().__init__(is_shared)
        # A method that is named after a class of `ast` handles that class.
        self.visitors: dict[type[ast.AST], Callable[[Any, Frame], Any]] = {
            getattr(ast, name[3:]): getattr(self, name) for name in dir(self) if name.startswith("on_")
        }

    def visit(self, node: ast.AST, frame: Frame) -> Any:
        visitor = self.visitors.get(type(node))
        if visitor is None:
            raise Unsupported(f"it has syntax that is not interpreted: {type(node).__name__}")
        return visitor(node, frame)

    def test(self, node: ast.expr, frame: Frame) -> Truth:
        """The truth of `node`, for where its value is not needed."""
        if isinstance(node, ast.BoolOp):
            test: Truth = self._short_circuit(
                isinstance(node.op, ast.And), node.values, lambda it: self.test(it, frame)
            )
            return test
        return self.truth(self.visit(node, frame))

    def _short_circuit(self, is_all: bool, operands: list[Any], evaluate: Callable[[Any], Any]) -> Any:
        """`and` or `or`: each operand is evaluated only where those before it leave the outcome open."""
        value = evaluate(operands[0])
        if len(operands) == 1:
            return value
        test = self.truth(value)
        decisive = not is_all if isinstance(value, Formula) else value
        return self.unless(test, is_all, lambda: self._short_circuit(is_all, operands[1:], evaluate), decisive)

    def on_BoolOp(self, node: ast.BoolOp, frame: Frame) -> Any:
        return self._short_circuit(isinstance(node.op, ast.And), node.values, lambda it: self.visit(it, frame))

    def on_Constant(self, node: ast.Constant, frame: Frame) -> Any:
        return node.value

    def on_Name(self, node: ast.Name, frame: Frame) -> Any:
        name, scope = node.id, frame
        while name not in scope.variables:
            if scope.outer is None:
                return self._outside(name, frame)
            scope = scope.outer
        return self.usable(scope.variables[name])

    def _outside(self, name: str, frame: Frame) -> Any:
        function = frame.function
        free = function.__code__.co_freevars
        if name in free and function.__closure__:
            return self.usable(function.__closure__[free.index(name)].cell_contents)
        for space in (function.__globals__, vars(builtins)):
            if name in space:
                return self.usable(space[name])
        raise NameError(name)

    def mangled(self, name: str, frame: Frame) -> str:
        if not name.startswith("__") or name.endswith("__"):
            return name
        parts = frame.function.__code__.co_qualname.split(".")
        classes = [part for part, following in zip(parts, parts[1:]) if "<locals>" not in (part, following)]
        return f"_{classes[-1].lstrip('_')}{name}" if classes else name

    def on_Attribute(self, node: ast.Attribute, frame: Frame) -> Any:
        return self.attribute(self.visit(node.value, frame), self.mangled(node.attr, frame))

    def on_Subscript(self, node: ast.Subscript, frame: Frame) -> Any:
        return self.entry(self.visit(node.value, frame), self.visit(node.slice, frame))

    def on_Slice(self, node: ast.Slice, frame: Frame) -> Any:
        return slice(*[part and self.visit(part, frame) for part in (node.lower, node.upper, node.step)])

    def on_Call(self, node: ast.Call, frame: Frame) -> Any:
        function = self.visit(node.func, frame)
        if function is super and not node.args:
            own = frame.function.__code__.co_varnames[0]
            return super(self._outside("__class__", frame), self.on_Name(ast.Name(own), frame))
        if function is globals:
            return frame.function.__globals__
        if function is locals or function is eval or function is exec:
            raise Unsupported(f"it calls `{function.__name__}`")
        if (function is any or function is all) and isinstance(node.args[0], ast.GeneratorExp):
            return self._quantified(function is all, node.args[0], frame)
        arguments, keywords = self._listed(node.args, frame), dict[str, Any]()
        for keyword in node.keywords:
            value = self.visit(keyword.value, frame)
            if keyword.arg is None and isinstance(value, Symbolic) and keyword is node.keywords[-1]:
                return self.spread(value, lambda one: self.call(function, arguments, keywords | one))
            keywords.update(value if keyword.arg is None else {keyword.arg: value})
        frame.line = node.lineno
        if any([type(argument) is Maybe for argument in arguments]):
            return self.native(lambda settled: self.call(function, settled, keywords), self.heap.born(arguments))
        return self.call(function, arguments, keywords)

    def on_IfExp(self, node: ast.IfExp, frame: Frame) -> Any:
        test = self.test(node.test, frame)
        return self.branch(test, lambda: self.visit(node.body, frame), lambda: self.visit(node.orelse, frame))

    def on_UnaryOp(self, node: ast.UnaryOp, frame: Frame) -> Any:
        if isinstance(node.op, ast.Not):
            return self.algebra.negate(self.test(node.operand, frame))
        operation = {ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Invert: operator.invert}[type(node.op)]
        operand = self.visit(node.operand, frame)
        return -operand if operation is operator.neg else self.call(operation, [operand], {})

    def on_BinOp(self, node: ast.BinOp, frame: Frame) -> Any:
        return self.operate(OPERATIONS[type(node.op)], self.visit(node.left, frame), self.visit(node.right, frame))

    def on_Compare(self, node: ast.Compare, frame: Frame) -> Any:
        operands = [self.visit(node.left, frame)]

        def link(at: int) -> Any:
            operands[at + 1 :] = [self.visit(node.comparators[at], frame)]
            kind, left, right = type(node.ops[at]), operands[at], operands[at + 1]
            if kind in OPERATIONS:
                return self.operate(OPERATIONS[kind], left, right)
            holds = self.identical(left, right) if kind in (ast.Is, ast.IsNot) else self.contains(right, left)
            return holds if kind in (ast.Is, ast.In) else self.algebra.negate(holds)

        return self._short_circuit(True, list(range(len(node.ops))), link)

    def on_NamedExpr(self, node: ast.NamedExpr, frame: Frame) -> Any:
        value = frame.variables[node.target.id] = self.visit(node.value, frame)
        return value

    def on_Lambda(self, node: Definition, frame: Frame) -> Any:
        signature = node.args
        defaults = tuple([self.visit(default, frame) for default in signature.defaults])
        pairs = zip(signature.kwonlyargs, signature.kw_defaults)
        keywords = {parameter.arg: self.visit(default, frame) for parameter, default in pairs if default}
        return self.heap.born(Closure(self, node, frame, defaults, keywords))

    def on_JoinedStr(self, node: ast.JoinedStr, frame: Frame) -> Any:
        text = ""
        for part in node.values:
            text = self.operate(operator.add, text, self.visit(part, frame))
        return text

    def on_FormattedValue(self, node: ast.FormattedValue, frame: Frame) -> Any:
        value, spec = self.visit(node.value, frame), self.visit(node.format_spec, frame) if node.format_spec else ""
        return self.native(lambda: format(CONVERSIONS[node.conversion](self.settle(value)), self.settle(spec)))

    # Containers

    def _listed(self, nodes: list[ast.expr], frame: Frame) -> list[Any]:
        members: list[Any] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                members += self.members(self.visit(node.value, frame))
            else:
                members.append(self.visit(node, frame))
        return members

    def on_List(self, node: ast.List, frame: Frame) -> Any:
        return self.heap.born(self._listed(node.elts, frame))

    def on_Tuple(self, node: ast.Tuple, frame: Frame) -> Any:
        members = self._listed(node.elts, frame)
        return self.heap.born(members) if any([type(it) is Maybe for it in members]) else tuple(members)

    def on_Set(self, node: ast.Set, frame: Frame) -> Any:
        return self.as_set(self._listed(node.elts, frame))

    def _as_dict(self, pairs: list[Any]) -> Any:
        return self.native(
            lambda settled: self.heap.born({self.settle(key): it for key, it in settled}), self.heap.born(pairs)
        )

    def on_Dict(self, node: ast.Dict, frame: Frame) -> Any:
        pairs: list[Any] = []
        for key, value in zip(node.keys, node.values):
            pairs += [(self.visit(key, frame), self.visit(value, frame))] if key else self.visit(value, frame).items()
        return self._as_dict(pairs)

    def _comprehension(
        self, loops: list[ast.comprehension], frame: Frame, make: Callable[[Frame], list[Any]]
    ) -> list[Any]:
        inner = Frame(frame.function, {}, frame)

        def loop(at: int) -> list[Any]:
            if at == len(loops):
                return make(inner)

            def turn(member: Any) -> list[Any]:
                self.assign(loops[at].target, member, inner)
                if not loops[at].ifs:
                    return loop(at + 1)
                test = self._short_circuit(True, loops[at].ifs, lambda it: self.test(it, inner))
                return only_if(self, test, lambda: loop(at + 1))

            return each(self, self.visit(loops[at].iter, inner), turn)

        return loop(0)

    def _quantified(self, is_all: bool, node: ast.GeneratorExp, frame: Frame) -> Any:
        """`all` or `any`, which look no further once a member decides them for every inventory."""
        depth, is_decided = len(self.path), False

        def make(inner: Frame) -> list[Any]:
            nonlocal is_decided
            if is_decided:
                return []
            test = self.test(node.elt, inner)
            is_decided = test is (not is_all) and len(self.path) == depth
            return [test]

        return self.call(all if is_all else any, [self._comprehension(node.generators, frame, make)], {})

    def on_ListComp(self, node: ast.ListComp | ast.GeneratorExp | ast.SetComp, frame: Frame) -> Any:
        return self.heap.born(self._comprehension(node.generators, frame, lambda inner: [self.visit(node.elt, inner)]))

    on_GeneratorExp = on_ListComp

    def on_SetComp(self, node: ast.SetComp, frame: Frame) -> Any:
        return self.as_set(self.on_ListComp(node, frame))

    def on_DictComp(self, node: ast.DictComp, frame: Frame) -> Any:
        def make(inner: Frame) -> list[Any]:
            return [(self.visit(node.key, inner), self.visit(node.value, inner))]

        return self._as_dict(self._comprehension(node.generators, frame, make))

    def assign(self, target: ast.expr, value: Any, frame: Frame) -> None:
        if isinstance(target, ast.Name):
            frame.variables[target.id] = value
        elif isinstance(target, ast.Attribute):
            self.set_attribute(self.visit(target.value, frame), self.mangled(target.attr, frame), value)
        elif isinstance(target, ast.Subscript):
            # A dict that lacks a key on some paths can still be written to.
            owner = frame.variables.get(target.value.id) if isinstance(target.value, ast.Name) else None
            if identity(owner) not in self.heap.incomplete or identity(owner) in self.heap.unmerged:
                owner = self.visit(target.value, frame)
            self.set_entry(owner, self.visit(target.slice, frame), value)
        else:
            assert isinstance(target, ast.Tuple | ast.List)
            for part, member in zip(target.elts, self._unpacked(target.elts, value)):
                self.assign(part.value if isinstance(part, ast.Starred) else part, member, frame)

    def _unpacked(self, targets: list[ast.expr], value: Any) -> Any:
        if isinstance(value, Symbolic):
            return self.spread(value, lambda one: self._unpacked(targets, one))
        if self.is_partial(value):
            return self.native(lambda settled: self._unpacked(targets, settled), value)
        members = list(value)
        for at, target in enumerate(targets):
            if isinstance(target, ast.Starred) and len(members) >= len(targets) - 1:
                end = len(members) - (len(targets) - 1 - at)
                members[at:end] = [self.heap.born(members[at:end])]
        if len(members) != len(targets):
            raise ValueError("the wrong number of values to unpack")
        return tuple(members)
