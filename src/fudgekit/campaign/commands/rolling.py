"""Rolling, amending a roll, releasing its outcome, and dividing its shifts."""

from fractions import Fraction
from typing import Annotated, ClassVar, Literal

from msgspec import Meta
from msgspec.structs import replace

from fudgekit.api.amending import aspect_amendment
from fudgekit.api.requests import Request, read_action
from fudgekit.api.sides import ACTOR, OPPONENT, SITUATIONAL, Side
from fudgekit.campaign import battles, bouts, rolls, secrets
from fudgekit.campaign.deciding import Command, Desk, ForbiddenError, Word, Words, find
from fudgekit.campaign.records import Character, Check, Visibility
from fudgekit.campaign.sides import at_table, sheet_in_play
from fudgekit.campaign.story import Line, Reach
from fudgekit.campaign.wording import reworded
from fudgekit.characters import spending
from fudgekit.characters.equipment import without_secrets
from fudgekit.characters.lookup import sure_kind
from fudgekit.characters.rolling import qualities
from fudgekit.characters.stress import make_thing, take_stress
from fudgekit.dice.source import RecordedDice
from fudgekit.errors import FudgeError, IllegalMoveError
from fudgekit.formats.telling import division_words
from fudgekit.rules import amending
from fudgekit.rules.actions import Action
from fudgekit.rules.amending import Amendment
from fudgekit.rules.items import modifiers_from, reaching
from fudgekit.rules.numbers import ZERO, whole
from fudgekit.rules.rolls import roll_action
from fudgekit.rules.shifts import Contender, Spending, divide_shifts, who_rolls
from fudgekit.rules.traits import Modifier
from fudgekit.text import fold

Faces = Annotated[str, Meta(max_length=2000)]
NO_DIFFICULTY = "none"


class Roll(Command, frozen=True, tag="roll"):
    """Roll a character's trait by name, or a level, or dice notation. With no trait it is a situational roll."""

    players: ClassVar[bool] = True
    trait: Annotated[str, Meta(max_length=1000)] = ""
    character: Word = ""
    modifiers: Words = ()
    hidden: Words = ()
    difficulty: Word = ""
    opponent: Word = ""
    against: Word = ""
    secret: bool = False
    visibility: Visibility | None = None
    dice: Faces = ""
    opponent_dice: Faces = ""
    unlisted: Word = ""
    scale: bool = False
    time: Word = ""
    longer: bool = False
    call: Word = ""

    def _sides(self, desk: Desk) -> tuple[Character | None, str, Character | None, str]:
        """The roller and its trait, then the opponent and its. With one roller, the rules say which is which."""
        character = desk.mine(self.character) if self.character else None
        other = desk.seen(self.against) if self.against else None
        trait = find(desk.campaign.calls, self.call, "call").trait if self.call else self.trait or SITUATIONAL
        opposing = self.opponent or (
            next(iter(other.sheet.skills), trait) if other and other.sheet.thing else trait if other else ""
        )
        if desk.gm and character and other and desk.rules.contest.rollers == "one" and not other.sheet.thing:
            first, second = (
                Contender(one.id, one.player, sum((skill.level for skill in one.sheet.skills.values()), ZERO))
                for one in (character, other)
            )
            if who_rolls(first, second) is second and not (self.modifiers or self.hidden):
                return other, opposing, character, trait
        return character, trait, other, opposing

    @reworded()
    def read(self, desk: Desk) -> Check:
        """The roll before its dice."""
        rules, campaign = desk.rules, desk.campaign
        desk.only_gm(self.hidden or self.secret or self.opponent_dice, "add secrets or the opponent's dice")
        character, trait, other, opposing = self._sides(desk)
        request = Request(modifiers=self.modifiers, hidden=self.hidden, time=self.time or None, longer=self.longer)
        request["round"] = now.round if (now := battles.standing(campaign)) and self.character in now.members else 1
        difficulty: Fraction | str | None = None if fold(self.difficulty) in ("", NO_DIFFICULTY) else self.difficulty
        secret = self.secret
        if self.call:
            call = campaign.calls[self.call]
            if self.character not in call.characters or any(
                reply.character == self.character for reply in call.replies
            ):
                raise IllegalMoveError("That character is not asked for this roll, or has made it already.")
            difficulty, secret = call.difficulty, call.secret
        elif character and not (self.difficulty or opposing):
            difficulty, secret = (
                campaign.scene.difficulty,
                secret or (campaign.scene.secret and campaign.scene.difficulty is not None),
            )
        if character:
            unlisted = sure_kind(rules, trait) if self.call else self.unlisted or None
            request |= {"sheet": sheet_in_play(character), "unlisted": unlisted}
            request["scale"] = character.sheet.scale if self.scale else None
        if other:
            # A slip is queried by naming the sheet's traits, which a player may not learn of another's.
            against = Side(sheet=sheet_in_play(other), scale=other.sheet.scale if self.scale else None)
            request["against"] = (
                against if desk.gm and self.opponent else against | {"unlisted": sure_kind(rules, opposing)}
            )
        action = read_action(rules, trait, request | {"difficulty": difficulty, "opponent": opposing or None})
        if character and not action.situational:
            actor = at_table(rules, campaign.scene, character, action.actor)
            action = replace(
                action,
                actor=replace(actor, modifiers=actor.modifiers + (() if other else _auras(desk, character, action))),
            )
        if other and action.opponent:
            action = replace(action, opponent=at_table(rules, campaign.scene, other, action.opponent))
        unseen = (character and not character.player) or (other and other.hidden)
        visibility: Visibility = self.visibility or ("gm" if unseen else "public")
        ids = (character.id if character else "", desk.author)
        return Check(*desk.new(), *ids, action, (), visibility, other.id if other else "", secret, self.call)

    def decide(self, desk: Desk) -> None:
        check = self.read(desk)
        roll = roll_action(desk.typed({ACTOR: self.dice, OPPONENT: self.opponent_dice}), desk.rules, check.action)
        rolls.tidy(desk, rolls.settle(desk, check, roll))
        for id, actor in ((check.character, ACTOR), (check.against, OPPONENT)):
            # Players see their own Edge die, so a roll that they do not see must leave it free.
            if (one := desk.campaign.characters.get(id)) and (check.visibility != "gm" or not one.player):
                rolls.fix_edge(desk, one, actor, roll.draws)


