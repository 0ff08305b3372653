import pytest
from hypothesis import settings

from widebench.harness.machine import local_machine

pytest.register_assert_rewrite("tests.support")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=20, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def machine():
    return local_machine()
