"""Small changes to an input that mostly keep its shape, so that they reach past the syntax."""

import re
from random import Random

_TOKEN = re.compile(rb'"[^"\n]*"|[+-]?[0-9]+|\w+|\s|.', re.S)
_NUMBERS = ["0", "-1", "1", "2", "21", "101", "1001", "9999", "10000", "-10000", "10001", "0.5", "1e9", "nan", "1" * 30]
_VALUES = [*_NUMBERS, "true", "false", "null", "[]", "{}", "[[]]", '[""]', "[0]", "{a = 1}", "1979-05-27"]
_TEXTS = [
    "",
    " ",
    "none",
    "Good+",
    "Fair [5]",
    "1/3",
    "1/0",
    "+10000",
    "name",
    "level",
    "a.b",
    "#",
    "ß",
    "İ",
    "x" * 201,
]
_TEXTS += [r"\u0000", r"\u001b[1m", r"\u007f", r"\ud800", r"\n", r"\r", r"\na\n", r"\"", r"\\", r"\u200b", r"\ufeff"]
_MARKS = [*"+-−/.,:;=#*_|\\()[]{}<>&\"'“”×½²٣ \t\n\r\x1b\x7f\x85\xa0\u2028\u200b\ufeff", "...", " x3", "**", "## "]
PIECES = [piece.encode() for piece in (*_VALUES, *(f'"{text}"' for text in _TEXTS), *_MARKS)]


def mutate(random: Random, data: bytes, other: bytes) -> bytes:
    """The data with a few tokens or lines changed, some for those of `other`. The first byte stays."""
    tokens, donors = _TOKEN.findall(data[1:]) or [b""], _TOKEN.findall(other[1:]) or [b""]
    for _ in range(random.choice((1, 1, 1, 2, 4))):
        at = random.randrange(len(tokens))
        match random.randrange(7):
            case 0:
                tokens[at] = b""
            case 1:
                tokens[at] += random.choice(PIECES)
            case 2:
                tokens[at] = random.choice(donors)
            case 3:
                lines = b"".join(tokens).split(b"\n")
                at = random.randrange(len(lines))
                lines[at : at + random.randrange(2)] = random.sample(other[1:].split(b"\n"), random.randrange(2))
                tokens = _TOKEN.findall(b"\n".join(lines)) or [b""]
            case _:
                values = [at for at, token in enumerate(tokens) if token[-1:] == b'"' or token[-1:].isdigit()]
                at = random.choice(values or [at])
                if tokens[at][-1:] == b'"' and random.randrange(3):
                    tokens[at] = tokens[at][: random.choice((1, -1))] + random.choice(_TEXTS).encode() + b'"'
                else:
                    tokens[at] = random.choice(_VALUES).encode()
    return data[:1] + b"".join(tokens)
