"""Three campaigns, each from an empty folder to its second night, through the `fudge` command alone."""

from pathlib import Path

import pytest
from support import answer, fudge, refusal

from fudgekit import load_rules, load_sheet
from fudgekit.characters.condition import marks_of

SWORD = """
[[gear]]
name = "Old sword"
skill = "Fencing"
odf = 3
[[gear.effects]]
traits = ["attack", "defence"]
value = "-1/3"
until_day = 30
hidden = true
"""
RING = '\n[[gear]]\nname = "Ring"\n[[gear.effects]]\nvalue = 1\nuses = 2\n'
AXE = '\n[[gear]]\nname = "Axe"\nskill = "Axe"\nodf = 2\n'
FOES = '"Guard: Mediocre, ODF 2, DDF 1, minor x5" "Ogre: Fair, Scale 3"'
PARTY = 'ada.toml bryn.toml "cor.toml, skill Staff" "dov.toml, skill Knife, ODF 1"'


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*lines):
    for line in lines:
        done = fudge(line)
        assert done.code == 0, done.err
    return done.out


def add(file, text):
    Path(file).write_text(Path(file).read_text("utf-8") + text, "utf-8")


@pytest.fixture
def fantasy(empty_folder):
    run(
        "rules init --system edge --set granularity.rounding=damage --set fatigue.enabled=true --set links.method=pools"
    )
    run(*(f"sheet new {name}.toml" for name in ("ada", "bryn", "cor", "dov")))
    run(
        "sheet set ada.toml Agility=Great --pool 2",
        "sheet set ada.toml Fencing=Great+ Dodge=Good Running=Good- --attribute Agility --pool 1",
        "sheet set bryn.toml Strength=Great Axe=Great",
        "sheet set cor.toml Medicine=Great Staff=Fair+",
        "sheet set dov.toml Knife=Good Running=Fair+",
    )
    for file, gear in (("ada.toml", SWORD), ("bryn.toml", AXE), ("cor.toml", RING)):
        add(file, gear)


def test_building_says_what_is_left_in_a_pool(fantasy):
    assert "and 13 in the Agility pool" in run("sheet set ada.toml Notice=Good")


def test_a_wildcard_passes_over_the_rules_file(fantasy):
    everything = " ".join(sorted(file.name for file in Path().glob("*.toml")))
    assert set(answer(f"party {everything}")["best"]) == {"Ada", "Bryn", "Cor", "Dov"}
    assert run(f"sheet award {everything} --experience 1").count("has 1 EP") == 4
    assert "rules file" in refusal("party fudge.toml")


def test_deferred_rounding_shows_the_margin_that_the_damage_came_from(fantasy):
    blow = 'roll --sheet ada.toml --opponent-sheet bryn.toml --attack --dice "+000 +" --opponent-dice "0000 -"'
    assert "wins by 1, 5 damage" in run(blow)
    assert "margin +1 2/3, ODF +3, DDF +0" in run(blow)
    played = run(f"fight {PARTY} vs {FOES} --play --seed 3")
    assert "Cor hits Guard 3 by 4 (margin +4 2/3, ODF -1, DDF +1): 3 damage" in played


@pytest.mark.parametrize("rules", ["", "--set combat.order=alternating", "--set wounds.graze=true"])
@pytest.mark.parametrize("seed", range(3))
def test_the_next_fight_starts_with_the_wounds_of_the_last(fantasy, rules, seed):
    played = answer(f"fight {PARTY} vs {FOES} --play --write --seed {seed} {rules}")
    assert played["written"] == ["ada.toml", "bryn.toml", "cor.toml", "dov.toml"]
    house = load_rules("fudge.toml")
    marks = [list(marks_of(house, load_sheet(file, rules=house))) for file in played["written"]]
    assert marks == [fighter["marks"] for fighter in played["fighters"][:4]]
    assert any(map(any, marks))


def test_writing_needs_each_sheet_once(fantasy):
    before = Path("ada.toml").read_text("utf-8")
    for party in ('"ada.toml x2"', "ada.toml ./ada.toml", '"Hero: Good"'):
        assert "only once" in refusal(f"fight {party} vs {FOES} --play --write")
    assert "--play" in refusal(f"fight ada.toml vs {FOES} --write")
    assert Path("ada.toml").read_text("utf-8") == before


def test_the_starter_sheets_gear_can_be_uncommented_after_skills_are_added(fantasy):
    lines = Path("dov.toml").read_text("utf-8").splitlines()
    start = lines.index("# [[gear]]")
    Path("dov.toml").write_text("\n".join(lines[:start] + [line.removeprefix("# ") for line in lines[start:]]), "utf-8")
    dov = load_sheet("dov.toml", rules="fudge.toml")
    assert (list(dov.skills), dov.gear[0].name) == (["Knife", "Running"], "Rapier")


def test_a_lost_melee_takes_the_other_sheets_damage(fantasy):
    blow = 'roll --sheet ada.toml --opponent-sheet bryn.toml --attack --dice "0000 0" --opponent-dice "++00 0"'
    assert [answer(blow)[key] for key in ("damage", "damage_taken", "wound_taken")] == [0, 6, "Very Hurt"]
    assert answer(blow + " --scale 1 --opponent-scale 3")["damage_taken"] == 8
    assert "takes 6 damage: Very Hurt" in run(blow)
    assert "damage_taken" not in answer(blow + " --set combat.order=alternating")


