"""Ties, advantages, hidden modifiers and the other options of an action."""

from fractions import Fraction as F

import pytest
from support import STEPS, answer, house, refusal

from fudgekit import FudgeError, odds, race, roll

TIED = {"dice": "0000", "opponent_dice": "0000"}


@pytest.mark.parametrize("bonus", [0, 1])
@pytest.mark.parametrize(
    ("by", "outcome", "given"),
    [
        ("sign", "win", {"modifiers": "+1/3", "against": {"traits": {"Agility": 3}}}),
        ("skill", "loss", {"opponent": "Great", "modifiers": "+1", "traits": {"Agility": 3}}),
        ("agility", "win", {"traits": {"Agility": "Good"}, "against": {"advantages": "shoes"}}),
        ("advantage", "win", {"advantages": "shoes"}),
        ("advantage", "loss", {"pitfalls": "glare"}),
        ("situational", "loss", {"dice": "0000 -000", "opponent_dice": "0000 +000"}),
        ("", "tie", {"dice": "0000 +000", "opponent_dice": "0000 000+"}),
    ],
)
def test_each_tier_of_tie_breaker(by, outcome, given, bonus):
    breakers = ["skill", "Agility", "advantage", "situational"]
    rules = house("signs", contest__tie_breakers=breakers, contest__tie_bonus=bonus)
    rolled = roll("Good", rules=rules, **{"opponent": "Good", **TIED, **given})
    assert (rolled.result.broken_by, rolled.outcome) == (by, outcome)
    assert rolled.degree == bonus * {"win": 1, "tie": 0, "loss": -1}[outcome]


def test_a_situational_tie_breaker_squares_the_chance_of_a_tie():
    assert odds(0, opponent=0, rules=house(contest__tie_breakers=["situational"])).tie == F(1107, 6561) ** 2


def test_equal_runners_share_a_place():
    runners = {"A": "Great", "B": "Good", "C": "Good", "D": "Fair"}
    assert race(runners).places == {"A": 1, "B": 2, "C": 2, "D": 4}
    run = race(runners, sides={"C": {"traits": {"Reflexes": 1}}}, rules=house(contest__tie_breakers=["Reflexes"]))
    assert run.places == {"A": 1, "C": 2, "B": 3, "D": 4}


def test_advantages_and_pitfalls():
    assert roll("Fair", advantages="ledge: +2", pitfalls="mud: -1", dice="0000").level == 1
    assert roll("Fair", pitfalls="mud: -1, Good vs Good", dice="-000 0000").level == -1
    assert roll("Fair", pitfalls="mud: -1, Good vs Good", dice="0000 0000").level == 0
    assert odds("Fair", advantages="ledge: +1, Wits vs Great", traits={"Wits": "Good"}).mean == F(31, 81)
    assert odds("Fair", pitfalls="mud: -1/3, Fair vs Fair", rules=house("edge")).mean == F(-31, 243)
    assert "sign" in refusal("roll Fair --advantage 'ledge: -1'")


@pytest.mark.parametrize("system", STEPS)
def test_a_hidden_modifier_counts_and_does_not_show(system):
    step = f"+1/{STEPS[system]}"
    for seed in range(6):
        line = f"roll Good --system {system} --round 2 --seed {seed}"
        bare, shown, hidden = answer(line), answer(line, "--mod", step), answer(line, "--hidden", step)
        assert hidden["value"] == shown["value"]
        assert (hidden["player_sees"], hidden["dice"]) == (bare["name"], bare["dice"])


@pytest.mark.parametrize(
    ("quick", "steps", "mine", "theirs"),
    [("nearest", 1, 0, 0), ("nearest", 2, 1, 1), ("nearest", -2, -1, -1), ("players", 1, 1, 0), ("players", -2, 0, -1)],
)
def test_quick_rounding_spares_the_trait(quick, steps, mine, theirs):
    side = {"modifiers": [F(steps, 3)], "edge": 0}
    rolled = roll("Fair+", opponent="Fair", against=side, rules=house("edge", granularity__quick=quick), **side, **TIED)
    assert (rolled.value, rolled.result.opponent.value) == (F(1, 3) + mine, theirs)


def test_a_fixed_edge_die():
    assert answer("roll Good+ --system edge --edge + --dice 0000")["name"] == "Great-"
    assert odds("Good+", edge="+", rules=house("edge")).levels == odds("Great").levels
    assert "edge" in refusal("roll Good --edge +")


def test_one_roller_always_rounds_at_the_roll():
    rules = house("tenths", contest__rollers="one", granularity__rounding="degree")
    assert odds("Fair", opponent="Fair", rules=rules).tie == F(19, 81)


def test_criticals_are_natural_and_optional():
    rules = house(contest__criticals=True)
    assert [roll(3, dice=dice, rules=rules).critical for dice in ("++++", "+++0", "----")] == [
        "success",
        None,
        "failure",
    ]
    assert odds("Good", rules=rules).criticals == {"success": F(1, 81), "failure": F(1, 81)}
    assert roll("Good", dice="++++").critical is None


def test_scale_adds_to_a_trait_or_to_damage():
    assert roll("Fair", scale=2, opponent="Good", **TIED).degree == 1
    blow = roll("Good", scale=3, opponent="Fair", against={"scale": 1}, odf=2, ddf=1, **TIED)
    assert (blow.degree, blow.damage) == (1, 1 + (2 + 3) - (1 + 1))


@pytest.mark.parametrize("system", ["thirds", "polyhedral", "tenths", "edge"])
def test_an_extra_die_may_be_left_out_only_where_it_cannot_matter(system):
    assert roll("Good", dice="+000", rules=house(system)).value == 2
    with pytest.raises(FudgeError, match="left out"):
        roll(F(1, STEPS[system]), dice="+000", rules=house(system))


def test_an_extra_die_that_could_change_the_degree_is_needed():
    with pytest.raises(FudgeError, match="left out"):
        roll("Good", opponent="Fair", rules=house("edge", granularity__rounding="degree"), **TIED)


def test_situational_rolls_and_stand_in_dice():
    assert roll(dice="--0+").name == "Mediocre"
    assert [roll(dice=f"{face},3,3,4").level for face in range(1, 7)] == [-1, -1, 0, 0, 1, 1]


def test_fate_core_outcomes():
    found = odds("Fair", difficulty="Fair", rules="fate-core")
    assert (found.failure, found.tie, found.success, found.style) == (F(31, 81), F(19, 81), F(31, 81), F(5, 81))
