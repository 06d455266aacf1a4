from fractions import Fraction as F
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import answer, house, refusal

import fudgekit
from fudgekit.formats.sheet_file import parse_sheet
from fudgekit.formats.sheet_writer import edit_sheet

SHEET = """\
name = "Mara"
experience = 200
fudge_points = 9
gifts = ["Luck"]

[attributes]
Wits = { level = "Good", pool = 1 }
Will = "Good"

[skills]
Fencing = "Great"
Lore = { level = "Good", attribute = "Wits", pool = true, specialisations = ["Runes"] }
"""


@pytest.mark.parametrize(
    ("system", "before", "after", "cost"),
    [
        ("none", "Terrible", "Fair", 3),
        ("none", "Superb", "+7", 16 + 30 + 50 + 50),
        ("edge", "Great", "Great+", F(8, 3)),
        ("edge", "Great", "Superb-", F(16, 3)),
        ("edge", "Superb-", "Superb", F(8, 3)),
        ("edge", "Great-", "Great+", F(4, 3) + F(8, 3)),
        ("halves", "Good", "Good+", 2),
    ],
)
def test_costs(system, before, after, cost):
    assert fudgekit.cost(before, after, rules=house(system)) == cost
    assert fudgekit.cost(before, after, attribute=True, rules=house(system)) == 3 * cost


def test_a_step_to_superb_is_eight_fudge_points():
    rules = house("edge")
    assert fudgekit.advance(parse_sheet(rules, SHEET), "fencing", payment="fudge_points", rules=rules).fudge_points == 1


@settings(max_examples=25)
@given(
    st.sampled_from(["none", "average", "accrual", "pools"]),
    st.lists(st.sampled_from(["Fencing", "Runes", "Wits", "Swimming", "Strength", "gift"]), max_size=6, unique=True),
    st.randoms(),
)
def test_an_advanced_sheet_stays_legal_and_refunds_to_where_it_began(method, names, random):
    rules = house("edge", links__method=method, creation__attribute_levels=2)
    text, first = SHEET, parse_sheet(rules, SHEET)
    sheet = first
    for name in names * 2:
        if name == "gift":
            sheet = fudgekit.acquire(sheet, "gift", f"Gift {len(sheet.ledger)}", rules=rules)
        else:
            sheet = fudgekit.advance(sheet, name, rules=rules)
        text = edit_sheet(rules, text, sheet)
    found = fudgekit.check_sheet(parse_sheet(rules, text), rules=rules)
    assert (found.problems, found.balance) == ((), fudgekit.check_sheet(first, rules=rules).balance)
    while sheet.ledger:
        sheet = fudgekit.refund(sheet, random.choice(sheet.ledger).name)
        text = edit_sheet(rules, text, sheet)
    assert parse_sheet(rules, text) == first


def test_under_pools_an_attribute_costs_a_gift_and_lifts_its_skills():
    Path("m.toml").write_text(SHEET)
    done = answer("sheet advance m.toml Wits --set links.method=pools --preview")
    assert done["experience"] == "194"
    assert {change["name"]: change["after"] for change in done["changes"]} == {"Wits": "2", "Lore": "2", "Runes": "2"}
    assert Path("m.toml").read_text() == SHEET
    dearer = "--set links.method=pools --set links.attribute_price=dearer"
    assert answer(f"sheet advance m.toml Wits {dearer}")["experience"] == "188"


@pytest.mark.parametrize(("counting", "points"), [("experience", 3 + 12), ("levels", 3 + 2)])
def test_accrual_goes_on_in_play(counting, points):
    rules = house(links__method="accrual", links__in_play=counting)
    sheet = fudgekit.advance(parse_sheet(rules, SHEET), "Lore", "Superb", rules=rules)
    assert fudgekit.check_sheet(sheet, rules=rules).played["Wits"].accrued == F(points, 30)


@pytest.mark.parametrize(
    ("flags", "chance"),
    [
        ("", "5/81"),
        ("--teacher Good", "5/27"),
        ("--teacher Great", "31/81"),
        ("--teacher Good --weeks 15", "31/81"),
        ("--teacher Good --weeks 400", "50/81"),
    ],
)
def test_training_odds(flags, chance):
    Path("m.toml").write_text(SHEET)
    assert answer(f"sheet train m.toml Fencing --odds {flags}")["success"] == chance


def test_training_raises_a_step_only_on_success():
    Path("m.toml").write_text(SHEET)
    assert answer("sheet train m.toml Fencing --dice ++00")["changes"] == []
    assert answer("sheet train m.toml Fencing --dice +++0")["changes"][0]["after"] == "3"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("advance m.toml Fencing Legendary", "leave"),
        ("advance m.toml Fencing Good", "only goes up"),
        ("advance m.toml Fencing --fp", "24 Fudge Points"),
        ("advance m.toml Fencng", "Fencing"),
        ("advance m.toml luck --gift", "already"),
        ("refund m.toml", "empty"),
        ("award m.toml --ep -201", "only 200"),
    ],
)
def test_a_refusal_changes_nothing(line, cause):
    Path("m.toml").write_text(SHEET)
    assert cause in refusal(f"sheet {line}")
    assert Path("m.toml").read_text() == SHEET
