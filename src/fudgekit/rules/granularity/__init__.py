"""The systems for fractional levels. Each module builds one, given the campaign's polyhedral die."""

from collections.abc import Callable

from fudgekit.rules.granularity import edge, halves, none, offset, polyhedral, signs, tenths, thirds
from fudgekit.rules.granularity.system import System

SYSTEMS: dict[str, Callable[[int], System]] = {
    "none": none.system,
    "halves": halves.system,
    "signs": signs.system,
    "offset": offset.system,
    "thirds": thirds.system,
    "polyhedral": polyhedral.system,
    "tenths": tenths.system,
    "edge": edge.system,
}
