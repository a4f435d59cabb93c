import pytest

from streamspec import Block, CallFragment, Finish, ProviderError, ReplyEvent, drive
from streamspec.reply import Content, ImageData, merge
from streamspec.reply.completion import MAX_OPEN_ITEMS
from tests.reply.stepper import Stepper, Steps, natives, texts

Start, Text, End = ReplyEvent.Start, ReplyEvent.Text, ReplyEvent.End
LINKED = Block.Image(ImageData("https://example.com/a.png", "url"))

METHODS = {
    "open": lambda out: out.open(0, Block.Text(), None),
    "whole": lambda out: out.whole(0, Block.Text(), None, "new"),
    "push": lambda out: out.push(0, "more"),
    "edit": lambda out: out.edit(0, lambda item: None),
    "close": lambda out: out.close(0),
    "finish": lambda out: out.finish(0),
    "restate": lambda out: out.restate(0, "other"),
    "lead": lambda out: out.lead(0),
    "announce": lambda out: out.announce(0, {}),
    "fragment": lambda out: out.fragment(0, CallFragment("c", "f")),
    "set_citations": lambda out: out.set_citations(0, []),
}
NEED_AN_OPEN_ITEM = {"push", "close", "finish", "restate", "lead", "announce"}
REFUSED = {
    "unopened": {*NEED_AN_OPEN_ITEM, "edit"},
    "open": {"open", "whole", "fragment"},
    "closed": NEED_AN_OPEN_ITEM,
    "finished": NEED_AN_OPEN_ITEM,
}


def with_text_that_is(state):
    out = Stepper()
    if state != "unopened":
        out.open(0, Block.Text(), {"id": "first"})
        out.push(0, "old")
    if state == "closed":
        out.close(0)
    if state == "finished":
        out.finish(0)
    return out


@pytest.mark.parametrize("state", REFUSED)
@pytest.mark.parametrize("method", METHODS)
def test_the_state_of_an_index_decides_what_is_refused(method, state):
    out, untouched = with_text_that_is(state), with_text_that_is(state)
    if method in REFUSED[state]:
        with pytest.raises(ProviderError, match="index 0: "):
            METHODS[method](out)
        assert (out.end(), out.events) == (untouched.end(), untouched.events)
    else:
        METHODS[method](out)
        assert out.end().finish_reason


@pytest.mark.parametrize("state", ["closed", "finished"])
def test_a_reused_index_refers_only_to_the_newer_block(state):
    out = with_text_that_is(state)
    out.open(0, Block.Reasoning(), {"id": "second"})
    out.push(0, "new")
    out.edit(0, lambda item: {"id": "edited"})
    out.finish(0)
    assert out.events[-1] == End(1, Content.Reasoning("new", native={"id": "edited"}))
    assert texts(out.end()) == ["old", "new"]


def test_a_call_needs_a_name_to_open():
    with pytest.raises(ProviderError, match="empty name"):
        Block.Call("c", "")


def test_a_block_class_is_not_a_block(out):
    with pytest.raises(TypeError, match=r"Block\.Text\(\)"):
        out.open(0, Block.Text, None)


def test_each_kind_starts_at_its_own_time(out):
    out.open(10, Block.Text(), None)
    out.open(11, Block.Opaque(True), {"a": 1})
    assert out.new_events() == []
    out.open(12, Block.Call("c", "f"), None)
    assert out.new_events() == [Start(2, "tool_call", "f")]
    out.push(10, "a")
    out.push(10, "b")
    assert out.new_events() == [Start(0, "text"), Text(0, "a"), Text(0, "b")]
    out.finish(11)
    assert out.new_events() == [Start(1, "opaque"), End(1, Content.Opaque({"a": 1}, True))]


@pytest.mark.parametrize("state", REFUSED)
def test_an_empty_push_does_nothing_whatever_the_index(state):
    out = with_text_that_is(state)
    out.new_events()
    out.push(0, "")
    assert out.new_events() == []


def test_a_base64_image_grows_with_no_event(out):
    out.open(0, Block.Image(ImageData("AA", media_type="image/png", detail="low")), None)
    out.push(0, "BB")
    out.restate(0, "ignored")
    assert out.events == []
    out.finish(0)
    image = Content.Image(ImageData("AABB", "base64", "image/png", "low"))
    assert out.events == [Start(0, "image"), End(0, image)]


@pytest.mark.parametrize("block", [LINKED, Block.Opaque(True)])
def test_a_linked_image_or_an_opaque_item_takes_no_fragment(out, block):
    out.open(0, block, None)
    for write in (
        out.push,
        lambda _, x: out.whole(1, block, None, x),
        lambda _, x: out.run(block, x),
    ):
        with pytest.raises(ProviderError, match="takes no fragments"):
            write(0, "x")
    out.push(0, "")
    out.restate(0, "ignored")
    assert len(out.end().choice) == 1


