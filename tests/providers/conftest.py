import pytest

from tests.support.provider import FakeProvider
from weighin.providers import attempts


@pytest.fixture
def provider():
    with FakeProvider() as running:
        yield running


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(attempts, "FIRST_PAUSE", 0.001)
    monkeypatch.setenv("WEIGHIN_THREADS", "1")
