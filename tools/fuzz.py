"""Fuzz one parser: `python tools/fuzz.py TARGET [libFuzzer flags]`. It needs `pip install atheris`.

For example, `python tools/fuzz.py sheets -max_total_time=120`. A failing input is saved in the current folder. To run
it again, give its path after the target.
"""

import sys
import tempfile
from pathlib import Path
from random import Random

import atheris  # type: ignore[import-untyped]

DEFAULTS = ["-timeout=10", "-rss_limit_mb=1024", "-max_len=4096", "-print_final_stats=1"]


def main(arguments: list[str]) -> None:
    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    with atheris.instrument_imports(include=["fudgekit"]):
        from stress.mutating import mutate
        from stress.properties import TARGETS
    if not arguments or arguments[0] not in TARGETS:
        sys.exit(f"Usage: python tools/fuzz.py {'|'.join(TARGETS)} [libFuzzer flags]")
    target, flags = TARGETS[arguments[0]], arguments[1:]

    def check(data: bytes) -> None:
        target.check(data)

    def mutator(data: bytes, most: int, seed: int) -> bytes:
        """Changes to bytes alone seldom get past the syntax of TOML or JSON, so half are changes to tokens."""
        random = Random(seed)
        return (
            mutate(random, data, random.choice(target.seeds))[:most] if seed % 2 else bytes(atheris.Mutate(data, most))
        )

    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(target.seeds):
            Path(corpus, str(number)).write_bytes(seed)
        replay = any(Path(flag).is_file() for flag in flags)
        atheris.Setup([sys.argv[0], *DEFAULTS, *flags, *([] if replay else [corpus])], check, custom_mutator=mutator)
        atheris.Fuzz()


if __name__ == "__main__":
    main(sys.argv[1:])
