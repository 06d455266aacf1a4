"""What a sheet brings to a fight: its weapon, and the parts of its ODF and DDF."""

from fractions import Fraction

from fudgekit.characters.lookup import attribute_value
from fudgekit.characters.sheet import Gear, Sheet
from fudgekit.errors import FudgeError
from fudgekit.rules.numbers import ZERO
from fudgekit.rules.ruleset import Ruleset
from fudgekit.rules.traits import Modifier
from fudgekit.text import fold, hint, quoted

UNARMED = Gear("Fist", odf=Fraction(-1))


def is_weapon(gear: Gear) -> bool:
    return gear.odf is not None or bool(gear.skill)


def weapon(sheet: Sheet, name: str | None = None) -> Gear | None:
    """The gear of that name, equipped or not, or else the first equipped weapon."""
    if name is None:
        return next((gear for gear in sheet.gear if gear.equipped and is_weapon(gear)), None)
    for gear in sheet.gear:
        if fold(gear.name) == fold(name):
            return gear
    weapons = [gear.name for gear in sheet.gear if is_weapon(gear)]
    raise FudgeError(f"{sheet.name} has no weapon {quoted(name)}. {hint(name, weapons)}")


def offence(rules: Ruleset, sheet: Sheet, weapon: Gear | None) -> tuple[Modifier, ...]:
    """The parts of the ODF. With no weapon, it is a fist's."""
    held = weapon or UNARMED
    muscle = not held.ranged if held.muscle is None else held.muscle
    strength = rules.combat.strength if muscle else ""
    return _nonzero(
        Modifier(attribute_value(rules, sheet, strength), strength),
        Modifier(held.odf or ZERO, held.name),
        Modifier(sheet.scale, "Scale"),
    )


def defence(rules: Ruleset, sheet: Sheet) -> tuple[Modifier, ...]:
    """The parts of the DDF."""
    return _nonzero(
        Modifier(attribute_value(rules, sheet, rules.combat.capacity), rules.combat.capacity),
        *(Modifier(gear.ddf, gear.name) for gear in sheet.gear if gear.equipped),
        Modifier(sheet.scale, "Scale"),
    )


def _nonzero(*parts: Modifier) -> tuple[Modifier, ...]:
    return tuple(part for part in parts if part.value)
