"""Odds that are sized before they are worked out, so that too large a query is refused at once."""

from collections.abc import Callable

from msgspec import Struct

from fudgekit.dice.distribution import Distribution
from fudgekit.dice.notation.limits import MAX_DIGITS, MAX_OUTCOMES, MAX_TABLE_DIGITS, MAX_WORK, check_result
from fudgekit.errors import LimitError


class Plan(Struct, frozen=True):
    """Bounds on a distribution, the steps that it will take, and the function that takes them.

    `digits` is the logarithm of its total. A plan that is past a limit cannot be made.
    """

    low: int
    high: int
    outcomes: int
    digits: float
    work: float
    run: Callable[[], Distribution[int]]

    def __post_init__(self) -> None:
        check_result(max(-self.low, self.high))
        check_size(self.outcomes, self.digits, self.work)

    @property
    def span(self) -> int:
        return self.high - self.low + 1


def check_size(outcomes: int, digits: float = 0, work: float = 0) -> None:
    for amount, limit, what in (
        (outcomes, MAX_OUTCOMES, "different totals"),
        (digits, MAX_DIGITS, "digits in one chance"),
        (outcomes * digits, MAX_TABLE_DIGITS, "digits in all"),
        (work, MAX_WORK, "steps of work"),
    ):
        if amount > limit:
            raise LimitError(f"These odds would pass the limit of {limit:,} {what}. Use fewer or smaller dice.")


def multiply_work(left_digits: float, right_digits: float) -> float:
    """The steps taken to multiply two weights and add the result to a third, in a Python loop."""
    return 1.5 + (left_digits + right_digits) / 250 + left_digits * right_digits / 5000


def from_weights(low: int, weights: list[int], total: int) -> Distribution[int]:
    return Distribution({value: weight for value, weight in enumerate(weights, low) if weight}, total)
