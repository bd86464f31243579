import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

DATA = Path(os.environ.get("WEIGHIN_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(scope="session")
def data_folder():
    """The folder of public task sets and recorded answers."""
    if not (DATA / "recordings").is_dir():
        pytest.skip("needs recorded answers: set WEIGHIN_DATA to their folder")
    return DATA
