"""`weighin ask`"""

import json
import sys
from typing import Annotated

from typer import Argument, Option

from weighin.cli import options as o
from weighin.core import WeighinError


@o.with_options()
def ask(
    question: Annotated[str, Argument(help="The question; - reads it from standard input.")],
    format: o.FormatName = None,
    choices: o.Choices = None,
    schema: o.Schema = None,
    domain: o.Domain = None,
    id: Annotated[str | None, Option("--id", help="Your own id for the decision.")] = None,
    user: Annotated[str | None, Option("--user", help="Whose question it is, for `weighin forget`.")] = None,
    *,
    options: o.Flags,
    budget: o.Budget = None,
    unconfined_code: o.Unconfined = False,
    config: o.ConfigFile = None,
    store: o.Store = None,
    as_json: o.Json = False,
) -> None:
    """Put one question to the team."""
    import asyncio
    from contextlib import closing

    from weighin.cli.show import mention_default_team, show_decision
    from weighin.engine.question import question_from_row
    from weighin.orchestrator import Orchestrator

    settings = o.configure(config, store, options, budget=budget, unconfined_code=unconfined_code)
    prompt = sys.stdin.buffer.read().decode("utf-8-sig", "replace").rstrip() if question == "-" else question
    asked = question_from_row(
        {"prompt": prompt, "id": id, "user": user, **o.task_fields(format, choices, schema, domain)}
    )
    mention_default_team(settings)
    with closing(Orchestrator(settings)) as team:
        record = asyncio.run(team.answer(asked))
    if as_json:
        print(json.dumps(record.decision.to_dict()))
    else:
        show_decision(record)
    if record.round.nobody_replied:
        causes = "; ".join(f"{vote.name}: {vote.error}" for vote in record.decision.agents)
        raise WeighinError(f"no agent replied ({causes or '; '.join(record.decision.notes)})")
