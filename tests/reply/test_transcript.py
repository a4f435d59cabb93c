import json

import pytest

from streamspec import Block, ReplyEvent
from streamspec.reply import Content, Location, Source, Transcript, Unit, WireCitation, WireSpan

START, TEXT = ReplyEvent.Start(0, "text"), ReplyEvent.Text(0, "Hi")
END = ReplyEvent.End(0, Content.Text("Hi"))


def recorded(events):
    return json.loads(json.dumps([event.to_dict() for event in events]))


def test_events_have_a_json_form():
    assert recorded([TEXT, ReplyEvent.Unknown([1])]) == [
        {"item": "event", "value": {"event": "text", "part": 0, "text": "Hi"}},
        {"item": "unknown", "value": [1]},
    ]


def test_every_kind_of_content_is_read_back(out):
    out.open(0, Block.Text(), {"a": 1})
    out.whole(1, Block.Reasoning(), None, "hm")
    out.push(0, "Hi")
    out.cite(0, WireCitation(WireSpan(0, 1, Unit.Chars), [Source(Location.Url("u"))]))
    out.whole(2, Block.Call("c", "f"), None, '{"a":')
    out.unknown({"b": 2})
    out.whole(3, Block.Image(), None, "AA")
    out.whole(4, Block.Opaque(True), {"c": 3}, "")
    out.end()
    data = recorded(out.events)
    types = [entry["value"]["content"]["type"] for entry in data if "content" in entry["value"]]
    assert types == ["reasoning", "toolcall", "image", "opaque", "text"]
    transcript = Transcript.parse(data)
    assert transcript.items == out.events
    assert transcript.events() == [e for e in out.events if e != ReplyEvent.Unknown({"b": 2})]


@pytest.mark.parametrize("parse", [Transcript.parse, Transcript.parse_prefix])
@pytest.mark.parametrize(
    ("events", "fault"),
    [
        ([START, START], "used before"),
        ([START, END, START], "used before"),
        ([TEXT], "not started"),
        ([END], "not started"),
        ([START, END, TEXT], "has ended"),
        ([START, END, END], "has ended"),
        ([START, ReplyEvent.Arguments(0, "{")], "another kind"),
        ([START, ReplyEvent.End(0, Content.Reasoning(""))], "another kind"),
    ],
)
def test_events_out_of_order_are_refused(parse, events, fault):
    with pytest.raises(ValueError, match=f"part 0: .*{fault}"):
        parse(recorded(events))


def test_only_a_prefix_may_leave_a_part_open():
    assert Transcript.parse_prefix(recorded([START, TEXT])).events() == [START, TEXT]
    with pytest.raises(ValueError, match="never ends"):
        Transcript.parse(recorded([START, TEXT]))


def test_malformed_data_is_refused_with_its_place():
    with pytest.raises(ValueError, match=r"missing required field `text` - at `\$\[0\].value`"):
        Transcript.parse([{"item": "event", "value": {"event": "text", "part": 0}}])
