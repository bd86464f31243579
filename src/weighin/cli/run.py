"""`weighin run`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from weighin.cli import options as o


@o.with_options()
def run(
    file: Annotated[Path, Argument(help="Tasks as JSON Lines, JSON, CSV, TSV or xlsx; - is standard input.")],
    output: o.Output = None,
    template: o.Template = None,
    template_file: o.TemplateFile = None,
    system: o.System = None,
    examples: o.Examples = None,
    truth_column: o.TruthColumn = None,
    sheet: o.Sheet = None,
    header: o.Header = None,
    limit: Annotated[int | None, Option("--limit", min=1, help="Only the first so many rows.")] = None,
    format: o.FormatName = None,
    choices: o.Choices = None,
    schema: o.Schema = None,
    domain: o.Domain = None,
    descriptions: o.Descriptions = None,
    scale: o.Scale = None,
    vote_on: o.VoteOn = None,
    *,
    options: o.Flags,
    budget: o.Budget = None,
    unconfined_code: o.Unconfined = False,
    concurrency: o.Concurrency = 8,
    cluster: Annotated[str | None, Option("--cluster", metavar="ADDRESS", help="A Dask scheduler.")] = None,
    batch: o.Batch = "",
    fill_in: Annotated[
        bool, Option("--fill-in", help="In finished rows, ask the agents that failed again.")
    ] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show a prompt and the cost, and call nothing.")
    ] = False,
    config: o.ConfigFile = None,
    store: o.Store = None,
    verbose: o.Verbose = False,
    as_json: o.Json = False,
) -> None:
    """Answer a file of tasks. The same command resumes where it stopped."""
    from weighin.cli.batch import FileBatch
    from weighin.cli.show import mention_default_team
    from weighin.files.tasks import Reading

    settings = o.configure(config, store, options, budget=budget, unconfined_code=unconfined_code)
    defaults = o.task_fields(format, choices, schema, domain, descriptions, scale, vote_on)
    template = o.template_of(template, template_file)
    reading = Reading(False, template, truth_column, (), sheet, defaults, o.header_of(header))
    settings = o.with_guideline(settings, system, examples, reading)
    work = FileBatch(settings, file, reading, batch, limit, output, as_json, verbose, fill_in)
    mention_default_team(settings)
    if dry_run:
        work.estimate()
    else:
        work.run(concurrency, cluster)
