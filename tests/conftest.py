import pytest
from hypothesis import settings

import engine
from tests.samples import T5

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def t5():
    return engine.load(T5, device="cpu")
