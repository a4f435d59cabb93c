import pytest

from tests.reply.session import Session


@pytest.fixture
def out():
    return Session()
