"""Plus levels: a half counts as the next level in every second round."""

from fudgekit.rules.granularity.notations import HALVES
from fudgekit.rules.granularity.system import System
from fudgekit.rules.numbers import Number


def result(value: Number, roll: int, extra: int, round: int) -> Number:
    level = HALVES.level(value)
    return level + roll + (value != level and round % 2 == 0)


def system(die: int) -> System:
    return System(HALVES, result, period=2)
