"""The binding: what goes in, what comes out, and how a long call ends."""

import json
import re
import signal
import subprocess
import sys
import threading
import types
import typing
from collections import Counter
from pathlib import Path

import pytest
import spotflood
from spotflood import Analyzer, Game, answers

ROOT = Path(__file__).parents[2]
TIDEWRACK = ROOT / "graphs/tidewrack.yaml"
VAULT = {
    "start": "Hall",
    "goal": {"at": "Vault"},
    "tricks": ["clip"],
    "spots": {
        "Hall": {"exits": [{"to": "Vault", "req": "Key{2} or clip"}], "locations": {"Urn": "Key", "Chest": "Key"}},
        "Vault": {"locations": {"Shelf": None}},
    },
}


def fits(value, kind, parameter=None):
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if isinstance(kind, typing.TypeVar):
        return fits(value, parameter)
    if typing.is_typeddict(origin or kind):
        hints, needed = typing.get_type_hints(origin or kind), (origin or kind).__required_keys__
        is_shaped = isinstance(value, dict) and needed <= value.keys() <= hints.keys()
        return is_shaped and all(fits(member, hints[key], *arguments) for key, member in value.items())
    if origin in (typing.Union, types.UnionType):
        return any(fits(value, option) for option in arguments)
    if origin is typing.Literal:
        return value in arguments
    if origin in (list, dict):
        members = value.values() if isinstance(value, dict) else value
        return isinstance(value, origin) and all(fits(member, arguments[-1]) for member in members)
    return kind is typing.Any or type(value) is kind


def test_every_answer_has_its_type():
    tidewrack, pit = [Analyzer(Game.load(path)) for path in (TIDEWRACK, ROOT / "graphs/puzzles/pit.yaml")]
    before, after = [Game.load(ROOT / f"graphs/puzzles/brackets-{it}.yaml") for it in ("before", "after")]
    hopeless = VAULT | {
        "pool": {"Key": 1},
        "spots": {"Hall": {"exits": [{"to": "Vault", "req": "Key"}]}, "Vault": VAULT["spots"]["Vault"]},
    }
    for answer, kind in [
        (tidewrack.items(), list[answers.ItemInfo]),
        (tidewrack.locations(), list[answers.LocationInfo]),
        (tidewrack.tricks(), list[answers.TrickInfo]),
        (tidewrack.can_win(route=True), answers.Win),
        (Analyzer(Game.load(TIDEWRACK), budget=0).can_win(), answers.Win),
        (tidewrack.play().choices(), list[answers.Choice]),
        (tidewrack.playthrough(smallest=True), answers.Playthrough),
        (tidewrack.required(locations=True, implications=True), answers.Required),
        (tidewrack.needs("Sea chest"), answers.Needs),
        (tidewrack.implies("Sealskin"), answers.Implies),
        (tidewrack.why("Grapnel"), answers.Why),
        (Analyzer(Game.load(TIDEWRACK), without=["Lantern"]).why(), answers.Why),
        (tidewrack.replay(tidewrack.can_win(route=True)["route"]), answers.Replay),
        (tidewrack.spheres(), list[list[str]]),
        (tidewrack.check(), answers.Check),
        (pit.check(), answers.Check),
        (pit.softlock(), answers.Softlock),
        (Analyzer(Game.build(VAULT)).fill(1, shuffle=True), answers.Filled),
        (Analyzer(Game.build(hopeless)).fill(1), answers.Unfilled),
        (Analyzer(before).diff(after), answers.Diff),
    ]:
        assert answer and fits(answer, kind), (kind, answer)
    assert not fits(tidewrack.can_win() | {"winnable": True}, answers.Win)


def test_an_inventory_in_each_form():
    analyzer = Analyzer(Game.build(VAULT))
    made = analyzer.inventory({"Key": 1})
    assert "Vault > Shelf" not in analyzer.reach(made)
    made.add("Key")
    forms = [made, {"Key": 2}, Counter(Key=2), ["Key", "Key"], types.MappingProxyType({"Key": 2})]
    for reached in [*map(analyzer.reach, forms), *analyzer.reach_each(iter(forms))]:
        assert (reached.locations[-1], reached.spots, reached.goal) == ("Vault > Shelf", ["Hall", "Vault"], True)
    made.remove("Key")
    assert not analyzer.reach(made).has_spot("Vault")


def test_a_large_batch_keeps_its_order():
    analyzer = Analyzer(Game.build(VAULT))
    reached = analyzer.reach_each({"Key": at % 3} for at in range(1300))
    assert [it.goal for it in reached] == [at % 3 == 2 for at in range(1300)]


