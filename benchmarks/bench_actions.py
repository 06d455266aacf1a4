"""Rolls against d20, odds against icepool, and start-up against importing click."""

import compileall
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import d20
import icepool
from timing import banner, side_by_side

import fudgekit

ROLLS = 20_000


def icepool_odds() -> dict[int, Fraction]:
    total = 100 @ icepool.Die(range(1, 7))  # A new die each time, since a die caches its sums.
    return dict(zip(total.outcomes(), total.probabilities(), strict=True))


def main() -> None:
    banner("d20", "icepool", "click")
    ours, theirs = side_by_side(
        lambda: [fudgekit.roll("4dF+2").level for _ in range(ROLLS)],
        lambda: [d20.roll("4d3-6").total for _ in range(ROLLS)],
        repeats=7,
    )
    print(f"4dF+2: {ROLLS / ours:,.0f} rolls/s; d20 4d3-6: {ROLLS / theirs:,.0f} rolls/s; {theirs / ours:.1f} times")

    assert fudgekit.odds("100d6").levels == icepool_odds()
    ours, theirs = side_by_side(lambda: fudgekit.odds("100d6").levels, icepool_odds, repeats=7)
    print(f"100d6, every fraction: {ours * 1e3:.1f} ms; icepool: {theirs * 1e3:.1f} ms; {theirs / ours:.0f} times")
    (ours,) = side_by_side(lambda: fudgekit.odds("1000dF").levels, repeats=7)
    print(f"1000dF, every fraction: {ours * 1e3:.1f} ms")

    compileall.compile_dir(Path(fudgekit.__file__).parent, quiet=1)  # As pip does on installing a wheel.
    fudge = str(Path(sys.executable).with_name("fudge"))
    commands = [
        [sys.executable, "-c", "import click"],
        [fudge, "roll", "Good"],
        [fudge, "roll", "4dF+2"],
        [fudge, "roll", "Good+", "--system", "edge", "--mod", "+1/3 fine rapier", "--difficulty", "Great"],
    ]
    jobs = [lambda command=command: subprocess.run(command, check=True, capture_output=True) for command in commands]
    floor, *times = side_by_side(*jobs, repeats=41)
    print(f"import click: {floor * 1e3:.0f} ms")
    for command, seconds in zip(commands[1:], times, strict=True):
        print(f"fudge {' '.join(command[1:])}: {seconds * 1e3:.0f} ms; {seconds / floor:.2f} times")


if __name__ == "__main__":
    main()
