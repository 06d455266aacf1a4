"""Files and lines as word processors, spreadsheets and chats leave them."""

from pathlib import Path

import pytest
from support import answer, fudge, house, refusal

from fudgekit import FudgeError, LimitError, import_sheet, load_rules, load_sheet, parse_trait, roll, save_sheet
from fudgekit.formats.fighter_line import read_foe
from fudgekit.formats.rules_file import parse_rules
from fudgekit.formats.rules_writer import write_rules
from fudgekit.formats.sheet_file import parse_sheet
from fudgekit.formats.sheet_writer import write_sheet

RULES = house()
SHEET = 'format = 1\nname = "Zoë"\nnotes = "Says “no” – it’s\xa0her way"  # “Why?”\n[skills]\nBow = "Good"\nAxe = -1\n'


def levels(imported):
    return {name: skill.level for name, skill in imported.sheet.skills.items()}


@pytest.mark.parametrize(
    "text",
    [
        SHEET.replace('"Zoë"', "“Zoë”").replace('"Good"', "‘Good’"),
        SHEET.replace('"Zoë"', "„Zoë“").replace('"Good"', '"Good”'),
        SHEET.replace(" = ", "\xa0=\xa0"),
        SHEET.replace("-1", "–1"),
        f"```toml\n{SHEET}```\n",
        SHEET.replace("format = 1", 'format = "1"'),
        SHEET.replace("format = 1", "format = 1.0"),
        SHEET.replace("Good", "\u200eＧｏ\xadｏｄ"),
    ],
)
def test_toml_is_mended_outside_its_strings(text):
    clean = parse_sheet(RULES, SHEET)
    Path("zoe.toml").write_text(text, "utf-8")
    assert load_sheet("zoe.toml") == import_sheet("zoe.toml").sheet == clean
    assert fudge("sheet set zoe.toml Axe=Great").code == 0
    assert (load_sheet("zoe.toml").skills["Axe"].level, load_sheet("zoe.toml").notes) == (2, clean.notes)
    assert "# “Why?”" in Path("zoe.toml").read_text("utf-8")


def test_an_error_keeps_its_line_after_mending():
    with pytest.raises(FudgeError, match="line 3"):
        parse_rules("```\nname = “A”\ndice = \n```")


@pytest.mark.parametrize(
    "text", ['extends = "fudge"\nExtends = "fate-core"', 'skills.known = { Bow = "hard", bow = "easy" }']
)
def test_a_key_in_two_spellings_is_refused(text):
    with pytest.raises(FudgeError, match="twice"):
        parse_rules(text)
    with pytest.raises(FudgeError, match="twice"):
        parse_sheet(RULES, "skills.Bow = { level = 1, Level = 2 }", "Al")


def test_a_respelt_entry_survives_writing_the_rules():
    rules = load_rules(house(fate__consequences__Mild=False), {"fate.consequences.mild": 3})
    assert parse_rules(write_rules(rules)).fate.consequences == {"Mild": 3, "Moderate": 4, "Severe": 6}


def test_an_unset_part_of_an_entry_survives_writing_the_rules():
    rules = parse_rules("fatigue.activities.mental-attack.limit = false")
    assert parse_rules(write_rules(rules)).fatigue.activities["mental-attack"].limit is None


@pytest.mark.parametrize("piece", ['\\"', '\\"”'])
def test_a_long_unclosed_string_is_refused(piece):
    with pytest.raises(FudgeError, match="not valid TOML"):
        parse_rules("name = " + piece * 100_000)


@pytest.mark.parametrize("word", ["a½", "a＋", "a–", "a\x1bb", "a\nb"])
def test_a_ladder_word_must_read_back(word):
    with pytest.raises(FudgeError, match="cannot be a ladder word"):
        house(ladder__words=[word, "b"])


def test_thousands_are_never_taken_for_decimals():
    assert parse_trait(house("tenths"), "0,500") == parse_trait(house("tenths"), "1,5") - 1
    assert "thousands" in refusal("roll 1,000")
    read = import_sheet(text="Al\nEP: 1,000\nSkills\nBow: Good\nGear\n- Gold x1,000")
    assert (read.sheet.experience, read.unread) == (0, ("Experience: 1,000",))
    assert [(gear.name, gear.quantity) for gear in read.sheet.gear] == [("Gold", 1000)]


