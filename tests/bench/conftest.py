import pytest
from typer.testing import CliRunner

from tests.support.recordings import sums
from weighin.bench.contest import prepared
from weighin.bench.dishonest import KINDS
from weighin.bench.reading import read_recording
from weighin.cli.bench import app


@pytest.fixture(scope="module", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WEIGHIN_CACHE", str(tmp_path_factory.getbasetemp() / "bench-cache"))
        patch.delenv("WEIGHIN_STALE_CACHE", raising=False)
        yield


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return sums(tmp_path_factory.getbasetemp() / "sums", rated=True)


@pytest.fixture(scope="module")
def reading(folder):
    return prepared(read_recording(folder), KINDS)


@pytest.fixture
def bench():
    """Runs `weighin bench`; errors are raised, for the main command prints them."""
    return lambda *words: CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)