def _auras(desk: Desk, character: Character, action: Action) -> tuple[Modifier, ...]:
    """What the items of its foes in the fight do to this roll, such as one of morale."""
    members = [id for id in desk.campaign.battle.members if id == character.id or secrets.is_seen(desk.campaign, id)]
    if character.id not in members or action.actor.notation:
        return ()
    foes = [
        one
        for one in battles.fighters(desk.campaign, members).values()
        if one.side != character.side and not one.is_out
    ]
    auras = reaching((aura for foe in foes for aura in foe.auras), qualities(character.sheet))
    return modifiers_from(auras, [fold(action.actor.skill)])


_SPENT = {
    "level": "spends a point for a level",
    "lower": "spends a point to lower the opponent's roll",
    "dice": "spends a point in place of the dice",
    "succeed": "spends a point to succeed",
    "invoke": "invokes",
    "reroll": "rerolls by invoking",
    "item": "uses",
}


class Amend(Command, frozen=True, tag="amend"):
    """Change a character's latest roll with a point, an aspect or an item. The original stays in the log."""

    players: ClassVar[bool] = True
    character: Word
    use: Literal["level", "lower", "dice", "succeed", "invoke", "reroll", "item"]
    name: Word = ""
    roll: Word = ""
    dice: Faces = ""

    def _amendment(self, desk: Desk, character: Character, latest: secrets.Amendable, skill: str) -> Amendment:
        if self.use == "item":
            if self.name not in latest.offers:
                # The use is checked first, so that a spent item is named as the cause.
                spending.item_use(without_secrets(character.sheet), self.name, skill)
                raise IllegalMoveError(f"{self.name} is not on offer for this roll.")
            return spending.item_use(without_secrets(character.sheet), self.name, skill)
        if self.use not in ("invoke", "reroll"):
            return Amendment(self.use)
        aspects = desk.campaign.scene.aspects
        free = next((one for one in aspects if fold(one.name) == fold(self.name) and one.free and not one.hidden), None)
        if free:
            desk.set_scene(aspects=tuple(replace(one, free=one.free - 1) if one is free else one for one in aspects))
        return aspect_amendment(character.sheet, self.name, self.use == "reroll", bool(free))

    def decide(self, desk: Desk) -> None:
        rules, character = desk.rules, desk.mine(self.character)
        latest = secrets.amendable(desk.campaign, character.id, gm=desk.gm)
        if latest is None or self.roll not in ("", latest.id):
            raise IllegalMoveError(
                "That roll is closed. Only the latest can be amended, until its consequences are applied."
            )
        check, bout = desk.campaign.checks.get(latest.id), desk.campaign.bouts.get(latest.id)
        if (self.use == "lower" and not latest.opposed) or (self.use == "succeed" and not latest.unopposed):
            raise IllegalMoveError("A point lowers a lone opponent's roll, and buys success only against a difficulty.")
        # Only where the player knows, or the refusal would tell them.
        if self.use == "succeed" and check and check.told and rolls.replayed(rules, check).outcome == "success":
            raise IllegalMoveError("The roll has succeeded already, so keep the point.")
        actor = check.action.actor if check else None
        if bout:
            actor = getattr(bout.fighters[bout.ids.index(character.id)], bouts.role_of(bout, character.id))
        assert actor is not None
        amendment = self._amendment(desk, character, latest, actor.skill)
        desk.write(character, spending.pay(rules, character.sheet, amendment))
        text = f"{character.name} {_SPENT[self.use]} {amendment.name}".strip() + (", for free" * amendment.free)
        unseen = bout and not all(secrets.is_seen(desk.campaign, id) for id in bout.ids)
        desk.say_of(character, text, _reach(check) if check else "secret" if unseen else "open")
        fresh = desk.typed({actor.name: self.dice if self.use == "reroll" else ""})
        with bouts.by_name([character]):
            if check:
                rolls.settle(desk, check, amending.amend(fresh, rolls.replayed(rules, check), amendment), amended=True)
            elif bout:
                target = next(id for id in bout.ids if (id != character.id) == (self.use == "lower"))
                kept = amending.kept_draws(bout.draws, character.id, amendment)
                bouts.settle(desk, bouts.amended(rules, bout, target, amendment), RecordedDice(kept, fresh))
            fresh.finish(spare_tie_break="situational" in rules.tie_breakers)


