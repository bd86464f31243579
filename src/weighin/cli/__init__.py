"""The `weighin` command: one file a subcommand. Each imports what it needs only when it runs."""

import io
import logging
import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from weighin.cli import bench, keys
from weighin.cli.agents import agents
from weighin.cli.ask import ask
from weighin.cli.audit import audit
from weighin.cli.decide import decide
from weighin.cli.doctor import doctor
from weighin.cli.examples import examples
from weighin.cli.explain import explain
from weighin.cli.export import export
from weighin.cli.feedback import feedback
from weighin.cli.forget import forget
from weighin.cli.init import init
from weighin.cli.mcp import mcp
from weighin.cli.rename import rename
from weighin.cli.run import run
from weighin.cli.serve import serve
from weighin.cli.terminal import NoticeHandler, complain
from weighin.core import InputError, WeighinError


class _OneQuestion(TyperCommand):
    allow_extra_args = True  # so as to refuse them in words that name the fix

    def invoke(self, ctx: Any) -> Any:
        if ctx.args:
            raise InputError('the question must be one argument; quote it, as in weighin ask "Review this"')
        return super().invoke(ctx)


app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command(cls=_OneQuestion)(ask)
app.command()(run)
app.command()(decide)
app.command()(feedback)
app.command()(agents)
app.command()(explain)
app.command()(audit)
app.command()(export)
app.command()(forget)
app.command()(rename)
app.command()(serve)
app.add_typer(keys.app, name="keys")
app.command()(mcp)
app.command()(init)
app.command()(doctor)
app.command()(examples)
app.add_typer(bench.app, name="bench")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"weighin {version('weighin')}")
        raise typer.Exit


@app.callback()
def _weighin(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Ask a team of LLMs, get one answer with an honest confidence, and learn whom to trust."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    logging.getLogger("weighin").addHandler(NoticeHandler())
    try:
        app(prog_name="weighin")
    except ModuleNotFoundError as error:
        if error.name != "matplotlib":  # which requirements/api.txt leaves out
            raise
        complain("plots need matplotlib; run pip install matplotlib")
        sys.exit(1)
    except (WeighinError, OSError) as error:
        complain(str(error))
        if isinstance(error, OSError):
            # What is left in the buffer would fail again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(2 if isinstance(error, InputError) else 1)
