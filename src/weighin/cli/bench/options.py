"""Options that several benchmark commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from weighin.cli.options import Json as Json
from weighin.cli.options import Unconfined as Unconfined

DEFAULT_DATA = Path("data")

Data = Annotated[
    Path, Option("--data", envvar="WEIGHIN_DATA", help="The folder that holds tasks/ and recordings/.")
]
Methods = Annotated[list[str] | None, Option("--method", help="A method to compare; repeat it for more.")]
Seed = Annotated[int, Option("--seed", help="Fixes teams, tasks and lies.")]
Live = Annotated[bool, Option("--live", help="Hear and pay only the agents that each method chooses to ask.")]
Plots = Annotated[Path | None, Option("--plots", help="Draw plots into this folder.", file_okay=False)]
Workers = Annotated[int, Option("--workers", min=1, help="Processes on this machine.")]
Cluster = Annotated[
    str | None, Option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
