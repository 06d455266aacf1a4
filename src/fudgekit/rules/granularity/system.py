"""What a granularity system consists of."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from fudgekit.dice.die import Throw
from fudgekit.rules.granularity.notations import Notation
from fudgekit.rules.numbers import Number

RaceMethod = Literal["flat", "edge", "tenths"]


class System(Struct, frozen=True, eq=False):
    notation: Notation
    result: Callable[[Number, int, int, int], Number]
    """From the trait with its modifiers, the variance, the extra die and the round."""
    extra: Throw | None = None
    extra_name: str = ""
    keeps_fraction: bool = False
    """Whether the result has a fraction, so that the rounding point matters."""
    fixable: bool = False
    """Whether the extra die may stand for a whole scene."""
    period: int = 1
    """After how many rounds the system repeats itself."""
    first_breakers: tuple[str, ...] = ()
    race: RaceMethod = "flat"
