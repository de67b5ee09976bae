"""Whole worlds: what `collect` does, names, refusals, and where findings point."""

import inspect
import itertools
import json
import subprocess
import sys
from types import SimpleNamespace

import pytest
import spotflood
from miniature import Item, MultiWorld, Region, World, assert_exact
from spotflood.archipelago import Refused, export


def free(state):
    return True


def line_of(function):
    return inspect.getsourcelines(function)[1]


class Collecting(World):
    """Progressive items, money, halves, a maximum, a percentage, and an object of its own in the state."""

    def extend(self, state):
        state.gear = {self.player: SimpleNamespace(has_bow=False)}

    def collect(self, state, item):
        super().collect(state, item)
        counts = state.prog_items[self.player]
        if item.name == "Blade":
            counts["Knife" if counts["Blade"] == 1 else "Sword"] = 1
        counts["money"] += {"Coin": 1, "Purse": 5}.get(item.name, 0)
        counts["halves"] += 0.5 * (item.name == "Coin")
        counts["best"] = max(counts["Blade"], counts["Coin"])
        counts["all"] += 1
        counts["percent"] = counts["all"] * 100 // 8
        counts["pair"] = int(counts["Bow"] > 0 and counts["Purse"] > 1)
        state.gear[self.player].has_bow |= item.name == "Bow"


def test_what_collect_does_is_fitted():
    world = Collecting({"Blade": 2, "Coin": 3, "Purse": 2, "Bow": 1})
    for name, count in {"Knife": 1, "Sword": 1, "money": 7, "halves": 1, "best": 2, "percent": 60, "pair": 1}.items():
        world.add(name, lambda state, name=name, count=count: state.has(name, 1, count))
    world.add("gear", lambda state: state.gear[1].has_bow)
    assert_exact(world)


def test_a_counter_that_depends_on_the_order_is_refused_only_if_it_is_read():
    class Forgetful(World):
        def collect(self, state, item):
            super().collect(state, item)
            state.prog_items[1]["last"] = len(item.name)

    world = Forgetful({"Bow": 2, "Lamp": 2})
    world.add("Chest", lambda state: state.has("Bow", 1))
    assert_exact(world)
    world.add("Urn", lambda state: state.has("last", 1, 4))
    with pytest.raises(Refused, match="Miniature: the rule of the location `Urn`: it reads `last`"):
        export(MultiWorld(world))


def test_events_and_regions_in_reach():
    world = World({"Bow": 1, "Lamp": 1, "Rope": 1})
    world.connect("Menu", "Cave", lambda state: state.has("Lamp", 1))
    world.connect("Menu", "Tower", lambda state: world.get_region("Cave").can_reach(state) and state.has("Rope", 1))
    boss = world.add("Boss", lambda state: state.has("Bow", 1), "Cave", Item("Boss dead", code=None))
    world.add("Prize", lambda state: state.has("Boss dead", 1), "Tower")
    world.add("Echo", boss.can_reach)
    world.add(
        "Explorer", lambda state: world.get_region("Menu").can_reach(state) and len(state.reachable_regions[1]) > 2
    )
    assert_exact(world)


def test_several_players_have_the_names_of_the_spoiler_log():
    one, other = World({}, 1), World({}, 2)
    one.add("Chest", free, item=Item("Hero's Bow", 2))
    one.add("Urn", free, item=Item("Map", 1))
    other.add("Chest", lambda state: state.has("Hero's Bow", 2) and state.has("Lamp", 2), item=Item("Crown", 1))
    one.goal = lambda state: state.has("Crown", 1)
    analyzer = spotflood.Analyzer(export(MultiWorld(one, other, starting=[Item("Lamp", 2)])))
    spheres = [[(it["location"], it["item"]) for it in sphere] for sphere in analyzer.playthrough()["spheres"]]
    assert spheres == [[("Chest (P1)", "Hero's Bow (P2)")], [("Chest (P2)", "Crown (P1)")]]
    assert analyzer.can_win(at_most={"Lamp (P2)": 0})["winnable"] == "no"


def test_a_copy_that_is_no_advancement_never_counts():
    world = World({})
    world.add("Chest", free, item=Item("Key"))
    world.add("Urn", free, item=Item("Key", advancement=False))
    world.goal = lambda state: state.has("Key", 1)
    required = spotflood.Analyzer(export(MultiWorld(world))).required(locations=True)
    assert required["required_locations"] == ["Chest"]


