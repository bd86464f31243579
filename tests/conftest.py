import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.postgres import new_database, postgres_server, skip_without_postgres

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# A shell starts background jobs with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

os.environ.pop("WEIGHIN_STORE", None)  # or the commands under test would write to a real store

DATA = Path(os.environ.get("WEIGHIN_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(scope="session")
def data_folder():
    """The folder of public task sets and recorded answers."""
    if not (DATA / "recordings").is_dir():
        pytest.skip("needs recorded answers: set WEIGHIN_DATA to their folder")
    return DATA


@pytest.fixture(scope="session")
def _postgres():
    skip_without_postgres()
    with postgres_server() as url:
        yield url


@pytest.fixture
def postgres_url(_postgres):
    """An empty database on a real server."""
    return new_database(_postgres)


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request, tmp_path):
    """The address of an empty store, once for each database."""
    if request.param == "sqlite":
        return str(tmp_path / "weighin.db")
    return request.getfixturevalue("postgres_url")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need, so there a skip is a failure. Only recordings may be missing."""
    report = yield
    if report.skipped and os.environ.get("WEIGHIN_NO_SKIPS") and "WEIGHIN_DATA" not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"skipped where nothing may be: {report.longrepr}"
    return report
