import pytest

from tests.reply.stepper import Stepper


@pytest.fixture
def out():
    return Stepper()
