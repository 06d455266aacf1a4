"""What must hold for any input to a parser. `tools/fuzz.py` and `test_mutated_input.py` both check these.

A property takes bytes, of which the first chooses the rules. It returns whether the input was accepted. A refusal is a
`FudgeError`, and any other exception is a fault.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import fudgekit
from fudgekit import FudgeError, LimitError, Ruleset, Sheet
from fudgekit.dice.notation import odds as notation_odds
from fudgekit.dice.notation.parser import parse
from fudgekit.formats.decoding import to_data
from fudgekit.formats.fighter_line import foe_fighter, read_foe
from fudgekit.formats.files import decode_text
from fudgekit.formats.rules_file import PRESETS, parse_rules, preset_text
from fudgekit.formats.rules_writer import write_rules
from fudgekit.formats.sheet_file import parse_sheet
from fudgekit.formats.sheet_writer import edit_sheet, write_sheet
from fudgekit.rules.granularity import SYSTEMS
from fudgekit.rules.traits import parse_modifier, show_amount

ROOT = Path(__file__).parents[2]
RULES = [fudgekit.load_rules("fudge", {"granularity.system": system}) for system in SYSTEMS]
RULES += [fudgekit.load_rules(name) for name in ("fate-core", "edgerunner", ROOT / "examples/fudge.toml")]
EDGE, FATE = list(SYSTEMS).index("edge"), len(SYSTEMS)


def _split(data: bytes) -> tuple[Ruleset, bytes]:
    return RULES[data[0] % len(RULES) if data else 0], data[1:]


def _typed(data: bytes) -> tuple[Ruleset, str]:
    """Text as a command line delivers it, broken bytes included."""
    rules, rest = _split(data)
    return rules, rest.decode(errors="surrogateescape")


def notation(data: bytes) -> bool:
    _, text = _typed(data)
    try:
        expression = parse(text)
    except FudgeError:
        return False
    assert parse(str(expression)) == expression
    with suppress(LimitError):
        plan = notation_odds._plan(expression.root)
        if plan.work < 20_000:
            odds = plan.run()
            assert plan.low <= min(odds.weights) <= max(odds.weights) <= plan.high
            assert 0 <= odds.cut_off < 1e-6
            assert fudgekit.explain(fudgekit.roll(f"d1+({expression.root})", seed=1)).encode()
    return True


def traits(data: bytes) -> bool:
    rules, text = _typed(data)
    accepted = False
    with suppress(FudgeError):
        value = fudgekit.parse_trait(rules, text)
        accepted = True
    if accepted:
        assert fudgekit.parse_trait(rules, fudgekit.show_trait(rules, value)) == value
    try:
        modifier = parse_modifier(rules, text)
    except FudgeError:
        pass
    else:
        accepted = True
        assert parse_modifier(rules, show_amount(rules, modifier.value)).value == modifier.value
    for request in ({"what": text}, {"advantages": [text]}, {"dice": text}, {"what": "3d6!+2dFro=-1", "dice": text}):
        with suppress(FudgeError):
            assert fudgekit.explain(fudgekit.roll(**({"what": 1} | request), opponent=0, rules=rules, seed=1))
            accepted = True
    return accepted


def _keeps(rules: Ruleset, sheet: Sheet) -> None:
    """A sheet that was read can be written, reread, checked and exported."""
    text = write_sheet(rules, sheet)
    assert parse_sheet(rules, decode_text(text.encode())) == sheet
    fudgekit.check_sheet(sheet, rules=rules)
    exports = {kind: fudgekit.export_sheet(sheet, kind, rules=rules).encode() for kind in ("json", "markdown", "html")}
    if sheet.trait_names():
        assert fudgekit.import_sheet(text=exports["json"], rules=rules).sheet == sheet


def fighters(data: bytes) -> bool:
    rules, text = _typed(data)
    try:
        foe = read_foe(rules, text, files=False)
        fighter = foe_fighter(rules, foe)
    except FudgeError:
        return False
    _keeps(rules, foe.sheet)
    if not fighter.melee.features:
        with suppress(FudgeError):
            fudgekit.play_fight([fighter], ["Rat: 0"], rules=rules, seed=1)
    return True


def imports(data: bytes) -> bool:
    rules, content = _split(data)
    try:
        imported = fudgekit.import_sheet(text=content, rules=rules)
    except FudgeError:
        return False
    assert all(line in imported.sheet.notes for line in imported.unread)
    _keeps(rules, imported.sheet)
    return True


def sheets(data: bytes) -> bool:
    rules, content = _split(data)
    try:
        text = decode_text(content)
        sheet = parse_sheet(rules, text, "Unnamed")
    except FudgeError:
        return False
    _keeps(rules, sheet)
    with suppress(FudgeError):
        changed = fudgekit.award(sheet, 1)
        assert parse_sheet(rules, edit_sheet(rules, text, changed, "Unnamed"), "Unnamed") == changed
    for name in sheet.trait_names()[:2]:
        with suppress(FudgeError):
            assert fudgekit.explain(fudgekit.roll(name, sheet=sheet, rules=rules, seed=1))
    return True


def rules_files(data: bytes) -> bool:
    try:
        rules = parse_rules(decode_text(data[1:]))
    except FudgeError:
        return False
    for extends in (None, "edgerunner"):
        assert to_data(parse_rules(write_rules(rules, extends))) == to_data(rules)
    for level in (rules.ladder.lowest - 1, 0, rules.ladder.highest):
        value = level + rules.system.notation.grain
        assert fudgekit.parse_trait(rules, fudgekit.show_trait(rules, value)) == value
    assert fudgekit.explain(fudgekit.roll(1, opponent=0, rules=rules, seed=1))
    assert sum(fudgekit.odds(1, difficulty=0, rules=rules).levels.values()) == 1
    with suppress(FudgeError):
        _keeps(rules, fudgekit.new_sheet("Kit", skills=["Bow"], random=True, seed=1, rules=rules))
    with suppress(FudgeError):
        fudgekit.effort(["tiring", "fencing:9"], endurance=0, rules=rules, seed=1)
    return True


class Target(NamedTuple):
    check: Callable[[bytes], bool]
    seeds: list[bytes]


def _lines(*lines: str) -> list[bytes]:
    return [bytes([index]) + line.encode() for line in lines for index in range(len(RULES))]


def _files(rules: int, *patterns: str) -> list[bytes]:
    return _under(rules, (path.read_bytes() for pattern in patterns for path in sorted(ROOT.glob(pattern))))


def _under(rules: int, contents: Iterable[bytes]) -> list[bytes]:
    return [bytes([rules]) + content for content in contents]


_SHEETS = _files(EDGE, "examples/party/*.toml", "examples/foes/*.toml", "tests/stress/seeds/sheet*.toml")
_SHEETS += _files(FATE, "examples/fate/*.toml")
_MARA = fudgekit.load_sheet(ROOT / "examples/party/mara.toml", rules=RULES[EDGE])
_EXPORTS = [fudgekit.export_sheet(_MARA, kind, rules=RULES[EDGE]).encode() for kind in ("markdown", "json")]

TARGETS = {
    "notation": Target(
        notation, _lines("/r 4dF+2[sword] # gate", "6dFkh4-(d%*2)", "2d6ro<=2!>=5", "4dF.1rr=-1", "4d6dl1×−1")
    ),
    "traits": Target(
        traits,
        _lines("Good+", "Superb+1", "Fair [5]", "Good [+1.7]", "Legendary (+4)", "-1 1/3 mud", "cover: +0,4", "++-0 +")
        + _lines("[+][ ][-][+]", "3,3,6 2 + -", "Good vs Fair: +1"),
    ),
    "fighters": Target(
        fighters,
        _lines("Guard: Fair, ODF 2, DDF 1 x3", "Ogre: Good; Scale 3, minor, Hurt, -1 mud, fault Slow, defence Poor")
        + _lines("Elf: +2, Strength Good, initiative 1, edge +, tired, advantage Good, weapon Weapon"),
    ),
    "typed": Target(
        imports, _files(EDGE, "tests/importing/sheets/*.txt", "tests/stress/seeds/*.txt") + _under(EDGE, _EXPORTS[:1])
    ),
    "json": Target(imports, _files(0, "tests/stress/seeds/*.json") + _under(EDGE, _EXPORTS[1:])),
    "sheets": Target(sheets, _SHEETS),
    "rules": Target(
        rules_files,
        _files(0, "examples/fudge.toml", "tests/stress/seeds/rules*.toml")
        + _under(0, (preset_text(name).encode() for name in PRESETS if name != "fudge"))
        + _under(0, (f"[{part}".encode() for part in preset_text("fudge").split("\n[")[1:])),
    ),
}
