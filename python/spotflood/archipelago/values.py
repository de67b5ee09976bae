"""Values that depend on the inventory. `Algebra` makes them, and equal ones are the same object.

Python's operators on them serve only code that runs natively: see `Symbolic`. Our own code compares them with `is`, and
keys tables by `id`.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn, Protocol, TypeAlias

# As `id`, which is slow while an audit hook is set, as one is to turn the network off.
identity: Callable[[Any], int] = object.__hash__


class Unsupported(BaseException):
    """A rule cannot be turned into a formula. It is no `Exception`, so that no rule can catch it."""


class Oracle(Protocol):
    """Answers for a symbolic value while native code holds it."""

    def operate(self, operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any: ...
    def decide(self, value: Any) -> bool: ...
    def settle(self, value: Any) -> Any: ...


class Symbolic:
    """Arithmetic gives further symbolic values. Whatever needs a real one has the oracle choose a case."""

    __slots__ = ("id", "oracle")
    id: int
    oracle: Oracle

    def __bool__(self) -> bool:
        return self.oracle.decide(self)

    def __index__(self) -> int:
        return operator.index(self.oracle.settle(self))

    def __int__(self) -> int:
        return int(self.oracle.settle(self))

    def __float__(self) -> float:
        return float(self.oracle.settle(self))

    def __str__(self) -> str:
        return str(self.oracle.settle(self))

    def __format__(self, spec: str) -> str:
        return format(self.oracle.settle(self), spec)

    def __hash__(self) -> int:
        return hash(self.oracle.settle(self))

    def __neg__(self) -> Any:
        return self.oracle.operate(operator.sub, 0, self)


def _define_operators() -> None:
    def forward(operation: Callable[[Any, Any], Any]) -> Callable[[Symbolic, Any], Any]:
        return lambda self, other: self.oracle.operate(operation, self, other)

    def reflected(operation: Callable[[Any, Any], Any]) -> Callable[[Symbolic, Any], Any]:
        return lambda self, other: self.oracle.operate(operation, other, self)

    for name in "eq ne lt le gt ge".split():
        setattr(Symbolic, f"__{name}__", forward(getattr(operator, name)))
    for name in "add sub mul truediv floordiv mod pow and or xor lshift rshift".split():
        setattr(Symbolic, f"__{name}__", forward(getattr(operator, f"__{name}__")))
        setattr(Symbolic, f"__r{name}__", reflected(getattr(operator, f"__{name}__")))


_define_operators()


class Formula(Symbolic):
    """A truth value, in negation normal form."""

    __slots__ = ("rises", "falls", "size", "opposite")
    # Whether, going by its form, one more item can make it hold, and whether it can make it fail.
    rises: bool
    falls: bool
    # Its tests, counted as if no part were shared.
    size: int
    opposite: "Formula | None"


class Number(Symbolic):
    """A whole number."""

    __slots__ = ("low", "high", "top")
    low: float
    high: float
    # The most that it is with the copies that the game has. `high` holds for any inventory, and may be infinite.
    top: float


Truth: TypeAlias = bool | Formula
Whole: TypeAlias = int | Number


class Count(Number):
    """The copies of an item that are held."""

    __slots__ = ("item",)
    item: str


class Sum(Number):
    """A formula counts 1 if it holds."""

    __slots__ = ("constant", "terms")
    constant: int
    terms: tuple[tuple[Number | Formula, int], ...]


class Extreme(Number):
    __slots__ = ("is_max", "operands")
    is_max: bool
    operands: tuple[Whole, ...]


class Quotient(Number):
    """Rounded down. The divisor is positive."""

    __slots__ = ("dividend", "divisor")
    dividend: Number
    divisor: int


class Branch(Number):
    __slots__ = ("test", "then", "otherwise")
    test: Formula
    then: Whole
    otherwise: Whole


class AtLeast(Formula):
    """`number` is a count, or a sum of counts and formulas with no constant."""

    __slots__ = ("number", "least")
    number: Count | Sum
    least: int


class InReach(Formula):
    __slots__ = ("region",)
    region: Any


class Not(Formula):
    __slots__ = ("operand",)
    operand: AtLeast | InReach


class Junction(Formula):
    __slots__ = ("is_all", "operands")
    is_all: bool
    operands: tuple[Formula, ...]


class Choice(Symbolic):
    """One of two values of any kind."""

    __slots__ = ("test", "then", "otherwise")
    test: Formula
    then: Any
    otherwise: Any

    def __getattr__(self, name: str) -> Any:
        return getattr(self.oracle.settle(self), name)


class Table(Symbolic):
    """The result of arithmetic that is no sum: a decision diagram with a value at each leaf."""

    __slots__ = ("diagram",)
    diagram: Any


@dataclass(slots=True, eq=False)
class Maybe:
    """A member of a list or a set that is there only if `test` holds."""

    test: Formula
    member: Any


class Unknown:
    """A part of the state that is no known function of the inventory. Any use of it is refused."""

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def refuse(self, *_: Any) -> NoReturn:
        raise Unsupported(self.reason)

    __bool__ = __contains__ = __iter__ = __len__ = __getitem__ = __index__ = __getattr__ = refuse
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __add__ = __radd__ = __mul__ = __rmul__ = refuse


PLAIN = frozenset({int, bool, float, str, bytes, type(None)})


def key_of(value: Any) -> Any:
    """Equal for values that nothing can tell apart. Whoever keeps a key must keep its value alive."""
    kind = type(value)
    if kind is str:
        return value
    if kind in PLAIN:
        return kind, value
    if kind is tuple:
        return tuple, *[key_of(member) for member in value]
    return identity(value)
