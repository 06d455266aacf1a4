"""Fate's stress tracks."""

from fudgekit.characters.lookup import value_or_default
from fudgekit.characters.sheet import Sheet
from fudgekit.rules.ruleset import Ruleset


def stress_boxes(rules: Ruleset, sheet: Sheet) -> dict[str, int]:
    """The length of each track, which its skill may add to. Outside Fate there are no tracks."""
    if not rules.fate.enabled:
        return {}
    skills = {track: value_or_default(rules, sheet, skill) for track, skill in rules.fate.stress.items()}
    return {
        track: rules.fate.boxes + sum(value >= level for level in rules.fate.more_boxes)
        for track, value in skills.items()
    }
