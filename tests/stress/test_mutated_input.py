"""The fuzzer's properties, on a small and repeatable set of changes to its seeds."""

from random import Random

import pytest
from stress.mutating import mutate
from stress.properties import TARGETS

RUNS = {"notation": 3000, "traits": 1000, "fighters": 400, "typed": 100, "json": 200, "sheets": 150, "rules": 100}


@pytest.mark.parametrize("name", TARGETS)
def test_changed_seeds_are_read_or_refused(name):
    (check, seeds), random = TARGETS[name], Random(name)
    changed = (mutate(random, random.choice(seeds), random.choice(seeds)) for _ in range(RUNS[name]))
    assert sum(map(check, changed)) > RUNS[name] / 10


@pytest.mark.parametrize("name", ["notation", "typed", "json", "sheets", "rules"])
def test_the_seeds_are_sound(name):
    check, seeds = TARGETS[name]
    assert [seed for seed in seeds if not check(seed)] == []
