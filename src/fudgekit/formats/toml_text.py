"""Looking over TOML outside its strings and comments, before or after the parser does."""

import re

from fudgekit.errors import LimitError

_OPAQUE = (
    r'"""(?:[^"\\]|\\.|"(?!""))*+(?:"{3,5}|\\?\Z)|'
    r"'''.*?(?:'{3,5}|\Z)|"
    r'"(?:[^"\\\n]|\\[^\n])*+"|'
    r"'[^'\n]*+'|#[^\n]*+|\\[^\n]"
)
_TOKEN = re.compile(
    rf"(?P<fence>^[ \t]*+```[^\n]*+)|{_OPAQUE}|"
    r"""["“”„](?P<double>(?:[^"“”\\\n]|\\[^\n])*+)["“”]|['‘’](?P<single>[^'‘’\n]*+)['‘’]|["'“”„‘’][^\n]*+|"""
    r"(?P<space>[\xa0\u2000-\u200b\u202f\u3000\ufeff])|(?P<minus>[−–])",
    re.M | re.S,
)
_DEEP_KEY = re.compile(r"(?:\.[ \t]*+[\w-]++[ \t]*+){20}")


def check_depth(text: str) -> None:
    """The parser takes quadratic time and memory over a key of many parts."""
    if _DEEP_KEY.search(_TOKEN.sub("x", text)):
        raise LimitError("The TOML is nested too deeply. A key may have at most 20 parts.")


def _mend(token: re.Match[str]) -> str:
    kind = token.lastgroup
    if kind is None:
        return token[0]
    forms = {"fence": "# {}", "double": '"{}"', "single": "'{}'", "space": " ", "minus": "-"}
    return forms[kind].format(token[kind])


def mended(text: str) -> str:
    """The text without what a word processor or a chat does to TOML. Every line keeps its number."""
    return _TOKEN.sub(_mend, text)
