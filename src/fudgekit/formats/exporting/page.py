"""A sheet as one self-contained HTML page."""

from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct

from fudgekit.characters.fighting import UNARMED, defence, is_weapon, offence
from fudgekit.characters.sheet import Gear, Sheet, entry
from fudgekit.characters.stress import stress_boxes
from fudgekit.formats.exporting.wording import gear_remarks, points, qualities, quality_remarks, trait_lines
from fudgekit.rules.numbers import ZERO, signed
from fudgekit.rules.ruleset import Ruleset
from fudgekit.rules.traits import Modifier, show_amount
from fudgekit.text import printable

if TYPE_CHECKING:
    from jinja2 import Template

DENSE_FROM = 28
"""The number of skills and pieces of gear from which smaller type keeps the sheet to one page."""
LADDER_REACH = 8
"""How far from 0 the printed ladder goes."""


class Track(Struct, frozen=True):
    """A wound row or a stress track."""

    name: str
    boxes: int
    damage: str = ""
    effect: str = ""


class Factor(Struct, frozen=True):
    """An ODF or a DDF, with its working."""

    name: str
    remarks: list[str]
    kind: str
    total: str
    parts: list[str]


def marked_boxes(rules: Ruleset, sheet: Sheet, track: str) -> tuple[int, ...]:
    """The marked boxes of a stress track or a wound row, counted from 1. A sheet records no wounds."""
    return (entry(sheet.stress, track) or ()) if rules.fate.enabled else ()


def _wound_rows(rules: Ruleset) -> list[Track]:
    wounds = rules.wounds
    tracks = []
    for row, name in enumerate(wounds.rows if wounds.enabled else ()):
        low = wounds.damage[row]
        high = wounds.damage[row + 1] - 1 if row + 1 < len(wounds.rows) else None
        damage = f"{low}+" if high is None else str(low) if high == low else f"{low}–{high}"
        if row >= len(wounds.penalties):
            effect = "out of the fight"
        else:
            effect = f"{wounds.penalties[row]:+} to rolls" if wounds.penalties[row] else "no penalty"
        tracks.append(Track(name, wounds.boxes[row], damage, effect))
    return tracks


def _factors(rules: Ruleset, sheet: Sheet) -> list[Factor]:
    def factor(name: str, remarks: list[str], kind: str, parts: tuple[Modifier, ...]) -> Factor:
        total = show_amount(rules, sum((part.value for part in parts), ZERO))
        return Factor(name, remarks, kind, total, [f"{part.label} {show_amount(rules, part.value)}" for part in parts])

    def attack(gear: Gear) -> Factor:
        remarks = [
            remark for remark in gear_remarks(rules, gear) if remark != f"ODF {show_amount(rules, gear.odf or 0)}"
        ]
        return factor(gear.name, remarks, "ODF", offence(rules, sheet, gear))

    weapons = [gear for gear in sheet.gear if is_weapon(gear)] or [UNARMED]
    return [*map(attack, weapons), factor("Defence", [], "DDF", defence(rules, sheet))]


@cache
def _template() -> "Template":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    return Environment(
        loader=PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    ).get_template("sheet.html")


def as_page(rules: Ruleset, sheet: Sheet) -> str:
    skills = trait_lines(rules, sheet, "skill", "speciality")
    ladder = rules.ladder
    levels = range(min(ladder.highest, LADDER_REACH), max(ladder.lowest, -LADDER_REACH) - 1, -1)
    factors = [] if rules.fate.enabled else _factors(rules, sheet)
    consequences = rules.fate.consequences if rules.fate.enabled else {}
    page = _template().render(
        sheet=sheet,
        campaign=rules.name,
        dense=len(skills) + len(sheet.gear) >= DENSE_FROM,
        points=points(rules, sheet),
        ladder=[(signed(level) if level else "0", ladder.word(level)) for level in levels],
        attributes=trait_lines(rules, sheet, "attribute"),
        skills=skills,
        qualities={
            heading: [(quality.name, quality_remarks(quality)) for quality in held]
            for heading, held in qualities(sheet).items()
        },
        factors=factors,
        gear=[(gear.name, gear_remarks(rules, gear)) for gear in sheet.gear if not (factors and is_weapon(gear))],
        wounds=_wound_rows(rules),
        stress=[Track(name, boxes) for name, boxes in stress_boxes(rules, sheet).items()],
        consequences=[(name, shifts, entry(sheet.consequences, name) or "") for name, shifts in consequences.items()],
        marked=lambda track: marked_boxes(rules, sheet, track),
    )
    return printable(page.replace("\r\n", "\n"))
