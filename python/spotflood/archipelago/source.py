"""Finds the syntax tree of a live function. Trees, unlike bytecode, hardly change between versions of Python."""

import ast
import linecache
import sys
import warnings
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from .values import identity

Definition = ast.FunctionDef | ast.Lambda
# The functions that start on each line of a file, outer ones first, and those of them that have to run natively.
Index = tuple[dict[int, list[Definition]], set[Definition]]

# A function with one of these is run natively.
NOT_INTERPRETED = {
    ast.Yield,
    ast.YieldFrom,
    ast.Await,
    ast.With,
    ast.Global,
    ast.Nonlocal,
    ast.Match,
    ast.ClassDef,
    ast.Delete,
    ast.TryStar,
    ast.AsyncFunctionDef,
}
# The nodes that can have a function inside.
BRANCHES = {kind for kind in vars(ast).values() if isinstance(kind, type) and getattr(kind, "_fields", None)}
BRANCHES -= {ast.Name, ast.Constant, ast.arg}


class Line(NamedTuple):
    path: str
    number: int

    def text(self) -> str:
        return linecache.getline(self.path, self.number).strip()


class Sources:
    def __init__(self) -> None:
        self.files: dict[str, Index] = {}
        self.found: dict[int, tuple[CodeType, Definition | None]] = {}

    def definition(self, function: FunctionType) -> Definition | None:
        """`None` for a function that has to run natively."""
        code = function.__code__
        if identity(code) not in self.found:
            self.found[identity(code)] = (code, None if is_standard(function) else self._find(function))
        return self.found[identity(code)][1]

    def _find(self, function: FunctionType) -> Definition | None:
        code = function.__code__
        if code.co_filename not in self.files:
            self.files[code.co_filename] = _index("".join(linecache.getlines(code.co_filename, function.__globals__)))
        by_line, native = self.files[code.co_filename]
        names = list(code.co_varnames[: code.co_argcount])
        fitting = [
            node
            for node in by_line.get(code.co_firstlineno, [])
            if getattr(node, "name", "<lambda>") == code.co_name
            and [argument.arg for argument in node.args.posonlyargs + node.args.args] == names
        ]
        if len(fitting) > 1:
            # Of several lambdas on a line, it is the innermost whose body holds all of the code.
            spans = [it for it in code.co_positions() if None not in it and (it[2], it[3]) != (0, 0)]
            fitting = [node for node in fitting if isinstance(node, ast.Lambda) and spans and _holds(node.body, spans)]
            fitting = fitting[-1:]
        return fitting[0] if fitting and fitting[0] not in native else None


def is_standard(function: FunctionType) -> bool:
    return str(function.__globals__.get("__name__")).partition(".")[0] in sys.stdlib_module_names


def _index(text: str) -> Index:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError):
        return {}, set()
    index: dict[int, list[Definition]] = {}
    # Each node comes with the functions around it, so that one walk finds those that cannot be interpreted.
    pending: list[tuple[Any, tuple[Definition, ...]]] = [(tree, ())]
    native: set[Definition] = set()
    while pending:
        node, around = pending.pop()
        if type(node) in NOT_INTERPRETED:
            native.update(around)
        elif isinstance(node, Definition):
            first = min([node.lineno] + [it.lineno for it in getattr(node, "decorator_list", [])])
            index.setdefault(first, []).append(node)
            around += (node,)
        for child in vars(node).values():
            if type(child) is list:
                pending += [(member, around) for member in child if type(member) in BRANCHES]
            elif type(child) in BRANCHES:
                pending.append((child, around))
    return index, native


def _holds(node: ast.expr, spans: list[Any]) -> bool:
    start, end = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
    return all(start <= (line, column) and (last, last_column) <= end for line, last, column, last_column in spans)
