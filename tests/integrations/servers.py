"""Runs the plug-ins inside vLLM's and SGLang's own parsing classes, as their servers call them.

`make peers` installs both without their dependencies. So only the modules that parse are real, and
all that these import of the rest is stubbed.
"""

import json
import os
import re
import sys
import tomllib
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.metadata import EntryPoint
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from pydantic import create_model

ROOT = Path(__file__).parents[2]
PEERS = Path(os.environ.get("STREAMSPEC_PEERS", ROOT / ".venv" / "peers"))

STUBBED = {"vllm", "sglang", "xgrammar", "transformers", "torch"}
STUBBED |= {"meteorjson", "orjson", "partial_json_parser", "ijson", "json_repair", "openai_harmony"}
REAL = (
    "vllm.envs",
    "vllm.entrypoints.generate.base.protocol",
    "vllm.entrypoints.serve.engine.protocol",
    "vllm.parser.abstract_parser",
    "vllm.parser.engine.",
    "vllm.parser.parser_manager",
    "vllm.reasoning",
    "vllm.tool_parsers",
    "vllm.utils.collection_utils",
    "vllm.utils.import_utils",
    "vllm.v1.token_buffer",
    "sglang.srt.environ",
    "sglang.srt.entrypoints.openai.protocol",
    "sglang.srt.function_call.",
    "sglang.srt.parser.",
)
STAND_INS = {
    "init_logger": lambda name: SimpleNamespace(info_once=id, warning=id, debug=id),
    "response_template_parser_cls": lambda parser: None,
    "register_vllm_structural_tag": lambda *_, **__: lambda function: function,
}


class Anything:
    def __init__(self, *arguments, **keywords):
        pass

    @classmethod
    def __get_pydantic_core_schema__(cls, source, handler):
        return {"type": "any"}


@cache
def stub(name):
    """`from package import module` finds a real module only if this fails."""
    if name.startswith("__") or name in ("protocol", "core_types", "reasoning_parser"):
        raise AttributeError(name)
    return STAND_INS.get(name) or type(name, (Anything,), {})


class Stubber:
    def stubs(self, name):
        is_real = name.startswith(REAL) and not name.endswith("structural_tag_registry")
        return name.partition(".")[0] in STUBBED and not is_real

    def find_spec(self, name, path=None, target=None):
        if not self.stubs(name):
            return None
        found, spec = PathFinder.find_spec(name, path), ModuleSpec(name, self, is_package=True)
        spec.submodule_search_locations = list((found and found.submodule_search_locations) or ())
        return spec

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        module.__getattr__ = stub


@contextmanager
def installed():
    """Loads each plug-in as its server does: by the entry point that the package declares."""
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]
    sys.meta_path.insert(0, stubber := Stubber())
    sys.path.append(str(PEERS))
    try:
        for group in ("vllm.general_plugins", "sglang.srt.plugins"):
            EntryPoint("streamspec", declared[group]["streamspec"], group).load()()
        yield
    finally:
        sys.meta_path.remove(stubber)
        sys.path.remove(str(PEERS))
        # The plug-ins go too, since they hold the servers' classes.
        for name in list(sys.modules):
            if name.removeprefix("streamspec.integrations.").partition(".")[0] in STUBBED:
                del sys.modules[name]


class Served(NamedTuple):
    thinking: str
    text: str
    calls: list


def tokens(text):
    return re.findall(r"<[^<>]{1,40}>|.[^<]{0,3}", text, re.DOTALL)


class Tokenizer:
    """A token's id is its place among those seen so far."""

    def __init__(self):
        self.ids = {"<think>": 0, "</think>": 1, "<tool_call>": 2, "</tool_call>": 3}
        self.special = dict(self.ids)

    def get_vocab(self):
        return self.special

    def id_of(self, token):
        return self.ids.setdefault(token, len(self.ids))

    def encode(self, text, **_):
        return [self.id_of(token) for token in tokens(text)]

    def decode(self, ids, **_):
        seen = list(self.ids)
        return "".join(seen[id] for id in ids)


@cache
def vllm_tool():
    """The module of vLLM's own wrapper needs torch. What it wraps is real."""
    definition = import_module("vllm.entrypoints.generate.base.protocol").FunctionDefinition
    return create_model("Tool", type=str, function=definition)


def vllm_parser(format, tools=(), reasoning=None, **fields):
    """A parser, and a request for it."""
    request = SimpleNamespace(
        tools=[vllm_tool()(**each) for each in tools] or None,
        tool_choice="auto" if tools else "none",
        include_reasoning=True,
        skip_special_tokens=True,
    )
    vars(request).update(fields)
    name = f"streamspec-{format}"
    manager = import_module("vllm.parser.parser_manager").ParserManager
    return manager.get_parser(name, reasoning or name, True)(Tokenizer(), request.tools), request


def vllm(format, chunks, tools=(), opener="", reasoning=None, **fields):
    """`chunks` is a list to stream, or a text to parse whole. The prompt ends with `opener`."""
    parser, request = vllm_parser(format, tools, reasoning, **fields)
    tokenizer = parser.model_tokenizer
    prompt = tokenizer.encode("<user>Hello<assistant>") + tokenizer.encode(opener)
    if isinstance(chunks, str):
        parser.set_prompt_token_ids(prompt)
        thinking, text, calls = parser.parse(chunks, request, enable_auto_tools=True)
        calls = [(call.name, json.loads(call.arguments)) for call in calls or ()]
        return Served(thinking or "", text or "", calls)
    deltas = [
        parser.parse_delta(
            chunk, [tokenizer.id_of(chunk)], request, prompt, finished=n == len(chunks)
        )
        for n, chunk in enumerate(chunks, 1)
    ]
    deltas = list(filter(None, deltas))
    calls = [call for delta in deltas for call in delta.tool_calls]
    assert [call.index for call in calls] == list(range(len(calls)))
    assert all(call.id and call.type == "function" for call in calls)
    assert len({call.id for call in calls}) == len(calls)
    return Served(
        "".join(delta.reasoning or "" for delta in deltas),
        "".join(delta.content or "" for delta in deltas),
        [(call.function.name, json.loads(call.function.arguments)) for call in calls],
    )


def sglang(format, chunks, tools=(), opener="", reasoning=None, finish_reason=None, **options):
    name = f"streamspec-{format}"
    tool = import_module("sglang.srt.entrypoints.openai.protocol").Tool
    second = import_module("sglang.srt.function_call.function_call_parser").FunctionCallParser(
        [tool(**each) for each in tools], name, tokenizer=Tokenizer()
    )
    first = import_module("sglang.srt.parser.reasoning_parser").ReasoningParser(
        reasoning or name,
        force_reasoning=bool(opener),
        tool_call_parser_active=bool(tools),
        **options,
    )
    if isinstance(chunks, str):
        thinking, text = first.parse_non_stream(chunks)
        segments = [second.parse_non_stream(text) if second.has_tool_call(text) else (text, [])]
        second.raise_for_unparsed_call(finish_reason)
    else:
        *steps, last = [*map(first.parse_stream_chunk, chunks), first.parse_stream_end()]
        thinking = "".join(thought for thought, _ in (*steps, last))
        segments = [
            part for _, text in steps if text for part in second.parse_stream_segments(text)
        ]
        segments += second.parse_stream_segments(
            last[1], finished=True, finish_reason=finish_reason
        )
    calls = [call for _, calls in segments for call in calls]
    assert [call.tool_index for call in calls] == list(range(len(calls)))
    return Served(
        thinking,
        "".join(text for text, _ in segments),
        [(call.name, json.loads(call.parameters)) for call in calls],
    )
