"""`weighin decide`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from weighin.cli import options as o


@o.with_options("method", "min_confidence", "seed", "deadline")
def decide(
    file: Annotated[Path, Argument(help="Rows with answers, or a wide or long table; - is standard input.")],
    output: o.Output = None,
    agents: Annotated[
        list[str] | None, Option("--agent", help="A wide table's answer column; repeat it for each.")
    ] = None,
    template: o.Template = None,
    template_file: o.TemplateFile = None,
    truth_column: o.TruthColumn = None,
    sheet: o.Sheet = None,
    header: o.Header = None,
    format: o.FormatName = None,
    choices: o.Choices = None,
    schema: o.Schema = None,
    domain: o.Domain = None,
    scale: o.Scale = None,
    vote_on: o.VoteOn = None,
    *,
    options: o.Flags,
    reader: Annotated[
        str | None, Option(help="A model, or an agent's name, to read the replies that the rules cannot.")
    ] = None,
    unconfined_code: o.Unconfined = False,
    concurrency: o.Concurrency = 1,
    batch: o.Batch = "",
    config: o.ConfigFile = None,
    store: o.Store = None,
    verbose: o.Verbose = False,
    as_json: o.Json = False,
) -> None:
    """Decide among answers that you already have.

    It calls no model but a verifier, a reader or a chair, and keeps nothing unless a store is named.
    """
    from weighin.cli.batch import FileBatch
    from weighin.files.tasks import Reading

    settings = o.configure(config, store, options, keep=False, unconfined_code=unconfined_code)
    settings = settings.but(reader=reader)
    defaults = o.task_fields(format, choices, schema, domain, None, scale, vote_on)
    template = o.template_of(template, template_file)
    reading = Reading(True, template, truth_column, tuple(agents or ()), sheet, defaults, o.header_of(header))
    FileBatch(settings, file, reading, batch, None, output, as_json, verbose).run(concurrency)
