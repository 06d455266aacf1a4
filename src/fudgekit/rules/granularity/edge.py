"""The Edge: one more Fudge die, worth a third of a level."""

from fractions import Fraction

from fudgekit.dice.die import DF, Throw
from fudgekit.rules.granularity.notations import THIRDS
from fudgekit.rules.granularity.system import System
from fudgekit.rules.numbers import Number

EDGE_DIE = "Edge die"
COLOURS = {-1: "red", 0: "yellow", 1: "green"}


def result(value: Number, roll: int, extra: int, round: int) -> Number:
    return value + Fraction(3 * roll + extra, 3)


def system(die: int) -> System:
    return System(THIRDS, result, Throw(DF, 1, blank=0), EDGE_DIE, keeps_fraction=True, fixable=True, race="edge")
