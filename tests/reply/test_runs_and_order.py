import pytest

from streamspec import Block, ReplyEvent
from streamspec.reply import Content, merge
from tests.reply.stepper import calls, natives, texts


def test_a_run_continues_while_its_kind_does(out):
    script = [(Block.Reasoning(), "a"), (Block.Reasoning(), "b"), (Block.Text(), "c")]
    script += [(Block.Text(), ""), (Block.Text(), "d"), (Block.Reasoning(), "e")]
    assert [out.run(*piece) - 2**30 for piece in script] == [0, 0, 1, 1, 1, 2]
    assert out.end().choice == [Content.Reasoning("ab"), Content.Text("cd"), Content.Reasoning("e")]


@pytest.mark.parametrize(
    "block", [Block.Reasoning(True), Block.Image(), Block.Call("", "f"), Block.Opaque(True)]
)
def test_other_blocks_never_continue_a_run(out, block):
    out.run(Block.Reasoning(), "a")
    out.run(block, "")
    out.run(block, "")
    out.run(Block.Reasoning(), "b")
    assert len(out.end().choice) == 4


@pytest.mark.parametrize(
    "ending", [lambda out: out.end_run(), lambda out: out.run(Block.Text(), "b"), lambda out: None]
)
def test_a_run_ends_as_finished(out, ending):
    index = out.run(Block.Reasoning(), "a")
    out.edit(index, lambda item: merge(item, {"signature": "s"}))
    ending(out)
    assert natives(out.end())[0] == {"signature": "s"}


def test_end_run_with_no_run_does_nothing(out):
    out.open(0, Block.Text(), None)
    out.push(0, "a")
    out.end_run()
    assert not any(isinstance(event, ReplyEvent.End) for event in out.events)


@pytest.mark.parametrize(
    "ending",
    [lambda out, i: out.close(i), lambda out, i: out.finish(i), lambda out, _: out.finish_open()],
)
def test_ending_its_index_clears_the_run(out, ending):
    ending(out, out.run(Block.Text(), "a"))
    out.run(Block.Text(), "b")
    assert texts(out.end()) == ["a", "b"]


def test_a_call_that_takes_its_index_clears_the_run(out):
    index = out.run(Block.Call("c", "f"), "{}")
    out.piece(index, "d", "g", '{"a"')
    out.end_run()
    out.push(index, ":1}")
    assert calls(out.end()) == [("c", "f", {}), ("d", "g", {"a": 1})]


def test_other_output_leaves_the_run_open(out):
    out.run(Block.Text(), "a")
    out.open(0, Block.Reasoning(), None)
    out.whole(1, Block.Text(), None, "x")
    out.piece(None, "c", "f")
    out.run(Block.Text(), "b")
    assert out.end().choice[0].text == "ab"


def write(out, index, text):
    out.open(index, Block.Text(), None)
    out.push(index, text)


def test_blocks_keep_the_order_of_opening_and_are_never_merged(out):
    write(out, 5, "a")
    write(out, 2, "b")
    out.finish(2)
    out.finish(5)
    assert texts(out.end()) == ["a", "b"]


def test_order_by_index_puts_blocks_with_no_provider_index_last(out):
    write(out, 0, "before")
    out.order_by_index()
    out.run(Block.Text(), "fresh")
    out.whole(7, Block.Text(), None, "7 first")
    out.order_by_index()
    write(out, 7, "7 second")
    write(out, 3, "3")
    assert texts(out.end()) == ["3", "7 first", "7 second", "fresh", "before"]


def test_the_first_lead_goes_to_the_front_and_events_keep_their_order(out):
    out.order_by_index()
    for index, text in [(1, "b"), (0, "a"), (2, "c")]:
        write(out, index, text)
    out.lead(2)
    out.lead(1)
    assert texts(out.end()) == ["c", "a", "b"]
    fragments = [event for event in out.events if isinstance(event, ReplyEvent.Text)]
    assert [(event.part, event.text) for event in fragments] == [(0, "b"), (1, "a"), (2, "c")]


def test_a_lead_counts_even_if_its_block_is_dropped(out):
    write(out, 0, "a")
    write(out, 1, "")
    write(out, 2, "b")
    out.lead(1)
    out.lead(2)
    assert texts(out.end()) == ["a", "b"]
