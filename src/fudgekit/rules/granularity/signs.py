"""A plus or a minus does nothing but break ties."""

from fudgekit.rules.granularity.notations import THIRDS
from fudgekit.rules.granularity.system import System
from fudgekit.rules.numbers import Number


def result(value: Number, roll: int, extra: int, round: int) -> Number:
    return THIRDS.level(value) + roll


def system(die: int) -> System:
    return System(THIRDS, result, first_breakers=("sign",))
