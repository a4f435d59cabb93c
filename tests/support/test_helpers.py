"""The helpers that all generated modules share, but for matching."""

import json
import re
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Literal

import pytest

from streamspec_machines import _fragments, _storing, _support


@dataclass
class _Note:
    words: str


class _Leaf:
    state = "a"

    @staticmethod
    def _layout() -> dict[str, object]:
        return {"state": Literal["a", "b"]}


class _Tree:
    """A machine with a variable of each kind."""

    def __init__(self) -> None:
        self.count, self.note, self.spare = 1, _Note("x"), None
        self.data: Any = {"list": [1.5, None]}
        self.leaves, self.kept = {7: _Leaf()}, dict[int, _Leaf]()

    def _keep_kept(self, key: int, one: _Leaf) -> None:
        self.kept[key] = one

    @staticmethod
    def _layout() -> dict[str, object]:
        optional, keyed = _Note | None, dict[int, _Leaf]
        return {
            "count": range(3),
            "note": optional,
            "spare": optional,
            "data": Any,
            "leaves": keyed,
            "kept": keyed,
        }


_STORED_TREE: dict[str, object] = {
    "count": 2,
    "note": {"words": "y"},
    "spare": None,
    "data": {"list": [True]},
    "leaves": [[5, {"state": "b"}]],
    "kept": [[3, {"state": "b"}], [1, {"state": "a"}]],
}
_MISFITS: dict[str, dict[str, object]] = {
    "_Tree.count must be in range(0, 3), not 3": {"count": 3},
    "_Tree.note.words must be of type str, not 1": {"note": {"words": 1}},
    "_Tree.note lacks 'words'": {"note": {}},
    "_Tree has no 'extra'": {"extra": 1},
    "_Tree.data must be JSON data, not {1}": {"data": {1}},
    "_Tree.leaves must be a list of keys with their instances": {"leaves": [["5", {}]]},
    "_Tree.leaves[5].state must be one of ('a', 'b'), not 'c'": {"leaves": [[5, {"state": "c"}]]},
}


def test_options_and_keys_are_checked():
    assert _support._present(0) == 0
    assert _support._option("mode", "a", ("a", "b")) == "a"
    with pytest.raises(_support.InvalidValueError, match=r"mode must be in \('a', 'b'\), not 'c'"):
        _support._option("mode", "c", ("a", "b"))


def test_fragments_are_never_empty_and_are_escaped_as_json_does():
    out: list[str] = []
    _fragments._emit(out, "skipped", "")
    _fragments._emit(out, "kept", "x")
    assert out == ["kept"]
    for text in "", (odd := '"\\n\n\0\x1f\x7f/é\ud800'), odd * 1_000:
        assert f'"{_fragments._escaped(text)}"' == json.dumps(text, ensure_ascii=False)


def test_a_buffer_keeps_few_pieces_for_its_length():
    pieces, words = [], [f"{number} " for number in range(20_000)]
    for word in words:
        _fragments._append(pieces, word)
        assert len(pieces) <= max(64, len(pieces[0]) // 128)
    assert "".join(pieces) == "".join(words)


def test_every_kind_of_variable_is_stored_and_a_misfit_is_named():
    data = {"format": 1, "machine": "_Tree", "values": deepcopy(_STORED_TREE)}
    tree = _storing.resume(_Tree, data)
    assert (tree.note, tree.leaves[5].state, list(tree.kept)) == (_Note("y"), "b", [3, 1])
    assert json.dumps(_storing.store(tree)) == json.dumps(data)
    misfits: dict[str, object] = {
        "_Tree must be what `store` returned, not []": [],
        "the stored format must be 1, not 2": data | {"format": 2},
        "the stored machine must be '_Tree', not 'Door'": data | {"machine": "Door"},
    }
    misfits |= {text: data | {"values": _STORED_TREE | odd} for text, odd in _MISFITS.items()}
    for message, misfit in misfits.items():
        with pytest.raises(_support.InvalidValueError, match=re.escape(message)):
            _storing.resume(_Tree, misfit)


def test_places_that_share_an_object_still_do_and_others_cannot_be_made_to():
    tree, shared = _Tree(), {"key": 1}
    tree.data = {"one": shared, "list": [shared], "equal": dict(shared)}
    data = json.loads(json.dumps(_storing.store(tree)))
    resumed = _storing.resume(_Tree, data).data
    assert resumed["one"] is resumed["list"][0] is not resumed["equal"]
    with pytest.raises(_support.InvalidValueError, match="a place with an equal object"):
        _storing.resume(_Tree, data | {"same": {"_Tree['data']": "_Tree['data']['one']"}})
