"""Each kind of Python that rules are written in, compared on every inventory."""

import functools
import importlib.util
import math
import operator
import random
from dataclasses import dataclass

import pytest
from miniature import World, assert_exact
from spotflood.archipelago import Refused

POOL = {"Bow": 1, "Lamp": 1, "Key": 3, "Coin": 4}


def early_returns(state):
    for item in ("Bow", "Lamp"):
        if not state.has(item, 1):
            return False
    return state.has("Key", 1, 2)


def if_and_else(state):
    if state.has("Bow", 1):
        needed = 1
    else:
        needed = 3
    return state.count("Key", 1) >= needed


def running_total(state):
    total = 0
    for item, worth in {"Bow": 5, "Lamp": 2, "Key": 1}.items():
        if not state.has(item, 1):
            break
        total += worth
    else:
        total += state.count("Coin", 1)
    return total >= 10


def guarded_members(state):
    held, kinds = [], set()
    for item in POOL:
        if state.has(item, 1):
            held.append(item)
            kinds.add(len(item))
    return len(held) >= 3 or (len(kinds) == 2 and "Bow" in held)


def removal(state):
    wanted = ["Bow", "Lamp", "Key"]
    if state.has("Coin", 1, 3):
        wanted.remove("Lamp")
    return all(state.has(item, 1) for item in wanted)


def dict_filled_on_both_paths(state):
    found, is_stopped = {}, False
    for item in POOL:
        if is_stopped:
            found[item] = False
            continue
        found[item] = state.has(item, 1)
        is_stopped = not found[item]
    return found["Key"]


def spending(state):
    coins, bought = state.count("Coin", 1), 0
    while coins >= 2:
        coins -= 2
        bought += 1
    return bought + state.has("Bow", 1) >= 2


def guarded_division(state):
    keys = state.count("Key", 1)
    return keys > 0 and 6 / keys <= 3


def caught(state):
    try:
        return [False, False, True][state.count("Key", 1)]
    except IndexError:
        return True


def with_generator(state):
    def held():
        for item in POOL:
            yield state.has(item, 1)

    return sum(held()) >= 3


def recursive(state, depth=3):
    return depth == 0 or (state.has("Key", 1, depth) or state.has("Coin", 1, depth)) and recursive(state, depth - 1)


def cached_in_state(state):
    counts = state.prog_items[1]
    counts["worth"] = counts["Coin"] * 2 + counts["Key"]
    return state.has("worth", 1, 7)


@dataclass
class Verdict:
    holds: bool

    def __bool__(self):
        return self.holds

    def __and__(self, other):
        return Verdict(self.holds and other.holds)


class Base:
    def __call__(self, state):
        return state.has("Bow", 1)


class Derived(Base):
    __item = "Lamp"

    @property
    def item(self):
        return self.__item

    def __call__(self, state):
        return super().__call__(state) and state.has(self.item, 1)


FIRST, SECOND = (lambda state: state.has("Bow", 1)), (lambda state: state.has("Lamp", 1))

