"""Banners follow the parse, and never run two things together."""

import pytest

from tests.render.markup import (
    END_INVOKE,
    OPEN,
    block,
    invoke,
    rendered,
    start_invoke,
    start_value,
    started,
)

BASH = start_invoke("bash")


@pytest.mark.parametrize(
    ("inside", "banner"),
    [
        (invoke("bash", command="sort <", timeout="5"), "🛠️ $ sort < timeout=5\n"),
        (BASH + "<｜DSML｜command>pwd</｜DSML｜command>" + END_INVOKE, "🛠️ $ pwd\n"),
        (BASH + "<｜DSML｜command>pwd" + END_INVOKE, "🛠️ $ pwd\n"),
        (OPEN + invoke("bash", command="ls"), "🛠️ $ ls\n"),
        (invoke("bash", description="List", command="ls"), "🛠️ $  description=List ls\n"),
        (invoke("edit", new="y", path="a"), "🛠️ edit \n+ y\npath=a\n"),
        (invoke("read", path="a", start_line="80", max_lines="25"), "🛠️ Reading a 80:25...\n"),
        (invoke("read", whole="True", start_line="7", path=""), "🛠️ Reading <unknown> 7:EOF...\n"),
        (start_invoke("a") + start_invoke("b"), "🛠️ a \n🛠️ b \n"),
    ],
)
def test_a_good_block(inside, banner):
    sink, end = rendered(block(inside))
    assert (sink.tool, sink.visible, end.error) == (banner, "", None)


def test_a_rejected_tag_prints_nothing():
    assert rendered(OPEN + start_invoke("$TOOL_NAME"))[0].tool == ""
    assert rendered(OPEN + BASH + start_value("$PARAMETER_NAME"))[0].tool == "🛠️ $ \n"


def test_a_value_shows_as_it_arrives():
    assert started(OPEN + BASH + start_value("command") + "a </t").sink().tool == "🛠️ $ a </t"


def test_only_new_files_are_previewed():
    writes = [invoke("write", path=path, content=f"in {path}\n") for path in ("old", "café")]
    sink, _ = rendered(block(*writes), exists=lambda path: path == "old")
    assert sink.think == "in café\n"
    assert sink.tool == "🛠️ write  path=old\n🛠️ write  path=café\n"


def test_each_hidden_write_names_its_own_target():
    writes = invoke("write", file="café", text="1\n"), invoke("write", path="b", text="2\n")
    assert rendered(block(*writes), show_tool_calls=False)[0].think == "write café\n1\nwrite b\n2\n"


def test_the_real_file_system_is_not_consulted():
    assert rendered(block(invoke("write", path=__file__, content="x")))[0].think == "x"
