"""`fudge sheet`."""

import click

from fudgekit.cli.sheet import building, checking, exchanging, growing

command = click.Group(
    "sheet",
    [
        building.new,
        building.set_traits,
        checking.check,
        exchanging.import_,
        exchanging.export,
        exchanging.convert,
        growing.award,
        growing.advance,
        growing.train,
        growing.refund,
    ],
    help="Build, check, import, export and advance characters.",
)
