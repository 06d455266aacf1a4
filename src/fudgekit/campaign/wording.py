"""The engine's refusals, as they read at the table, where there is no command line to add a flag to."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fudgekit.errors import FudgeError

_CURES = {
    r"Give each modifier on its own": "Put a comma between modifiers",
    r" of the actor ": " ",
    r'add "--unlisted most"': "choose its difficulty as an unlisted trait",
    r"Set granularity\.system \(--system\) to": "The GM can set the granularity system, in the rules, to",
    r" \(--base\)": "",
    r"Add --leave once it is given": "Ask the GM",
    r"Give it with --rules": "The GM can load it as the rules",
    r"Start one with: fudge sheet new": "Paste one with a name and some traits",
    r"Add --system (\w+), or preview a conversion with: fudge sheet convert": (
        r"Round its fractions, or have the GM set the granularity system to \1"
    ),
    r"with --difficulty": "as the difficulty",
    r"For a ranged attack, use --dodge": "Clear one of them",
    r"Add it with --time": "Choose one",
    r"Add one with --opponent": "Choose one",
}


def table_words(message: str) -> str:
    for flagged, plain in _CURES.items():
        message = re.sub(flagged, plain, message)
    return message


@contextmanager
def reworded(change: Callable[[str], str] = table_words) -> Iterator[None]:
    try:
        yield
    except FudgeError as error:
        raise type(error)(change(str(error))) from None
