"""Output, refusals, limits, and what the package loads and exports."""

import csv
import subprocess
import sys
from fractions import Fraction as F
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.shell_completion import BashComplete
from support import answer, fudge, house, refusal

import fudgekit
from fudgekit import LimitError, _public, compare, odds, race, roll, scale
from fudgekit.cli import main


@pytest.mark.parametrize(
    "line",
    [
        "roll Good --opponent Fair --odf 2 --seed 1",
        "odds Good --opponent Fair --odf 2",
        "odds 30d6",
        "compare edge 3d6",
        "race A=Good B=Fair --show times",
        "race A=Good B=Fair --odds",
        "scale",
        "time",
        "shifts 2 --quality 1",
        "roller A=3 B",
        "rules",
        "completion zsh",
    ],
)
def test_every_command_answers_in_text_and_json(line):
    run = fudge(line)
    assert (run.code, run.err) == (0, "")
    assert run.out.strip()
    assert isinstance(answer(line), dict)


def test_a_roll_is_explained():
    out = fudge("roll Good+ --system edge --mod '+1/3 fine rapier' --difficulty Great --dice '+000 -'").out
    for part in ("Great+", "succeeds", "Good+", "fine rapier", "+1/3"):
        assert part in out


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("rol Good", "roll"),
        ("roll Good --dificulty Fair", "--difficulty"),
        ("roll Good --difficulty Fair --opponent Fair", "not both"),
        ("roll Good --mod +0.4 --system edge", "tenths"),
        ("roll Good --odf 2", "--opponent"),
        ("roll Good --dice '0000 +'", "Leave it out"),
        ("roll Good --rules missing.toml", "missing.toml"),
        ("odds Good --csv --json", "Choose one"),
        ("odds Good --plot odds.gif", ".svg"),
        ("compare egde", "edge"),
        ("race A=Good a=Fair", "twice"),
        ("time 'an huor'", "An hour"),
        ("scale --find heavy", "kg"),
    ],
)
def test_bad_input_names_the_cure(line, cure):
    assert cure in refusal(line)


@pytest.mark.parametrize(
    ("most", "call"),
    [
        (10_000, lambda n: roll(-n)),
        (200, lambda n: roll("Good", difficulty="Good".ljust(n))),
        (100, lambda n: roll("Good", modifiers=["+1"] * n)),
        (8, lambda n: roll("Good", advantages=["shoes"] * n)),
        (50_000, lambda n: roll("Good", dice="0000".ljust(n))),
        (100, lambda n: race({f"R{i}": 0 for i in range(n)})),
        (16, lambda n: compare(["diceless"] * n)),
        (100, scale),
    ],
)
def test_limits(most, call):
    call(most)
    with pytest.raises(LimitError, match=f"{most:,}"):
        call(most + 1)


def test_odds_that_are_too_much_work_are_refused():
    with pytest.raises(LimitError, match="300,000"):
        odds("d1000", opponent="d1000", rules=house())


def test_csv():
    rows = list(csv.DictReader(fudge("odds Fair --csv").out.splitlines()))
    assert [F(int(row["ways"]), int(row["out_of"])) * 81 for row in rows] == [1, 4, 10, 16, 19, 16, 10, 4, 1]
    table = {row[0]: row[1:] for row in csv.reader(fudge("compare 4dF d% --csv").out.splitlines())}
    assert list(map(float, table["level 0"])) == [19 / 81, 0.24]


def test_plots():
    answer("odds Good --plot odds.png")
    assert Path("odds.png").read_bytes().startswith(b"\x89PNG")
    answer("compare none offset --plot both.SVG")
    assert ElementTree.parse("both.SVG").getroot().tag.endswith("svg")


def test_colour_only_on_a_terminal_that_wants_it(monkeypatch):
    line = "roll Good --system edge --dice '0000 +'"
    assert "\x1b[32m" in fudge(line, color=True).out
    assert "\x1b" not in fudge(line).out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in fudge(line, color=True).out


@pytest.mark.parametrize(
    "line",
    ["roll 0 --mod '+1 {}'", "roll 0 --skill {}", "roll {}", "roll --{}", "race {}=0", "race {}=0 --odds", "{}"],
)
def test_control_characters_are_not_repeated(line, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    run = fudge(line.format("a\x1b[2J\x07\x9b\u202eb"), color=True)
    assert not set(run.out + run.err) & set("\x1b\x07\x9b\u202e")


def test_a_roll_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "fudgekit", "roll", "Good", "--difficulty", "Great"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"rich", "tomlkit", "matplotlib", "numpy"}


def test_public_names():
    assert fudgekit.__all__ == _public.__all__
    for name in fudgekit.__all__:
        assert getattr(fudgekit, name) is getattr(_public, name)


@pytest.mark.parametrize(
    ("line", "offered"),
    [("roll Gr", "Great"), ("roll --rules edger", "edgerunner"), ("roll --set contest.tie_bo", "contest.tie_bonus")],
)
def test_the_shell_completes_words_presets_and_keys(line, offered):
    *done, start = line.split()
    completions = BashComplete(main, {}, "fudge", "_FUDGE_COMPLETE").get_completions(done, start)
    assert [one.value for one in completions] == [offered]
