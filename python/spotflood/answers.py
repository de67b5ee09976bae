"""The types of answers. Each is a plain dict with the keys of the command's JSON, which the manual explains."""

from typing import Any, Generic, Literal, NotRequired, TypeAlias, TypedDict, TypeVar

T = TypeVar("T")

Answer: TypeAlias = Literal["yes", "no", "unknown"]
Counts: TypeAlias = dict[str, int]
Route: TypeAlias = list[str]
ContextValue: TypeAlias = bool | int | str | None
Hardness: TypeAlias = Literal["hard", "logic", "undecided"]
Verdict: TypeAlias = Literal["safe", "needs_tricks", "softlock", "unwinnable", "unknown"]
Direction: TypeAlias = Literal["looser", "stricter", "both", "added", "removed"]


class ItemInfo(TypedDict):
    name: str
    event: bool
    copies: int


class LocationInfo(TypedDict):
    name: str
    event: bool
    item: str | None
    spot: str | None


class TrickInfo(TypedDict):
    name: str
    level: int
    max: int


class Blame(TypedDict):
    multiplied_by: list[str]
    budget_may_help: bool


class WinQuery(TypedDict, total=False):
    """What `can_win` supposes: further starting items, caps on items, and locations that give nothing."""

    have: Counts
    at_most: Counts
    empty: list[str]
    route: bool


class Win(TypedDict):
    winnable: Answer
    route: Route | None
    blame: Blame | None


class Refusal(TypedDict):
    """`rule` has `unmet`, `file` and `line`. `key` has `item`, and `price` has `variable`, each with `needs` and `has`."""

    reason: Literal["not_here", "visited", "rule", "key", "price", "ruled_out"]
    unmet: NotRequired[str]
    file: NotRequired[str | None]
    line: NotRequired[int | None]
    item: NotRequired[str]
    variable: NotRequired[str]
    needs: NotRequired[int]
    has: NotRequired[int]


class Choice(TypedDict):
    name: str
    kind: Literal["exit", "location", "action", "warp"]
    to: str | None
    item: str | None
    refusal: Refusal | None


class Pickup(TypedDict):
    location: str
    item: str
    event: bool


class Playthrough(TypedDict):
    winnable: Answer
    spheres: list[list[Pickup]]
    undecided: list[str]
    smallest: Answer | None
    route: Route | None
    blame: Blame | None
    assumptions: list[str]


class Required(TypedDict):
    winnable: Answer
    required: Counts
    optional: list[str]
    undecided: list[str]
    undecided_counts: dict[str, int | None]
    events: list[str]
    required_locations: NotRequired[list[str]]
    undecided_locations: NotRequired[list[str]]
    implies: NotRequired[dict[str, Counts]]
    blame: NotRequired[Blame]
    assumptions: list[str]


class Requirement(TypedDict):
    formula: str
    always: Counts
    points: Counts
    any_of: list[Counts]
    complete: bool
    exact: bool
    over_budget: bool
    assumptions: list[str]


class Mark(TypedDict):
    kind: Hardness
    tricks: list[Counts]


class Approximation(TypedDict):
    rule: str | None
    step: str | None
    file: str | None
    line: int | None


class TrickUse(TypedDict):
    helps: Answer
    witness: Counts | None


class Needs(Requirement):
    target: str
    marks: dict[str, Mark]
    tricks: dict[str, TrickUse]
    approximated: list[Approximation]


class Implies(Requirement):
    item: str
    starting: Counts


class BlockedStep(TypedDict):
    step: str
    reason: str
    rule: str | None
    file: str | None
    line: int | None


class NoWayIn(TypedDict):
    spot: str
    spots: list[str]
    holds: str | None
    one_way: list[BlockedStep]


# `from` is a keyword.
RoundTrip = TypedDict("RoundTrip", {"variable": str, "from": str, "to": str, "costs": int, "most": int})


class FatalStep(TypedDict):
    step: str
    blocked_steps: list[BlockedStep]
    round_trip: NotRequired[RoundTrip]


class Conflict(TypedDict):
    terms: list[BlockedStep]
    only_spending: bool
    minimal: bool
    supply: Counts


