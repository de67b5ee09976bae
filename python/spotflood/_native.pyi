from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Self, TypeAlias, TypedDict, Unpack, final

from . import answers

__all__ = ["Analyzer", "Game", "Inventory", "Player", "Reached", "__version__", "command"]
__version__: str

_Path: TypeAlias = str | PathLike[str]
# A file's path, its content, or what its JSON parses to.
_File: TypeAlias = _Path | bytes | Mapping[str, Any]
# Names and counts, or names that each stand for one copy.
_Items: TypeAlias = Inventory | Mapping[str, int] | Iterable[str]

class _LoadOptions(TypedDict, total=False):
    spoiler: _File | None
    placement: _File | None
    settings: _File | None
    set: Mapping[str, bool | int | str] | None
    tricks: int | None
    tables: _Path | None

@final
class Game:
    """A game's logic, as it was read."""

    @staticmethod
    def load(path: _Path, **options: Unpack[_LoadOptions]) -> Game:
        """Reads a graph file, or a folder of logic-graph, Randovania or OoT Randomizer."""
    @staticmethod
    def parse(text: str, file_name: str = "graph.yaml", **options: Unpack[_LoadOptions]) -> Game:
        """Reads the text of a graph file. Messages call it `file_name`."""
    @staticmethod
    def build(graph: Mapping[str, Any], **options: Unpack[_LoadOptions]) -> Game:
        """Reads dicts and lists in the shape of a graph file."""
    @property
    def name(self) -> str: ...
    @property
    def warnings(self) -> str:
        """What loaded but is probably a slip. `Analyzer.check` has it as data."""
    def to_graph_file(self) -> str: ...

@final
class Analyzer:
    """A game that is compiled once, for any number of questions from any number of threads.

    A long call releases the GIL, and stops on Ctrl-C. It calls `progress(work, seconds)` about 40 times a second, and
    stops if that raises.
    """

    def __new__(
        cls,
        game: Game,
        *,
        have: Mapping[str, int] | None = None,
        without: Sequence[str] = ...,
        start: str | None = None,
        after: _Path | None = None,
        context: Mapping[str, bool | int | str] | None = None,
        avoid: Sequence[str] = ...,
        goal: str | None = None,
        overdraft: bool = False,
        budget: int | None = None,
        threads: int | None = None,
        progress: Callable[[int, float], object] | None = None,
    ) -> Self: ...
    def items(self) -> list[answers.ItemInfo]: ...
    def locations(self) -> list[answers.LocationInfo]: ...
    def spots(self) -> list[str]: ...
    def tricks(self) -> list[answers.TrickInfo]: ...
    def inventory(self, items: _Items | None = None) -> Inventory:
        """Looks the names up once, for an inventory that is asked about often."""
    def reach(self, inventory: _Items | None = None) -> Reached:
        """What the starting items and these reach: events happen, and pickups give nothing. Names are exact."""
    def reach_each(self, inventories: Iterable[_Items]) -> list[Reached]:
        """As `reach` for each. One flood answers 512 of them."""
    def can_win(self, **query: Unpack[answers.WinQuery]) -> answers.Win: ...
    def can_win_each(self, queries: Iterable[answers.WinQuery]) -> list[answers.Win]: ...
    def play(self) -> Player: ...
    def playthrough(self, *, smallest: bool = False) -> answers.Playthrough:
        """Locations that win, in spheres, of which none can be spared."""
    def required(self, *, locations: bool = False, implications: bool = False) -> answers.Required: ...
    def needs(self, target: str) -> answers.Needs: ...
    def implies(self, item: str) -> answers.Implies: ...
    def why(self, target: str | None = None) -> answers.Why: ...
    def replay(self, route: Sequence[str]) -> answers.Replay:
        """Plays the lines of a route."""
    def spheres(self) -> list[list[str]]: ...
    def softlock(self) -> answers.Softlock: ...
    def fill(
        self, seed: int, *, shuffle: bool = False, allow_softlocks: bool = False
    ) -> answers.Filled | answers.Unfilled: ...
    def check(self, *, allow: Sequence[str] = ...) -> answers.Check: ...
    def diff(self, new: Game) -> answers.Diff:
        """What changes from this game to `new`."""

@final
class Inventory:
    """Items that the player holds. It belongs to the analyzer that made it."""

    def add(self, item: str, copies: int = 1) -> None: ...
    def remove(self, item: str) -> None:
        """Takes away every copy."""

@final
class Reached:
    """An upper bound on what one inventory reaches. `name in reached` asks about a location."""

    @property
    def locations(self) -> list[str]: ...
    @property
    def spots(self) -> list[str]: ...
    @property
    def goal(self) -> bool: ...
    def has_spot(self, spot: str) -> bool: ...
    def __contains__(self, location: str, /) -> bool: ...

@final
class Player:
    """One exact play, a step at a time."""

    def choices(self) -> list[answers.Choice]:
        """Every step that starts here, legal or not."""
    def take(self, name: str) -> None:
        """Raises `IllegalStep` if the choice of this name cannot be taken."""
    def undo(self) -> bool: ...
    def can_win(self) -> answers.Win:
        """The route goes on from here."""
    @property
    def spot(self) -> str: ...
    @property
    def items(self) -> answers.Counts: ...
    @property
    def context(self) -> dict[str, answers.ContextValue]: ...
    @property
    def won(self) -> bool: ...
    @property
    def route(self) -> answers.Route: ...

def command(arguments: Sequence[str]) -> int: ...