def test_wounds_and_fatigue_slow_a_runner_until_healed_and_rested(fantasy):
    race = "race ada.toml dov.toml Hare=Mediocre --skill Running --dice 0 --dice 0 --dice 0"
    assert answer(race)["places"] == {"Ada": 1, "Dov": 2, "Hare": 3}
    run("sheet wound ada.toml 4", "effort 4 --sheet ada.toml --write")
    assert answer(race)["places"] == {"Dov": 1, "Hare": 2, "Ada": 3}
    assert "Running Good-, Hurt -1, Tired -1" in run(race)
    run("sheet heal ada.toml --result Great", "sheet rest ada.toml")
    assert answer("race ada.toml=Running dov.toml=Running --odds")["win"]["Ada"] == "2/3"
    assert "--skill" in refusal("race ada.toml dov.toml")
    assert "Did you mean" in refusal("race ada.toml=Runing dov.toml=Running")


def test_the_ring_works_twice_a_day_and_experience_buys_thirds(fantasy):
    turn = 'roll Medicine --sheet cor.toml --difficulty Great --dice "-000 0" --use ring --write'
    assert [answer(turn)["outcome"] for _ in range(2)] == ["success"] * 2
    assert "no use left" in refusal(turn)
    run("sheet next day cor.toml", turn, "sheet award ada.toml --experience 3")
    assert answer("sheet advance ada.toml Dodge")["experience"] == "5/3"
    assert "costs 2 2/3 EP, and Ada has 1 2/3" in refusal("sheet advance ada.toml Fencing")
    assert answer("sheet check ada.toml")["legal"]


def test_edgerunner():
    run("rules init --rules edgerunner", "sheet new jax.toml")
    run('sheet set jax.toml Hacking=Good Driving=Decent Guns=Decent A=1 B=1 C=1 --aspect "Ghost in the wires"')
    assert answer("roll Driving --sheet jax.toml --opponent 1 --dice ++00")["degree"] == 3
    assert run('shifts 3 --time 1 --quality 2 --base "an hour"') == "Decent quality, takes half an hour\n"
    run("shifts 4 --property Anti-Intrusion=2 --boxes 2 --make firewall.toml")
    attack = "roll Hacking --sheet jax.toml --opponent-sheet firewall.toml --dice -000"
    assert answer(attack)["degree"] == 0
    assert answer(attack + " --invoke ghost --write")["degree"] == 2
    assert [answer("sheet stress firewall.toml 2")["taken_out"] for _ in range(2)] == [False, True]
    assert "already taken out" in refusal("sheet stress firewall.toml 1")
    run("shifts 4 --property Lock=2 --property Alarm=2 --make door.toml")
    assert "Lock Decent, no roll" in run("roll Hacking --sheet jax.toml --opponent-sheet door.toml")
    assert "paid in full" in refusal('shifts -2 --time -1 --base "an hour"')
    assert run('shifts -2 --time -1 --quality -1 --base "an hour"') == "Poor quality, takes a few hours\n"
    assert answer("sheet check jax.toml")["fudge_points"] == 2
    assert answer("sheet next session jax.toml")["fudge_points"] == 3


def test_plain_fudge_on_3d6():
    rename = """'ladder.rename={Fair="Passable", Good="Able"}'"""
    run(f"rules init --set dice=3d6 --set combat.order=alternating --set combat.initiative=Agility --set {rename}")
    pasted = "Old Tam\n\nAttributes\nAgility: Great\n\nSkills\nBow: Superb\nKnife - Able\n"
    assert fudge("sheet import - --output tam.toml", input=pasted).code == 0
    assert answer("roll knife --sheet tam.toml --difficulty Passable --dice 3,3,4")["told"] == "Able knife"
    played = answer('fight "tam.toml, skill Knife" vs "Wolf: Passable, ODF 2, Agility Superb" --play --seed 2')
    assert [step["rolls"][0]["name"] for step in played["log"][0]["exchanges"]] == ["Wolf", "Old Tam"]


def test_a_pasted_weapon_finds_its_skill_or_says_that_it_has_none():
    pasted = "Orr\nStrength: Great\nAxe: Great\nGear: Battleaxe (ODF +3), Maul (ODF +4)\n"
    told = fudge("sheet import - --output orr.toml", input=pasted).err
    assert '"Battleaxe" will be used with Axe' in told
    assert '"Maul" will be used with Brawling' in told
    assert "Orr (Axe Great, ODF +5" in run('fight orr.toml vs "G: Fair" --play')
    assert answer("roll Axe --sheet orr.toml --attack --difficulty Great --dice 0000")["damage"] == 5
    assert "fights with" not in run('fight orr.toml vs "G: Fair"')
    for command in ("fight", "balance"):
        assert "Orr fights with Brawling Poor (unlisted)" in run(f'{command} "orr.toml, weapon Maul" vs "G: Fair"')


@pytest.mark.parametrize("heading", ["Gifts", "Faults", "Gear", "Aspects"])
def test_traits_may_follow_a_one_line_list(heading):
    pasted = f"Kay\n{heading}: Night vision\nGood luck\nSword: Great, Bow: Fair\nDodge: Good\n"
    assert fudge("sheet import - --output kay.toml", input=pasted).code == 0
    kay = load_sheet("kay.toml")
    assert {name: skill.level for name, skill in kay.skills.items()} == {"Sword": 2, "Bow": 0, "Dodge": 1}
    assert len(getattr(kay, heading.lower())) == 2


def test_the_fallen_do_not_race_and_the_dead_do_not_roll(fantasy):
    assert answer("race dov.toml=Runing Hare=Fair --unlisted most --dice 0 --dice 0")["places"]["Hare"] == 1
    run("sheet wound dov.toml Incapacitated")
    assert "Dov is Incapacitated, and cannot race" in refusal("race dov.toml=Running Hare=Fair")
    assert answer('roll Endurance --sheet dov.toml --dice "0000 0"')["level"] == -2
    run("sheet wound dov.toml Dead")
    assert "Dov is dead" in refusal("roll Endurance --sheet dov.toml")
