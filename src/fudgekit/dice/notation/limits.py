"""The limits on dice notation. Each is far above what a game needs."""

from fudgekit.errors import LimitError

MAX_LENGTH = 1_000
MAX_NESTING = 30
MAX_DICE = 10_000
MAX_SIDES = 1_000_000
MAX_NUMBER = 1_000_000_000
MAX_RESULT = 10**15
"""Below 2**53, so that a total survives JSON."""
MAX_THROWN = 100_000
"""Rerolls and explosions stop a roll that would pass this many dice."""

CUT_OFF_ONE_IN = 1_000_000_000
"""The odds of an exploding term leave out at most one roll in this many."""
MAX_OUTCOMES = 100_000
MAX_DIGITS = 4_000
"""Of the denominator of a chance. Python will not print an integer of more than 4,300."""
MAX_TABLE_DIGITS = 30_000_000
"""Outcomes times digits, which bounds the memory and the time taken to print them."""
MAX_WORK = 30_000_000
"""In steps of about a tenth of a microsecond."""


def check_result(value: int, where: str = "") -> int:
    if abs(value) > MAX_RESULT:
        raise LimitError(f"The result can pass the limit of {MAX_RESULT:,}{where}. Use smaller numbers.")
    return value
