"""The `streamspec` command. Commands import their work when they run, so each starts quickly."""

import signal

import typer

from streamspec.cli import assemble, audit, compile, mutate, parse, render

app = typer.Typer(
    help="Compile stream state machines from YAML specs, and run the ones that ship.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for command in (
    compile.check,
    compile.generate,
    compile.diagram,
    audit.audit,
    audit.trace,
    audit.diff,
    mutate.mutate,
    audit.export,
    audit.schema,
    parse.parse,
    render.render,
    assemble.assemble,
):
    app.command()(command)


def main() -> None:
    # A closed pipe ends the process quietly, as it does any Unix filter.
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    app()
