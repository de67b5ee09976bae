"""A real `CollectionState` whose counts are symbolic, so that it stands for every inventory."""

import functools
import operator
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from .counters import Collector, Fitter, own_parts
from .interpreter import Interpreter
from .names import Names
from .operations import Queried
from .values import Count, Maybe, Symbolic, Unknown, Unsupported, identity

# What every state has. Any other attribute is a world's own.
STANDARD = frozenset(
    "prog_items multiworld reachable_regions blocked_connections advancements path locations_checked stale "
    "allow_partial_entrances".split()
)


class Unfitted(Exception):
    def __init__(self, player: int, reason: str) -> None:
        self.player, self.reason = player, reason


class Counts(Counter[str]):
    """One player's `prog_items`. It has every name that could be held, so its keys say nothing."""

    run: Interpreter
    on_missing: Callable[[str], None]

    def __missing__(self, name: str) -> int:
        self.on_missing(name)
        return 0

    def holds(self, name: str) -> Any:
        return self.run.truth(self[name])

    def __contains__(self, name: Any) -> bool:
        return bool(self.holds(name))

    def get(self, name: str, default: Any = None) -> Any:
        return (
            self[name]
            if type(default) is int and default == 0
            else self.run.algebra.choose(self.holds(name), self[name], default)
        )

    def refuse(self, *_: Any) -> NoReturn:
        raise Unsupported("it lists the items that are held")

    __iter__ = __len__ = keys = items = copy = refuse


def is_event(location: Any) -> bool:
    """Whether it gives its item even when the question is what an inventory reaches."""
    item = location.item
    return item is not None and item.advancement and (location.address is None or item.code is None)


def all_items(multiworld: Any) -> list[Any]:
    """Those to start with, those placed, and those yet to be."""
    starting = [item for items in multiworld.precollected_items.values() for item in items]
    placed = [location.item for location in multiworld.get_locations() if location.item is not None]
    return starting + placed + unplaced(multiworld)


def unplaced(multiworld: Any) -> list[Any]:
    return [item for item in multiworld.itempool if item.location is None]


def symbolic_state(multiworld: Any, run: Interpreter, names: Names, on_missing: Callable[[int, str], None]) -> Any:
    """Also names every item that counts."""
    # Starting items are counted like any others, so the state must not begin with them.
    starting = multiworld.precollected_items
    multiworld.precollected_items = {key: [it for it in items if not it.advancement] for key, items in starting.items()}
    try:
        state, twin = type(multiworld.state)(multiworld), type(multiworld.state)(multiworld)
    finally:
        multiworld.precollected_items = starting

    copies: dict[int, dict[str, list[Any]]] = {player: {} for player in multiworld.worlds}
    for item in all_items(multiworld):
        if item.advancement:
            copies[item.player].setdefault(item.name, []).append(item)
    for player, world in multiworld.worlds.items():
        parts = _parts(state, twin, player, multiworld.worlds)
        collector, pickups = Collector(world, state, [state.prog_items[player], *parts]), []
        try:
            for name in sorted(copies[player]):
                for group in collector.alike(copies[player][name]):
                    pickups.append(collector.pickup(group, run.algebra.count(names.add_item(group), len(group))))
            Fitter(collector, pickups, run.diagrams).install()
        except (Exception, Unsupported) as error:
            raise Unfitted(player, f"following it raised {error!r}") from error

        counts = Counts()
        dict.update(counts, state.prog_items[player])
        counts.run, counts.on_missing = run, lambda name, player=player: on_missing(player, name)  # type: ignore[misc]
        state.prog_items[player] = counts
        state.reachable_regions[player] = Queried(
            run.algebra.in_reach, functools.partial(multiworld.get_regions, player)
        )
        run.heap.of_state.update(map(identity, [counts, *parts]))
        run.state_parts[player] = [
            counts,
            *[it if isinstance(it, dict | list | set) else getattr(it, "__dict__", {}) for it in parts],
        ]
    state.stale = dict.fromkeys(state.stale, False)
    state.path = Queried(lambda _: True, list)
    for name in ("blocked_connections", "advancements", "locations_checked"):
        setattr(state, name, Unknown(f"it reads `state.{name}`, which depends on more than the items held"))
    run.heap.of_state.add(identity(state))
    _add_models(type(state), run)
    return state


def _parts(state: Any, twin: Any, player: int, players: Iterable[int]) -> list[Any]:
    """The parts of the state that worlds have added, less those of other players."""
    parts: dict[int, Any] = {}
    for name in sorted(vars(state).keys() - STANDARD):
        own, other = getattr(state, name), getattr(twin, name, None)
        if isinstance(own, dict) and isinstance(other, dict) and own.keys() <= set(players):
            is_lazy = getattr(own, "default_factory", None) is not None
            found = [own, *own_parts(own[player], other[player])] if player in own or is_lazy else []
        else:
            found = list(own_parts(own, other))
        parts.update({identity(part): part for part in found})
    return list(parts.values())


def _add_models(state_class: Any, run: Interpreter) -> None:
    """The commonest questions, said directly. Interpreting their loops gives the same, but far more slowly."""
    algebra = run.algebra

    def counts(state: Any, items: Any, player: Any) -> list[Any] | None:
        members = None if isinstance(items, Symbolic) or isinstance(player, Symbolic) else list(run.members(items))
        if members is None or any([isinstance(member, Symbolic | Maybe) for member in members]):
            return None
        return [state.prog_items[player][member] for member in members]

    def has(_: Any, state: Any, item: Any, player: Any, count: Any = 1) -> Any:
        if type(item) is str and type(player) is int and type(count) is int:
            if type(held := state.prog_items[player][item]) is Count:
                return algebra.at_least(held, count)
        found = counts(state, [item], player)
        return NotImplemented if found is None else run.operate(operator.ge, found[0], count)

    def has_each(is_all: bool) -> Callable[..., Any]:
        def model(_: Any, state: Any, items: Any, player: Any) -> Any:
            found = counts(state, items, player)
            return NotImplemented if found is None else algebra.join(is_all, [run.truth(it) for it in found])

        return model

    def has_enough(is_unique: bool, is_group: bool) -> Callable[..., Any]:
        def model(_: Any, state: Any, items: Any = None, player: Any = None, count: Any = 1, **group: Any) -> Any:
            if is_group:
                items = run.entry(state.multiworld.worlds[player].item_name_groups, group.get("item_name_group", items))
            found = counts(state, items, player)
            if found is None:
                return NotImplemented
            terms = [run.operate(operator.gt, it, 0) for it in found] if is_unique else found
            return run.operate(operator.ge, run.call(sum, [terms], {}), count)

        return model

    models = {
        "update_reachable_regions": lambda *_: None,
        "has": has,
        "has_all": has_each(True),
        "has_any": has_each(False),
        "has_from_list": has_enough(False, False),
        "has_from_list_unique": has_enough(True, False),
        "has_group": has_enough(False, True),
        "has_group_unique": has_enough(True, True),
    }
    for name, model in models.items():
        method = getattr(state_class, name, None)
        if method is not None and method.__module__ == state_class.__module__:
            run.models[method] = model
