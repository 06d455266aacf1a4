"""`fudge compare`."""

from fractions import Fraction

import click
from msgspec.structs import asdict

from fudgekit.api.tables import compare
from fudgekit.chances.comparison import Profile
from fudgekit.cli.options import Command, chart_options, check_charts, rules_options
from fudgekit.cli.output import emit, say, table
from fudgekit.formats import charts
from fudgekit.formats.telling import percent
from fudgekit.rules.ruleset import Ruleset

_FIGURES = ("mean", "spread", "tie", "step", "step_levels", "step_success", "step_win")


def _summary(name: str, one: Profile) -> list[str]:
    return [
        name,
        f"{float(one.mean):+.2f}",
        f"{one.spread:.2f}",
        percent(one.tie, 1),
        str(one.step),
        f"{float(one.step_levels):+.3f}",
        f"{float(one.step_success):+.1%}",
        f"{float(one.step_win):+.1%}",
    ]


@click.command("compare", cls=Command)
@click.argument("names", nargs=-1)
@click.option("--trait", default="0", metavar="TRAIT", help="The trait to roll. Default: level 0.")
@chart_options
@rules_options
def command(names: tuple[str, ...], trait: str, plot: str | None, as_csv: bool, rules: Ruleset, as_json: bool) -> None:
    """Show systems or dice methods side by side.

    Each NAME is a system (edge, polyhedral:8), a dice method (3d6), both (edge+3d6), a preset or a rules file.
    Without any, all eight systems are compared.
    """
    check_charts(as_json, as_csv, plot)
    profiles = compare(names, trait=trait, rules=rules)
    levels = sorted({level for one in profiles.values() for level in one.levels})
    chances = {level: [one.levels.get(level, Fraction(0)) for one in profiles.values()] for level in levels}
    if plot:
        series = {name: one.levels for name, one in profiles.items()}
        title = f"Results of a trait of {rules.ladder.name(0) if trait == '0' else trait}"
        charts.plot(plot, title, "Result", series, {level: rules.ladder.name(level) for level in levels})
    if as_json:
        emit(
            {
                "systems": {
                    name: {k: v for k, v in asdict(one).items() if k != "rules"} for name, one in profiles.items()
                }
            }
        )
    elif as_csv:
        figures = [[figure, *(getattr(one, figure) for one in profiles.values())] for figure in _FIGURES]
        rows = [[f"level {level}", *row] for level, row in chances.items()]
        click.echo(charts.to_csv([["figure", *profiles], *figures, *rows]), nl=False)
    else:
        header = ["", "Mean", "Spread", "Ties", "One step", "adds levels", "success", "wins"]
        table(header, [_summary(name, one) for name, one in profiles.items()], "lrrrrrrr")
        say("", "Ties and wins are against an equal. Success is against a difficulty one level up.", "")
        shown = [
            [rules.ladder.name(level), *(percent(c, 1) if c else "" for c in row)] for level, row in chances.items()
        ]
        table(["Result", *profiles], shown, "l" + "r" * len(profiles))
