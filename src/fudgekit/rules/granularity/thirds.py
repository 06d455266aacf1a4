"""Standard Thirds: a fifth die counts when it matches the trait's sign."""

from fudgekit.dice.die import DF, Throw
from fudgekit.rules.granularity.notations import THIRDS
from fudgekit.rules.granularity.system import System
from fudgekit.rules.numbers import Number


def result(value: Number, roll: int, extra: int, round: int) -> Number:
    level, sign = THIRDS.split(value)
    return level + roll + (extra if extra == sign else 0)


def system(die: int) -> System:
    return System(THIRDS, result, Throw(DF, 1, blank=0), "fifth die")
