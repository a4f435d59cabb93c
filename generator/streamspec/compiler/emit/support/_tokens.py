"""Remembers what short texts are in each state of a scanner, since a model repeats itself."""

from json.encoder import encode_basestring
from typing import Any, Final

from ._lexer import _UNDECIDED, _Lexer, _Token
from ._patterns import _SHORT, _remember


class _Tokens:
    """All instances of one class share it."""

    __slots__ = ("_lexers", "_owner", "_shortcuts", "known")

    def __init__(self, owner: Any) -> None:
        self._owner = owner
        self._lexers: dict[str, _Lexer] = owner._lexers
        self._shortcuts: dict[str, tuple[str, dict[str, str]]] = owner._shortcuts
        self.known: dict[str, dict[str, _Token]] = {state: {} for state in self._lexers}

    def __reduce__(self) -> tuple[Any, ...]:
        return _tokens_of, (self._owner,)

    def read(self, state: str, source: str, at: int, ending: bool) -> _Token:
        """What begins at `at`."""
        if len(source) - at >= _SHORT:
            token = self._lexers[state].match(source, at)
        else:
            rest = source[at:]
            token = self.known[state].get(rest) or self.learn(state, rest)
        return self._lexers[state].last(source[at:]) if ending and token is _UNDECIDED else token

    def learn(self, state: str, text: str) -> _Token:
        """What begins a short text, with the shortcut that takes all of it, if one does."""
        token = self._lexers[state].first(text)
        if state in self._shortcuts:
            shortcut, targets = self._shortcuts[state]
            if token.name in targets:
                self._extend(token, shortcut, targets[token.name], text)
        return _remember(self.known[state], text, token)

    def _extend(self, token: _Token, shortcut: str, state: str, text: str) -> None:
        following = _UNDECIDED if token.text == text else self.read(state, text, token.size, False)
        if following is _UNDECIDED:
            token.run, token.tail, token.state = token.text, text[token.size :], state
        elif following.shortcut:
            token.run, token.tail = token.text + following.run, following.tail
            token.state = following.state
        else:
            return
        token.shortcut, token.run_size = shortcut, len(token.run)
        token.escaped = encode_basestring(token.run)[1:-1]


_TOKENS_BY_CLASS: Final[dict[type, _Tokens]] = {}


def _tokens_of(owner: type) -> _Tokens:
    return _TOKENS_BY_CLASS.get(owner) or _TOKENS_BY_CLASS.setdefault(owner, _Tokens(owner))
