"""What all scanners do alike: they cut text into inputs, and give each to the row for it."""

from typing import Any, ClassVar, Final, Generic, TypeVar

from ._automaton import _Step
from ._fragments import _compact
from ._lexer import _SHORT, _Lexer, _Rows, _Run
from ._patterns import _named

_Event = TypeVar("_Event")

_CHUNKS_BETWEEN_COMPACTING: Final = 128
_NO_SPANS: Final[dict[str, slice]] = {}


class _Grammar:
    """What the instances of one class share. A state's lexer is made when it is first needed."""

    def __init__(self, owner: Any) -> None:
        regexes = owner._regexes
        if owner._own_regexes is not None:
            regexes = regexes | dict.fromkeys(owner._optional, "[]") | owner._own_regexes
        self.patterns = _named(regexes)
        self.lexers: dict[str, _Lexer] = {}
        self._rows: dict[str, _Rows] = owner._rows()
        self._passing: dict[str, tuple[_Run, dict[str, str]]] = owner._passing()
        for state, own in owner._own_rows().items():
            rows = self._rows[state]
            if "text" in own:
                rows.pop("text+", None)
            rows |= own
            # The family's shortcuts hold only where its rows do.
            self._passing.pop(state, None)
        for state, names in owner._priorities.items():
            rows = self._rows[state]
            self._rows[state] = {name: rows[name] for name in names} | rows

    def lexer(self, state: str) -> _Lexer:
        if known := self.lexers.get(state):
            return known
        lexer = self.lexers[state] = _Lexer(state, self._rows[state], self.patterns)
        if state in self._passing and lexer.run:
            lexer.passing, targets = self._passing[state]
            for name, target in targets.items():
                if target in self._passing and self.lexer(target).run:
                    lexer.routes[name] = self.lexer(target)
        return lexer


_GRAMMARS: Final[dict[type, _Grammar]] = {}


