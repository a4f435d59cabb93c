"""Writes DSML, and renders it."""

from hypothesis import strategies as st

from streamspec import CollectingSink, StreamRenderer

OPEN, CLOSE = "<｜DSML｜tool_calls>", "</｜DSML｜tool_calls>"
END_INVOKE, END_VALUE = "</｜DSML｜invoke>", "</｜DSML｜parameter>"


def start_invoke(name):
    return f'<｜DSML｜invoke name="{name}">'


def start_value(name, string="true"):
    return f'<｜DSML｜parameter name="{name}" string="{string}">'


def value(name, text, string="true"):
    return start_value(name, string) + text + END_VALUE


def invoke(tool, /, **values):
    return start_invoke(tool) + "".join(value(*pair) for pair in values.items()) + END_INVOKE


def block(*invokes):
    return OPEN + "".join(invokes) + CLOSE


LS = block(invoke("bash", command="ls"))
BROKEN = OPEN + "<oops>"


def started(*chunks, **options):
    renderer = StreamRenderer(CollectingSink(), **options)
    for chunk in chunks:
        renderer.push(chunk)
    return renderer


def rendered(*chunks, **options):
    """The sink and the result."""
    renderer = started(*chunks, **options)
    renderer.finish()
    return renderer.sink(), renderer.finished()


def channels(sink):
    return sink.visible, sink.think, sink.tool, sink.error


def plain(calls):
    return [(call.name, [(arg.name, arg.value) for arg in call.args]) for call in calls]


_PIECES = [
    *(OPEN, CLOSE, END_INVOKE, END_VALUE, LS, BROKEN, "<think>", "</think>"),
    *map(start_invoke, ("bash", "read", "edit", "write", "")),
    *map(start_value, ("command", "path", "old", "content")),
    *(OPEN + start_invoke("edit") + start_value("old"), END_VALUE + END_INVOKE + CLOSE),
    *(value("n", "[1", "false"), value("n", "2", "false"), '{"path": "a"}'),
    *("<DSML｜x>", "</DSML｜x>", "<｜DSML｜", "</｜DSML｜par", "|DSML|", "<tool_call>", "```"),
    *"<>\n\r a",
]
outputs = st.lists(st.sampled_from(_PIECES), max_size=14).map("".join)


@st.composite
def cut_up(draw, texts=outputs):
    text = draw(texts)
    cuts = sorted(draw(st.lists(st.integers(0, len(text)), max_size=8)))
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
