"""The words that open a section or label a value, wherever in a line they stand."""

import re
from collections.abc import Callable
from itertools import pairwise

from msgspec import Struct

from fudgekit.formats.importing.fields import NUMERIC
from fudgekit.formats.importing.markup import masked

SECTIONS = {
    "attributes": "attributes?|stats|statistics|characteristics",
    "skills": "skills?(?: pyramid| list)?|approaches",
    "traits": "traits|abilities|attributes (?:and|&) skills",
    "mixed": "gifts ?(?:and|&|/) ?(?:faults|flaws)",
    "gifts": "gifts?|advantages|talents|merits|perks",
    "faults": "faults?|flaws?|disadvantages|drawbacks|weaknesses",
    "powers": "(?:supernormal |supernatural |super ?)?powers|supernormal power",
    "aspects": "(?:other |additional )?aspects?|trouble",
    "stunts": "stunts?",
    "gear": "gear|equipment|possessions|inventory|belongings|items|weapons(?: (?:and|&) armou?r)?|weapon|armou?r",
    "notes": "notes?|background|description|history|biography|backstory|appearance|personality",
    "other": "wounds|wound track|stress|consequences|extras|player(?: name)?|campaign",
}
FIELDS = {
    "name": "character name|name|character",
    "high_concept": "high concept",
    "concept": "concept|occupation|profession",
    "scale": "(?:(?:strength|mass|size|strength/mass) )?scale",
    "fudge_points": "(?:fudge|fate) (?:points?|pts)|fps?",
    "experience": "experience(?: points)?|eps?|xp",
    "refresh": "refresh",
}
_WORDS = "|".join(f"(?P<{kind}>{words})" for kind, words in (FIELDS | SECTIONS).items())
_ORDERED = re.compile(rf"(?<![\w'/-])(?:{_WORDS})(?![\w'])(?P<aside> ?\(\x00*+\))?(?P<colon> ?[:=]| -(?= ))?", re.I)
_ALONE = re.compile(_WORDS, re.I)
_MAIN = ("attributes", "skills", "gifts", "faults", "powers", "aspects", "stunts", "equipment", "gear", "notes")
_GROUPED = re.compile(r"(?:[^\W\d_]++[ &/-]++){1,3}(skills|attributes|gifts|faults)(?: ?\(\x00*+\))? ?(:|$)", re.I)
_NUMBER = re.compile(r" ?[+-]?[0-9]")


class Part(Struct, frozen=True):
    """A stretch of a line, with the label that opens it, if any."""

    kind: str
    label: str
    text: str


def heading(text: str) -> str:
    """The section or field that the text names, if it does no more than that."""
    found = _ALONE.fullmatch(re.sub(r" ?\(\x00*+\)", "", masked(text.strip("[]"))).strip(" :.") or text.strip("[]"))
    return found.lastgroup or "" if found else ""


def parts(text: str, is_level: Callable[[str], bool], *, bullet: bool, grouped: bool) -> list[Part]:
    """The line, cut at each label. `Social Skills: Good` is a trait, and `Scale mail` is gear."""
    if (kind := heading(text)) and not (bullet and kind in ("gear", "other", "notes") and not text.endswith(":")):
        return [Part(kind, text.rstrip(": "), "")]
    mask = masked(text)
    # A paste that lost its line breaks may have lost the colons after its headings too.
    run_on = sum(word.title() in mask or word.upper() in mask for word in _MAIN) > 1
    cuts = []
    group = _GROUPED.match(mask) if grouped and not bullet else None
    if group and group[2] and not is_level(text[group.end() : group.end() + 60]):
        cuts.append((0, group.end(), group[1].lower()))
    for found in _ORDERED.finditer(mask, cuts[0][1] if cuts else 0):
        kind = next(kind for kind in (*FIELDS, *SECTIONS) if found[kind])
        word, after = found[kind], text[found.end() : found.end() + 60]
        opens = not found.start() or mask[max(found.start() - 2, 0) : found.start()].strip()[-1:] in ".,;·•/"
        main = word.lower() in _MAIN and word[0].isupper()
        if kind in NUMERIC:
            wanted = bool(_NUMBER.match(after)) and (opens or bool(found["colon"]))
        elif found["colon"]:
            inner = word[0].isupper() and (main or (run_on and kind in ("high_concept", "aspects", "faults")))
            inner |= word in ("Name", "NAME") and mask.startswith(f"{word}:")
            wanted = (opens or inner) and not is_level(after)
            wanted &= not (bullet and kind in ("gear", "notes", "other") and not main)
        else:
            wanted = main and run_on and not bullet and not is_level(after) and not after.lstrip()[:1].islower()
        if wanted:
            cuts.append((found.start(), found.end(), kind))
    first = text[: cuts[0][0]].strip(" ,;·•/") if cuts else text
    result = [Part("", "", first)] if first else []
    for (start, end, kind), (stop, _, _) in pairwise([*cuts, (len(text), 0, "")]):
        result.append(Part(kind, text[start:end].rstrip(":=- "), text[end:stop].strip(" ,;·•/")))
    return result
