"""Damage, the wound gauges, and healing."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import answer, fudge, house, refusal

import fudgekit
from fudgekit import FudgeError, IllegalMoveError, Sheet

ROWS = ("Scratch", "Hurt", "Very Hurt", "Incapacitated", "Near Death", "Dead")
BOXES = st.lists(st.integers(0, 3), min_size=5, max_size=5)
HARMS = st.lists(st.integers(1, 12), max_size=10)


def wounded(*harms, rules=None, minor=False):
    """A sheet that has taken these, one a round."""
    sheet = Sheet("Kit", minor=minor)
    for harm in harms:
        sheet = fudgekit.wound(sheet, harm, rules=rules)
    return sheet


def rows(sheet):
    return [ROWS[row] for row in sorted(wound.row for wound in sheet.wounds)]


def blow(mine, theirs, odf, ddf, **keys):
    """The damage between two results."""
    return fudgekit.roll(mine, opponent=theirs, odf=odf, ddf=ddf, rules=house(dice="diceless", **keys)).result.damage


@pytest.mark.parametrize(
    ("damage", "row"), [(0, None), (1, 0), (2, 0), (3, 1), (4, 1), (5, 2), (6, 2), (7, 3), (8, 3), (9, 4), (50, 4)]
)
def test_damage_marks_its_row_and_no_other(damage, row):
    assert rows(wounded(damage)) == ([] if row is None else [ROWS[row]])


@pytest.mark.parametrize(
    ("mine", "theirs", "odf", "ddf", "damage"), [(2, 0, 3, 1, 4), (1, 0, 0, 5, 0), (0, 0, 9, 0, 0), (0, 2, 9, 0, 0)]
)
def test_the_winner_deals_degree_plus_odf_less_ddf(mine, theirs, odf, ddf, damage):
    assert blow(mine, theirs, odf, ddf) == damage


@pytest.mark.parametrize(("odf", "damage"), [(-1, 0), (0, 1), (4, 1), (5, 3), (12, 3)])
def test_a_graze_looks_up_the_factors_alone(odf, damage):
    assert blow(1, 0, odf, 0, wounds__graze=True) == damage
    assert blow(2, 0, odf, 0, wounds__graze=True) == 2 + odf


def test_a_winner_below_the_minimum_deals_nothing():
    assert blow("Terrible", -5, 2, 0, combat__minimum="Poor") == 0
    assert blow("Poor", -5, 2, 0, combat__minimum="Poor") == 5
    assert blow("Terrible", -5, 2, 0) == 4


def test_rounding_can_wait_for_the_damage():
    line = "roll Good- --opponent Poor- --odf Good- --system edge --dice '0000 0' --opponent-dice '0000 0'"
    assert answer(line, "--set", "granularity.rounding=damage")["damage"] == 4


@pytest.mark.parametrize(("keys", "damage"), [("", 6), ("--set combat.capacity=false", 8)])
def test_the_factors_come_from_the_sheets(keys, damage):
    Path("a.toml").write_text(
        'name = "A"\nscale = 3\n[attributes]\nStrength = "Good"\n[skills]\nClub = "Superb"\n'
        '[[gear]]\nname = "Post"\nskill = "Club"\nodf = 3\n'
    )
    Path("b.toml").write_text(
        'name = "B"\nscale = 1\n[attributes]\n"Damage Capacity" = "Great"\n[[gear]]\nname = "Jack"\nddf = 1\n'
    )
    line = f"roll --sheet a.toml --attack --opponent Fair --opponent-sheet b.toml --set dice=diceless {keys}"
    assert answer(line)["damage"] == damage


def test_the_fourth_scratch_and_the_third_hurt_spill_over():
    rules = house(wounds__boxes=[3, 2, 1, 1, 1])
    assert rows(wounded(1, 1, 1, rules=rules)) == ["Scratch"] * 3
    assert rows(wounded(1, 1, 1, 1, rules=rules)) == ["Scratch"] * 3 + ["Hurt"]
    assert rows(wounded(3, 3, 3, rules=rules)) == ["Hurt", "Hurt", "Very Hurt"]


def test_a_row_may_have_no_boxes_and_past_the_last_is_dead():
    assert rows(wounded(3, rules=house(wounds__boxes=[3, 0, 1, 1, 1]))) == ["Very Hurt"]
    assert rows(wounded(9, 9)) == ["Near Death", "Dead"]


@pytest.mark.parametrize(
    ("harms", "marked"),
    [((1, 2, 2, 2), []), ((3,), ["Hurt"]), ((3, 3), ["Hurt", "Incapacitated"]), ((5,), ["Incapacitated"])],
)
def test_the_short_track(harms, marked):
    assert rows(wounded(*harms, minor=True)) == marked


@pytest.mark.parametrize(
    ("how", "left"),
    [
        ({"result": "Fair"}, ["Hurt", "Incapacitated"]),
        ({"result": "Good"}, ["Very Hurt"]),
        ({"result": "Great"}, ["Hurt"]),
        ({"result": "Superb"}, []),
        ({"weeks": 1}, ["Very Hurt"]),
    ],
)
def test_healing(how, left):
    assert rows(fudgekit.heal(wounded(3, 7), **how)) == left


def test_a_wound_heals_from_its_first_severity():
    assert rows(fudgekit.heal(wounded(3, 3, 3), result="Good")) == []
    assert rows(fudgekit.heal(wounded(1, 1, 1, 1, 3), scratches=True)) == ["Hurt"]


def test_what_cannot_be_marked_or_healed():
    with pytest.raises(IllegalMoveError, match="no wounds"):
        wounded(3, rules=house(wounds__enabled=False))
    with pytest.raises(IllegalMoveError, match="dead"):
        fudgekit.heal(wounded(9, 9), weeks=9)
    with pytest.raises(FudgeError, match="negative"):
        wounded(-3)


def test_wounds_and_fatigue_survive_the_file_and_reach_later_rolls():
    path = Path("kit.toml")
    path.write_text('# Keep me.\nname = "Kit"\n[attributes]\nEndurance = "Fair"\n[skills]\nClimbing = "Great"\n')
    for line in ("sheet wound kit.toml Hurt", "sheet wound kit.toml 4", "effort 4 fencing:5 --sheet kit.toml --write"):
        assert fudge(line).code == 0
    assert "# Keep me." in path.read_text()
    told = fudge("roll Climbing --sheet kit.toml --dice 0000").out
    assert "Very Hurt -2" in told
    assert "Tired -1" in told
    assert answer("roll Climbing --sheet kit.toml --dice 0000")["level"] == -1
    assert answer("effort fencing:5 --sheet kit.toml")["units"] == 5
    assert "Unknown wound" in refusal("sheet wound kit.toml Hrut")
    answer("sheet heal kit.toml --result Good")
    answer("sheet rest kit.toml")
    assert answer("roll Climbing --sheet kit.toml --dice 0000")["level"] == 2


@given(BOXES, HARMS)
def test_a_wound_is_never_lost(boxes, harms):
    wounds = wounded(*harms, rules=house(wounds__boxes=boxes)).wounds
    assert sorted(wound.severity for wound in wounds) == sorted(min((harm - 1) // 2, 4) for harm in harms)
    marked = [sum(wound.row == row for wound in wounds) for row in range(5)]
    assert all(count <= room for count, room in zip(marked, boxes, strict=True))
    assert all(marked[wound.severity : wound.row] == boxes[wound.severity : wound.row] for wound in wounds)


@given(BOXES, HARMS, st.booleans(), st.data())
def test_the_order_of_one_rounds_wounds_does_not_matter(boxes, harms, minor, data):
    rules, sheet = house(wounds__boxes=boxes), Sheet("Kit", minor=minor)
    shuffled = data.draw(st.permutations(harms))
    together = fudgekit.wound(sheet, *harms, rules=rules)
    assert fudgekit.wound(sheet, *shuffled, rules=rules) == together
    assert rows(wounded(*shuffled, rules=rules, minor=minor)) == rows(together)
