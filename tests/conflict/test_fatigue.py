"""Efforts, activities and powers."""

from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import answer, refusal

import fudgekit
from fudgekit import FudgeError, IllegalMoveError, effort, effort_odds

QUESTIONS = ("task", "gifts", "rank", "need", "suits", "skills", "preparation", "size", "favourite", "aids")
QUESTIONS += ("surroundings", "stars")


def end(efforts, endurance="Fair", **more):
    made = effort(efforts.split(), endurance=endurance, **more)
    return made.units, made.state, made.penalty


@pytest.mark.parametrize(("endurance", "rank"), [(-5, 1), ("Terrible", 1), ("Fair", 4), ("Great", 6)])
def test_tired_at_rank_and_exhausted_at_twice_that(endurance, rank):
    assert end("effortless " * 30 + "tiring " * (rank - 1), endurance) == (rank - 1, "fresh", 0)
    assert end("tiring " * rank, endurance) == (rank, "tired", -1)
    assert end("tiring " * (2 * rank - 1), endurance)[1] == "tired"
    assert end("tiring " * 2 * rank, endurance) == (2 * rank, "exhausted", -3)


@pytest.mark.parametrize(
    ("efforts", "dice", "expected"),
    [
        ("exhausting", "+000", (4, "tired", -1)),
        ("exhausting", "0000", (8, "exhausted", -3)),
        ("6 exhausting", "+000", (6, "tired", -1)),
        ("8 very-tiring", "++00", (11, "exhausted", -3)),
        ("8 tiring", "+000", (9, "unconscious", -3)),
        ("8 effortless", None, (8, "exhausted", -3)),
    ],
)
def test_endurance_checks_take_no_fatigue_penalty(efforts, dice, expected):
    assert end(efforts, dice=dice) == expected


def test_an_exhausting_effort_while_exhausted_needs_leave():
    with pytest.raises(IllegalMoveError, match="leave"):
        end("8 exhausting")
    made = effort(["8", "exhausting"], endurance="Fair", leave=True)
    assert (made.state, made.steps[-1].may_wound) == ("unconscious", True)


def test_exact_odds():
    assert effort_odds(["exhausting", "tiring"], endurance="Fair") == {
        "tired": Fraction(31, 81),
        "exhausted": Fraction(50, 81) * Fraction(15, 81),
        "unconscious": Fraction(50, 81) * Fraction(66, 81),
    }


@pytest.mark.parametrize(
    ("efforts", "units"),
    [
        *[("quite-tiring", 2), ("very-tiring", 3), ("fencing:12", 0), ("fencing:13", 1), ("fencing:60", 4)],
        *[("fencing:7 fencing:7", 1), ("duelling:6", 0), ("duelling:7", 1), ("battle:60", 0), ("battle:61", 1)],
        *[("marching:239", 0), ("marching:240", 1), ("racing:9", 0), ("racing:25", 2), ("willing-contact", 0)],
        *[("resisted-contact", 1), ("resisted-contact mental-attack:6", 2), ("significant-magic healing", 2)],
    ],
)
def test_what_activities_cost_at_great_endurance(efforts, units):
    assert end(efforts, "Great")[0] == units


@pytest.mark.parametrize("name", ["shielded-contact", "cutting-off", "mental-attack:5", "barrier-magic"])
def test_exhausting_activities(name):
    assert effort_odds([name], endurance="Fair") == {"tired": Fraction(31, 81), "exhausted": Fraction(50, 81)}


@pytest.mark.parametrize(
    ("name", "skill", "units"),
    [("minor-magic", "Great", 0), ("minor-magic", "Poor", 1), ("fetish", "Mediocre", 0), ("fetish", "Poor", 1)],
)
def test_skill_eases_small_magic(name, skill, units):
    assert end(name, skill=skill)[0] == units


def test_one_spell_costs_two_casters_differently_and_practice_lowers_it():
    for name, cost in (("master", "tiring"), ("novice", "very-tiring")):
        Path(f"{name}.toml").write_text(f'name = "{name}"\n[efforts]\nBolt = "{cost}"\n')
    assert [answer(f"effort Bolt --sheet {name}.toml")["units"] for name in ("master", "novice")] == [1, 3]
    answer("sheet practise novice.toml Bolt")
    assert answer("effort Bolt --sheet novice.toml")["units"] == 2


@pytest.mark.parametrize("question", QUESTIONS)
def test_each_question_moves_a_power_one_class(question):
    assert [end("power", answers={question: one})[0] for one in ("easier", "neutral", "harder")] == [0, 1, 2]


def test_the_classes_stop_at_both_ends():
    assert end("power", answers=dict.fromkeys(QUESTIONS, "easier"))[0] == 0
    assert end("power", answers=dict.fromkeys(QUESTIONS, "harder"), dice="0000")[1] == "exhausted"


@pytest.mark.parametrize(("dice", "units"), [("++", 0), ("+0", 0), ("+-", 1), ("0-", 2), ("--", 3)])
def test_snap_casting(dice, units):
    assert end("snap", dice=dice)[0] == units


def test_a_favourite_keeps_its_answers_and_is_easier():
    Path("kit.toml").write_text('name = "Kit"\n[favourites]\nFog = { size = "harder", task = "harder" }\n')
    assert answer("effort Fog --sheet kit.toml")["units"] == 2
    assert answer("effort Fog --sheet kit.toml --easier size")["units"] == 0


def test_the_unconscious_must_rest_first():
    path = Path("kit.toml")
    path.write_text('name = "Kit"\n')
    answer("effort 8 tiring --sheet kit.toml --dice 0000 --write")
    before = path.read_bytes()
    assert "unconscious" in refusal("effort tiring --sheet kit.toml --write")
    assert path.read_bytes() == before
    answer("sheet rest kit.toml --units 4")
    assert answer("effort effortless --sheet kit.toml")["state"] == "tired"


def test_the_gm_can_override_a_state():
    Path("kit.toml").write_text('name = "Kit"\nfatigue = { units = 1, state = "tired" }\n')
    assert effort(["tiring"], sheet=fudgekit.load_sheet("kit.toml")).penalty == -1


PIECES = ("fencing", "mental-attack", "power", "snap", "exhausting", ":", "-", "/", ".", " ", "0", "3", "9" * 12, "²")


@given(st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=5).map("".join))
def test_any_text_is_an_effort_or_a_clear_error(text):
    with suppress(FudgeError):
        assert effort([text], endurance="Fair", seed=1).units >= 0