MONOTONE = [
    *(early_returns, if_and_else, running_total, guarded_members, removal, dict_filled_on_both_paths, spending),
    *(guarded_division, caught, with_generator, recursive, cached_in_state, Derived(), FIRST, SECOND),
    lambda state: min(state.count("Key", 1), 2) + max(state.count("Coin", 1) // 2, state.has("Bow", 1)) >= 4,
    lambda state: math.sqrt(state.count("Coin", 1)) * (1.5 if state.has("Lamp", 1) else 1) > 1.9,
    lambda state: sum(1 for item in POOL if state.has(item, 1)) >= 2,
    lambda state: len([item for item in POOL if state.count(item, 1) > 1]) >= 1,
    lambda state: state.has("Key" if state.has("Bow", 1) else "Nothing", 1),
    lambda state: state.has(f"{'Bow' if state.has('Key', 1) else 'Nothing'}", 1),
    lambda state: 2 <= state.count("Key", 1) <= 3 or state.count("Key", 1) > 3,
    lambda state: Verdict(state.has("Bow", 1)) & Verdict(state.has("Key", 1, 2)),
    lambda state: functools.reduce(operator.or_, map(lambda item: state.has(item, 1, 2), POOL)),
    lambda state: all(state.has("Coin", 1, at + 1) for at in range(3 - min(3, state.count("Key", 1)))),
    functools.partial(lambda count, state: state.has("Key", 1, count), 2),
    eval("lambda state: state.has('Bow', 1) or state.count('Key', 1) + state.count('Coin', 1) > 5"),
]


@pytest.mark.parametrize("rule", MONOTONE)
def test_a_rule_that_items_never_hurt_is_exact_and_has_no_negation(rule, tmp_path):
    world = World(POOL)
    world.add("Chest", rule)
    assert_exact(world, tmp_path / "game.json")
    assert "not '" not in (tmp_path / "game.json").read_text()


def test_a_rule_that_an_item_hurts_is_exact_and_is_reported():
    world = World(POOL)
    world.add("Chest", lambda state: state.has("Key", 1, 3 if state.has("Lamp", 1) else 2))
    [finding] = [it for it in assert_exact(world).check()["findings"] if it["level"] != "note"]
    assert (finding["id"], finding["names"]) == ("harmful-item", ["Lamp", "Chest"])
    assert finding["help"] == "its rule holds with 2 of `Key`, and fails with `Lamp` as well"


class Programs:
    """Random functions of branches, loops, early exits, arithmetic and lists."""

    def __init__(self, seed):
        self.dice = random.Random(seed)

    def number(self, depth):
        leaves = [
            "x",
            "y",
            str(self.dice.randrange(4)),
            f"state.count('{self.dice.choice(list(POOL))}', 1)",
            "len(seen)",
        ]
        if depth == 0:
            return self.dice.choice(leaves)
        one, other, test = self.number(depth - 1), self.number(depth - 1), self.test(depth - 1)
        forms = [
            f"({one} + {other})",
            f"({one} - {other})",
            f"min({one}, {other})",
            f"max({one}, {other})",
            f"({one} // 2)",
        ]
        forms += [f"({one} * {other})", f"({one} if {test} else {other})", f"int({test})", f"({one} or {other})"]
        return self.dice.choice(forms + leaves)

    def test(self, depth):
        has = f"state.has('{self.dice.choice(list(POOL))}', 1, {self.dice.randint(1, 2)})"
        if depth == 0:
            return has
        one, other, sign = self.test(depth - 1), self.test(depth - 1), self.dice.choice("< <= == != >= >".split())
        compared = f"({self.number(depth - 1)} {sign} {self.number(depth - 1)})"
        return self.dice.choice(
            [has, f"({one} and {other})", f"({one} or {other})", f"(not {one})", compared, "(1 in seen)"]
        )

    def block(self, depth, in_loop):
        return [line for _ in range(self.dice.randint(1, 3)) for line in self.statement(depth, in_loop)]

    def statement(self, depth, in_loop):
        def inner(in_loop=in_loop):
            return ["    " + line for line in self.block(depth - 1, in_loop)]

        match self.dice.randrange(9 if depth else 5):
            case 0 | 1:
                return [f"{self.dice.choice('xy')} {self.dice.choice(['=', '+='])} {self.number(1)}"]
            case 2:
                return [
                    self.dice.choice(
                        ["seen.append(1)", "seen.append(2)", "seen.clear()", "box['x'] = x", "y = box['x']"]
                    )
                ]
            case 3 | 4:
                leave = self.dice.choice([f"return {self.test(1)}"] + ["break", "continue"] * in_loop)
                return [f"if {self.test(1)}:", f"    {leave}"]
            case 5 | 6 | 7:
                return [f"if {self.test(2)}:", *inner(), "else:", *inner()]
            case _:
                return ["for _ in range(2):", *inner(True)]

    def function(self):
        body = ["x, y, seen, box = 0, 1, [], {'x': 2}", *self.block(2, False), f"return x >= y or {self.test(2)}"]
        return "\n    ".join(["def rule(state):", *body]) + "\n"


@pytest.mark.parametrize("seeds", [range(at, at + 50) for at in range(0, 300, 50)])
def test_random_programs_are_exact(seeds, tmp_path):
    refused = 0
    for seed in seeds:
        path = tmp_path / f"rule_{seed}.py"
        path.write_text(Programs(seed).function())
        spec = importlib.util.spec_from_file_location(path.stem, path)
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        world = World(POOL)
        world.add("Chest", module.rule)
        try:
            assert_exact(world)
        except Refused as refusal:
            # To give up is allowed, but not to be caught out by the check.
            assert "Archipelago" not in str(refusal), f"{refusal}\n{path.read_text()}"
            refused += 1
        except AssertionError as error:
            raise AssertionError(path.read_text()) from error
    assert refused <= 1
