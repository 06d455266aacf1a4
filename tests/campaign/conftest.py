import pytest
from tables import Game

from fudgekit import load_rules


@pytest.fixture
def games():
    """Opens games, and closes them afterwards."""
    opened = []

    def open_game(preset="fudge", keys=None, *, path=None, folder=None, gather=True):
        game = Game(path or f"game{len(opened)}.fudge", load_rules(preset, keys), folder)
        opened.append(game)
        return game.gather() if gather and not folder and not game.state.characters else game

    yield open_game
    for game in opened:
        game.close()


@pytest.fixture
def game(games):
    return games("fudge", {"fatigue.enabled": True})


@pytest.fixture
def fate(games):
    return games("fate-core")
