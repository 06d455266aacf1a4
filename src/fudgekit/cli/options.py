"""The flags that commands share."""

import os
import re
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

import click

from fudgekit.errors import FudgeError
from fudgekit.formats.rules_file import PRESETS, load_rules, parse_setting
from fudgekit.rules.granularity import SYSTEMS
from fudgekit.text import fold, plain, quoted

Callback = Callable[..., Any]
Decorator = Callable[[Callback], Callback]

LOCAL_RULES = "fudge.toml"


class Command(click.Command):
    """A command that takes `-1` or `-1d6` as an argument, and still refuses a misspelt flag."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        valued = {flag for p in self.params if isinstance(p, click.Option) and not p.is_flag for flag in p.opts}
        # Every parser reads a Unicode minus, and click does not take one for a flag.
        args = [
            "−" + arg[1:] if re.match(r"-[0-9.(dD]", arg) and before not in valued else arg
            for before, arg in zip(["", *args], args, strict=False)
        ]
        return super().parse_args(ctx, args)


class Group(click.Group):
    command_class = Command


def together(*decorators: Decorator) -> Decorator:
    def apply(callback: Callback) -> Callback:
        for decorator in reversed(decorators):
            callback = decorator(callback)
        return callback

    return apply


def completing(words: Iterable[str]) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    return lambda ctx, param, start: [word for word in words if word.lower().startswith(start.lower())]


def _complete_rules(ctx: click.Context, param: click.Parameter, start: str) -> list[str]:
    from glob import escape, glob

    return [name for name in PRESETS if name.startswith(start)] + glob(escape(start) + "*.toml")


def _loading_rules(callback: Callback) -> Callback:
    @wraps(callback)
    def load(rules: str | None, settings: tuple[str, ...], system: str | None, **rest: Any) -> Any:
        overrides = dict(map(parse_setting, settings))
        if system is not None:
            overrides["granularity.system"] = system
        source = rules if rules is not None else LOCAL_RULES if os.path.exists(LOCAL_RULES) else "fudge"
        return callback(rules=load_rules(source, overrides), **rest)

    return load


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object, and nothing else.")
seed_option = click.option("--seed", type=int, metavar="N", help="Make the dice repeatable.")
force_option = click.option("--force", is_flag=True, help="Replace the file if it exists.")
rules_options = together(
    click.option(
        "--rules",
        metavar="NAME_OR_FILE",
        shell_complete=_complete_rules,
        help="A preset or a rules file. Default: fudge.toml in this folder, or else fudge.",
    ),
    click.option("--set", "settings", metavar="KEY=VALUE", multiple=True, help="Override one rule key. Repeatable."),
    click.option("--system", metavar="NAME", shell_complete=completing(SYSTEMS), help=f"One of {', '.join(SYSTEMS)}."),
    json_option,
    _loading_rules,
)
chart_options = together(
    click.option("--plot", metavar="FILE", type=click.Path(), help="Draw the chances to a .png or .svg file."),
    click.option("--csv", "as_csv", is_flag=True, help="Print the figures as CSV."),
)


def check_charts(as_json: bool, as_csv: bool, plot: str | None) -> None:
    from fudgekit.formats.charts import plot_kind

    if as_json and as_csv:
        raise FudgeError("--json and --csv both print to standard output. Choose one.")
    if plot is not None:
        plot_kind(plot)


def split_pair(text: str, shape: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not plain(name) or not plain(value):
        raise FudgeError(f"{quoted(text)} must be written as {shape}.")
    return " ".join(name.split()), value.strip()


def pairs(texts: Iterable[str], shape: str) -> dict[str, str]:
    """Read `NAME=VALUE` arguments, each name once."""
    found: dict[str, tuple[str, str]] = {}
    for name, value in (split_pair(text, shape) for text in texts):
        if fold(name) in found:
            raise FudgeError(f"{quoted(name)} is given twice. Give each a name of its own.")
        found[fold(name)] = (name, value)
    return dict(found.values())