def test_a_fraction_is_never_taken_for_a_label():
    with pytest.raises(FudgeError, match="not a modifier"):
        roll(0, modifiers=["+1 1/3rd"], rules="fudge-edge")


@pytest.mark.parametrize(
    "line", ["3x Guard: Fair, ODF 2", "Guard: Fair, ODF 2\xa0x3.", "Guard: Fair\tx3; ODF 2", "Guard ×3 : Fair, ODF 2"]
)
def test_a_fighters_count(line):
    assert read_foe(RULES, line) == read_foe(RULES, "Guard: Fair, ODF 2 x3")


@pytest.mark.parametrize("parts", ["Scale 1, Scale 3", "Strength 1, strength 2", "defence 2, defense Dodge"])
def test_a_fighters_figure_stands_once(parts):
    with pytest.raises(FudgeError, match="twice"):
        read_foe(RULES, f"Guard: Fair, {parts}")


@pytest.mark.parametrize(
    "text",
    [
        "Al\n\nSkill,Level,Cost\nBow,Good,4\nAxe,-1,1\n,,\n",
        "sep=;\nAl;\nSkill;Level\nBow;Good\nAxe;Mediocre",
        '"Al",""\n"Skill","Level"\n"Bow","Good"\n"Axe","Mediocre"',
        "Al\nSkills\nB\xadow：Good\n\u200eAxe: Mediocre\u200e",
    ],
)
def test_spreadsheets_and_invisible_marks(text):
    read = import_sheet(text=text)
    assert (read.sheet.name, levels(read), read.unread) == ("Al", {"Bow": 1, "Axe": -1}, ())


def test_mixed_encodings_are_read_and_remarked():
    read = import_sheet(text="Zoë\nSkills\nÉpée: Good\n".encode() + "Café: Fair".encode("cp1252"))
    assert (read.sheet.name, levels(read)) == ("Zoë", {"Épée": 1, "Café": 0})
    assert "Windows-1252" in read.remarks[-1]


@pytest.mark.parametrize("start", [r"{\rtf1\ansi Al\par", "%PDF-1.4"])
def test_a_document_is_not_read_as_text(start):
    with pytest.raises(FudgeError, match="Save it as plain text"):
        import_sheet(text=f"{start}\nBow: Good")


@pytest.mark.parametrize("text", ["Skills\nnotes +1\nname Good", "Bow: Good\nGifts\n- Big (counts as 5000)"])
def test_an_imported_sheet_can_be_opened(text):
    sheet = import_sheet(text=f"Al\n{text}").sheet
    assert parse_sheet(RULES, write_sheet(RULES, sheet)) == sheet


def test_a_campaigns_attribute_is_spaced_as_on_a_sheet():
    assert house(creation__attributes=["Damage \xa0Capacity"]).creation.attributes == ("Damage Capacity",)


def test_an_unread_item_keeps_its_figures():
    items = '{"type": "skill", "name": "Bow", "system": {"level": 1}}'
    items += ', {"type": "equipment", "name": "Axe", "system": {"odf": "d6", "quantity": 7}}'
    assert import_sheet(text=f'{{"items": [{items}]}}').unread == ("Axe (equipment, odf d6, quantity 7)",)


def test_a_sheet_too_large_to_open_is_not_written():
    sheet = import_sheet(text="Al\nBow: Good\nNotes\n" + ('"' * 90_000 + "\n") * 6).sheet
    with pytest.raises(LimitError, match="1 MB"):
        save_sheet(sheet, "al.toml")
    assert not Path("al.toml").exists()


def test_notes_that_look_like_toml_are_left_alone():
    notes = "a." * 30 + "a\n\n\n\n[[gear]]"
    Path("al.toml").write_text(f'name = "Al"\nnotes = """{notes}"""\n')
    answer("sheet set al.toml Bow=Good")
    assert load_sheet("al.toml").notes == notes
