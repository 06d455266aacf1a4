"""A sheet as one self-contained HTML page."""

from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct

from fudgekit.characters import condition
from fudgekit.characters.equipment import defence, is_weapon, offence, unarmed, without_secrets
from fudgekit.characters.sheet import Gear, Sheet, entry
from fudgekit.characters.stress import stress_boxes
from fudgekit.formats.exporting.wording import gear_remarks, points, qualities, quality_remarks, trait_lines
from fudgekit.rules.conflict_rules import MOST_BOXES
from fudgekit.rules.fatigue import rank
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
    marked: tuple[int, ...] = ()
    """Counted from 1."""


class Factor(Struct, frozen=True):
    """An ODF or a DDF, with its working."""

    name: str
    remarks: list[str]
    kind: str
    total: str
    parts: list[str]


def _wound_rows(rules: Ruleset, sheet: Sheet) -> list[Track]:
    wounds = rules.wounds
    boxes, marks = condition.track_of(rules, sheet).boxes, condition.marks_of(rules, sheet)
    tracks = []
    for row, name in enumerate(wounds.rows if wounds.enabled else ()):
        low = wounds.damage[row]
        high = wounds.damage[row + 1] - 1 if row + 1 < len(wounds.rows) else None
        damage = f"{low}+" if high is None else str(low) if high == low else f"{low}–{high}"
        if row >= len(wounds.penalties):
            effect = "out of the fight"
        else:
            effect = f"{wounds.penalties[row]:+} to rolls" if wounds.penalties[row] else "no penalty"
        tracks.append(Track(name, boxes[row], damage, effect, tuple(range(1, marks[row] + 1))))
    return tracks


def _fatigue_rows(rules: Ruleset, sheet: Sheet) -> list[Track]:
    if not (rules.fatigue.enabled or sheet.fatigue.units):
        return []
    size = min(rank(rules, condition.endurance_of(rules, sheet)), MOST_BOXES)
    stages = (("Tired", rules.fatigue.tired), ("Exhausted", rules.fatigue.exhausted))
    return [
        Track(name, size, "", f"{penalty:+} when full", tuple(range(1, sheet.fatigue.units - stage * size + 1)))
        for stage, (name, penalty) in enumerate(stages)
    ]


def _factors(rules: Ruleset, sheet: Sheet) -> list[Factor]:
    def factor(name: str, remarks: list[str], kind: str, parts: tuple[Modifier, ...]) -> Factor:
        total = show_amount(rules, sum((part.value for part in parts), ZERO))
        return Factor(name, remarks, kind, total, [f"{part.label} {show_amount(rules, part.value)}" for part in parts])

    def attack(gear: Gear) -> Factor:
        remarks = [
            remark for remark in gear_remarks(rules, gear) if remark != f"ODF {show_amount(rules, gear.odf or 0)}"
        ]
        return factor(gear.name, remarks, "ODF", offence(rules, sheet, gear))

    weapons = [gear for gear in sheet.gear if is_weapon(gear)] or [unarmed(rules)]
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
    """What is hidden from the player is left off."""
    sheet = without_secrets(sheet)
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
        wounds=_wound_rows(rules, sheet),
        fatigue=_fatigue_rows(rules, sheet),
        stress=[
            Track(name, boxes, marked=entry(sheet.stress, name) or ())
            for name, boxes in stress_boxes(rules, sheet).items()
        ],
        consequences=[(name, shifts, entry(sheet.consequences, name) or "") for name, shifts in consequences.items()],
    )
    return printable(page.replace("\r\n", "\n"))
