"""What the commands share: reading a file or a pipe as it arrives, and printing untrusted text."""

import codecs
import json
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, Any, NoReturn, TypeVar

import typer

from streamspec.controls import without_controls

InputFile = Annotated[
    Path | None,
    typer.Argument(
        metavar="[FILE]",
        help="Standard input if left out.",
        exists=True,
        dir_okay=False,
        allow_dash=True,
        show_default=False,
    ),
]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
BeginInThinkFlag = Annotated[
    bool, typer.Option("--begin-in-think", help="The prompt opened thinking.")
]
ThinkingCallsFlag = Annotated[
    bool, typer.Option("--thinking-tool-calls", help="Calls inside thinking count.")
]

ToolsFile = Annotated[
    Path | None,
    typer.Option(
        exists=True, dir_okay=False, help="A JSON list of tool definitions, to type values by."
    ),
]

_Step = TypeVar("_Step")

_READ_SIZE = 1 << 16


def read_bytes(file: Path | None) -> Iterator[bytes]:
    """Yield whatever has arrived, without waiting for a full block."""
    piped = file is None or file == Path("-")
    if piped and sys.stdin is None:
        fail("standard input is closed; name a FILE")
    with nullcontext(sys.stdin.buffer) if piped else open(str(file), "rb") as stream:
        yield from iter(lambda: stream.read1(_READ_SIZE), b"")  # type: ignore[union-attr]


def read_text(file: Path | None) -> Iterator[str]:
    try:
        yield from codecs.iterdecode(read_bytes(file), "utf-8-sig")
    except UnicodeDecodeError as error:
        fail(f"{file or 'standard input'} is not UTF-8 text: {error.reason}")


def read_tools(file: Path | None) -> list[Any] | None:
    if file is None:
        return None
    from streamspec.text.schemas import Schemas

    try:
        tools = json.loads(file.read_bytes())
        Schemas(tools or ())
    except json.JSONDecodeError as error:
        raise typer.BadParameter(f"{file} is not JSON: {error}", param_hint="--tools") from None
    except (ValueError, TypeError, RecursionError) as error:
        raise typer.BadParameter(str(error), param_hint="--tools") from None
    return list(tools or ())


def imported(name: str, option: str) -> Any:
    """What `MODULE:NAME` stands for. The module may be in the current folder."""
    import pkgutil

    sys.path.insert(0, "")
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise typer.BadParameter(f"cannot import {name}: {error}", param_hint=option) from None


def show(text: str, *, err: bool = False) -> None:
    """Print a line that may hold a model's or a spec's text."""
    typer.echo(without_controls(text), err=err)


def show_section(title: str, body: str) -> None:
    if body := body.strip():
        show(f"--- {title}\n{body}")


def progress(steps: Iterable[_Step], total: int, doing: str = "Checking") -> Iterable[_Step]:
    """On a terminal, show a bar until the last step has come."""
    if not sys.stderr.isatty():
        return steps
    from rich.console import Console
    from rich.progress import track

    # Refreshing by itself would take a thread, and a process with threads cannot fork safely.
    console = Console(stderr=True)
    return track(steps, doing, total, auto_refresh=False, console=console, transient=True)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C and SIGTERM, so that files are not left half old and half new."""
    caught: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if is_main else ()
    handlers = {n: signal.signal(n, lambda number, _: caught.append(number)) for n in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if caught:
            signal.raise_signal(caught[0])


def explained(error: OSError) -> str:
    """An error on a stream that is already open names no file."""
    return f"{error.filename or 'error'}: {error.strerror or error}"


def fail(message: str) -> NoReturn:
    show(message, err=True)
    raise typer.Exit(1)
