import doctest
import re
import runpy
import shutil
from pathlib import Path

import click
import pytest

import fudgekit
from fudgekit.cli import main
from fudgekit.formats.decoding import all_keys
from fudgekit.formats.rules_writer import documented_keys

ROOT = Path(__file__).resolve().parent.parent
TOOL = runpy.run_path(str(ROOT / "tools" / "refresh_docs.py"))
each_page = pytest.mark.parametrize("page", TOOL["PAGES"], ids=lambda page: page.name)


@each_page
def test_commands_print_what_the_page_shows(page):
    assert TOOL["refreshed"](page) == page.read_text("utf-8"), "Run `make docs`, and read the difference."


@pytest.mark.parametrize("page", [p for p in TOOL["PAGES"] if "```pycon" in p.read_text("utf-8")], ids=lambda p: p.name)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if (ROOT / "examples").exists():
        shutil.copytree(ROOT / "examples", "examples")
    source = "\n".join(re.findall(r"```pycon\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
    failed, tried = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(source, {}, page.name, None, 0))
    assert tried
    assert not failed


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def commands(group):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        yield from commands(command) if isinstance(command, click.Group) else [command]


def test_every_command_and_option_has_help():
    for command in commands(main):
        assert command.help
        assert [p.name for p in command.params if isinstance(p, click.Option) and not p.help] == []


def test_every_rule_key_is_explained():
    assert {key.dotted for key in documented_keys() if key.meaning} == set(all_keys(fudgekit.Ruleset))


def test_every_public_name_is_in_the_api_page():
    page = (ROOT / "docs" / "python.md").read_text("utf-8")
    assert [name for name in fudgekit.__all__ if not re.search(rf"`{name}\b", page)] == []
