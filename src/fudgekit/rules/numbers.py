"""Exact numbers, as people type and read them."""

import re
from fractions import Fraction

from fudgekit.errors import FudgeError, LimitError
from fudgekit.text import plain, quoted

Number = int | Fraction
"""Whole values stay `int` inside a roll, which is many times quicker."""

LARGEST = 10_000
LONGEST_TEXT = 200
ZERO = Fraction(0)

NUMBER = r"[+-]? ?(?:[0-9]+ [0-9]+/[0-9]+|[0-9]+/[0-9]+|[0-9]*[.,][0-9]+|[0-9]+)"
_NUMBER = re.compile(NUMBER)
_VULGAR = str.maketrans({"½": " 1/2", "⅓": " 1/3", "⅔": " 2/3", "¼": " 1/4", "¾": " 3/4", "⅙": " 1/6", "±": "+"})


def tidy(text: str) -> str:
    """A short typed value, in the characters that the parsers expect."""
    if len(text) > LONGEST_TEXT:
        raise LimitError(f"{quoted(text)} is too long. The limit is {LONGEST_TEXT} characters.")
    return plain(text.translate(_VULGAR))


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(tidy(text)) is not None


def parse_number(value: object) -> Fraction:
    """Read `2`, `-1/3`, `1 1/3` or `+0.4`."""
    if isinstance(value, Fraction | int) and not isinstance(value, bool):
        number = Fraction(value)
    else:
        text = tidy(str(value))
        if not _NUMBER.fullmatch(text):
            raise FudgeError(f"{quoted(value)} is not a number. Write it like 2, -1/3 or +0.4.")
        if "," in text and re.fullmatch(r"[-+ ]*[1-9][0-9]{0,2},[0-9]{3}", text):
            raise FudgeError(f"{quoted(value)} may be thousands or decimals. Leave out the comma, or use a point.")
        try:
            number = sum((Fraction(part) for part in text.lstrip("+-").replace(",", ".").split()), ZERO)
        except ZeroDivisionError:
            raise FudgeError(f"{quoted(value)} divides by zero. Write a fraction like 1/3.") from None
        number = -number if text[0] == "-" else number
    if abs(number) > LARGEST or number.denominator > 10**9:
        raise LimitError(f"A number is past the limit of {LARGEST:,} either way, or 9 decimals. A third is 1/3.")
    return number


def whole(value: object) -> int:
    number = parse_number(value)
    if number.denominator != 1:
        raise FudgeError(f"{quoted(value)} must be a whole number.")
    return int(number)


def lean(value: Number) -> Number:
    return value.numerator if value.denominator == 1 else value


def sign(value: Number) -> int:
    return (value > 0) - (value < 0)


def signed(value: Number) -> str:
    return f"+{value}" if value >= 0 else str(value)


def mixed(number: Fraction) -> str:
    """`2 2/3`, which reads better than `8/3`."""
    whole, rest = divmod(abs(number), 1)
    return f"{'-' if number < 0 else ''}{whole} {rest}" if whole and rest else str(number)


def half_up(value: Number, places: int = 0) -> Fraction:
    scale = 10**places
    return Fraction((2 * value * scale + 1) // 2, scale)
