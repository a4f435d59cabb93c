"""Remembers what was made of a spec, for as long as nothing that went into it has changed.

That is the bytes of each file that the spec reads, and the compiler itself. The cache is the
user's and lies outside the project, so no proof can arrive with a checkout. It only saves time:
an entry that cannot be read or written is a miss.
"""

import hashlib
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import jinja2
import msgspec
import platformdirs

_Value = TypeVar("_Value")

_COMPILER = Path(__file__).parents[1]
_TOOLS = ("audit", "testing")
"""The packages of the compiler that no proof and no generated file depends on."""
_VARIABLE = "STREAMSPEC_CACHE"
_MOST_ENTRIES = 2_000


@dataclass(frozen=True)
class _Entry:
    digests: dict[Path, str]
    value: msgspec.Raw


@dataclass(frozen=True)
class Cached:
    """The place of one value."""

    spec_file: Path
    purpose: str
    """All else that the value depends on."""

    def get(self, type: type[_Value]) -> _Value | None:
        with suppress(OSError, ValueError, msgspec.DecodeError):
            file = self._file()
            entry = _decode(file.read_bytes(), _Entry)
            if entry.digests == _digests(entry.digests):
                with suppress(OSError):
                    file.touch()
                return _decode(entry.value, type)
        return None

    def put(self, value: object, sources: Iterable[Path], read_at: float) -> None:
        """Keeps nothing if a source was saved after `read_at`: other bytes may have been proved."""
        with suppress(OSError, UnicodeError):
            file, digests = self._file(), _digests(map(_portable, sources))
            if digests and all(source.stat().st_ctime < read_at for source in digests):
                file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                draft = file.with_name(f"{os.getpid()}.{file.name}")
                draft.write_bytes(_encode(_Entry(digests, msgspec.Raw(_encode(value)))))
                draft.replace(file)

    def _file(self) -> Path:
        # Checkouts share their proofs only in a folder that was chosen for it.
        checkout = None if os.environ.get(_VARIABLE) else Path.cwd()
        # Where the compiler is installed decides which files the shipped parts are.
        compiler = _portable(_COMPILER), _compiler_digest()
        key = ascii((checkout, compiler, self.purpose, _digests([self.spec_file])))
        return _folder() / f"{hashlib.sha256(key.encode()).hexdigest()}.streamspec"


def trim_cache() -> None:
    """Forget the entries that have gone unused for longest."""
    with suppress(OSError):
        entries = sorted(_folder().glob("*.streamspec"), key=os.path.getmtime)
        for entry in entries[:-_MOST_ENTRIES]:
            entry.unlink()


def _folder() -> Path:
    return Path(os.environ.get(_VARIABLE) or platformdirs.user_cache_dir("streamspec"))


def _portable(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _digests(files: Iterable[Path]) -> dict[Path, str]:
    return {file: _digest(file) for file in files}


def _digest(file: Path) -> str:
    if not file.is_file():
        raise OSError(f"{file} may be a pipe, which can be read only once")
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@cache
def _compiler_digest() -> str:
    files = sorted([*_COMPILER.rglob("*.py"), *_COMPILER.rglob("*.jinja")])
    names = (file.relative_to(_COMPILER) for file in files)
    code = [(name, _digest(_COMPILER / name)) for name in names if name.parts[0] not in _TOOLS]
    return hashlib.sha256(ascii((sys.version, jinja2.__version__, code)).encode()).hexdigest()


def _encode(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=os.fspath)


def _decode(data: bytes | msgspec.Raw, type: type[_Value]) -> _Value:
    return msgspec.json.decode(data, type=type, dec_hook=lambda _, path: Path(path))
