"""Matches a model's name against a pattern of the table, however a host spells the name."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

LONGEST_NAME = 256
"""Only so much of its end counts."""
_TOKEN = re.compile(r"\[!?[\w-]+\]|.", re.DOTALL)
_SEPARATORS = "-_. :"
_NOT_A_SIZE = r"(?![0-9]|[bm](?![a-z]))"
"""After a version: `qwen3-8b` is not Qwen3.8."""


def fits(name: str, patterns: Iterable[str]) -> bool:
    """A pattern fits whole words anywhere in the name. Only one with a `/` sees the folders."""
    path = name[-LONGEST_NAME:].lower().replace("\\", "/").rstrip("/")
    file = path.rpartition("/")[2]
    return any(
        _first_word(pattern) in path and compiled(pattern).search(path if "/" in pattern else file)
        for pattern in patterns
    )


@cache
def _first_word(pattern: str) -> str:
    """Looked for first, so that few patterns are ever compiled."""
    return re.split("[^a-z]", pattern.lower().lstrip("*"))[0]


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    tokens = _TOKEN.findall(pattern.lower())
    parts = ["(?<![a-z])" * pattern[:1].isalpha()]
    for before, (token, after) in zip(["", *tokens], pairwise([*tokens, ""]), strict=False):
        if token == "*":
            parts.append(".*" * bool(before and after))
        elif token in _SEPARATORS:
            parts.append("[-_.p]" if _is_digit(before) and _is_digit(after) else "[-_. :]?")
        elif _is_digit(token):
            ends = not (_is_digit(after) or after.isalpha() or after == "?")
            parts += ["[-_. ]?" * before.isalpha(), _one_of(token), _NOT_A_SIZE * ends]
        else:
            parts += [_one_of(token), "(?![a-z])" * (token.isalpha() and not after)]
    return re.compile("".join(parts))


def _is_digit(token: str) -> bool:
    return token.strip("[]")[:1].isdigit()


def _one_of(token: str) -> str:
    from fnmatch import translate

    return re.sub(r"\\[Zz]$", "", translate(token))
