"""Streams chunks through the DSML parsers of DeepSeek, vLLM and SGLang, and drops the deltas.

The two servers are installed without their dependencies, so all but their parser modules are stubs.
"""

import json
import logging
import sys
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import SimpleNamespace

STUBBED = {
    "vllm",
    "sglang",
    "xgrammar",
    "transformers",
    "openai",
    "meteorjson",
    "partial_json_parser",
}
REAL = (
    "vllm.envs",
    "vllm.entrypoints.generate.base.protocol",
    "vllm.entrypoints.serve.engine.protocol",
    "vllm.parser.abstract_parser",
    "vllm.parser.deepseek_v",
    "vllm.parser.engine.",
    "vllm.tool_parsers.utils",
    "sglang.srt.function_call.base_format_detector",
    "sglang.srt.function_call.core_types",
    "sglang.srt.function_call.deepseekv",
    "sglang.srt.parser.inkling_tokenizer",
    "sglang.srt.parser.reasoning_parser",
)
STAND_INS = {"init_logger": logging.getLogger, "make_tool_call_id": lambda **_: "call"}


class Anything:
    def __init__(self, *arguments, **keywords):
        pass

    @classmethod
    def __get_pydantic_core_schema__(cls, source, handler):
        return {"type": "any"}


def stub_attribute(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return STAND_INS.get(name) or type(name, (Anything,), {})


class Stubber:
    def find_spec(self, name, path=None, target=None):
        if name.partition(".")[0] not in STUBBED or name.startswith(REAL):
            return None
        on_disk, spec = PathFinder.find_spec(name, path), ModuleSpec(name, self, is_package=True)
        spec.submodule_search_locations = list(
            (on_disk and on_disk.submodule_search_locations) or ()
        )
        return spec

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        module.__getattr__ = stub_attribute


@cache
def parser_class(module, name):
    sys.meta_path.insert(0, stubber := Stubber())
    try:
        return getattr(import_module(module), name)
    finally:
        sys.meta_path.remove(stubber)
        # The real client is timed later, so its stub must not stay.
        for stub in [
            n for n, m in sys.modules.items() if getattr(m, "__loader__", None) is stubber
        ]:
            if stub.startswith("openai"):
                del sys.modules[stub]


def recipe(chunks, begin_in_think):
    """Python can read its deltas only as JSON, so decoding them is part of its time."""
    import deepseek_recipe as dr

    request = dr.ConversationRequest(dr.Conversation(), dr.ModelVersion.DeepseekV4Pro)
    stage = dr.ThinkingInitialStage.ReasoningStart if begin_in_think else None
    processor = dr.StreamProcessor(
        dr.ChatCompletionRequest.chunk_generator(request, "id", "model"),
        dr.ParsingOptions(thinking_initial_stage=stage),
    )
    push, wrap, loads = processor.push, dr.InferenceChunk.text, json.loads
    for chunk in chunks:
        for event in push(wrap(chunk)):
            loads(event.to_json())
    processor.finish()


def vllm(chunks, begin_in_think):
    make = parser_class("vllm.parser.deepseek_v4", "DeepSeekV4Parser")
    parser = make(
        SimpleNamespace(get_vocab=dict), chat_template_kwargs={"thinking": begin_in_think}
    )
    request = SimpleNamespace(tools=None, tool_choice="auto", include_reasoning=True)
    step = parser.parse_delta
    for chunk in chunks:
        step(chunk, (), request, finished=False)
    step("", (), request, finished=True)


def sglang(chunks, begin_in_think):
    """Its reasoning stage is left out once thinking has ended, which is in its favour."""
    reasoning = parser_class("sglang.srt.parser.reasoning_parser", "DeepSeekV4Detector")(
        force_reasoning=begin_in_think
    )
    tools = parser_class("sglang.srt.function_call.deepseekv4_detector", "DeepSeekV4Detector")()
    step, chunks, schemas = tools.parse_streaming_increment, iter(chunks), []
    for chunk in chunks if begin_in_think else ():
        rest = reasoning.parse_streaming_increment(chunk).normal_text
        if not reasoning.in_reasoning:
            step(rest, schemas)
            break
    for chunk in chunks:
        step(chunk, schemas)
    tools.finish(schemas)
