"""The single values of a sheet: its name, Scale, points and so on."""

import re

from fudgekit.errors import FudgeError
from fudgekit.formats.importing.draft import Draft, checked_name, clean
from fudgekit.rules.numbers import NUMBER, parse_number, whole
from fudgekit.rules.traits import parse_trait
from fudgekit.text import quoted

NUMERIC = ("scale", "fudge_points", "experience", "refresh")
_NUMBER_FIRST = re.compile(rf"({NUMBER})(?![\w/])(.*)")


def count(value: object, most: int = 10_000) -> int:
    number = whole(value)
    if not 0 <= number <= most:
        raise FudgeError(f"{quoted(value)} must be from 0 to {most:,}.")
    return number


def _set_number(draft: Draft, field: str, text: str) -> None:
    if field == "scale":
        draft.set(field, parse_trait(draft.rules, text))
    elif field == "experience":
        if parse_number(text) < 0:
            raise FudgeError("Experience cannot be less than 0.")
        draft.set(field, parse_number(text))
    else:
        draft.set(field, count(text, 1000 if field == "refresh" else 10_000))


def set_field(draft: Draft, field: str, text: str) -> None:
    """Store the value, or else list it as unread."""
    whole_text = f"{field.replace('_', ' ').capitalize()}: {text}"
    try:
        if field not in NUMERIC:
            draft.set(field, checked_name(text) if field == "name" else clean(text))
        elif found := _NUMBER_FIRST.match(text):
            _set_number(draft, field, found[1])
            if found[2].strip(" .,;"):
                draft.skip(whole_text)
        else:
            raise FudgeError(f"{quoted(text)} is not a number.")
    except FudgeError as error:
        draft.skip(whole_text, error)
