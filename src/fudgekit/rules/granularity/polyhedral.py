"""A numbered die adds a level when it shows the trait's bracket or less."""

from fudgekit.dice.die import Throw, numbered
from fudgekit.rules.granularity.notations import Bracket
from fudgekit.rules.granularity.system import System
from fudgekit.rules.numbers import Number


def system(die: int) -> System:
    notation = Bracket(die)

    def result(value: Number, roll: int, extra: int, round: int) -> Number:
        # Splitting the summed value is what makes bonuses carry and penalties borrow.
        level, bracket = notation.split(value)
        return level + roll + (extra <= bracket)

    return System(notation, result, Throw(numbered(die), 1, blank=die), f"d{die}")
