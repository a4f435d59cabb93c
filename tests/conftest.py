import gc
from collections import Counter

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "long", settings.get_profile("seeded"), derandomize=False, max_examples=20_000
)
settings.load_profile("seeded")
# Loaded specs are large and stay alive, so frequent collections only walk them again.
gc.set_threshold(50_000)


@pytest.fixture(autouse=True, scope="session")
def cache_apart_from_the_users(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STREAMSPEC_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


def pytest_sessionfinish():
    """pytest collects garbage five times as it ends, which takes seconds with all those specs."""
    gc.freeze()


def pytest_terminal_summary(terminalreporter):
    """pytest's own list names the helper that skipped, not the tests."""
    skipped = terminalreporter.stats.get("skipped", [])
    groups = Counter((one.nodeid.partition("::")[0], one.longrepr[2]) for one in skipped)
    for (file, reason), count in sorted(groups.items()):
        terminalreporter.line(f"{count} skipped in {file}: {reason.removeprefix('Skipped: ')}")
