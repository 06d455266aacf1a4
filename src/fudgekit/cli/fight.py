"""`fudge fight`."""

import click

from fudgekit.api.fights import play_fight
from fudgekit.cli.fight_play import show_played
from fudgekit.cli.options import Command, rules_options, seed_option
from fudgekit.errors import FudgeError
from fudgekit.rules.ruleset import Ruleset
from fudgekit.text import fold


def split_sides(fighters: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    marks = [index for index, word in enumerate(fighters) if fold(word) in ("vs", "vs.", "v", "versus")]
    if len(marks) != 1 or marks[0] in (0, len(fighters) - 1):
        raise FudgeError(
            'Put one vs between the two sides: fudge fight "Hero: Great, ODF 3" vs "Guard: Fair, ODF 2 x2"'
        )
    return fighters[: marks[0]], fighters[marks[0] + 1 :]


@click.command("fight", cls=Command)
@click.argument("fighters", nargs=-1, type=click.Path(), metavar="FIGHTER... vs FIGHTER...")
@click.option("--play", is_flag=True, help="Play the fight once, and print each round.")
@seed_option
@rules_options
def command(fighters: tuple[str, ...], play: bool, seed: int | None, rules: Ruleset, as_json: bool) -> None:
    """Play a fight to its end.

    A FIGHTER is a sheet's path, or one line: "Guard: Fair, ODF 2, DDF 1 x3".
    """
    show_played(rules, play_fight(*split_sides(fighters), rules=rules, seed=seed), as_json)
