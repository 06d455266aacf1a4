"""Offset: a plus softens a bad roll, and a minus dampens a good one."""

from fudgekit.rules.granularity.notations import THIRDS
from fudgekit.rules.granularity.system import System
from fudgekit.rules.numbers import Number


def result(value: Number, roll: int, extra: int, round: int) -> Number:
    level, sign = THIRDS.split(value)
    return level + roll + (sign if sign * roll < 0 else 0)


def system(die: int) -> System:
    return System(THIRDS, result)
