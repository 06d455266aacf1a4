"""Tenths: a d10, read as 0 to 9, adds tenths of a level."""

from fractions import Fraction

from fudgekit.dice.die import Throw, numbered
from fudgekit.rules.granularity.notations import TENTHS
from fudgekit.rules.granularity.system import System
from fudgekit.rules.numbers import Number

D10 = Throw(numbered(10), 1, lambda faces: faces[0] % 10, blank=0)


def result(value: Number, roll: int, extra: int, round: int) -> Number:
    return value + Fraction(10 * roll + extra, 10)


def system(die: int) -> System:
    return System(TENTHS, result, D10, "d10", keeps_fraction=True, race="tenths")
