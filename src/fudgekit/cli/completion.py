"""`fudge completion`."""

import click
from click.shell_completion import get_completion_class

from fudgekit.cli.options import Command, json_option
from fudgekit.cli.output import emit


@click.command("completion", cls=Command)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"], case_sensitive=False))
@json_option
@click.pass_context
def command(ctx: click.Context, shell: str, as_json: bool) -> None:
    """Print the script that completes commands and flags in a shell.

    \b
    bash, zsh:  eval "$(fudge completion bash)"
    fish:       fudge completion fish | source
    """
    completer = get_completion_class(shell)
    assert completer is not None
    script = completer(ctx.find_root().command, {}, "fudge", "_FUDGE_COMPLETE").source()
    emit({"script": script}) if as_json else click.echo(script)
