"""Calls: which are interpreted, which run natively, and which results are remembered."""

import ast
import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from .heap import Kind, read, store
from .models import MODELS
from .operations import CONTAINERS, Operations, Undecided
from .paths import MAX_ARMS, Split
from .source import Definition, Line, Sources, is_standard
from .values import PLAIN, Choice, Maybe, Symbolic, Truth, Unsupported, identity

MAX_CALL_DEPTH = 300

MUTATORS = frozenset(
    "append appendleft extend extendleft insert pop popleft popitem remove discard add update clear sort reverse "
    "setdefault subtract rotate difference_update intersection_update symmetric_difference_update".split()
)
# These give a new container, and never one that was there before.
MAKERS = frozenset("copy sorted split union intersection difference symmetric_difference deepcopy".split())
LRU_CACHE = type(functools.lru_cache(len))


@dataclass(slots=True)
class Frame:
    """The variables of one call or comprehension."""

    function: FunctionType
    variables: dict[str, Any]
    outer: "Frame | None" = None
    line: int = 0


@dataclass(slots=True)
class Result:
    """What a call gave."""

    value: Any
    # Whether that is a container which the call made, and of which each caller gets a copy.
    is_new: bool
    line: Line | None
    # Kept alive, since the call is known by their identities.
    arguments: list[Any]


@dataclass(eq=False)
class Closure:
    """A function that interpreted code has made."""

    run: "Calls"
    node: Definition
    frame: Frame
    defaults: tuple[Any, ...]
    keyword_defaults: dict[str, Any] = field(default_factory=dict)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.run.call(self, list(arguments), keywords)


