"""Drives `Out` with arbitrary calls. A twin is sent only those that were accepted."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from streamspec import Block, CallFragment, ProviderError, ReplyEvent
from streamspec.reply import Content, ImageData, Transcript, Unit, WireCitation, WireSpan, merge
from tests.reply.stepper import Stepper

INDICES = st.sampled_from([0, 1, 2, 2**30, 2**30 + 1])
TEXTS = st.sampled_from(["", " ", "é", "null", "nu", "{", "}", "{}", '{"a":', "1}"])
IDS = st.sampled_from(["", "c", "d"])
ITEMS = st.sampled_from([None, {"s": "a"}])
BLOCKS = st.one_of(
    st.just(Block.Text()),
    st.builds(Block.Reasoning, st.booleans()),
    st.builds(Block.Call, IDS, st.just("f")),
    st.sampled_from([Block.Image(), Block.Image(ImageData("u", "url")), Block.Opaque(True)]),
)
SPANS = st.builds(WireSpan, st.integers(-1, 3), st.integers(0, 3), st.sampled_from(Unit))


class AnyCalls(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.out, self.twin = Stepper(), Stepper()
        self.was_restated = False

    def call(self, method, *arguments):
        try:
            result = getattr(self.out, method)(*arguments)
        except ProviderError:
            return
        assert getattr(self.twin, method)(*arguments) == result

    @rule(index=INDICES, block=BLOCKS, item=ITEMS)
    def open(self, index, block, item):
        self.call("open", index, block, item)

    @rule(index=INDICES, block=BLOCKS, item=ITEMS, text=TEXTS)
    def whole(self, index, block, item, text):
        self.call("whole", index, block, item, text)

    @rule(
        method=st.sampled_from(["push", "push", "restate", "announce"]), index=INDICES, text=TEXTS
    )
    def write(self, method, index, text):
        self.was_restated |= method == "restate"
        self.call(method, index, text)

    @rule(index=st.none() | INDICES, id=IDS, name=st.sampled_from(["", "f"]), text=TEXTS)
    def fragment(self, index, id, name, text):
        self.call("fragment", index, CallFragment(id, name, text))

    @rule(block=BLOCKS, text=TEXTS)
    def run(self, block, text):
        self.call("run", block, text)

    @rule(index=INDICES)
    def edit(self, index):
        self.call("edit", index, lambda item: merge(item, {"s": "b"}))

    @rule(index=INDICES, span=st.none() | SPANS)
    def cite(self, index, span):
        self.call("cite", index, WireCitation(span, []))

    @rule(method=st.sampled_from(["close", "finish", "lead", "unknown"]), index=INDICES)
    def on_an_index(self, method, index):
        self.call(method, index)

    @rule(method=st.sampled_from(["finish_open", "end_run", "order_by_index", "fresh_index"]))
    def on_the_reply(self, method):
        self.call(method)

    @invariant()
    def the_events_are_a_transcript_that_no_refusal_has_changed(self):
        assert self.out.events == self.twin.events
        Transcript.parse_prefix(event.to_dict() for event in self.out.events)

    def teardown(self):
        assert not any(block.native for block in self.out.driver.partial().choice)
        reply = self.out.end()
        assert reply == self.twin.end()
        events = Transcript.parse(event.to_dict() for event in self.out.events).events()
        ids = [call.id for call in reply.tool_calls()]
        assert len(set(ids)) == len(ids)
        ends = [event for event in events if isinstance(event, ReplyEvent.End)]
        assert {end.content.id for end in ends if isinstance(end.content, Content.ToolCall)} == {
            *ids
        }
        if not self.was_restated:
            assert len(ends) == len(reply.choice)
            for end in ends:
                pieces = [getattr(event, "text", "") for event in events if event.part == end.part]
                assert "".join(pieces) == getattr(end.content, "text", "")


TestAnyCalls = AnyCalls.TestCase
TestAnyCalls.settings = settings(stateful_step_count=30)
