"""Whatever is typed is read or refused, and whatever is printed reads back."""

from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import PRESETS, STEPS, answer, fudge, house

from fudgekit import FudgeError, explain, load_rules, parse_trait, rating_for, roll, show_trait

PIECES = [*"+-−0136/.,:[]() ⊞½²٣", "Good", "fair", "1/3", "0.4", "/0", "9" * 12, " vs ", "tie", "++-0", "kg", "mud: "]
TEXT = st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=7).map("".join)
RULES = st.sampled_from([house(system) for system in STEPS])
ODD_VALUES = ["", "0", "-1", "1.5", "nan", "inf", "1e400", "true", "false", "[]", "[[]]", "[0]", '[""]', "{}", "{a=1}"]
ODD_VALUES += ['"x"', "1979-05-27", "0x" + "f" * 5000, "9" * 5000]
KEYS = ["name", "dice", "ladder", "contest.style", "combat.minimum", "race.method", "scale.speed", "time.track"]
KEYS += ["ladder.words", "ladder.lowest", "ladder.rename", "ladder.spellings", "variance.three_d6", "wounds.rows"]
KEYS += ["granularity.system", "granularity.die", "contest.tie_breakers", "contest.criticals", "format", "extends"]


@pytest.mark.parametrize("keyword", ["what", "difficulty", "modifiers", "advantages", "pitfalls", "dice", "time"])
@given(rules=RULES, text=TEXT)
def test_any_part_of_an_action(keyword, rules, text):
    with suppress(FudgeError):
        assert explain(roll(**{"what": "Good", keyword: text}, rules=rules, seed=1))


@given(RULES, TEXT)
def test_any_feat(rules, text):
    with suppress(FudgeError):
        rating_for(text, rules=rules)


@given(st.sampled_from(KEYS) | TEXT, TEXT)
def test_any_setting(key, value):
    assert fudge("roll 0 --opponent 0", f"--set={key}={value}").code in (0, 2)


@pytest.mark.parametrize("key", KEYS)
def test_any_kind_of_value_in_a_rules_file(key):
    for value in ODD_VALUES:
        Path("odd.toml").write_text(f"{key} = {value}")
        with suppress(FudgeError):
            assert explain(roll(0, opponent=0, rules="odd.toml", seed=1))


@given(st.binary(max_size=30) | TEXT.map(str.encode))
def test_any_rules_file(data):
    Path("any.toml").write_bytes(data)
    with suppress(FudgeError):
        load_rules("any.toml")


@pytest.mark.parametrize("preset", ["fudge", "edgerunner", "fate-core"])
@pytest.mark.parametrize("system", STEPS)
def test_a_shown_trait_reads_back(preset, system):
    rules, steps = load_rules(preset, {"granularity.system": system}), STEPS[system]
    for value in (Fraction(n, steps) for n in range(-11 * steps, 11 * steps)):
        assert parse_trait(rules, show_trait(rules, value)) == value


CHANGES = ["dice=d%", "granularity.system=tenths", "contest.style=none", "combat.minimum=none", "scale.speed=4/3"]
CHANGES += ["ladder.rename.Good=Très bon", "ladder.spellings.Abyssmal=false", "contest.tie_breakers=sign,Wits"]
CHANGES += ["race.method=edge", 'name=A "quoted" \\ name']


@settings(max_examples=25)
@given(st.sampled_from(PRESETS), st.lists(st.sampled_from(CHANGES), unique=True))
def test_written_rules_load_back(preset, changes):
    flags = ["--rules", preset, *(f"--set={change}" for change in changes)]
    Path("shown.toml").write_text(fudge("rules show", *flags).out, "utf-8")
    answer("rules init starter.toml --force", *flags)
    for file in ("shown.toml", "starter.toml"):
        assert answer("rules show --rules", file) == answer("rules show", *flags)
