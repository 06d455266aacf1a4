from fractions import Fraction

import pytest
from support import house

from fudgekit import load_rules
from fudgekit.characters.equipment import defence, offence, weapon
from fudgekit.characters.stress import stress_boxes
from fudgekit.errors import FudgeError
from fudgekit.formats.sheet_file import parse_sheet

RULES = house("edge")
GIANT = parse_sheet(
    RULES,
    """
    name = "Giant"
    scale = 3
    attributes = { Strength = "Good+", "Damage Capacity" = "Great" }
    gear = [
        { name = "Hide", ddf = 1 },
        { name = "Plate", ddf = 4, equipped = false },
        { name = "Maul", odf = 3, equipped = false },
        { name = "Club", odf = 2 },
        { name = "Crossbow", odf = 2, ranged = true },
        { name = "Rock", skill = "Throwing", ranged = true, muscle = true },
    ]
    """,
)


def parts(modifiers):
    return {modifier.label: modifier.value for modifier in modifiers}


def test_the_weapon_is_the_named_one_or_the_first_equipped():
    assert weapon(GIANT).name == "Club"
    assert weapon(GIANT, " MAUL").name == "Maul"
    assert weapon(parse_sheet(RULES, 'name = "Monk"\ngear = ["Bowl"]')) is None
    with pytest.raises(FudgeError, match='Did you mean "Crossbow"'):
        weapon(GIANT, "crosbow")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Club", {"Strength": Fraction(4, 3), "Club": 2, "Scale": 3}),
        ("Crossbow", {"Crossbow": 2, "Scale": 3}),
        ("Rock", {"Strength": Fraction(4, 3), "Scale": 3}),
        (None, {"Strength": Fraction(4, 3), "Fist": -1, "Scale": 3}),
    ],
)
def test_offence(name, expected):
    assert parts(offence(RULES, GIANT, name and weapon(GIANT, name))) == expected


def test_defence_counts_what_is_worn():
    assert parts(defence(RULES, GIANT)) == {"Damage Capacity": 2, "Hide": 1, "Scale": 3}
    assert parts(defence(house("edge", combat__capacity=""), GIANT)) == {"Hide": 1, "Scale": 3}


@pytest.mark.parametrize(("physique", "boxes"), [(0, 2), (1, 3), (2, 3), (3, 4), (4, 4)])
def test_a_skill_lengthens_its_stress_track(physique, boxes):
    rules = load_rules("fate-core")
    sheet = parse_sheet(rules, f"skills.physique = {physique}", "Juno")
    assert stress_boxes(rules, sheet) == {"Physical": boxes, "Mental": 2}


def test_fudge_has_no_stress():
    assert stress_boxes(RULES, GIANT) == {}
