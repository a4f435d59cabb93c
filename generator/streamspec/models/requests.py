"""What a request says of the reply to come: whose it is, and whether it will begin in thinking."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from streamspec.models.reader import Reader
from streamspec.models.table import Model, model_named
from streamspec.text.formats import AUTO, Auto, Format
from streamspec.text.model_names import LONGEST_NAME
from streamspec.text.parser import Parser
from streamspec_machines._think_start import Start, ThinkStart

_MOST_REMEMBERED = 1024
_OPTIONS = ("enable_thinking", "thinking", "reasoning", "reasoning_effort")
_OFF = (False, "false", "off", "none", "disabled", "no_think", "chat")
_UNDECIDED = (None, "", "adaptive", "auto", "default")
_STARTS: dict[bool | None, Start] = {None: "unknown", True: "thinking", False: "answer"}


class Models:
    """The table with a user's additions, and what each model's last reply showed."""

    def __init__(
        self, aliases: Mapping[str, Model] | None = None, own: Iterable[Model] = ()
    ) -> None:
        self._aliases, self._own = dict(aliases or {}), tuple(own)
        self.shown: dict[str, Start] = {}

    def named(self, name: str) -> Model:
        return self._aliases.get(name) or model_named(name, self._own)

    def remember(self, name: str, start: Start) -> None:
        self.shown.pop(name, None)
        self.shown[name] = start
        if len(self.shown) > _MOST_REMEMBERED:
            del self.shown[next(iter(self.shown))]

    def expect(
        self, request: Mapping[str, Any], format: Format = AUTO, begin_in_think: bool | None = None
    ) -> "Expectation":
        """`request` is a body of any wire. The other two are what the caller said."""
        return Expectation(self, request, format, begin_in_think)


@dataclass(frozen=True, slots=True)
class Expectation:
    models: Models
    request: Mapping[str, Any]
    format: Format
    begin_in_think: bool | None

    def model(self, reply_model: str | None = None) -> Model:
        asked = self.models.named(self._name())
        return asked if asked != Model() or not reply_model else self.models.named(reply_model)

    def reader(
        self, *, reply_model: str | None = None, reasoned: bool = False, **options: Any
    ) -> Reader:
        """`reasoned`: the reply has a field for its reasoning. The options are `Parser`'s."""
        model, machine = self.model(reply_model), ThinkStart()
        # One alias may stand for several models, which only their replies tell apart.
        key = f"{self._name()[-LONGEST_NAME:]} {(reply_model or '')[-LONGEST_NAME:]}"
        speaker, opens = _last_speaker(self.request), model.opens_thinking
        last = self.models.shown.get(key, "unknown")
        if speaker == "assistant":
            # The model goes on with a message that the client began.
            opens, last = "unknown", "unknown"
        elif speaker and model.only_after not in (None, speaker):
            opens = "never"
        asked = _STARTS[next(_wishes(self.request, model), None)]
        machine.request(_STARTS[self.begin_in_think], reasoned, opens, asked, last)
        parser = partial(self._parser, model, **options)
        return Reader(machine, parser, partial(self.models.remember, key))

    def reasoning_reader(self, *, reply_model: str | None = None, **options: Any) -> Parser:
        """For the text of a reasoning field."""
        return self._parser(self.model(reply_model), begin_in_think=True, **options)

    def _parser(self, model: Model, **options: Any) -> Parser:
        auto = Auto(model.format, model.unmarked, model.stripped, _wants_json(self.request))
        return Parser(auto if self.format == AUTO else self.format, **options)

    def _name(self) -> str:
        return name if isinstance(name := self.request.get("model"), str) else ""


def _wants_json(request: Mapping[str, Any]) -> bool:
    match request:
        case (
            {"response_format": {"type": kind}}
            | {"text": {"format": {"type": kind}}}
            | {"output_config": {"format": {"type": kind}}}
            | {"output_format": {"type": kind}}
        ):
            return kind in ("json_object", "json_schema")
    return False


def _last_speaker(request: Mapping[str, Any]) -> str | None:
    match request.get("messages") or request.get("input"):
        case [*_, {"role": "tool" | "function"} | {"content": [{"type": "tool_result"}, *_]}]:
            return "tool"
        case [*_, {"type": str(kind)}] if kind.endswith("_output"):
            return "tool"
        case [*_, {"role": "assistant"}]:
            return "assistant"
        case None:
            return None
    return "user"


def _wishes(request: Mapping[str, Any], model: Model) -> Iterator[bool]:
    """Whether each option turns thinking on. A template ignores those that it does not know."""
    given = request.get("chat_template_kwargs")
    switches = model.switches or (*_OPTIONS, "thinking_mode")
    values = [given.get(key) for key in switches] if isinstance(given, Mapping) else []
    for value in [*values, *map(request.get, _OPTIONS)]:
        if isinstance(value, Mapping):
            inner = (value.get(key) for key in ("enabled", "type", "effort", "max_tokens"))
            value = next((one for one in inner if one is not None), None)
        word = value.lower() if isinstance(value, str) else value
        if word not in _UNDECIDED and not isinstance(word, list):
            yield word not in _OFF