class _Scanner(Generic[_Event]):
    __slots__ = (
        "_buffers",
        "_grammar",
        "_lexers",
        "_patterns",
        "_peeks",
        "_rescan",
        "_spans",
        "_until_compacting",
        "_waiting",
        "held",
        "state",
    )
    _regexes: ClassVar[dict[str, str]] = {}
    _optional: ClassVar[tuple[str, ...]] = ()
    """The patterns of a family that a format lacks, unless it spells them."""
    _own_regexes: ClassVar[dict[str, str] | None] = None
    """What a format spells otherwise than its family."""
    _spellings: ClassVar[dict[str, str]] = {}
    _priorities: ClassVar[dict[str, list[str]]] = {}
    """For the states in which a format ranks its patterns otherwise than its family."""

    def __init__(self) -> None:
        owner = type(self)
        self._grammar = _GRAMMARS.get(owner) or _GRAMMARS.setdefault(owner, _Grammar(owner))
        self._lexers, self._patterns = self._grammar.lexers, self._grammar.patterns
        self.state = ""
        self.held = ""
        """The tail that could still become a match."""
        self._waiting: _Step | None = None
        """How far it has been read."""
        self._spans = _NO_SPANS
        """Of the captures in the text of the row that is being taken."""
        self._peeks = False
        """Set by a row that leaves its text for the next state."""
        self._rescan: str | None = None
        """Set by a row for `eof` that has more to read."""
        self._buffers: list[list[str]] = []
        self._until_compacting = _CHUNKS_BETWEEN_COMPACTING

    def push(self, chunk: str) -> list[_Event]:
        """Read the next piece of the text, and return the outputs that it settles."""
        source = self.held + chunk  # It refuses all but text, which `in` would not.
        try:
            lexer = self._lexers[self.state]
        except KeyError:
            lexer = self._grammar.lexer(self.state)
        self._until_compacting -= 1
        if not self._until_compacting:
            self._compact()
        if not self.held:
            # Most chunks are one run of plain text.
            for stop in lexer.stops:
                if stop in chunk:
                    break
            else:
                run = lexer.run
                if chunk and run is not None and (out := run(self, chunk)) is not None:
                    return out
        if len(chunk) > _SHORT:
            return self._read_long(chunk)
        step = self._waiting
        if not self.held or step is None or step.automaton is not lexer.start.automaton:
            return self._read(source, lexer, None)
        step = step.jumps.get(chunk) or step.following(chunk)
        if not step.is_settled:
            self.held, self._waiting = source, step
            return []
        # Such as a line end that no tag follows.
        is_plain = step.match is None and lexer.starts.isdisjoint(source[1:])
        if is_plain and (run := lexer.run) is not None and (out := run(self, source)) is not None:
            self.held = ""
            return out
        return self._read(source, lexer, step)

    def finish(self) -> list[_Event]:
        """The text has ended."""
        out: list[_Event] = []
        unread: str | None = ""
        while unread is not None:
            if unread or self.held:
                out += _Scanner.push(self, unread)
            lexer, tail = self._grammar.lexer(self.state), self.held
            if tail and (match := lexer.last(tail)):
                self._spans = match.spans
                self._take(lexer, match.name, tail[: match.size], out)
                unread, self._peeks = tail if self._peeks else tail[match.size :], False
            else:
                self._take(lexer, "eof", tail, out)
                unread, self._rescan = self._rescan, None
            self.held, self._waiting = "", None
        return out

    def _marks(self) -> frozenset[str] | None:
        """Every match begins with one of these. `None` in a state that takes no runs."""
        lexer = self._grammar.lexer(self.state)
        return None if lexer.run is None else lexer.starts

    def _read(self, source: str, lexer: _Lexer, step: _Step | None) -> list[_Event]:
        """A short text, input by input. `step` is where its start leads, if that is known."""
        out: list[_Event] = []
        may_pass = True
        while source:
            run = lexer.run
            if run is not None and (step is None or (step.match is None and step.is_settled)):
                # A run goes on over all that turns out plain, and over the matches that pass.
                size, known, target, starts = 0, 0 if step is None else 1, lexer, lexer.starts
                for character in source:
                    if character in starts and size >= known:
                        rest = source[size:]
                        step = target.start.jumps.get(rest) or target.start.following(rest)
                        if not step.is_settled:
                            break
                        if (match := step.match) is not None:
                            if not (may_pass and match.name in target.routes):
                                break
                            known, target = size + match.size, target.routes[match.name]
                            run, starts = lexer.passing, target.starts
                    size += 1
                if size and (outputs := run(self, source[:size])) is not None:
                    out += outputs
                    source, lexer, self.state = source[size:], target, target.state
                    if not source:
                        break
                elif size:
                    step = None
                    if may_pass:
                        may_pass = False
                        continue
            if step is None:
                step = lexer.start.jumps.get(source) or lexer.start.following(source)
            if not step.is_settled:
                break
            if (match := step.match) is not None:
                size, self._spans = match.size, match.spans
                lexer.rows[match.name](self, source[:size], out)
            else:
                size = 1
                self._take_character(lexer, source[0], out)
            if self._peeks:
                self._peeks = False
            else:
                source = source[size:]
            if self.state != lexer.state:
                lexer = self._lexers.get(self.state) or self._grammar.lexer(self.state)
            step = None
        self.held, self._waiting = source, step
        return out

    def _read_long(self, text: str) -> list[_Event]:
        """Long runs are found by their anchors, and all else is read a short text at a time."""
        out: list[_Event] = []
        at, longest_run = 0, len(text)
        while at < len(text):
            lexer, end = self._grammar.lexer(self.state), at
            run = lexer.passing if lexer in lexer.routes.values() else lexer.run
            if run is not None and not self.held:
                end = lexer.run_end(text, at, min(at + longest_run, len(text)))
            if run is None or end - at < _SHORT:
                end = at + _SHORT
                out += _Scanner.push(self, text[at:end])
            elif (outputs := run(self, text[at:end])) is not None:
                out += outputs
            else:
                longest_run = (end - at) // 2
                continue
            at, longest_run = end, longest_run + end - at
        return out

    def _take_character(self, lexer: _Lexer, character: str, out: list[_Event]) -> None:
        run = lexer.rows.get("text+")
        if run is not None and (outputs := run(self, character)) is not None:
            out += outputs
        else:
            self._take(lexer, "text", character, out)

    def _take(self, lexer: _Lexer, input: str, text: str, out: list[_Event]) -> None:
        if (row := lexer.rows.get(input)) is None:
            raise AssertionError(f"{input} was proved never to come in the state {self.state}")
        row(self, text, out)

    def _new_buffer(self) -> list[str]:
        self._buffers.append([])
        return self._buffers[-1]

    def _compact(self) -> None:
        self._until_compacting = _CHUNKS_BETWEEN_COMPACTING
        for pieces in filter(None, self._buffers):
            _compact(pieces)

    def _peek(self, state: str) -> None:
        """Leaves the text of the row for this state."""
        self.state, self._peeks = state, True

    @classmethod
    def _own_rows(cls) -> dict[str, _Rows]:
        """Those that a format has beside its family's, or in their place."""
        return {}

    @classmethod
    def _passing(cls) -> dict[str, tuple[_Run, dict[str, str]]]:
        """For a state, what takes a run with matches in it, and where each of those leads."""
        return {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (None,) * hasattr(self, "_host"), self.__getstate__()

    def __getstate__(self) -> dict[str, Any]:
        """A copy has the host and the variables, and takes the grammar from its class."""
        this: Any = self
        names = ["_host", *this._layout(), *getattr(self, "__dict__", {})]
        return {name: getattr(self, name) for name in names if hasattr(self, name)}

    def __setstate__(self, values: dict[str, Any]) -> None:
        for name, value in values.items():
            setattr(self, name, value)
