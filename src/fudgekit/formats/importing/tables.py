"""Turning the rows of a table, ruled or only lined up, into entries like those that people type."""

from fudgekit.formats.importing.headings import SECTIONS, heading
from fudgekit.formats.importing.levels import Levels
from fudgekit.formats.importing.markup import Line, masked
from fudgekit.rules.numbers import is_number
from fudgekit.text import fold

_LEVEL = ("level", "rank", "rating", "value", "score", "modifier", "mod", "bonus", "#")
_COST = ("cost", "points", "pts", "levels", "spent")
_ASIDE = ("notes", "note", "description", "difficulty", "attribute", "linked attribute", "effect")
_FACTOR = ("odf", "ddf", "damage", "qty", "quantity")
_TITLES = {*_LEVEL, *_COST, *_ASIDE, *_FACTOR, "name", "trait", "item"}


def names_levels(cells: list[str]) -> bool:
    """Whether these are the titles of a table's columns, with one for the levels."""
    titles = [fold(cell) for cell in cells]
    return any(title in _LEVEL for title in titles[1:]) and all(t in _TITLES or heading(t) in SECTIONS for t in titles)


class Table:
    """The columns that the last header row named."""

    def __init__(self, levels: Levels) -> None:
        self.levels = levels
        self.titles: list[tuple[int, str]] = []
        self.sections: list[tuple[int, str]] = []

    def clear(self) -> None:
        self.titles, self.sections = [], []

    def header(self, line: Line) -> bool:
        """Take the line as a header row, if it is one."""
        if not 1 < len(line.cells) < 30:
            return False
        titles = [(at, fold(cell).strip(":")) for at, cell in line.cells]
        if not all(title in _TITLES or heading(title) in SECTIONS for _, title in titles):
            return False
        self.titles = titles
        named = [(at, heading(title)) for at, title in titles if heading(title) in SECTIONS]
        self.sections = [(at, kind) for at, kind in named if at == titles[0][0] or dict(titles)[at] not in _ASIDE]
        if self.sections and self.sections[0][1] == "gear":
            del self.sections[1:]
        return True

    def _is_value(self, cell: str) -> bool:
        return len(cell) < 100 and (self.levels.is_level(cell) or is_number(cell))

    def _level_follows(self, line: Line, titles: list[str], index: int) -> bool:
        later = zip(titles[index + 1 : index + 4], line.cells[index + 1 : index + 4], strict=True)
        return not self.levels.has_word(line.cells[index][1]) and any(
            self._is_value(cell) and (title in _LEVEL or self.levels.has_word(cell)) for title, (_, cell) in later
        )

    def crosswise(self, names: Line, values: Line) -> list[str]:
        """The traits of a table that has the names in one row and the levels in the next."""
        if not 1 < len(names.cells) == len(values.cells) or not all(self._is_value(cell) for _, cell in values.cells):
            return []
        if any(self._is_value(cell) for _, cell in names.cells):
            return []
        return [f"{name}: {value}" for (_, name), (_, value) in zip(names.cells, values.cells, strict=True)]

    def entries(self, line: Line) -> list[tuple[str, str]]:
        """Each entry of the row, with its column's section if the header names one."""
        entries: list[tuple[str, list[str]]] = []
        complete = False
        in_step = not line.ruled and len(line.cells) == len(self.titles)
        places = [at for at, _ in (self.titles if in_step else line.cells)]
        titles = [_under(self.titles, at, line.ruled) for at in places]
        for index, (at, title, (_, cell)) in enumerate(zip(places, titles, line.cells, strict=True)):
            # A cost that stands before its level would become part of the name.
            if cell == "-" or (title in _COST and not complete and self._level_follows(line, titles, index)):
                continue
            section = _under(self.sections, at, line.ruled)
            value = self._is_value(cell)
            if entries and section != entries[-1][0]:
                entries.append((section, [cell]))
                complete = False
            elif entries and title in _FACTOR:
                entries[-1][1].append(f"({title} {cell})")
            elif entries and (title in _COST or self.levels.difficulty(cell)):
                entries[-1][1].append(f"({cell})")
            elif entries and title in _ASIDE and heading(title) != section:
                entries[-1][1].append(f"- {cell}")
            elif entries and self.levels.is_level(entries[-1][1][0]) and len(entries[-1][1]) == 1 and not value:
                entries[-1][1].append(f": {cell}")
                complete = True
            elif entries and (value or not complete or masked(cell)[0] in "(/-"):
                entries[-1][1].append(f"/ {cell}" if complete and value else cell)
                complete |= value or self.levels.has_word(cell)
            else:
                entries.append((section, [cell]))
                complete = self.levels.has_word(cell.partition(" ")[2]) or cell[-1].isdigit()
        return [(section, " ".join(cells)) for section, cells in entries]


def _under(columns: list[tuple[int, str]], at: int, exact: bool) -> str:
    return next((name for start, name in reversed(columns) if start <= at + (0 if exact else 2)), "")
