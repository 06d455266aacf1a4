"""Reading the request for an action, which `roll` and `odds` share."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, TypedDict, TypeVar, cast

from msgspec.structs import replace

from fudgekit.dice.source import expression
from fudgekit.errors import FudgeError, LimitError
from fudgekit.formats.files import FilePath
from fudgekit.rules.actions import Action
from fudgekit.rules.actors import MOST_FEATURES, MOST_MODIFIERS, Actor, parse_feature
from fudgekit.rules.numbers import LARGEST, LONGEST_TEXT, ZERO, whole
from fudgekit.rules.ruleset import Ruleset
from fudgekit.rules.shifts import find_rung
from fudgekit.rules.traits import Modifier, Trait, is_trait, parse_modifier, parse_trait
from fudgekit.text import fold, nearest, plain, quoted

if TYPE_CHECKING:
    from fudgekit.characters.sheet import Sheet

T = TypeVar("T")

ACTOR, OPPONENT = "the actor", "the opponent"
SITUATIONAL = "situational"
_DICE = re.compile(r"(?<![a-z])d ?(?:f(?![a-jm-qs-z])|[%0-9])|^[-+( 0-9]*[0-9)] ?[-+*×] ?[-+(0-9][-+*×() 0-9]*$|^\(|^/")


class Side(TypedDict, total=False):
    """What one side brings to an action."""

    modifiers: Iterable[Trait | Modifier]
    hidden: Iterable[Trait | Modifier]
    advantages: Iterable[str]
    pitfalls: Iterable[str]
    traits: Mapping[str, Trait] | None
    scale: Trait | None
    edge: int | str | None
    skill: str | None
    sheet: "Sheet | FilePath | None"
    unlisted: str | None


class Request(Side, total=False):
    """The keywords of `roll` and `odds`. Those of `Side` describe the actor, and `against` the opponent."""

    difficulty: Trait | None
    opponent: Trait | None
    against: Side
    round: int
    odf: Trait | None
    ddf: Trait | None
    time: str | None
    longer: bool


def several(items: Iterable[T]) -> list[T]:
    """A lone value where a list was expected means a list of one."""
    return [cast(T, items)] if isinstance(items, str) or not isinstance(items, Iterable) else list(items)


def table_of(table: Mapping[str, T] | None, what: str) -> Mapping[str, T]:
    if not isinstance(table, Mapping | None):
        raise FudgeError(f"{what} must be a dict from each name to its value.")
    return table or {}


def is_notation(rules: Ruleset, what: Trait) -> bool:
    if not isinstance(what, str):
        return False
    return len(what) > LONGEST_TEXT or (bool(_DICE.search(fold(what))) and not _is_word(rules, what))


def _is_word(rules: Ruleset, what: str) -> bool:
    return what.lstrip()[:1].isalpha() and is_trait(rules, what)


def parse_edge(rules: Ruleset, face: int | str) -> int:
    if not rules.system.fixable and rules.race.method != "edge":
        raise FudgeError("Only The Edge has an Edge die to fix. Set granularity.system (--system) to edge.")
    faces = {"+": 1, "+1": 1, "1": 1, "⊞": 1, "0": 0, "⊡": 0, "-": -1, "-1": -1, "⊟": -1}
    if plain(str(face)) not in faces:
        raise FudgeError(f"{quoted(face)} is not a face of the Edge die. Give +, 0 or -.")
    return faces[plain(str(face))]


def read_actor(rules: Ruleset, name: str, what: Trait, side: Side, *, combat: bool = False) -> Actor:
    """One side. In combat, Scale goes to ODF and DDF rather than to the trait."""
    for key in table_of(side.get("traits"), "traits"):
        if fold(key) not in rules.tie_breakers and (meant := nearest(key, rules.contest.tie_breakers, 0.8)):
            raise FudgeError(f"The trait {quoted(key)} is not among the tie breakers. Did you mean {quoted(meant)}?")
    traits = tuple((key, parse_trait(rules, value)) for key, value in (side.get("traits") or {}).items())

    sheet = None
    if (source := side.get("sheet")) is not None:
        from fudgekit.api.sheet_sides import SheetSide

        sheet = SheetSide(rules, source, side.get("unlisted"))
    elif side.get("unlisted"):
        raise FudgeError("--unlisted says what a sheet's trait defaults to. Add the sheet with --sheet.")

    def named(text: str) -> Fraction:
        found = [value for key, value in traits if fold(key) == fold(text)]
        if not found and not is_trait(rules, text):
            if sheet:
                return sheet.value(text)
            raise FudgeError(f'{quoted(text)} is not on the ladder. If it names a trait, add --trait "{text}=LEVEL".')
        return found[0] if found else parse_trait(rules, text)

    given, hidden = several(side.get("modifiers", ())), several(side.get("hidden", ()))
    advantages, pitfalls = several(side.get("advantages", ())), several(side.get("pitfalls", ()))
    if len(given) + len(hidden) > MOST_MODIFIERS or len(advantages) + len(pitfalls) > MOST_FEATURES:
        raise LimitError(
            f"A side may have at most {MOST_MODIFIERS} modifiers, and {MOST_FEATURES} advantages and pitfalls."
        )
    modifiers = [parse_modifier(rules, one) for one in given]
    modifiers += [parse_modifier(rules, one, hidden=True) for one in hidden]
    if not combat and (scale := _value(rules, side.get("scale"))):
        modifiers.append(Modifier(scale, "Scale"))
    features = [parse_feature(rules, text, trait=named) for text in advantages]
    features += [parse_feature(rules, text, pitfall=True, trait=named) for text in pitfalls]
    edge = side.get("edge")
    actor = Actor(
        name,
        modifiers=tuple(modifiers),
        skill=plain(side.get("skill") or ""),
        features=tuple(features),
        traits=traits,
        edge=None if edge is None else parse_edge(rules, edge),
        player=name != OPPONENT,
    )
    if sheet:
        if isinstance(what, str) and (sheet.lists(what) or not (is_notation(rules, what) or is_trait(rules, what))):
            return sheet.dress(actor, what)
        actor = sheet.dress(actor, None)
    if not is_notation(rules, what):
        return replace(actor, trait=parse_trait(rules, what))
    expression(str(what))
    _check_whole(actor, "Dice notation")
    return replace(actor, notation=str(what))


def _check_whole(actor: Actor, what: str) -> None:
    amounts = [modifier.value for modifier in actor.modifiers] + [feature.effect or ZERO for feature in actor.features]
    if actor.edge is not None or any(amount.denominator != 1 for amount in amounts):
        raise FudgeError(f"{what} gives whole numbers, with no Edge die. To use fractions, roll a trait such as Fair.")


def _value(rules: Ruleset, trait: Trait | None) -> Fraction:
    return ZERO if trait is None else parse_trait(rules, trait)


def read_action(rules: Ruleset, what: Trait, request: Request) -> Action:
    against = request.get("against", {})
    for keywords, kind in ((request, Request), (against, Side)):
        for keyword in keywords:
            if keyword not in kind.__optional_keys__:
                raise TypeError(
                    f"Unknown keyword {keyword!r}. Choose among {', '.join(sorted(kind.__optional_keys__))}."
                )
    difficulty, opponent = request.get("difficulty"), request.get("opponent")
    if opponent is None and difficulty is None and against.get("sheet") is not None:
        opponent = what  # Like against like.
    odf, ddf, time, round = request.get("odf"), request.get("ddf"), request.get("time"), whole(request.get("round", 1))
    combat = odf is not None or ddf is not None
    if difficulty is not None and opponent is not None:
        raise FudgeError("An action has a difficulty or an opponent, not both. Leave one out.")
    if opponent is None and any(value for key, value in against.items() if key != "scale" or not combat):
        raise FudgeError("Something is given for an opponent, but there is none. Add one with --opponent.")
    if not 1 <= round <= LARGEST:
        raise FudgeError(f"Rounds count from 1 to {LARGEST:,}, so {round} is not one.")
    if request.get("longer") and not time:
        raise FudgeError("Making something last longer needs its usual time. Add it with --time.")
    if difficulty is None and opponent is None:
        if combat:
            raise FudgeError("Damage needs something to beat. Add --opponent, or --difficulty for a ranged attack.")
        difficulty = 0 if time else None  # The result itself then counts as shifts.
    if opponent is not None and rules.contest.rollers == "one" and is_notation(rules, opponent):
        raise FudgeError("Only one side rolls under these rules. Give the opponent as a trait or a number.")
    situational = isinstance(what, str) and fold(what) == SITUATIONAL
    actor = read_actor(rules, ACTOR, 0 if situational else what, request, combat=combat)
    if situational:
        _check_whole(actor, "A situational roll")
    attack = None
    if combat:
        scales = _value(rules, request.get("scale")), _value(rules, against.get("scale"))
        attack = (_value(rules, odf) + scales[0], _value(rules, ddf) + scales[1])
    return Action(
        actor,
        None if opponent is None else read_actor(rules, OPPONENT, opponent, against, combat=combat),
        None if difficulty is None else parse_trait(rules, difficulty),
        round,
        attack,
        situational,
        rules.time.track[find_rung(rules, time)] if time else "",
        request.get("longer", False),
    )
