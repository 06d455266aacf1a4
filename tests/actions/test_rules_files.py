"""Rules files, as people really write and save them."""

from pathlib import Path

import pytest
from support import PRESETS, answer, refusal

from fudgekit import LimitError, load_rules, roll


def test_a_chain_is_followed_from_each_files_own_folder():
    Path("club").mkdir()
    Path("club/base.toml").write_text('extends = "fudge-edge"\ndice = "3d6"\ncontest.tie_bonus = 1')
    Path("club/ours.toml").write_text('extends = "base.toml"\ndice = "d%"')
    rules = load_rules("club/ours.toml")
    assert (rules.granularity.system, rules.contest.tie_bonus, rules.dice) == ("edge", 1, "d%")


def test_a_cycle_is_refused():
    Path("a.toml").write_text('extends = "b.toml"')
    Path("b.toml").write_text('extends = "./a.toml"')
    assert "extends itself" in refusal("roll Good --rules a.toml")


def test_chains_are_at_most_ten_deep():
    for n in range(1, 12):
        Path(f"{n}.toml").write_text(f'extends = "{n - 1}.toml"' if n > 1 else "")
    load_rules("10.toml")
    with pytest.raises(LimitError):
        load_rules("11.toml")


def test_files_are_at_most_a_megabyte():
    Path("big.toml").write_text("#" * 1_000_000)
    load_rules("big.toml")
    Path("big.toml").write_text("#" * 1_000_001)
    assert "1 MB" in refusal("roll Good --rules big.toml")


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ('[granularity]\nsytem = "edge"', "Did you mean granularity.system"),
        ('system = "edge"', "Did you mean granularity.system"),
        ('granularity.system = "egde"', 'Did you mean "edge"'),
        ('extends = "edgeruner"', 'Did you mean "edgerunner"'),
        ('contest.tie_breakers = ["situatonal"]', 'Did you mean "situational"'),
        ("dice = “3d6", "straight"),
        ("format = 99", "Upgrade"),
    ],
)
def test_a_mistake_names_the_file_and_the_cure(text, cure):
    Path("ours.toml").write_text(text, "utf-8")
    message = refusal("roll Good --rules ours.toml")
    assert "ours.toml" in message
    assert cure in message


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_any_encoding_and_letter_case(encoding, newline):
    text = 'Extends = "Fate-Core"\nName = "Épée"\n[Granularity]\nSYSTEM = "Edge"\n'
    Path("ours.toml").write_text(text, encoding, newline=newline)
    rules = load_rules("ours.toml")
    assert (rules.name, rules.granularity.system, rules.contest.style) == ("Épée", "edge", 3)


def test_tables_can_be_replaced():
    Path("ours.toml").write_text(
        'dice = "3d6"\nvariance.three_d6 = [3, 9, 13]\n[ladder]\nwords = ["Low", "Mid", "High"]\nlowest = -1'
    )
    assert roll("High", dice="6,6,6", rules="ours.toml").name == "High (+2)"


def test_the_local_file_is_the_default_and_is_never_overwritten():
    answer("rules init --system halves")
    assert answer("roll Good+ --round 2 --dice 0000")["level"] == 2
    refusal("roll Good+ --rules fudge")
    before = Path("fudge.toml").read_bytes()
    assert "--force" in refusal("rules init --rules fate-core")
    assert Path("fudge.toml").read_bytes() == before
    assert set(answer("rules")["presets"]) == set(PRESETS)
