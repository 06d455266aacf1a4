"""The examples that the granularity article and the Edgerunner chapter work through, and the Scale chart."""

import csv
from fractions import Fraction as F
from pathlib import Path

import pytest
from support import answer, fudge, house, refusal

from fudgekit import Contender, parse_trait, race, rating_for, roll, scale, shift_time, show_trait, who_rolls

CHART = list(csv.DictReader(Path(__file__).with_name("chart.csv").read_text().splitlines()))
BLANK = {"dice": "0000 0", "opponent_dice": "0000 0"}
TRACK = (
    "Instant, A few moments, Half a minute, A minute, A few minutes, 15 minutes, Half an hour, An hour, A few hours, "
    "An afternoon, A day, A few days, A week, A few weeks, A month, A quarter, Half a year, A year, A few years, "
    "A decade, A lifetime"
)


@pytest.mark.parametrize(
    ("system", "trait", "modifiers", "dice", "name"),
    [
        ("offset", "Good+", [], "+--0", "Good"),
        ("offset", "Fair-", [], "++-+", "Good"),
        ("thirds", "Fair+", [], "0000 +", "Good"),
        ("thirds", "Fair+", [], "0000 -", "Fair"),
        ("thirds", "Fair+", ["+1/3"], "0000 -", "Fair"),
        ("thirds", "Fair+", ["+1/3"], "0000 +", "Good"),
        ("polyhedral", "Fair [5]", [], "+++- 6", "Great"),
        ("polyhedral", "Good [3]", [], "++-0 2", "Superb"),
        ("polyhedral", "Good [4]", ["+3/6"], "0000 1", "Superb"),
        ("polyhedral", "Good [4]", ["+3/6"], "0000 2", "Great"),
        ("polyhedral", "Good [1]", ["-3/6"], "0000 5", "Fair"),
        ("tenths", "Fair [+0.3]", [], "++-0 8", "Great [+2.1]"),
        ("tenths", "Fair [+0.3]", [], "--+- 4", "Poor [-1.3]"),  # The article adds this one wrongly.
        ("tenths", "Fair [+0.7]", [], "0000 0", "Fair [+0.7]"),
        ("edge", "Good+", [], "++00 +", "Legendary-"),
        ("edge", "Superb", ["+4/3"], "+000 +", "Trans-Legendary- (+6)"),
        ("edge", "Good", ["-1/3 unmastered sword"], "0000 0", "Good-"),
        ("edge", "Good", ["+1/3 mastered sword", "+2/3 ring"], "0000 0", "Great"),
    ],
)
def test_rolls(system, trait, modifiers, dice, name):
    assert roll(trait, modifiers=modifiers, dice=dice, rules=house(system)).name == name


def test_a_half_counts_in_even_rounds():
    assert [roll("Good+", round=n, dice="0000", rules=house("halves")).level for n in (1, 2, 3, 4)] == [1, 2, 1, 2]


@pytest.mark.parametrize(
    ("steps", "level", "colour"), [(2, 1, "red"), (1, 0, "green"), (0, 0, "yellow"), (-1, 0, "red"), (-2, -1, "green")]
)
def test_edge_remainders(steps, level, colour):
    rolled = roll("Fair", modifiers=[F(steps, 3)], dice="0000 0", rules=house("edge"))
    assert (rolled.level, rolled.colour) == (level, colour)


@pytest.mark.parametrize(
    ("rounding", "first", "second", "degree"),
    [("roll", "Superb+", "Good-", 2), ("roll", "Great-", "Good", 1)]
    + [("degree", "Great-", loser, 0) for loser in ("Good", "Good+")]
    + [("degree", "Great-", loser, 1) for loser in ("Good-", "Fair+", "Fair")],
)
def test_relative_degree(rounding, first, second, degree):
    rules = house("edge", granularity__rounding=rounding)
    assert roll(first, opponent=second, rules=rules, **BLANK).degree == degree
    assert roll(second, opponent=first, rules=rules, **BLANK).degree == -degree


def test_rusty_swords():
    edge, tenths = (house(system, granularity__rounding="damage") for system in ("edge", "tenths"))
    rolled = roll("Good-", opponent="Poor-", odf="Good-", rules=edge, **BLANK)
    assert (rolled.degree, rolled.damage, rolled.wound) == (3, 4, "Hurt")
    assert show_trait(edge, F(11, 3)) == "Legendary-"
    assert roll("1.5", opponent="Fair", odf="1.6", rules=tenths, **BLANK).damage == 3


