"""`weighin bench download`."""

from typing import Annotated

from typer import Argument, Option, echo

from weighin.cli.bench.options import DEFAULT_DATA, Data


def download(
    names: Annotated[
        list[str] | None,
        Argument(
            metavar="[SOURCE]...",
            help="Task sets: humaneval, humaneval-pro, logic-grid, math, gsm8k, goemotions, mmlu, "
            "biographies. Recordings: math-l5, gsm8k-replies, cruxeval. By default, all.",
        ),
    ] = None,
    data: Data = DEFAULT_DATA,
    mirror: Annotated[
        str, Option(help="A server of OWNER/REPOSITORY/COMMIT/PATH.")
    ] = "https://raw.githubusercontent.com",
) -> None:
    """Fetch public task sets and recordings, at pinned commits."""
    from weighin.bench.datasets.download import SOURCES, download_source
    from weighin.core.errors import unknown

    for name in names or ():
        if name not in SOURCES:
            raise unknown("source", name, SOURCES)
    for name in names or SOURCES:
        echo(f"{name}: {'downloaded' if download_source(name, data, mirror) else 'already there'}")
