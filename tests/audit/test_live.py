from pathlib import Path

import pytest
from transitions import Machine, MachineError

from streamspec.compiler.faults import SpecError
from streamspec.compiler.live import LiveMachine, Refused

TOYS = Path(__file__).parent / "specs"


class Lock:
    def __init__(self):
        self.visitors = []
        self.log = self.visitors.append

    def is_right(self, code):
        return code == "42"


def test_inputs_are_triggers_that_use_the_real_host():
    door = LiveMachine(TOYS / "door.yaml", lock := Lock(), chimes=True)
    door.press("4")
    door.trigger("press", digits="2")
    door.enter("Ann")
    assert isinstance(door, Machine)
    assert door.is_open()
    assert [type(output).__name__ for output in door.outputs] == ["Opened", "Chime"]
    assert door.outputs[0].code == "42"
    assert lock.visitors == [door.variables["last_visitor"]] == ["Ann"]


def test_callbacks_of_transitions_can_be_added():
    door, entered = LiveMachine(TOYS / "door.yaml", Lock()), []
    door.on_enter_jammed(entered.append)
    for visitor in "ABC":
        door.enter(visitor)
    assert entered == ["C"]
    with pytest.raises(MachineError, match="Jammed: The alarm has jammed the door"):
        door.shut()


def test_instances_emit_and_refuse_through_their_parent():
    hall = LiveMachine(TOYS / "hall.yaml", type("Usher", (), {"free_seat": lambda _: 1})())
    hall.admit("A")
    with pytest.raises(Refused) as refusal:
        hall.take(1, "B")
    hall.close()
    assert refusal.value.rejection == "Taken"
    assert list(map(repr, hall.outputs)) == ["Left(name='A')", "Closed()"]


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: LiveMachine(TOYS / "aside.yaml"), SpecError, "only an event machine"),
        (lambda: LiveMachine(TOYS / "door.yaml"), TypeError, "needs a host with is_right, log"),
        (lambda: LiveMachine(TOYS / "door.yaml", Lock(), chime=True), TypeError, "mean 'chimes'"),
        (lambda: LiveMachine(TOYS / "door.yaml", Lock(), chimes="y"), ValueError, "must be bool"),
        (lambda: LiveMachine(TOYS / "door.yaml", Lock()).press(), TypeError, "'digits'"),
    ],
)
def test_a_mistake_is_named(make, error, message):
    with pytest.raises(error, match=message):
        make()