def test_push_and_edit_leave_each_other_alone(out):
    out.open(0, Block.Text(), {"text": ""})
    out.push(0, "a\r\nb")
    out.new_events()
    out.edit(0, lambda item: item.update(text=item["text"] + "edited"))
    assert out.new_events() == []
    out.finish(0)
    assert out.end().choice == [Content.Text("a\r\nb", native={"text": "edited"})]


def test_json_given_to_the_writer_is_copied(out):
    item, replacement, announced, payload = ({"list": []} for _ in range(4))
    out.whole(0, Block.Text(), item, "a")
    out.open(1, Block.Call("c", "f"), {})
    out.edit(1, lambda _: replacement)
    out.announce(1, announced)
    out.unknown(payload)
    for given in (item, replacement, announced, payload):
        given["list"].append(1)
    out.finish(1)
    reply = out.end()
    assert natives(reply) == [{"list": []}, {"list": []}]
    assert reply.tool_calls()[0].arguments == {"list": []}
    assert ReplyEvent.Unknown({"list": []}) in out.events


def test_json_too_deep_to_copy_is_the_providers_fault(out):
    item = []
    for _ in range(100_000):
        item = [item]
    with pytest.raises(ProviderError, match="nested too deeply"):
        out.open(0, Block.Text(), item)


@pytest.mark.parametrize(
    ("item", "text", "ending"),
    [({"a": 1}, "x", "close"), (None, "x", "finish"), ({"a": 1}, "", "close")],
    ids=["closed", "finished with no item", "dropped"],
)
def test_an_ended_block_that_kept_no_item_is_not_edited(out, item, text, ending):
    out.open(0, Block.Text(), item)
    out.push(0, text)
    getattr(out, ending)(0)
    seen = []
    out.edit(0, seen.append)
    assert seen == []


def test_a_closed_opaque_item_can_still_be_edited(out):
    out.open(0, Block.Opaque(True), {"a": 1})
    out.close(0)
    out.edit(0, lambda item: merge(item, {"b": 2}))
    assert out.end().choice == [Content.Opaque({"a": 1, "b": 2}, replay=False)]


def test_a_late_edit_shows_in_the_reply_but_not_in_a_delivered_end(out):
    out.whole(0, Block.Reasoning(), {"parts": []}, "hm")
    out.edit(0, lambda item: item["parts"].append("sig"))
    assert out.events[-1].content.native == {"parts": []}
    assert natives(out.end()) == [{"parts": ["sig"]}]


def test_a_late_edit_shows_in_an_end_not_yet_taken(out):
    steps = [
        lambda out: out.whole(0, Block.Text(), {}, "a"),
        lambda out: out.edit(0, lambda _: {"late": True}),
    ]
    assert out.driver.extend(steps)[-1].content.native == {"late": True}


@pytest.mark.parametrize(
    ("item", "delta", "merged"),
    [
        (
            {"type": "t", "s": "a"},
            {"type": "d", "s": "b", "n": 1},
            {"type": "t", "s": "ab", "n": 1},
        ),
        (None, {"type": "d", "s": "a"}, {"s": "a"}),
        (["no object"], {"s": "a"}, {"s": "a"}),
        ({"l": [1], "n": 1}, {"l": [2], "n": 2}, {"l": [1, 2], "n": 2}),
        ({"s": "a", "l": [1]}, {"s": None, "l": "b"}, {"s": None, "l": "b"}),
        ({"o": {"a": "x"}}, {"o": {"b": "y"}}, {"o": {"b": "y"}}),
    ],
)
def test_merge_appends_strings_and_arrays_and_replaces_the_rest(item, delta, merged):
    assert list(merge(item, delta).items()) == list(merged.items())


def test_merge_never_changes_a_delta():
    first = {"l": [1]}
    merge(merge(None, first), {"l": [2]})
    assert first == {"l": [1]}


@pytest.mark.parametrize(
    ("block", "ending", "content"),
    [
        (Block.Text(), "close", Content.Text("x")),
        (Block.Text(), "finish", Content.Text("x", native={"a": 1})),
        (Block.Opaque(True), "close", Content.Opaque({"a": 1}, False)),
        (Block.Opaque(True), "finish", Content.Opaque({"a": 1}, True)),
        (Block.Opaque(False), "finish", Content.Opaque({"a": 1}, False)),
    ],
)
def test_only_a_finished_item_can_be_replayed(out, block, ending, content):
    out.open(0, block, {"a": 1})
    out.push(0, getattr(content, "text", ""))
    getattr(out, ending)(0)
    assert out.events[-1] == End(0, content)
    assert out.end().choice == [content]