def test_races():
    runners = {"A": "Good [+1.7]", "B": "Great [+2.0]"}
    run = race(runners, dice={"A": "++++", "B": "--00"}, rules=house("tenths"))
    assert [(f.name, f.value) for f in run.finishes] == [("A", F("2.1")), ("B", F("1.8"))]
    runners, dice = {"A": "Fair", "B": "Fair", "C": "Fair", "D": "Good"}, {"A": "----", "B": "++++", "C": "0000"}
    run = race(runners, dice=dice, rules=house(contest__tie_breakers=["situational"]))
    assert [(f.name, f.value) for f in run.finishes] == [("D", 1), ("B", 0), ("C", 0), ("A", 0)]


@pytest.mark.parametrize("row", CHART, ids=lambda row: row["step"])
def test_chart_in_both_directions(row):
    rules, value = house("edge"), F(int(row["step"]), 3)
    found = scale(show_trait(rules, value), rules=rules)
    for column in ("strength", "press_lb", "speed", "dash_s"):
        assert getattr(found, column) == float(row[column])
    # One step below the chart, 5.56 lb also rounds to 6, and the least rating is the answer.
    assert rating_for(f"{row['press_lb']} lb", rules=rules) == (F(-17, 3) if row["press_lb"] == "6" else value)
    assert rating_for(f"{row['dash_s']} s", rules=rules) == value


def test_whole_chart_metric_and_scale():
    rows = answer("scale --system edge")["rows"]
    assert len(CHART) == 33
    assert [row["press_lb"] for row in rows] == [int(row["press_lb"]) for row in CHART]
    assert answer("scale --find '90 kg' --system edge")["name"] == "Superb+"  # 187 lb is 85 kg, and 214 lb is 97.
    assert answer("scale Good --scale 2")["press_lb"] == 187
    assert "25 kg" in fudge("scale Fair --metric").out


@pytest.mark.parametrize(
    ("rules", "lowest", "words"),
    [
        ("fudge", -5, "Sub-Abysmal Abysmal Terrible Poor Mediocre Fair Good Great Superb Legendary Trans-Legendary"),
        ("edgerunner", -4, "Catastrophic Abysmal Terrible Poor Mediocre Average Decent Good Great Superb Fantastic"),
        ("fate-core", -2, "Terrible Poor Mediocre Average Fair Good Great Superb Fantastic Epic Legendary"),
    ],
)
def test_ladders(rules, lowest, words):
    for level, word in enumerate(words.split(), lowest):
        rolled = roll(word.upper(), dice="0000", rules=rules)
        assert (rolled.level, rolled.name) == (level, word)
    assert parse_trait(house(), "Superb+1") == 4


def test_edgerunner():
    assert answer("roll 2 --rules edgerunner --skill Driving --dice ⊞⊞⊟⊡")["told"] == "Good driving"
    assert answer("roll 1 --rules edgerunner --opponent 3 --dice ⊞⊞⊞⊟")["degree"] == 0
    assert answer("time a few weeks --shifts 2") == {"time": "A few days", "spare": 0}
    assert answer("time an hour --shifts 8") == {"time": "Instant", "spare": 1}
    firewall = answer("shifts 4 --property Anti-Intrusion=1 --boxes 3")
    assert (firewall["properties"], firewall["boxes"], firewall["unspent"]) == ({"Anti-Intrusion": 1}, 3, 0)


def test_time_track():
    assert [shift_time("Instant", n, longer=True).time for n in range(21)] == TRACK.split(", ")
    slow = answer("roll 0 --rules edgerunner --time 'an hour' --dice=--00")
    assert (slow["outcome"], slow["time"]) == ("success", "An afternoon")


def test_dividing_shifts():
    assert answer("shifts 0 --quality 2 --time -2 --base 'an hour'")["time"] == "An afternoon"
    assert answer("shifts -3 --quality -1 --stress -1 --hand 1")["unspent"] == 0
    assert answer("shifts 3 --quality 1")["unspent"] == 2
    assert "paid in full" in refusal("shifts -2 --quality -1")
    assert "end of its track" in refusal("shifts 0 --quality 2 --time -2 --base 'a decade'")
    refusal("shifts 2 --quality 3")
    refusal("shifts 2 --hand 1")


def test_who_rolls():
    referee, small, big = Contender("R", False, F(99)), Contender("S", True, F(10)), Contender("B", True, F(20))
    assert who_rolls(referee, small) is who_rolls(small, referee) is small
    assert who_rolls(small, big) is who_rolls(big, small) is big
    assert answer("roller Jade=10 Cassidy=10")["roller"] == "Jade"
