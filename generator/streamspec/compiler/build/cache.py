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
_MOST_ENTRIES = 2_000


@dataclass(frozen=True)
class _Entry:
    digests: dict[Path, str]
    value: msgspec.Raw


class Cache:
    """`purpose` holds all else that the values depend on."""

    def __init__(self, purpose: str) -> None:
        chosen = os.environ.get("STREAMSPEC_CACHE")
        self._folder = Path(chosen or platformdirs.user_cache_dir("streamspec"))
        # Checkouts share their proofs only in a folder that was chosen for it.
        checkout = "" if chosen else Path.cwd()
        # Where the compiler is installed decides which files the shipped parts are.
        self._key = (purpose, checkout, _portable(_COMPILER), _compiler_digest())

    def get(self, spec_file: Path, type: type[_Value]) -> _Value | None:
        with suppress(OSError, ValueError, msgspec.DecodeError):
            file = self._file(spec_file)
            entry = _decode(file.read_bytes(), _Entry)
            if entry.digests == _digests(entry.digests):
                file.touch()
                return _decode(entry.value, type)
        return None

    def put(self, spec_file: Path, value: object, sources: Iterable[Path], read_at: float) -> None:
        """Keeps nothing if a source was saved after `read_at`: other bytes may have been proved."""
        with suppress(OSError, UnicodeError):
            file, digests = self._file(spec_file), _digests(map(_portable, sources))
            if digests and all(source.stat().st_mtime < read_at for source in digests):
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                draft = file.with_name(f"{os.getpid()}.{file.name}")
                draft.write_bytes(_encode(_Entry(digests, msgspec.Raw(_encode(value)))))
                draft.replace(file)

    def trim(self) -> None:
        """Forget the entries that have gone unused for longest."""
        with suppress(OSError):
            entries = sorted(self._folder.glob("*.streamspec"), key=os.path.getmtime)
            for entry in entries[:-_MOST_ENTRIES]:
                entry.unlink()

    def _file(self, spec_file: Path) -> Path:
        key = ascii((self._key, _digests([spec_file])))
        return self._folder / f"{hashlib.sha256(key.encode()).hexdigest()}.streamspec"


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
    code = [(file.relative_to(_COMPILER), _digest(file)) for file in files]
    return hashlib.sha256(ascii((sys.version, jinja2.__version__, code)).encode()).hexdigest()


def _encode(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=os.fspath)


def _decode(data: bytes | msgspec.Raw, type: type[_Value]) -> _Value:
    return msgspec.json.decode(data, type=type, dec_hook=lambda _, path: Path(path))
