"""Putting sheets, their changes and their ledgers into words."""

from fractions import Fraction

from fudgekit.characters.advancement import Change
from fudgekit.characters.sheet import Purchase
from fudgekit.rules.ruleset import Ruleset
from fudgekit.rules.traits import show_trait
from fudgekit.text import counted


def mixed(number: Fraction) -> str:
    """`2 2/3`, which reads better than `8/3`."""
    whole, rest = divmod(abs(number), 1)
    return f"{'-' if number < 0 else ''}{whole} {rest}" if whole and rest else str(number)


def accrual_words(accrued: Fraction) -> str:
    return f"{float(accrued):+.2f} accrued" if accrued else ""


def change_words(rules: Ruleset, change: Change, new_rules: Ruleset | None = None) -> str:
    before = "unlisted" if change.before is None else show_trait(rules, change.before)
    after = "unlisted" if change.after is None else show_trait(new_rules or rules, change.after)
    moved = f"stays {after}" if before == after and new_rules is None else f"{before} to {after}"
    return f"{change.name}: {moved}" + (f" ({accrual_words(change.accrued)})" if change.accrued else "")


def purchase_words(rules: Ruleset, purchase: Purchase) -> str:
    if purchase.before is None or purchase.after is None:
        gain = f"the {purchase.kind} {purchase.name}"
    else:
        gain = f"{purchase.name} from {show_trait(rules, purchase.before)} to {show_trait(rules, purchase.after)}"
    if purchase.how != "bought":
        return f"{gain}, {purchase.how}"
    price = (
        counted(purchase.fudge_points, "Fudge Point") if purchase.fudge_points else f"{mixed(purchase.experience)} EP"
    )
    return f"{gain}, for {price}"
