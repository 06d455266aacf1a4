"""Input that could be read two ways is read as its writer meant, or refused."""

import pytest
from support import answer, fudge, refusal

import fudgekit


@pytest.mark.parametrize("text", ["high ground +1", "+1 high ground", "high ground: +1", "high ground (+1)"])
def test_an_advantage_adds_wherever_its_number_stands(text):
    assert answer("roll Good --dice 0000 --advantage", text)["level"] == 2


def test_a_check_needs_no_effect():
    rolled = answer('roll Good --dice "-000 0000" --advantage "shoes, Good vs Fair"')
    assert [draw["purpose"] for draw in rolled["dice"]] == ["shoes check", "variance"]


def test_an_advantage_that_no_tie_breaker_reads_says_so():
    assert "no effect" in fudge("roll Good --opponent Good --advantage shoes").out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('roll Good --system edge --mod "+1 / 3 rapier"', "one number"),
        ('roll Good --mod "+1 +2"', "one number"),
        ("roll Good --dice ++++ --dice=----", "twice"),
        ("roll Good --opponent Good --set contest.tie_breakers=Agility --trait Agilty=Great", "Agility"),
        ("odds Good --opponent 4dF+2 --rules edgerunner", "one side"),
        ('roll Good --pitfall "mud: -1, Agility vs Good"', "--trait"),
    ],
)
def test_refused(line, cause):
    assert cause in refusal(line)


@pytest.mark.parametrize(
    "call",
    [
        lambda: fudgekit.roll("Good", dice=[1, 0, -1, 1]),
        lambda: fudgekit.roll("Good", traits=["Agility=Good"]),
        lambda: fudgekit.race(["A=Good"]),
        lambda: fudgekit.shift_time("an hour", 1.5),
        lambda: fudgekit.rating_for(90),
    ],
)
def test_wrong_types_raise_our_error(call):
    with pytest.raises(fudgekit.FudgeError):
        call()


def test_compare_takes_one_name_or_finds_the_systems_that_fit():
    assert list(fudgekit.compare("edge")) == ["edge"]
    assert list(fudgekit.compare(trait="Good-")) == ["signs", "offset", "thirds", "edge"]


def test_csv_holds_wounds():
    assert ",Hurt," in fudge("odds Good --opponent Fair --odf 2 --csv").out
