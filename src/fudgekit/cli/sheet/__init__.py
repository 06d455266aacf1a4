"""`fudge sheet`."""

import click

from fudgekit.cli.sheet import building, checking, exchanging, growing, tending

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
        tending.wound,
        tending.heal,
        tending.take_stress,
        tending.rest,
        tending.practise,
        tending.point,
        tending.item,
        tending.next_,
    ],
    help="Build, check, import, export and advance characters, and keep their wounds and points.",
)