def _reach(check: Check) -> Reach:
    """What is done with a roll goes no further than the roll did."""
    return "open" if check.visibility == "public" else "private" if check.is_known else "secret"


def _check_revealed(desk: Desk, *ids: str) -> None:
    for id in ids:
        if (one := desk.campaign.characters.get(id)) and one.hidden:
            raise IllegalMoveError(f"{one.name} is hidden, so the players would hear nothing. Reveal it first.")


class Release(Command, frozen=True, tag="release"):
    """Tell the players the outcome of a roll or an exchange, and any offer from an item, without the degree."""

    roll: Word

    def decide(self, desk: Desk) -> None:
        if bout := desk.campaign.bouts.get(self.roll):
            _check_revealed(desk, *bout.ids)
            bouts.tell_outcome(desk, bout, "open")
            desk.put(replace(bout, told=True))
            return
        check = find(desk.campaign.checks, self.roll, "roll")
        if check.action.difficulty is None and check.action.opponent is None:
            raise IllegalMoveError("That roll had nothing to beat, so it has no outcome to release.")
        _check_revealed(desk, check.character)
        rolls.tell_outcome(desk, check)


class Divide(Command, frozen=True, tag="divide"):
    """Divide the shifts of a character's latest roll. With `make`, the thing made stays at the table."""

    players: ClassVar[bool] = True
    character: Word
    shifts: int | None = None
    quality: int = 0
    time: int = 0
    base: Word = ""
    longer: bool = False
    stress: int = 0
    target: Word = ""
    hand: int = 0
    make: Word = ""
    properties: Annotated[tuple[Word, ...], Meta(max_length=10)] = ()
    amounts: Annotated[tuple[Word, ...], Meta(max_length=10)] = ()
    boxes: int = 0

    def decide(self, desk: Desk) -> None:
        rules, character = desk.rules, desk.mine(self.character)
        if self.shifts is not None and not desk.gm:
            raise ForbiddenError("Only the GM can divide shifts that were not rolled.")
        latest = secrets.amendable(desk.campaign, character.id, gm=desk.gm)
        check = desk.campaign.checks.get(latest.id) if latest else None
        shifts = self.shifts if self.shifts is not None else latest.shifts if latest else None
        if shifts is None and check and desk.gm:
            shifts = rolls.replayed(rules, check).degree
        if shifts is None:
            raise IllegalMoveError("There are no shifts to divide. Roll first, or if they are secret, ask the GM.")
        made = tuple(
            (name, whole(amount or 0)) for name, amount in zip(self.properties, self.amounts, strict=False) if name
        )
        if (made or self.boxes) and not self.make:
            raise FudgeError("Name the thing that is being made.")
        parts = Spending(self.quality, self.time, self.stress, made, self.boxes, self.hand, self.base, self.longer)
        words = ", ".join(division_words(rules, divide_shifts(rules, shifts, parts)))
        deed = f"makes {self.make}" if self.make else "divides the shifts"
        reach = _reach(check) if check and self.shifts is None else "open"
        desk.say_of(character, f"{character.name} {deed}: {words}", reach)
        if self.make:
            desk.put(
                Character(
                    *desk.new(),
                    make_thing(self.make, parts),
                    character.seat,
                    character.player,
                    hidden=character.hidden,
                    approved=True,
                )
            )
        victim = character if self.stress < 0 else desk.seen(self.target) if self.stress and self.target else None
        if victim and (desk.gm or victim is character):
            desk.write(victim, take_stress(rules, victim.sheet, abs(self.stress)))
        elif victim:
            desk.story.lines.append(Line(f"The stress is for {victim.name}, and the GM marks it", "open", (victim.id,)))
        if check and self.shifts is None:
            desk.drop(check)