class Why(TypedDict):
    target: str | None
    reachable: Answer
    route: NotRequired[Route]
    milestones: list[str]
    missing: list[Counts]
    missing_proved: bool
    blocked: NotRequired[Hardness]
    tricks: list[Counts]
    blocked_steps: list[BlockedStep]
    cut_off_without: list[str]
    no_way_in: list[NoWayIn]
    fatal_steps: list[FatalStep]
    conflict: NotRequired[Conflict]
    blame: NotRequired[Blame]
    assumptions: list[str]


class Replay(TypedDict):
    legal: bool
    wins: bool
    line: NotRequired[int]
    text: NotRequired[str]
    reason: NotRequired[str]
    items: Counts
    spot: str
    context: dict[str, ContextValue]
    duration_ms: int
    filled: int
    route: Route
    warnings: list[str]
    assumptions: list[str]


class LostLocation(TypedDict):
    location: str
    item: str | None


class Barrier(TypedDict):
    step: str
    reason: str


class Trap(TypedDict):
    route: Route
    shortest: bool
    winnable_before: Answer
    tricks: list[list[str | int]]
    saving: NotRequired[Literal["reloadable", "ruined", "unknown"]]
    ends_at: str
    lost_spots: list[str]
    lost_locations: list[LostLocation]
    barriers: list[Barrier]


class Softlock(TypedDict):
    verdict: Verdict
    route: Route
    winnable: Answer
    stuck: Answer
    without_tricks: NotRequired[Answer]
    traps: list[Trap]
    complete: NotRequired[bool]
    unsettled: NotRequired[dict[str, Any]]
    hunted: bool
    freed_by: list[dict[str, Any]]
    states: int
    assumptions: list[str]


class Attempts(TypedDict):
    seed: int
    attempts: int
    failures: int
    causes: Counts


class Filled(Attempts):
    """It can be passed as `placement` to `Game.load`."""

    version: int
    placement: dict[str, str]
    empty: list[str]
    locks: NotRequired[dict[str, str]]
    mended: bool
    proof: Literal["route", "exact_flood"]
    safety: Literal["safe", "needs_tricks", "unchecked"]
    assumptions: list[str]


class Unfilled(Attempts):
    impossible: bool
    uniform: bool
    obstacles: list[dict[str, Any]]


class Finding(TypedDict):
    id: str
    level: Literal["error", "warning", "note"]
    message: str
    file: str | None
    line: int | None
    column: int | None
    help: str | None
    names: list[str]


class Check(TypedDict):
    findings: list[Finding]
    allowed: int
    classes: dict[str, str]
    assumptions: list[str]


class Shift(TypedDict, Generic[T]):
    old: T
    new: T


class Change(TypedDict):
    location: str
    change: Direction
    witness: Counts | None
    lost_witness: NotRequired[Counts]
    old: str | None
    new: str | None
    causes: list[int]


class RuleEdit(TypedDict):
    subject: str
    edit: Literal["changed", "added", "removed"]
    file: str | None
    line: int | None
    old: str | None
    new: str | None
    also: list[str]
    change: Direction | None
    impact: Literal["traced", "harmless", "unknown"]
    set: dict[str, str]


class Divergence(TypedDict):
    is_new: bool
    route: Route


class Diff(TypedDict):
    differs: bool
    has_effect: bool
    proved: bool
    proof: str | None
    presence: str | None
    changes: list[Change]
    spots: list[Change]
    goal: Change | None
    ways_out: list[Change]
    points_of_no_return: dict[str, Shift[bool]]
    edits: list[RuleEdit]
    renamed: dict[str, str]
    placement: dict[str, Shift[str | None]]
    start: dict[str, Shift[int]]
    pool: dict[str, Shift[int]]
    winnable: Shift[Answer] | None
    softlock: Shift[Verdict] | None
    required: dict[str, Shift[int]]
    marks: dict[str, Shift[Hardness]]
    obtainable: dict[str, Shift[bool]]
    implies: dict[str, dict[str, Shift[int]]]
    states: dict[str, Shift[str]]
    play: Divergence | None
    variations: list[dict[str, Any]]
    unexercised: list[RuleEdit]
    limits: list[str]
    assumptions: list[str]
