import pytest

from fudgekit.dice.die import DF
from fudgekit.dice.notation.parser import parse
from fudgekit.dice.notation.rolling import Rolled, RolledTerm, roll


def rolled(text, *calls):
    """Roll with these faces, which must be asked for in exactly these handfuls."""
    waiting = list(calls)

    def faces(die, count):
        assert len(waiting[0]) == count
        return waiting.pop(0)

    result = roll(parse(text), faces)
    assert not waiting
    return result


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("4df+1", [1, 1, 0, -1], 2),
        ("4DF + 2", [0, 0, 0, 0], 2),
        ("4dF−1", [0, 0, 0, 0], -1),
        ("4dF+-1", [0, 0, 0, 0], -1),
        ("4dF[Fight]+2 # at the gate", [1, 0, 0, 0], 3),
        ("1dF", [0], 0),
        ("4dF+1", [1, 1, 1, -1], 3),
        ("10-d6*2-1", [3], 3),
        ("-(d6+1)*-2", [3], 8),
    ],
)
def test_totals(text, faces, total):
    assert rolled(text, faces).total == total


def test_a_result_explains_itself():
    term = RolledTerm("3dFkh2", "Fight", DF, (0, 1, 0), frozenset({2}), 1)
    assert rolled("3dfk2[Fight]+2", [0, 1, 0]) == Rolled(3, (term,))


@pytest.mark.parametrize(
    ("text", "calls", "dropped", "total"),
    [
        ("3d6ro1", [[1, 4, 1], [1, 5]], {0, 2}, 10),
        ("3d6rr1", [[1, 4, 1], [1, 5], [2]], {0, 2, 3}, 11),
        ("3d6!", [[6, 2, 6], [6, 1], [3]], set(), 24),
        ("2d6ro1!", [[6, 1], [6], [1, 2], [1]], {1, 3}, 15),
        ("d6ro6!", [[6], [2]], {0}, 2),
        ("3d6ro1kl2", [[1, 4, 3], [5]], {0, 3}, 7),
        ("3d6dh", [[2, 2, 2]], {2}, 4),
    ],
)
def test_the_order_of_faces(text, calls, dropped, total):
    (term,) = rolled(text, *calls).terms
    assert (term.faces, term.dropped, term.total) == (tuple(face for call in calls for face in call), dropped, total)


def test_each_term_is_finished_before_the_next():
    result = rolled("d6!-2d4", [6], [1], [2, 3])
    assert (result.total, [(term.notation, term.total) for term in result.terms]) == (2, [("1d6!", 7), ("2d4", 5)])
