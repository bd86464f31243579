import pytest
from typer.testing import CliRunner

from tests.support.recordings import sums
from weighin.bench.attacks.liars import KINDS
from weighin.bench.datasets.graded import load_dataset
from weighin.bench.streams import prepared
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
def dataset(folder):
    return prepared(load_dataset(folder), KINDS)


@pytest.fixture
def bench():
    """Runs `weighin bench`; errors are raised, for the main command prints them."""
    return lambda *words: CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)
