from fractions import Fraction
from pathlib import Path

import pytest
from support import house

from fudgekit import load_rules
from fudgekit.characters.equipment import without_secrets
from fudgekit.characters.links import played
from fudgekit.characters.sheet import Gear, Quality, Sheet, Skill
from fudgekit.errors import FudgeError
from fudgekit.formats.exporting import export_sheet
from fudgekit.formats.importing import import_sheet
from fudgekit.formats.sheet_file import load_sheet

EXAMPLES = Path(__file__).parents[2] / "examples"
SHEETS = sorted(path for room in ("party", "foes", "templates", "fate") for path in (EXAMPLES / room).glob("*.toml"))
RULES = house("thirds")
SKILLS = {"Bow": Skill(Fraction(1), specialisations=("Longbow",))}


def carried(rules, sheet):
    return (
        (sheet.name, sheet.aspects, sheet.gifts, sheet.faults, sheet.powers, sheet.stunts),
        {name: (one.kind, one.bought) for name, one in played(rules, sheet).items()},
        {name: (one.level, one.difficulty, one.specialisations) for name, one in sheet.skills.items()},
        [(g.name, g.skill, g.odf, g.ddf, g.notes, g.quantity, g.ranged, g.muscle, g.equipped) for g in sheet.gear],
    )


def assert_comes_back(rules, sheet):
    result = import_sheet(rules, export_sheet(rules, sheet, "markdown"))
    assert (carried(rules, result.sheet), result.unread) == (carried(rules, without_secrets(sheet)), ())


@pytest.mark.parametrize("path", SHEETS, ids=lambda path: path.stem)
def test_every_example_comes_back_from_markdown(path):
    rules = load_rules("fate-core" if path.parent.name == "fate" else str(EXAMPLES / "fudge.toml"))
    assert_comes_back(rules, load_sheet(rules, path))


@pytest.mark.parametrize("notes", ["", "ranged", "ODF +4, x3; *not* (really... note: no"])
def test_notes_are_not_taken_for_facts(notes):
    gifts = (Quality("Luck (cards)", Fraction(1, 2), notes), Quality("Rank", notes=notes))
    bow = Gear("Bow (old)", "Aim, slow", Fraction(4, 3), Fraction(-1), True, True, False, 2, notes)
    assert_comes_back(RULES, Sheet("Ann", skills=SKILLS, gifts=gifts, gear=(bow, Gear("Rope", notes=notes))))


def test_markdown_keeps_secrets():
    sheet = Sheet("Ann", skills=SKILLS, gear=(Gear("Cursed coin", hidden=True),))
    assert "Cursed" not in export_sheet(RULES, sheet, "markdown")


def test_a_page_is_refused():
    with pytest.raises(FudgeError, match=r"HTML.*JSON.*paste"):
        import_sheet(RULES, export_sheet(RULES, Sheet("Ann", skills=SKILLS), "html"))
