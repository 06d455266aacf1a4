from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest
from icepool import d

from fudgekit.dice.notation.odds import expression_odds
from fudgekit.dice.notation.parser import parse
from fudgekit.dice.notation.rolling import roll

FUDGE = icepool.Die([-1, 0, 1])


def odds(text):
    result = expression_odds(parse(text))
    assert list(result.weights) == sorted(result.weights)
    assert all(type(weight) is int and weight > 0 for weight in result.weights.values())
    return result


class OutOfFacesError(Exception):
    pass


def brute_force(text, most_calls=99):
    """Roll with every face in turn. Rolls that ask too often are left out."""
    expression, chances = parse(text), Counter()
    waiting = [((), Fraction(1))]
    while waiting:
        script, chance = waiting.pop()
        calls = list(script)

        def faces(die, count, calls=calls):
            if not calls:
                raise OutOfFacesError(die, count)
            return calls.pop(0)

        try:
            chances[roll(expression, faces).total] += chance
        except OutOfFacesError as request:
            die, count = request.args
            if len(script) < most_calls:
                share = chance / len(die.faces) ** count
                waiting += [((*script, thrown), share) for thrown in product(die.faces, repeat=count)]
    return chances


@pytest.mark.parametrize("die", ["dF", "dF.1", "d1", "d2", "d4"])
@pytest.mark.parametrize("reroll", ["", "ro1", "ro<=1", "ro>=0"])
@pytest.mark.parametrize("pool", ["1{}", "2{}", "2{}k", "2{}kl", "2{}k2"])
def test_small_terms_equal_brute_force(die, reroll, pool):
    text = pool.format(die + reroll)
    assert odds(text).chances() == brute_force(text)


@pytest.mark.parametrize(
    "text",
    ["7", "0*d6", "5d4kh3", "5d4dh", "4dF.1dl", "4d4ro2kl3", "2d6-d4*dF", "-(d4+1)*(dF-d3)*2", "d6*1000000+d6", "d%"],
)
def test_expressions_equal_brute_force(text):
    assert odds(text).chances() == brute_force(text)


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        ("2d4!", 6),
        ("2dF!=-1", 8),
        ("2dF!=0", 8),
        ("d6!>=5", 8),
        ("d4ro1!", 10),
        ("d4ro4!", 8),
        ("d5rr2!3", 9),
        ("3d4rr2kh2", 5),
        ("d4!*dF-d3!1", 10),
    ],
)
def test_open_ended_rolls_agree_with_brute_force_as_far_as_it_goes(text, calls):
    exact, partial = odds(text), brute_force(text, calls)
    chances = exact.chances()
    assert sum(partial.values()) > 0.99
    assert sum(max(0, chance - chances.get(total, 0)) for total, chance in partial.items()) <= exact.cut_off


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("100d6", lambda: 100 @ d(6)),
        ("31dF.1", lambda: 31 @ icepool.Die([-1, 0, 0, 0, 0, 1])),
        ("20d20kh10", lambda: d(20).highest(20, 10)),
        ("100d6kh3", lambda: d(6).highest(100, 3)),
        ("9d8ro<=2dh3", lambda: d(8).reroll([1, 2], depth=1).lowest(9, 6)),
        ("7d6rr3kh4", lambda: icepool.Die([1, 2, 4, 5, 6]).highest(7, 4)),
        ("12d6rr3", lambda: 12 @ icepool.Die([1, 2, 4, 5, 6])),
        ("5d6rr>=2", lambda: icepool.Die([5])),
        ("30d6-20d8+9dF*2", lambda: 30 @ d(6) - 20 @ d(8) + (9 @ FUDGE) * 2),
        ("d300+d200*2", lambda: d(300) + d(200) * 2),
    ],
)
def test_equal_to_icepool(text, oracle):
    die = oracle()
    assert odds(text).chances() == {total: Fraction(weight, die.denominator()) for total, weight in die.items()}


def test_explosions_equal_icepool_below_the_cut_off():
    ours, die = odds("3d6!"), 3 @ d(6).explode(depth=20)
    chances = ours.chances()
    assert all(chances[total] == Fraction(die.quantity(total), die.denominator()) for total in range(3, 70))
    assert ours.cut_off == 1 - (1 - Fraction(1, 6**13)) ** 3


@pytest.mark.parametrize("text", ["d2!", "d1000!", "50d6!", "d10!>=2", "4dF.1!=0"])
def test_the_cut_off_is_at_most_one_in_a_billion(text):
    assert 0 < odds(text).cut_off <= Fraction(1, 10**9)


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("6dFkh4", "1124/729"),
        ("5dFkl3", "-110/81"),
        ("2d20kh1", "553/40"),
        ("(-1d20+4)", "-13/2"),
        ("4dFro=-1", "4/3"),
        ("4dFrr=-1", "2"),
        ("1000dF", "0"),
    ],
)
def test_means(text, mean):
    assert odds(text).mean(int) == Fraction(mean)
    assert odds(text).cut_off == 0


def test_known_tables():
    assert odds("4d3-8").weights == dict(zip(range(-4, 5), [1, 4, 10, 16, 19, 16, 10, 4, 1], strict=True))
    assert odds("dF.1").chances() == {-1: Fraction(1, 6), 0: Fraction(2, 3), 1: Fraction(1, 6)}
