"""A sheet that a spreadsheet saved with commas or semicolons."""

import csv
import io
import re

from fudgekit.errors import FudgeError
from fudgekit.formats.importing.tables import names_levels

HEADER_WITHIN = 20


def _delimiter(text: str) -> str | None:
    """Only a header row tells a spreadsheet from a typed list."""
    for line in text.split("\n", HEADER_WITHIN)[:HEADER_WITHIN]:
        for mark in ",;":
            if names_levels([title for cell in line[:500].split(mark) if (title := cell.strip('" '))]):
                return mark
    return None


def _row(cells: list[str]) -> str:
    cells = [" ".join(cell.split()).replace("|", r"\|") for cell in cells]
    return f"| {' | '.join(cells)} |" if sum(map(bool, cells)) > 1 else "".join(cells)


def as_table(text: str) -> str:
    """The rows as a Markdown table, or the text as it is if it is no spreadsheet."""
    if not (mark := _delimiter(text)):
        return text
    try:
        return "\n".join(map(_row, csv.reader(io.StringIO(re.sub(r"\Asep=.", "", text)), delimiter=mark, strict=True)))
    except csv.Error:
        raise FudgeError("This spreadsheet has a stray quote or a huge cell. Save it as CSV again.") from None