def test_mistakes_are_errors_with_data_and_no_flags():
    with pytest.raises(spotflood.Error) as raised:
        Game.parse("start: Hal\ngoal: {at: Hall}\nspots: {Hall: {}}", "hall.yaml")
    assert [(it["id"], it["file"], it["line"]) for it in raised.value.findings] == [("unknown-spot", "hall.yaml", 1)]
    analyzer, other = Analyzer(Game.build(VAULT)), Analyzer(Game.build(VAULT | {"pool": ["Key"]}))
    for mistake, words in [
        (lambda: analyzer.reach(["key"]), "no item `key`; did you mean `Key`"),
        (lambda: analyzer.reach({"Key": -1}), "-1 is no count"),
        (lambda: analyzer.reach(other.inventory()), "another analyzer"),
        (lambda: "Shelf" in analyzer.reach(), "no location `Shelf`"),
        (lambda: analyzer.can_win(without=["Key"]), "unknown field `without`"),
        (lambda: Game.build(VAULT, spoiler=b"{}"), "does not apply"),
        (other.can_win, "not placed"),
    ]:
        with pytest.raises(spotflood.Error, match=words) as raised:
            mistake()
        assert "--" not in str(raised.value) + json.dumps(raised.value.findings)
    with pytest.raises(TypeError):
        analyzer.reach("Key")


def test_settings_and_placements_come_from_memory():
    for options in ({"set": {"clip": True}}, {"settings": {"clip": True}}, {"settings": b"clip: true"}, {"tricks": 1}):
        assert Analyzer(Game.build(VAULT, **options)).reach().goal
    placement = {"version": 1, "placement": {"Vault > Shelf": "Key"}, "empty": ["Hall > Urn"]}
    assert Analyzer(Game.build(VAULT, placement=placement)).can_win()["winnable"] == "no"
    filled = Analyzer(Game.build(VAULT)).fill(1, shuffle=True)
    assert Analyzer(Game.build(VAULT, placement=filled)).can_win()["winnable"] == "yes"


def test_queries_and_a_play():
    analyzer = Analyzer(Game.build(VAULT))
    queries = [{}, {"empty": ["Hall > Urn"]}, {"empty": ["Hall > Urn"], "have": {"Key": 1}}, {"at_most": {"Key": 1}}]
    assert [it["winnable"] for it in analyzer.can_win_each(queries)] == ["yes", "no", "yes", "no"]
    player = analyzer.play()
    with pytest.raises(spotflood.IllegalStep) as raised:
        player.take("Hall ==> Vault (1)")
    assert raised.value.refusal["reason"] == "rule"
    for step in ("Hall > Urn", "Hall > Chest", "Hall ==> Vault (1)"):
        player.take(step)
    assert (player.won, player.spot, player.items) == (True, "Vault", {"Key": 2})
    assert analyzer.replay(player.route)["wins"]
    assert player.undo() and player.can_win()["route"] == ["Take exit Hall ==> Vault (1)"]


def endless(**options):
    """Half of sixty gems will do, which takes the search for the smallest win far longer than any test."""
    gems = {f"Chest {at}": f"Gem{at}" for at in range(60)}
    graph = {
        "start": "Hall",
        "goal": f"$at_least(30, {', '.join(gems.values())})",
        "spots": {"Hall": {"locations": gems}},
    }
    return Analyzer(Game.build(graph), budget=10**15, **options)


def test_progress_is_reported_and_can_stop_a_call():
    seen = []

    def progress(work, seconds):
        seen.append(work)
        if len(set(seen)) == 3:
            raise TimeoutError

    analyzer = endless(progress=progress)
    with pytest.raises(TimeoutError):
        analyzer.playthrough(smallest=True)
    assert seen == sorted(seen)
    seen.extend(range(-9, 0))
    assert len(analyzer.playthrough()["spheres"][0]) == 30


def test_ctrl_c_stops_a_call_that_has_released_the_gil():
    # The timer's thread can run only if the GIL is free.
    analyzer, timer = endless(), threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            analyzer.playthrough(smallest=True)
    finally:
        signal.signal(signal.SIGINT, previous)


def test_the_command_is_installed():
    command = [Path(sys.executable).with_name("spotflood"), "required"]
    run = subprocess.run([*command, TIDEWRACK, "--json", "--brief"], capture_output=True, check=True)
    assert json.loads(run.stdout) == Analyzer(Game.load(TIDEWRACK)).required()
    assert subprocess.run([*command, "missing.yaml"], capture_output=True).returncode == 2


def test_the_examples_in_the_manual_run(tmp_path):
    pages = [(ROOT / page).read_text(encoding="utf-8") for page in ("README.md", "notes/library.md")]
    examples = [code for page in pages for code in re.findall(r"```python\n(import spotflood\n.*?)```", page, re.S)]
    assert examples
    for example in examples:
        subprocess.run([sys.executable, "-c", example], cwd=tmp_path, check=True)
