"""Prints docs/cli-reference.md from the commands themselves. `make docs` runs it."""

import typer

from weighin.cli import app

_OPENING = """\
# Command-line reference

This page has the help of every command. [Command line](cli.md) says how they work together.

<!-- Written by `make docs`. To change it, change a command's help. -->
"""


def sections(command, name, parent=None):
    context = command.context_class(command, parent, name, terminal_width=110, **command.context_settings)
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for each, subcommand in getattr(command, "commands", {}).items():
        yield from sections(subcommand, each, context)


def reference():
    return "\n".join([_OPENING, *sections(typer.main.get_command(app), "weighin")])


if __name__ == "__main__":
    print(reference(), end="")