def test_a_finished_opaque_block_keeps_its_flag_even_with_no_item(out):
    out.whole(0, Block.Opaque(True), None, "")
    assert out.end().choice == [Content.Opaque(None, True)]


def test_empty_text_and_reasoning_are_dropped_and_leave_a_gap(out):
    out.whole(0, Block.Text(), None, "")
    out.whole(1, Block.Reasoning(), None, "")
    out.whole(2, Block.Text(), None, " ")
    assert {event.part for event in out.events} == {2}
    assert texts(out.end()) == [" "]


def test_reasoning_that_is_redacted_or_only_signed_is_kept(out):
    out.whole(0, Block.Reasoning(), {"signature": "s"}, "")
    out.whole(1, Block.Reasoning(redacted=True), None, "")
    assert [event.kind for event in out.events[::2]] == ["reasoning", "reasoning"]
    assert out.end().choice == [
        Content.Reasoning("", native={"signature": "s"}),
        Content.Reasoning("", redacted=True),
    ]


def test_a_part_restated_as_empty_ends_but_is_not_in_the_reply(out):
    out.open(0, Block.Text(), None)
    out.push(0, "a")
    out.restate(0, "")
    out.finish(0)
    assert out.events[-1] == End(0, Content.Text(""))
    assert out.end().choice == []


@pytest.mark.parametrize("broken", [Block.Text(), Block.Image(), Block.Call("c", "f")])
def test_nothing_opened_after_an_incomplete_item_replays(out, broken):
    out.order_by_index()
    out.whole(9, Block.Text(), {"n": 0}, "before")
    out.open(5, broken, {"n": 1})
    out.whole(1, Block.Text(), {"n": 2}, "after")
    out.whole(2, Block.Opaque(True), {"n": 3}, "")
    out.close(5)
    ends = {event.part: event.content for event in out.events if isinstance(event, End)}
    assert (ends[2].native, ends[3].replay) == ({"n": 2}, True)
    choice = out.end().choice
    assert choice[:2] == [Content.Text("after"), Content.Opaque({"n": 3}, False)]
    assert choice[-1].native == {"n": 0}


def test_an_incomplete_opaque_item_affects_no_other(out):
    out.open(0, Block.Opaque(True), {})
    out.close(0)
    out.whole(1, Block.Text(), {"n": 1}, "a")
    assert natives(out.end()) == [None, {"n": 1}]


def test_finish_open_finishes_in_the_order_of_opening(out):
    out.whole(1, Block.Text(), {"n": 0}, "a")
    for number, index in enumerate([7, 1, 3], start=1):
        out.open(index, Block.Text(), {"n": number})
    out.finish_open()
    assert [event.part for event in out.events if isinstance(event, End)] == [0, 1, 2, 3]
    assert natives(out.end()) == [{"n": number} for number in range(4)]


def test_a_restatement_is_not_streamed_and_wins(out):
    out.open(0, Block.Text(), None)
    out.push(0, "draft")
    out.restate(0, "final")
    out.push(0, "!")
    out.finish(0)
    assert out.events[1:] == [Text(0, "draft"), Text(0, "!"), End(0, Content.Text("final!"))]


def test_fresh_indices_count_up_and_open_nothing(out):
    assert [out.fresh_index(), out.fresh_index()] == [2**30, 2**30 + 1]
    with pytest.raises(ProviderError, match="No item is open"):
        out.push(2**30, "a")
    out.whole(2**30, Block.Text(), None, "a")
    assert Stepper().fresh_index() == 2**30


def test_a_providers_index_may_not_reach_the_fresh_ones(out):
    out.open(2**30 - 1, Block.Text(), None)
    with pytest.raises(ProviderError, match="must be below"):
        out.open(2**30, Block.Text(), None)
    with pytest.raises(ProviderError, match="must be below"):
        out.piece(2**40, "c", "f")


def test_open_items_are_limited():
    def overfill(out):
        out.fragment(0, CallFragment("c", "f"))
        for index in range(1, MAX_OPEN_ITEMS):
            out.open(index, Block.Text(), None)
        with pytest.raises(ProviderError, match=f"{MAX_OPEN_ITEMS:,} items"):
            out.fragment(None, CallFragment("d", "g"))
        out.fragment(0, CallFragment(arguments='{"a": 1}'))
        out.finish(0)
        out.run(Block.Text(), "room again")
        return out.end(Finish())

    reply = drive(Steps(), [overfill])
    assert (reply.tool_calls()[0].arguments, reply.text()) == ({"a": 1}, "room again")
