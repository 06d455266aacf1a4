"""Plain Fudge."""

from fudgekit.rules.granularity.notations import WHOLE
from fudgekit.rules.granularity.system import System
from fudgekit.rules.numbers import Number


def result(value: Number, roll: int, extra: int, round: int) -> Number:
    return value + roll


def system(die: int) -> System:
    return System(WHOLE, result)
