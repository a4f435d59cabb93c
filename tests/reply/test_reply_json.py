import json

import pytest

from streamspec import Block, Finish, Flow, Reply, assemble, assistant_messages, drive
from streamspec.reply import Location, Source, Unit, WireCitation, WireSpan
from tests.providers.bodies import CASES


class EveryBlock:
    def decode(self, _, out) -> Flow:
        out.whole(0, Block.Text(), {"a": [1]}, "Hé")
        out.cite(0, WireCitation(WireSpan(0, 2, Unit.Chars), [Source(Location.Url("u"))]))
        out.whole(1, Block.Reasoning(), None, "hm")
        out.whole(2, Block.Call("", "f"), None, '{"a":')
        out.whole(3, Block.Image(), None, "AA")
        out.whole(4, Block.Opaque(True), {"c": 3}, "")
        return out.end(Finish({"input_tokens": 2}, "stop", "id", "model", "doubt"))


def stored(reply):
    return Reply.from_dict(json.loads(json.dumps(reply.to_dict())))


def test_every_kind_of_block_comes_back():
    reply = drive(EveryBlock(), [None], body={"raw": 1})
    assert len(reply.choice) == 5
    assert stored(reply) == reply


def test_a_stored_reply_gives_the_same_next_request():
    whole = [case for case in CASES if not case["expect"].get("error")]
    replies = [assemble(case["wire"], case["sse"], **case["options"]) for case in whole]
    assert len({reply.provider for reply in replies}) > 1
    for reply in replies:
        assert assistant_messages(stored(reply)) == assistant_messages(reply)


def test_the_reply_and_its_data_are_independent():
    data = drive(EveryBlock(), [None]).to_dict()
    reply = Reply.from_dict(data)
    for one in (data, reply.to_dict()):
        one["choice"][0]["native"]["a"].clear()
    assert reply.choice[0].native == {"a": [1]}


@pytest.mark.parametrize(
    ("data", "cause"),
    [("{}", "Expected `object`"), ({}, "`choice`"), ({"choice": [{"type": "x"}]}, r"choice\[0\]")],
)
def test_other_data_is_refused_with_the_cause(data, cause):
    with pytest.raises(ValueError, match=f"not a reply: .*{cause}"):
        Reply.from_dict(data)
