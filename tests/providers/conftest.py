import pytest

from weighin.providers import member


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(member, "FIRST_PAUSE", 0.001)
    monkeypatch.setenv("WEIGHIN_THREADS", "1")
