"""Parses a scalar that is written like Python. The tree is only ever read, never compiled."""

import ast
import warnings
from dataclasses import dataclass

from streamspec.compiler.faults import Position, SpecError, fault
from streamspec.compiler.load.document import Text

MAX_LENGTH = 4_000
MAX_DEPTH = 30


@dataclass(frozen=True)
class Code:
    text: Text

    def statements(self) -> list[ast.stmt]:
        return self._parse(self.text.strip())

    def expression(self) -> ast.expr:
        match self._parse(self.text.replace("\n", " ").strip()):
            case [ast.Expr(value)]:
                return value
            case [ast.Assign()]:
                raise fault(self.text.at, "expected an expression; to compare, write '=='")
        raise fault(self.text.at, "expected one expression")

    def _parse(self, source: str) -> list[ast.stmt]:
        if len(source) > MAX_LENGTH:
            raise fault(self.text.at, f"this is longer than {MAX_LENGTH:,} characters")
        too_deep = fault(self.text.at, f"this is nested more than {MAX_DEPTH} deep")
        try:
            with warnings.catch_warnings(action="error"):
                module = ast.parse(source)
        except (SyntaxError, ValueError) as error:
            hint = "; inside {...}, quote a value that holds a comma" * (
                "never closed" in str(error)
            )
            at = self.text.position(max((getattr(error, "offset", 0) or 0) - 1, 0))
            raise fault(at, f"cannot read {source[:80]!r}: {error.args[0]}{hint}") from None
        except (RecursionError, MemoryError):
            raise too_deep from None
        level: list[ast.AST] = [module]
        for _ in range(MAX_DEPTH):
            if not (level := [child for node in level for child in ast.iter_child_nodes(node)]):
                return module.body
        raise too_deep

    def at(self, node: ast.expr | ast.stmt) -> Position:
        before = self.text.encode()[: node.col_offset].decode(errors="ignore")
        return self.text.position(len(before))

    def fault(self, node: ast.expr | ast.stmt, message: str) -> SpecError:
        return fault(self.at(node), message)


def one_line(text: str) -> str:
    return " ".join(text.strip().splitlines())
