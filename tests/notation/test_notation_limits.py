from itertools import chain, islice, repeat

import pytest

from fudgekit.dice.notation.odds import expression_odds
from fudgekit.dice.notation.parser import parse
from fudgekit.dice.notation.rolling import roll
from fudgekit.errors import LimitError


def sixes(count):
    """Faces that are sixes so many times, and then ones."""
    stream = chain(repeat(6, count), repeat(1))
    return lambda die, wanted: list(islice(stream, wanted))


@pytest.mark.parametrize(
    ("within", "past", "words"),
    [
        ("1d6" + " " * 997, "1d6" + " " * 998, "characters"),
        ("d% # " + "x" * 992, "d% # " + "x" * 993, "characters"),
        ("(" * 30 + "1" + ")" * 30, "(" * 31 + "1" + ")" * 31, "nest"),
        ("-" * 30 + "1", "-" * 31 + "1", "nest"),
        ("5000d6+5000dF", "5000d6+5001dF", "dice"),
        ("d1000000", "d1000001", "sides"),
        ("1000000000", "1000000001", "number"),
        ("1000000000*d1000000", "1000000000*d1000000+1", "result"),
        ("1000000000*1000000", "1000000000*1000001*0", "result"),
    ],
    ids=lambda text: text[:20],
)
def test_limits_of_an_expression(within, past, words):
    roll(parse(within), sixes(0))
    with pytest.raises(LimitError, match=words):
        parse(past)


def test_the_longest_sum_has_odds():
    assert expression_odds(parse("+".join("1" * 500))).weights == {500: 1}


@pytest.mark.parametrize("text", ["d6!", "d6rr6", "10d6+d6!"])
def test_the_limit_of_dice_thrown(text):
    assert sum(len(term.faces) for term in roll(parse(text), sixes(99_999)).terms) == 100_000
    with pytest.raises(LimitError, match="100,000 dice"):
        roll(parse(text), sixes(100_000))


def test_explosions_cannot_carry_a_product_past_the_limit():
    expression = parse("d6!*1000000000*100000")
    assert roll(expression, sixes(1)).total == 7 * 10**14
    with pytest.raises(LimitError, match="result"):
        roll(expression, sixes(2))
    with pytest.raises(LimitError, match="result"):
        expression_odds(expression)


@pytest.mark.parametrize(
    ("within", "past", "words"),
    [
        ("d100000", "d100001", "different totals"),
        ("d300*d300", "d400*d400", "different totals"),
        ("4000d10kh1", "4001d10kh1", "digits in one chance"),
        ("5600dF", "5700dF", "digits in all"),
        ("200d6kh100", "2000d6kh1000", "steps of work"),
        ("3d10!>=8", "10d6!>=2", "steps of work"),
    ],
)
def test_limits_of_odds(within, past, words):
    assert str(expression_odds(parse(within)).total)
    with pytest.raises(LimitError, match=words):
        expression_odds(parse(past))
