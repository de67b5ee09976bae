"""The least that the exporter needs of a multiworld, so that its tests run without Archipelago."""

import itertools
from collections import Counter
from dataclasses import dataclass


import spotflood
from spotflood.archipelago import export


@dataclass(eq=False)
class Item:
    name: str
    player: int = 1
    advancement: bool = True
    code: int | None = 1
    location: object = None


class Region:
    def __init__(self, name, player):
        self.name, self.player, self.exits = name, player, []

    def can_reach(self, state):
        if state.stale[self.player]:
            state.update_reachable_regions(self.player)
        return self in state.reachable_regions[self.player]


class Spot:
    """An entrance or a location."""

    item, locked, progress_type, address = None, False, None, 1

    def __init__(self, name, region, rule):
        self.name, self.parent_region, self.player, self.access_rule = name, region, region.player, rule

    def can_reach(self, state):
        return self.parent_region.can_reach(state) and self.access_rule(state)


class State:
    def __init__(self, multiworld):
        self.multiworld, self.advancements = multiworld, set()
        self.prog_items = {player: Counter() for player in multiworld.worlds}
        self.reachable_regions = {player: set() for player in multiworld.worlds}
        self.stale = dict.fromkeys(multiworld.worlds, True)
        for world in multiworld.worlds.values():
            world.extend(self)
        for item in itertools.chain(*multiworld.precollected_items.values()):
            self.collect(item, True)

    def update_reachable_regions(self, player):
        self.stale[player], reached, size = False, self.reachable_regions[player], 0
        reached.add(self.multiworld.worlds[player].get_region("Menu"))
        while size < len(reached):
            size = len(reached)
            reached.update([way.connected_region for it in list(reached) for way in it.exits if way.can_reach(self)])

    def collect(self, item, _):
        self.multiworld.worlds[item.player].collect(self, item)
        self.stale[item.player] = True

    def sweep_for_advancements(self, locations):
        while found := [it for it in locations if it not in self.advancements and it.can_reach(self)]:
            self.advancements.update(found)
            for location in found:
                self.collect(location.item, True)

    def has(self, item, player, count=1):
        return self.count(item, player) >= count

    def count(self, item, player):
        return self.prog_items[player][item]


class World:
    game, origin_region_name = "Miniature", "Menu"

    def __init__(self, pool, player=1):
        self.player, self.locations, self.regions, self.goal = player, [], {}, lambda state: True
        self.pool = [Item(name, player) for name, copies in pool.items() for _ in range(copies)]
        self.item_name_to_id = dict.fromkeys(pool, 1)

    def extend(self, state):
        pass

    def collect(self, state, item):
        if item.advancement:
            state.prog_items[self.player][item.name] += 1

    def get_region(self, name):
        return self.regions.setdefault(name, Region(name, self.player))

    def connect(self, source, target, rule):
        way = Spot(f"{source} -> {target}", self.get_region(source), rule)
        way.connected_region = self.get_region(target)
        way.parent_region.exits.append(way)

    def add(self, name, rule, region="Menu", item=None):
        location = Spot(name, self.get_region(region), rule)
        location.item = item
        self.locations.append(location)
        return location


class MultiWorld:
    def __init__(self, *worlds, starting=()):
        self.worlds, self.players = {world.player: world for world in worlds}, len(worlds)
        self.itempool = [item for world in worlds for item in world.pool]
        self.precollected_items = {it: [item for item in starting if item.player == it] for it in self.worlds}
        self.completion_condition = {world.player: world.goal for world in worlds}
        self.state = State(self)

    def get_player_name(self, player):
        return f"P{player}"

    def get_locations(self):
        return [location for world in self.worlds.values() for location in world.locations]

    def get_regions(self, player=None):
        return [it for world in self.worlds.values() for it in world.regions.values() if player in (None, it.player)]

    def has_beaten_game(self, state):
        return all(goal(state) for goal in self.completion_condition.values())


def assert_exact(world, path=None):
    """Exports one world with the least check, and compares every inventory. Returns the analyzer."""
    multiworld = MultiWorld(world)
    analyzer = spotflood.Analyzer(export(multiworld, path, samples=2))
    pool = Counter(item.name for item in world.pool)
    inventories = [dict(zip(pool, counts)) for counts in itertools.product(*[range(n + 1) for n in pool.values()])]
    for held, ours in zip(inventories, analyzer.reach_each(inventories)):
        state = State(multiworld)
        for name in Counter(held).elements():
            state.collect(Item(name), True)
        state.sweep_for_advancements([it for it in world.locations if it.item and it.item.code is None])
        assert ours.locations == [it["name"] for it in analyzer.locations() if it["name"] in ours]
        assert set(ours.locations) == {it.name for it in world.locations if it.can_reach(state)}, held
    return analyzer
