"""What a sheet brings to one side of an action."""

from fractions import Fraction

from msgspec.structs import replace

from fudgekit.characters.lookup import breaker_traits, find_trait
from fudgekit.characters.sheet import Sheet, spelling
from fudgekit.formats.files import FilePath
from fudgekit.formats.sheet_file import load_sheet
from fudgekit.rules.actors import Actor
from fudgekit.rules.ruleset import Ruleset


class SheetSide:
    def __init__(self, rules: Ruleset, source: Sheet | FilePath, unlisted: str | None) -> None:
        self.rules = rules
        self.sheet = source if isinstance(source, Sheet) else load_sheet(rules, source)
        self.unlisted = unlisted

    def lists(self, name: str) -> bool:
        return spelling(self.sheet.trait_names(), name) is not None

    def value(self, name: str) -> Fraction:
        return find_trait(self.rules, self.sheet, name).value

    def dress(self, actor: Actor, name: str | None) -> Actor:
        """The actor rolling this trait of the sheet. With no name, it keeps its own."""
        actor = replace(actor, traits=actor.traits + breaker_traits(self.rules, self.sheet))
        if name is None:
            return actor
        trait = find_trait(self.rules, self.sheet, name, self.unlisted)
        return replace(actor, trait=trait.value, skill=actor.skill or trait.name, default=not self.lists(name))