class Calls(Operations):
    def __init__(self, is_shared: Callable[[str], bool]) -> None:
        """`is_shared` tells the files that serve every world, at which no finding should point."""
        super().__init__()
        self.is_shared = functools.cache(is_shared)
        self.sources = Sources()
        self.models = dict(MODELS)
        self.frames: list[Frame] = []
        self.results: dict[Any, Result] = {}
        self.active: set[Any] = set()
        # The first function of a world's own that the present call has run.
        self.first_line: Line | None = None
        # For each player, the parts of the state that native code could write to.
        self.state_parts: dict[int, list[Any]] = {}
        self.player = 0

    def body(self, node: Definition, frame: Frame) -> Any:
        raise NotImplementedError

    def rule(self, function: Any, state: Any, player: int) -> Truth:
        """When `function(state)` holds. Whatever it writes is put back."""
        self.arms_left, self.first_line, self.frames, self.player = MAX_ARMS, None, [], player
        self.diagrams.begin_rule()
        mark = self.heap.open()
        try:
            return self.truth(self.call(function, [state], {}))
        except Split as split:
            raise Unsupported("it keeps a container whose members depend on the inventory") from split
        except Undecided as undecided:
            raise Unsupported(
                "it hands a value that depends on the inventory to code that cannot be followed"
            ) from undecided
        except Exception as error:
            raise Unsupported(f"it raises {error!r}") from error
        finally:
            self.heap.undo(mark)
            self.heap.end_rule()

    def lines(self) -> list[Line]:
        """Where the calls in a world's own code stand, innermost first."""
        lines = [Line(frame.function.__code__.co_filename, frame.line) for frame in reversed(self.frames)]
        return [line for line in lines if not self.is_shared(line.path)]

    def call(self, function: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        kind = type(function)
        if kind is MethodType:
            return self.call(function.__func__, [function.__self__, *arguments], keywords)
        if kind is FunctionType or kind is BuiltinFunctionType or kind is type:
            model = self.models.get(function)
            result = NotImplemented if model is None else model(self, *arguments, **keywords)
            if result is not NotImplemented:
                return result
        if kind is FunctionType:
            node = self.sources.definition(function)
            if node is not None:
                return self._remembered(function, node, arguments, keywords)
            if not is_standard(function):
                self._note_line(function)
                return self.native(self._leaving_state(function), *arguments, **keywords)
            if function.__name__ in MUTATORS and isinstance(arguments[0], CONTAINERS):
                return self.mutate(arguments[0], function.__name__, arguments[1:], keywords)
        elif kind is Closure:
            variables = _bind(function.node.args, arguments, keywords, function.defaults, function.keyword_defaults)
            return self._enter(function.node, Frame(function.frame.function, variables, function.frame))
        elif isinstance(function, Symbolic):
            return self.spread(function, lambda one: self.call(one, arguments, keywords))
        elif kind is functools.partial:
            return self.call(function.func, [*function.args, *arguments], function.keywords | keywords)
        elif kind is staticmethod or kind is LRU_CACHE and not all([type(it) in PLAIN for it in arguments]):
            return self.call(function.__wrapped__, arguments, keywords)
        elif isinstance(function, type):
            return self._construct(function, arguments, keywords)
        elif type(kind.__call__) is FunctionType:
            return self.call(kind.__call__, [function, *arguments], keywords)
        return self._call_built_in(function, arguments, keywords)

    def _call_built_in(self, function: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        owner, name = getattr(function, "__self__", None), getattr(function, "__name__", "")
        if name in MUTATORS and isinstance(owner, CONTAINERS):
            return self.mutate(owner, name, arguments, keywords)
        if self.is_partial(owner):
            if name == "copy":
                return self.heap.born(function())
            return self.call(
                self.native(lambda settled: getattr(self.heap.born(settled), name), owner), arguments, keywords
            )
        symbolic = [at for at, argument in enumerate(arguments) if isinstance(argument, Symbolic)]
        if symbolic:

            def given(value: Any) -> list[Any]:
                return [value if at == symbolic[0] else argument for at, argument in enumerate(arguments)]

            first = arguments[symbolic[0]]
            if len(symbolic) == 1 and self.is_numeric(first) and type(function) is not FunctionType:
                return self.tabulate(lambda value, _: function(*given(value), **keywords), first, None)
            return self.spread(first, lambda value: self.call(function, given(value), keywords))
        if name in MAKERS or isinstance(function, type):
            return self.native(lambda *settled: self._made(function(*settled, **keywords)), *arguments)
        return self.usable(self.native(function, *arguments, **keywords))

    def _made(self, value: Any) -> Any:
        is_mutable = isinstance(value, CONTAINERS) or type(type(value).__init__) is FunctionType
        return self.heap.born(value) if is_mutable and type(type(value)).__call__ is type.__call__ else value

    def _construct(self, kind: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        is_plain = type(kind).__call__ is type.__call__ and kind.__new__ is object.__new__
        if is_plain and type(kind.__init__) is FunctionType:
            made = self.heap.born(object.__new__(kind))
            self.call(kind.__init__, [made, *arguments], keywords)
            return made
        if issubclass(kind, tuple) and hasattr(kind, "_fields"):
            return self.heap.born(kind(*arguments, **keywords))
        return self._call_built_in(kind, arguments, keywords)

    def _leaving_state(self, function: FunctionType) -> Callable[..., Any]:
        """`function`, with what it caches in the state put back: that would hold for one case alone."""

        def run(*arguments: Any, **keywords: Any) -> Any:
            before = [(part, read(part, Kind.CONTENTS, None)) for part in self.state_parts[self.player]]
            try:
                return function(*arguments, **keywords)
            finally:
                for part, contents in before:
                    store(part, Kind.CONTENTS, None, contents)

        return function if function.__name__ == "__init__" else run

    def _note_line(self, function: FunctionType) -> None:
        code = function.__code__
        if self.first_line is None and not self.is_shared(code.co_filename):
            self.first_line = Line(code.co_filename, code.co_firstlineno)

    def _remembered(
        self, function: FunctionType, node: Definition, arguments: list[Any], keywords: dict[str, Any]
    ) -> Any:
        """Interprets a call once for each distinct set of arguments, where that can change nothing."""
        heap, given = self.heap, [*arguments, *keywords.values()]
        keys = [self._key_of_contents(it) if identity(it) in heap.births else self.key(it) for it in given]
        key = None if None in keys else (function, heap.version, *keywords, *keys)
        if heap.written and not heap.written.isdisjoint(
            [identity(it) for it in given if identity(it) not in heap.births]
        ):
            key = None
        known = self.results.get(key)
        if known is not None:
            self.first_line = self.first_line or known.line
            return heap.born(known.value.copy()) if known.is_new else known.value
        variables = _bind(node.args, arguments, keywords, function.__defaults__ or (), function.__kwdefaults__ or {})
        frame = Frame(function, variables)
        if key is None or key in self.active:
            # This one sees what its callers have tested, by which alone a call that comes back to itself can end.
            self._note_line(function)
            return self._enter(node, frame)
        outer_known, outer_line, path_uses = self.known, self.first_line, self.path_uses
        mark, written_before = heap.open(), set(heap.written)
        self.known, self.first_line = {}, None
        self.active.add(key)
        try:
            self._note_line(function)
            result = self._enter(node, frame)
        finally:
            heap.keep(mark)
            self.active.discard(key)
            self.known, line = outer_known, self.first_line
            self.first_line = outer_line or line
        written = {identity(entry[0]) for entry in heap.log[mark.log :] if heap.is_older(entry[0], mark.clock)}
        if heap.version != mark.version or (written and (result is None or not written.isdisjoint(heap.births))):
            return result
        if written:
            # What a call with a result writes to a world's own objects is taken to be a cache, and is forgotten.
            heap.undo(mark)
            heap.unmerged = {key: it for key, it in heap.unmerged.items() if key in heap.births or it[1] <= mark.clock}
        heap.written = written_before
        is_new = not heap.is_older(result, mark.clock) and self._key_of_contents(result) is not None
        if self.path_uses == path_uses and (is_new or self.key(result) is not None):
            kept = [it.copy() if identity(it) in heap.births else it for it in given]
            self.results[key] = Result(result.copy() if is_new else result, is_new, line, kept)
        return result

    def _key_of_contents(self, value: Any) -> Any:
        """For a list or a dict that the rule has made, and that holds nothing else of its making."""
        if type(value) not in (list, dict) or self.heap.conflict(value):
            return None
        members = list(value.items()) if type(value) is dict else value
        return None if Maybe in map(type, members) or not (key := self.key(tuple(members))) else (type(value), key)

    def _enter(self, node: Definition, frame: Frame) -> Any:
        if len(self.frames) > MAX_CALL_DEPTH:
            raise Unsupported("it calls itself without end")
        depth, variables, mark = len(self.frames), dict(frame.variables), self.heap.open()
        frame.line = node.lineno
        self.frames.append(frame)
        try:
            result = self.body(node, frame)
            self._check_merged(result)
        except Split as split:
            if split.moment <= mark.clock or isinstance(self.simplified(split.test), bool):
                self.heap.keep(mark)
                raise
            test = split.test
        except Exception:
            self.heap.keep(mark)
            del self.frames[depth:]
            raise
        else:
            self.heap.keep(mark)
            del self.frames[depth:]
            return result
        self.heap.undo(mark)
        del self.frames[depth:]

        def again() -> Any:
            self.heap.unmerged = {key: it for key, it in self.heap.unmerged.items() if it[1] <= mark.clock}
            return self._enter(node, Frame(frame.function, dict(variables), frame.outer))

        return self.branch(test, again, again)

    def _check_merged(self, result: Any) -> None:
        if self.heap.unmerged or self.heap.incomplete:
            self.usable(result)
            for part in (result.then, result.otherwise) if isinstance(result, Choice) else ():
                self.usable(part)


def _bind(
    signature: ast.arguments,
    arguments: list[Any],
    keywords: dict[str, Any],
    defaults: tuple[Any, ...],
    keyword_defaults: dict[str, Any],
) -> dict[str, Any]:
    names = [parameter.arg for parameter in signature.posonlyargs + signature.args]
    variables = dict(zip(names, arguments))
    if len(arguments) == len(names) and not (keywords or signature.vararg or signature.kwarg or signature.kwonlyargs):
        return variables
    named = names + [parameter.arg for parameter in signature.kwonlyargs]
    given = {name: value for name, value in keywords.items() if name in named}
    variables = dict(zip(reversed(names), reversed(defaults))) | keyword_defaults | variables | given
    has_spare = (len(arguments) > len(names) and not signature.vararg) or (
        len(given) < len(keywords) and not signature.kwarg
    )
    if has_spare or len(variables) < len(named):
        raise TypeError("the arguments do not fit the function")
    if signature.vararg:
        variables[signature.vararg.arg] = tuple(arguments[len(names) :])
    if signature.kwarg:
        variables[signature.kwarg.arg] = {name: value for name, value in keywords.items() if name not in given}
    return variables
