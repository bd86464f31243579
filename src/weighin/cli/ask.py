"""`weighin ask`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from weighin.cli import options as o
from weighin.cli.stdin import piped_text, read_all
from weighin.core import WeighinError

if TYPE_CHECKING:
    from weighin.core.record import Record
    from weighin.engine.question import Question
    from weighin.orchestrator import Orchestrator


@o.with_options()
def ask(
    question: Annotated[str, Argument(help="The question; - reads it from standard input.")],
    attach: Annotated[
        list[Path] | None, Option("--attach", help="A text file to add to the question; - is standard input.")
    ] = None,
    images: Annotated[
        list[str] | None, Option("--image", help="An image's file or address, for the agents that can see.")
    ] = None,
    format: o.FormatName = None,
    choices: o.Choices = None,
    schema: o.Schema = None,
    domain: o.Domain = None,
    descriptions: o.Descriptions = None,
    scale: o.Scale = None,
    vote_on: o.VoteOn = None,
    candidates: Annotated[
        list[str] | None, Option("--candidate", help="One of the two texts of a pair; give it twice.")
    ] = None,
    system: o.System = None,
    examples: o.Examples = None,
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
    """Put one question to the team. Text that is piped in is added to it."""
    import asyncio
    from contextlib import closing

    from weighin.alerts import with_alerts
    from weighin.cli.show import mention_default_team
    from weighin.core.round import causes_of
    from weighin.engine.images import image_urls
    from weighin.engine.question import question_from_row
    from weighin.files.tasks import Reading
    from weighin.orchestrator import Orchestrator

    settings = o.configure(config, store, options, budget=budget, unconfined_code=unconfined_code)
    fields = o.task_fields(
        format or (candidates and "pair") or None, choices, schema, domain, descriptions, scale, vote_on
    )
    settings = o.with_guideline(settings, system, examples, Reading(defaults=fields))
    parts = [read_all() if question == "-" else question]
    parts += [read_all() if str(path) == "-" else o.read_text("--attach", path) for path in attach or ()]
    if question != "-" and Path("-") not in (*(attach or ()), examples):
        parts.append(piped_text())
    prompt = "\n\n".join(filter(None, parts))
    fields |= {"images": image_urls(images, Path())} if images else {}
    asked = question_from_row({"prompt": prompt, "id": id, "user": user, "candidates": candidates, **fields})
    mention_default_team(settings)
    with closing(with_alerts(Orchestrator(settings))) as team:
        record = asyncio.run(_answer(team, asked, as_json))
    if record.round.nobody_replied:
        causes = causes_of(record.round.proposals) or "; ".join(record.decision.notes)
        raise WeighinError(f"no agent replied ({causes})")


async def _answer(team: "Orchestrator", asked: "Question", as_json: bool) -> "Record":
    from weighin.cli.live import LiveAnswer
    from weighin.cli.show import show_decision
    from weighin.cli.terminal import notice

    if as_json:
        record = await team.answer(asked)
        print(json.dumps(record.decision.to_dict()), flush=True)
    else:
        with LiveAnswer() as live:
            record = await team.answer(asked, listener=live.hear, stream=True)
        show_decision(record, streamed=live.has_text)
    if team.background:
        notice("Comparing this reply with another agent's, to learn whom to ask. Ctrl-C skips that.")
        await team.background.finish()
    return record