def test_awkward_names_stay_apart():
    names = ['It\'s "odd"', "Bomb{3}", "a ==> b", "Café", "Cafe\u0301", "null", "`tick`", "line\nbreak"]
    world = World(dict.fromkeys(names, 1))
    for name in names:
        world.connect("Menu", name, lambda state, name=name: state.has(name, 1))
        world.add(name, world.get_region(name).can_reach)
    analyzer = spotflood.Analyzer(export(MultiWorld(world)))
    reached = [analyzer.reach([item["name"]]).locations for item in analyzer.items()]
    assert len({location for [location] in reached}) == len(names)


def test_an_export_that_disagrees_is_refused_and_nothing_is_written(tmp_path):
    calls = itertools.count()

    def fickle(state):
        return state.has("Bow", 1) if calls.__next__() == 0 else True

    world, path = World({"Bow": 1}), tmp_path / "game.json"
    world.add("Chest", fickle)
    path.write_text("earlier")
    with pytest.raises(
        Refused, match=f"`Chest`: with nothing, it holds in Archipelago.*\n.*test_export.py:{line_of(fickle)}:"
    ):
        export(MultiWorld(world), path)
    assert [it.read_text() for it in tmp_path.iterdir()] == ["earlier"]


def test_a_region_with_its_own_search_is_refused():
    class Aged(Region):
        def can_reach(self, state):
            return True

    world = World({})
    world.regions["Past"] = Aged("Past", 1)
    with pytest.raises(Refused, match="the region `Past`: it has a `can_reach` of its own"):
        export(MultiWorld(world))


def test_a_rule_leaves_the_world_as_it_was():
    world = World({"Bow": 1})
    world.seen = None

    def remembering(state):
        world.seen = state.has("Bow", 1)
        return world.seen

    world.add("Chest", remembering)
    assert_exact(world)
    assert type(world.seen) is bool


def test_check_points_at_the_python_and_ignores_the_form_of_rules():
    def misspelt(state):
        return state.has("Bow", 1) or state.has("Lampe", 1) or state.has("Left out", 1)

    def greedy(state):
        return state.has("Lamp", 1, 2) or (state.has("Lamp", 1, 3) and state.has("Bow", 1))

    world = World({})
    world.item_name_to_id["Left out"] = 1
    world.add("Chest", free, item=Item("Lamp"))
    world.add("Shelf", free, item=Item("Bow"))
    world.add("Urn", misspelt)
    world.add("Vault", greedy)
    findings = spotflood.Analyzer(export(MultiWorld(world))).check()["findings"]
    found = {(it["id"], it["file"], it["line"]) for it in findings}
    assert found == {
        ("item-never-given", "test_export.py", line_of(misspelt) + 1),
        ("too-few-copies", "test_export.py", line_of(greedy)),
        ("unreachable-location", "test_export.py", line_of(greedy)),
    }
    assert findings[0]["message"] == "nothing gives `Lampe`; did you mean `Lamp`?"


def test_a_diff_points_at_the_python():
    def before(state):
        return state.has("Bow", 1)

    def after(state):
        return state.has("Bow", 1) and state.has("Lamp", 1)

    def game(rule):
        world = World({"Bow": 1, "Lamp": 1})
        world.add("Chest", rule)
        return export(MultiWorld(world))

    diff = spotflood.Analyzer(game(before)).diff(game(after))
    assert [(it["location"], it["change"]) for it in diff["changes"]] == [("Chest", "stricter")]
    assert [(it["file"], it["line"]) for it in diff["edits"]] == [("test_export.py", line_of(after))]


def test_shared_formulas_stay_shared(tmp_path):
    world = World({f"{side} {at}": 1 for side in ("Left", "Right") for at in range(40)})

    def tier(state, at):
        if at < 0:
            return True
        left, right = state.has(f"Left {at}", 1), state.has(f"Right {at}", 1)
        return (left and tier(state, at - 1)) or (not left and right and tier(state, at - 1))

    world.add("Top", lambda state: tier(state, 39))
    analyzer = spotflood.Analyzer(export(MultiWorld(world), tmp_path / "game.json", samples=2))
    assert "Top" in analyzer.reach([f"{'Left' if at % 3 else 'Right'} {at}" for at in range(40)])
    assert "Top" not in analyzer.reach([f"Left {at}" for at in range(1, 40)])
    assert len(json.dumps(json.loads((tmp_path / "game.json").read_text()))) < 20_000


def test_the_command_says_what_it_runs_and_refuses_another_folder(tmp_path):
    command = [sys.executable, "-m", "spotflood.archipelago"]
    assert "RUNS THE CHECKOUT'S CODE" in subprocess.run([*command, "--help"], capture_output=True, text=True).stdout
    run = subprocess.run([*command, tmp_path, "Game", "-o", tmp_path / "out.json"], capture_output=True, text=True)
    assert (run.returncode, "is not a checkout of Archipelago" in run.stderr) == (2, True)
