"""Reads what a machine assumes of a host that was written before it had some method."""

from collections.abc import Mapping
from dataclasses import replace

from streamspec.compiler.faults import Faults, fault
from streamspec.compiler.load.document import Table, Text
from streamspec.compiler.load.expressions import Reader
from streamspec.compiler.model.spec import Signature
from streamspec.compiler.model.terms import TRUE, Expression


def with_defaults(
    methods: Mapping[str, Signature], section: Table, reader: Reader, faults: Faults
) -> dict[str, Signature]:
    completed = dict(methods)
    for name, method in methods.items():
        if "default" in section[name] and "default" not in method.fields:
            with faults.caught():
                default = _default(method, section[name]["default"], reader)
                completed[name] = replace(method, default=default)
    return completed


def _default(method: Signature, written: Text, reader: Reader) -> Expression:
    if method.gives is None:
        if written != "nothing":
            raise fault(written.at, "an effect can only be skipped: write 'default: nothing'")
        return TRUE
    # A default stands in for the host, which sees nothing but its arguments.
    blind = replace(reader.spec, variables={}, facts={}, functions={}, children={})
    reader = replace(reader.on(written), spec=blind, fields=method.fields, guards={})
    return reader.value(reader.code.expression(), method.gives)
