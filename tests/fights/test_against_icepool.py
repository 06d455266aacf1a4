"""Duels, written a second time for icepool from the rules' text."""

from fractions import Fraction
from random import Random

import icepool
import pytest
from support import house

import fudgekit

DF = icepool.Die([-1, 0, 1])


def level(steps):
    return (steps + 1) // 3


def peer(case):
    """The chance that the first fighter wins. Values are in thirds."""
    boxes, rounding = case["boxes"], case["rounding"]
    variance = (4 @ DF) * 3 + DF

    def wound(state, loser, a, b):
        margin = a - b
        degree = level(a) - level(b) if rounding == "roll" else int(margin / 3)
        odf, ddf = case["odf"][1 - loser], case["ddf"][loser]
        if degree <= 0 or (case["minimum"] and level(a) < -2):
            return state
        factors = level(odf - ddf) if rounding == "damage" else level(odf) - level(ddf)
        damage = level(margin + odf - ddf) if rounding == "damage" else degree + factors
        if case["graze"] and degree == 1:
            damage = 0 if factors < 0 else 1 if factors < 5 else 3
        if damage <= 0:
            return state
        track = list(state[loser])
        for row in range((damage - 1) // 2, 3):
            if track[row] < boxes[row]:
                track[row] += 1
                return (state[0], tuple(track)) if loser else (tuple(track), state[1])
        return ((9,), (loser,))

    def result(state, who, roll):
        return case["skill"][who] + roll - (6 if state[who][2] else 3 if state[who][1] else 0)

    def blow(state, attacker, x, y):
        if state[0] == (9,):
            return state
        return wound(state, 1 - attacker, result(state, attacker, x), result(state, 1 - attacker, y))

    def simultaneous(state, x, y):
        after = blow(state, 0, x, y)
        return after if after != state else blow(state, 1, y, x)

    def turn(state, attacker):
        return icepool.map(lambda x, y: blow(state, attacker, x, y), variance, variance, star=False)

    def round(state):
        if case["order"] == "simultaneous":
            return icepool.map(lambda x, y: simultaneous(state, x, y), variance, variance, star=False)
        return turn(state, 0).map(lambda after: turn(after, 1), star=False)

    end = icepool.Die([((0, 0, 0), (0, 0, 0))]).map(round, repeat="inf", star=False)
    return end.probability(((9,), (1,)))


@pytest.mark.parametrize("seed", range(12))
def test_a_duel_is_the_same_fraction(seed):
    random = Random(seed)
    case = {
        "boxes": random.choice([[1, 1, 1], [2, 0, 1], [0, 1, 1], [1, 2, 0]]),
        "rounding": ["roll", "degree", "damage"][seed % 3],
        "order": "alternating" if seed % 4 == 3 else "simultaneous",
        "graze": random.random() < 0.5,
        "minimum": random.random() < 0.5,
        **{
            key: [random.randint(*span) for _ in "ab"]
            for key, span in (("skill", (0, 5)), ("odf", (3, 9)), ("ddf", (0, 5)))
        },
    }
    rules = house(
        "edge",
        wounds__boxes=[*case["boxes"], 1, 1],
        wounds__graze=case["graze"],
        granularity__rounding=case["rounding"],
        combat__order=case["order"],
        combat__minimum="Poor" if case["minimum"] else None,
    )
    lines = [[f"F{n}: {case['skill'][n]}/3, ODF {case['odf'][n]}/3, DDF {case['ddf'][n]}/3"] for n in (0, 1)]
    odds = fudgekit.fight_odds(*lines, rules=rules)
    assert isinstance(odds.win, Fraction)
    assert (odds.win, odds.win + odds.loss) == (peer(case), 1)
