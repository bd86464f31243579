"""`weighin bench`: one file a command."""

import typer

from weighin.cli.bench.council import council
from weighin.cli.bench.download import download
from weighin.cli.bench.drf import drf
from weighin.cli.bench.grid import grid
from weighin.cli.bench.record import record
from weighin.cli.bench.replay import replay
from weighin.cli.bench.study import study
from weighin.cli.bench.targets import targets

app = typer.Typer(help="Compare methods on recorded answers.", no_args_is_help=True)
app.command()(download)
app.command()(record)
app.command()(replay)
app.command()(grid)
app.command()(targets)
app.command()(study)
app.command()(drf)
app.command()(council)
